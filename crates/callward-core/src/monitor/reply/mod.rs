//! A reply that is shown as it arrives. `plan` picks what to look for, and `search` looks for it.

mod plan;
mod search;
mod words;

use self::search::Search;
use super::Monitor;

/// A search that must reread more than this waits for the text to grow by an eighth of that.
/// So the cost is linear, however much is held and however small the pieces are.
const ALWAYS_REREAD: usize = 512;

/// A reply that arrives in pieces. It releases text as soon as that can be no part of a forbidden match.
///
/// It decides nothing. Once the reply is whole, [step](Monitor::step) its [`text`](Self::text), and
/// show what is [`held`](Self::held) only if that is allowed.
pub struct Reply {
    /// The conversation as it stood when the reply began.
    monitor: Monitor,
    text: String,
    released: usize,
    /// Each with the length of text at which it next runs.
    searches: Vec<(Search, usize)>,
}

impl Monitor {
    /// Begins a reply that is streamed, under the rules that are in force now. It records nothing.
    pub fn begin_reply(&self) -> Reply {
        let searches = plan::searches(self).into_iter().map(|search| (search, 0)).collect();
        Reply { monitor: self.clone(), text: String::new(), released: 0, searches }
    }
}

impl Reply {
    /// Takes the next piece, and gives the text that may be shown now, which is often none.
    pub fn push(&mut self, piece: &str) -> &str {
        self.text.push_str(piece);
        let mut cleared = self.text.len();
        for (search, due) in &mut self.searches {
            if self.text.len() >= *due {
                let to_reread = search.advance(&self.text, &self.monitor);
                *due = self.text.len() + if to_reread > ALWAYS_REREAD { to_reread / 8 } else { 1 };
            }
            cleared = cleared.min(search.cleared);
        }
        let from = std::mem::replace(&mut self.released, cleared);
        &self.text[from..cleared]
    }

    /// All that has arrived.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The end of the text, which has not been released.
    pub fn held(&self) -> &str {
        &self.text[self.released..]
    }
}

/// It leaves out the text, which may hold what must not be shown.
impl std::fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut reply = formatter.debug_struct("Reply");
        reply.field("released", &self.released).field("held", &self.held().len()).finish()
    }
}
