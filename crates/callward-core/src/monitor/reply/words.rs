//! Following the phrases and regular expressions of a `say` pattern through a reply that grows.

use std::cmp::Reverse;
use std::ops::Range;

use regex_automata::Input;

use crate::message::MessageTest;
use crate::regex::LazyRegex;
use crate::view::plain;

#[derive(Default)]
pub(super) struct Words {
    /// The reply as the expressions see it.
    plain: String,
    /// How much of the reply is in `plain`.
    read: usize,
    /// No match or look-alike that starts before this point of `plain` can change, or goes past it.
    settled: usize,
    /// The point before which no match starts, in the reply and in `plain`.
    cleared: (usize, usize),
}

impl Words {
    /// The offset in `text` before which no match of `test` starts.
    pub(super) fn clear(&mut self, test: &MessageTest, text: &str) -> usize {
        self.plain.extend(text[self.read..].chars().filter_map(plain));
        self.read = text.len();
        let end = self.settle(test).unwrap_or(0);
        for written in text[self.cleared.0..].chars() {
            let next = self.cleared.1 + plain(written).map_or(0, char::len_utf8);
            if next > end {
                break;
            }
            self.cleared = (self.cleared.0 + written.len_utf8(), next);
        }
        self.cleared.0
    }

    /// How many bytes must be searched again.
    pub(super) fn unsettled(&self) -> usize {
        self.plain.len() - self.settled
    }

    /// The offset in `plain` before which no match starts; `None` if there is one, or nobody can tell.
    fn settle(&mut self, test: &MessageTest) -> Option<usize> {
        let (matches, look_alikes) = (self.spans(&test.regexes)?, self.spans(&test.unless)?);
        let unfinished = self.unfinished(&test.regexes);
        let mut cut = unfinished.min(self.unfinished(&test.unless));
        let mut spans: Vec<_> = matches.iter().chain(&look_alikes).collect();
        spans.sort_unstable_by_key(|span| Reverse(span.start));
        for span in spans {
            cut = if span.contains(&cut) { span.start } else { cut };
        }
        let from = self.settled;
        let mut covered = vec![false; self.unsettled()];
        look_alikes.iter().for_each(|it| covered[it.start - from..it.end - from].fill(true));
        let counts = |it: &Range<usize>| !covered[it.start - from..it.end - from].contains(&true);
        let (settled, open): (Vec<_>, Vec<_>) = matches.into_iter().partition(|it| it.start < cut);
        if settled.iter().any(counts) {
            return None;
        }
        self.settled = cut;
        Some(open.iter().map(|span| span.start).fold(unfinished, usize::min))
    }

    fn spans(&self, regexes: &[LazyRegex]) -> Option<Vec<Range<usize>>> {
        let mut spans = Vec::new();
        for regex in regexes {
            let unsettled = Input::new(&self.plain).range(self.settled..);
            spans.extend(regex.get().ok()?.find_iter(unsettled).map(|found| found.range()));
        }
        Some(spans)
    }

    fn unfinished(&self, regexes: &[LazyRegex]) -> usize {
        let start = |regex: &LazyRegex| regex.unfinished().start(&self.plain, self.settled);
        regexes.iter().map(start).fold(self.plain.len(), usize::min)
    }
}
