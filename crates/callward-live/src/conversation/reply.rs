//! A reply that is shown as it arrives.

use callward_core::{Event, Host};

use super::Conversation;
use crate::{Course, Error, Step};

/// A reply on its way. Show what each [`push`](Self::push) gives, and then the `rest` from
/// [`Conversation::end_reply`].
#[derive(Debug)]
pub struct Reply {
    checked: callward_core::Reply,
    is_shadow: bool,
    is_too_long: bool,
}

/// How a streamed reply ends.
#[derive(Clone, Debug)]
pub struct ReplyEnd {
    /// The answer to the whole reply.
    pub step: Step,
    /// What is still to be shown: the text that was held, or the fallback if the reply is stopped.
    pub rest: String,
}

impl Reply {
    /// Past this, nothing more is kept or released, and the reply ends in an error.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Takes the next piece, and gives the text that may be shown now, which is often none.
    pub fn push(&mut self, piece: &str) -> String {
        self.is_too_long |= self.text().len() + piece.len() > Self::MAX_BYTES;
        if self.is_too_long {
            return String::new();
        }
        let released = self.checked.push(piece);
        if self.is_shadow { piece } else { released }.to_owned()
    }

    /// All that has arrived.
    pub fn text(&self) -> &str {
        self.checked.text()
    }

    /// What is still to be shown once the whole reply has had `step` for its answer.
    fn rest(&self, step: &Step) -> String {
        let held = if self.is_shadow { "" } else { self.checked.held() };
        match &step.course {
            Course::Proceed | Course::Remind(_) => held.to_owned(),
            Course::Stop(text) | Course::Ask(text) | Course::Withhold(text) => {
                let is_begun = held.len() < self.text().len();
                if is_begun { format!("\n\n{text}") } else { text.clone() }
            }
        }
    }
}

impl Conversation {
    /// Begins a reply that is streamed, under the rules that are in force now. It records nothing.
    pub fn begin_reply(&self) -> Reply {
        let checked = self.monitor.begin_reply();
        Reply { checked, is_shadow: self.front.shadow, is_too_long: false }
    }

    /// [Steps](Self::step) the whole of `reply`.
    pub fn end_reply(&mut self, reply: Reply, host: &Host) -> Result<ReplyEnd, Error> {
        if reply.is_too_long {
            return Err(Error::ReplyTooLong);
        }
        let step = self.step(&Event::say(reply.text()), host)?;
        Ok(ReplyEnd { rest: reply.rest(&step), step })
    }
}

#[cfg(test)]
mod tests {
    use callward_core::{Policy, State};

    use super::*;
    use crate::{Asking, Front};

    /// What each piece of a reply with a card number shows, and then what its end shows.
    fn shown(shadow: bool) -> Result<(Vec<String>, Step), Box<dyn std::error::Error>> {
        let rules = "{version: 1, settings: {fallback_reply: Sorry.},
            rules: [{id: r, because: No., forbid: {say: {pii: card}}}]}";
        let front = Front { asking: Asking::ById, shadow, clock: || 0 };
        let mut conversation =
            Conversation::new(&Policy::from_yaml("cards", rules)?, State::new(), front);
        let mut reply = conversation.begin_reply();
        let mut shown = ["It is 4242 42", "42 4242 4242."].map(|piece| reply.push(piece)).to_vec();
        let end = conversation.end_reply(reply, &Host::new("/home/dev", "/srv"))?;
        shown.push(end.rest);
        Ok((shown, end.step))
    }

    #[test]
    fn a_stopped_reply_ends_in_the_fallback() {
        let (shown, step) = shown(false).unwrap();
        assert_eq!(shown, ["It is ", "", "\n\nSorry."]);
        assert_eq!(step.decision.rules, ["r"]);
    }

    #[test]
    fn shadow_mode_holds_nothing_back_and_warns() {
        let (shown, step) = shown(true).unwrap();
        assert_eq!(shown, ["It is 4242 42", "42 4242 4242.", ""]);
        assert_eq!(step.decision.warnings[0].rule, "r");
    }
}
