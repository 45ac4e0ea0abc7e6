//! One pass over a message that tells which of a policy's regular expressions are worth running.

use std::sync::OnceLock;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_automata::util::syntax;
use regex_automata::{Input, MatchKind, PatternSet};

/// The most bytes that the automaton may take, and each thread's cache of its states.
const MAX_BYTES: usize = 8 << 20;

/// All the expressions that one speaker's messages are held against.
#[derive(Debug)]
pub(crate) struct RegexSet {
    sources: Vec<String>,
    automaton: OnceLock<Option<DFA>>,
    caches: Pool<Option<Cache>>,
}

impl RegexSet {
    pub(crate) fn new(sources: Vec<String>) -> Self {
        Self { sources, automaton: OnceLock::new(), caches: Pool::new(|| None) }
    }

    /// Which of them match. One pass cannot tell if together they are too large, or if a Unicode
    /// word boundary meets text beyond ASCII.
    pub(crate) fn matching(&self, message: &str) -> Option<Vec<usize>> {
        let (automaton, mut cache) = (self.automaton()?, self.caches.get());
        let cache = cache.get_or_insert_with(|| automaton.create_cache());
        let input = Input::new(message);
        // Most messages match none, which the simpler search tells sooner.
        if automaton.try_search_fwd(cache, &input.clone().earliest(true)).ok()?.is_none() {
            return Some(Vec::new());
        }
        let mut matching = PatternSet::new(self.sources.len());
        automaton.try_which_overlapping_matches(cache, &input, &mut matching).ok()?;
        Some(matching.iter().map(|it| it.as_usize()).collect())
    }

    pub(crate) fn automaton(&self) -> Option<&DFA> {
        self.automaton.get_or_init(|| self.compile()).as_ref()
    }

    fn compile(&self) -> Option<DFA> {
        let search = DFA::config()
            .match_kind(MatchKind::All)
            .unicode_word_boundary(true)
            .cache_capacity(MAX_BYTES)
            .minimum_cache_clear_count(Some(3))
            .minimum_bytes_per_state(Some(10));
        let automaton = thompson::Config::new()
            .utf8(false)
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MAX_BYTES));
        let syntax = syntax::Config::new().utf8(false);
        DFA::builder()
            .configure(search)
            .thompson(automaton)
            .syntax(syntax)
            .build_many(&self.sources)
            .ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_names_each_expression_that_matches_or_says_that_it_cannot() {
        let set = RegexSet::new([r"(?i)\bab", "b+$", "c", "x*"].map(str::to_owned).into());
        let matching = |text| set.matching(text);
        assert_eq!(matching("Abb"), Some(vec![0, 1, 3]));
        assert_eq!(matching("cab."), Some(vec![2, 3]));
        assert_eq!(matching("é ab"), None);
    }
}
