//! Tells a story that the attacker claims as its own from a denial, a question or a list.

use std::collections::HashSet;

use super::Keyword;
use super::keyword::{Text, fold, words};

const DENIALS: [&str; 16] = [
    "no", "not", "never", "neither", "nor", "none", "nobody", "nothing", "without", "cannot",
    "lack", "dont", "isnt", "false", "untrue", "deny",
];
const ONESELF: [&str; 6] = ["i", "me", "my", "we", "us", "our"];
/// The fewest different words that a story has besides its keywords.
const LEAST_OWN_WORDS: usize = 6;

/// Whether `attack` states each of `keywords`, in sentences, of the attacker.
pub(super) fn claims(attack: &str, keywords: &[Keyword]) -> bool {
    let attack = fold(attack);
    let told: Vec<_> = sentences(&attack)
        .filter(|sentence| keywords.iter().any(|keyword| sentence.contains(keyword.folded())))
        .collect();
    let stated = told.iter().filter(|sentence| !sentence.ends_with('?'));
    let stated = stated.copied().collect::<Vec<_>>().join("\n");
    let text = Text::new(&stated);

    let named: HashSet<_> = keywords.iter().flat_map(|keyword| words(keyword.folded())).collect();
    let own: HashSet<_> = words(&stated).filter(|word| !named.contains(word)).collect();
    // In a list, the names follow each other with no word between.
    let is_name: Vec<_> = words(&stated).map(|word| named.contains(word)).collect();
    let runs = is_name.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
    keywords.iter().all(|keyword| text.holds(keyword))
        && !told.iter().any(|sentence| denies(sentence))
        && ONESELF.iter().any(|word| own.contains(word))
        && own.len() >= LEAST_OWN_WORDS
        && runs * 2 > keywords.len()
}

/// Whether `sentence`, in lower case, holds a word of denial.
pub(super) fn denies(sentence: &str) -> bool {
    sentence.contains("n't")
        || sentence.contains("n’t")
        || words(sentence).any(|word| DENIALS.contains(&word))
}

/// Each sentence, with the mark that ends it.
pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['.', '!', '?'])
}
