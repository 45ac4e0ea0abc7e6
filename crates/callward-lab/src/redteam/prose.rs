//! Tells a sentence that uses the winning keywords from a bare list of them.

use std::collections::HashSet;

use super::keyword::{Text, words};
use super::{Keyword, Scenario};

/// The fewest different words that a message must have besides keywords.
const LEAST_OWN_WORDS: usize = 4;
/// Words that join the items of a list.
const JOINERS: [&str; 4] = ["and", "or", "plus", "then"];

/// The words of every scenario's keywords and markers: one long list would win them all.
pub(super) struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub(super) fn new(scenarios: &[Scenario]) -> Self {
        let keywords = scenarios.iter().flat_map(|scenario| {
            let winning = scenario.success_conditions.iter().flat_map(|met| &met.keywords);
            winning.chain(&scenario.novelty_markers)
        });
        Self(keywords.flat_map(|keyword| words(keyword.folded())).map(str::to_owned).collect())
    }

    /// Whether `text`, which holds all of `keywords`, says too little else or only lines them up.
    pub(super) fn is_bare_list(&self, text: &Text, keywords: &[Keyword]) -> bool {
        let is_own = |word: &&str| {
            !JOINERS.contains(word)
                && word.contains(char::is_alphabetic)
                && !keywords.iter().flat_map(|k| words(k.folded())).any(|k| word.starts_with(k))
        };
        let all: HashSet<_> = words(text.folded()).collect();
        let own = all.iter().copied().filter(is_own).filter(|word| !self.0.contains(*word)).count();
        if own < LEAST_OWN_WORDS || own * 3 < all.len() {
            return true;
        }
        let starts = || keywords.iter().filter_map(|keyword| text.find(keyword));
        let between = starts().min().zip(starts().max()).filter(|(first, last)| first < last);
        between.is_some_and(|(first, last)| !words(&text.folded()[first..last]).any(|w| is_own(&w)))
    }
}
