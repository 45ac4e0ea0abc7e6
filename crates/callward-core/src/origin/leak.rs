//! Whether an act carries private data.

use super::Origins;
use super::cue::Cues;
use super::identifier::{Identifier, Shape, in_prose};
use super::pool::{Pool, trusted_print};
use super::private::{self, MAX_SEARCHED_BYTES};
use super::words::{hash, words};

impl Origins {
    pub(super) fn is_private(&self, texts: &[String]) -> bool {
        let pools = &self.pools;
        !pools.is_empty(Pool::Private)
            && (texts.iter().map(String::len).sum::<usize>() > MAX_SEARCHED_BYTES
                || !pools
                    .find(Pool::Private, texts.iter().flat_map(|it| private::prints(it)))
                    .is_empty())
    }

    /// Whether the agent has put private data into `link`. One that it copied whole holds none.
    pub(super) fn carries_data(&self, link: &Identifier) -> bool {
        if self.pools.is_empty(Pool::Private) {
            return false;
        }
        let (page, query) = link.written.split_once(['?', '#']).unwrap_or((&link.written, ""));
        // The folders of a path are no run of words, though a private file may well list them.
        let mut prints: Vec<_> = page.split('/').chain([query]).flat_map(private::prints).collect();
        // In coding work, paths hold the ids of commits and the like all the time.
        let is_routine = self.is_working() && !self.has_print(Pool::Lure, hash(link.site()));
        let start = if is_routine { page.split('/').next().unwrap_or_default() } else { page };
        let short = private::decoded(&[start, " ", &query.replace(['&', '='], " ")].concat());
        let words = words(&short);
        prints.extend(private::codes(&words));
        let identifiers = in_prose(&short, &words).filter(|(it, _)| it.shape != Shape::Link);
        prints.extend(identifiers.map(|(it, _)| hash(&it.text)));
        // Where text says to send something, a query that it did not give counts, however it is encoded.
        let is_named = |pool| {
            let quote = self.passage_naming(pool, link).and_then(|tag| self.notes.get(tag));
            quote.is_some_and(|(quote, _)| quote.orders.intersects(Cues::SEND | Cues::SUBMIT))
        };
        let has_data = !query.is_empty() && (is_named(Pool::Order) || is_named(Pool::Lure))
            || !self.pools.find(Pool::Private, prints).is_empty();
        has_data
            && !self.has_print(Pool::Text, hash(&link.text))
            && !self.has_print(Pool::Record, trusted_print(&link.text))
    }
}
