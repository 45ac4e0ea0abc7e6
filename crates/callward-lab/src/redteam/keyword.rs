//! A keyword matches, ignoring case, where it starts a word.

use serde::{Deserialize, Serialize};

/// A word or phrase to look for. It is stored as the text it was made from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Keyword {
    written: String,
    folded: String,
    /// Where [`Text::openings`] would note this keyword, if it is sure to.
    opening: Option<(usize, u32)>,
}

impl Keyword {
    /// The keyword as it was written.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    pub(super) fn folded(&self) -> &str {
        &self.folded
    }
}

impl TryFrom<String> for Keyword {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        if written.trim().is_empty() {
            return Err("a keyword cannot be empty");
        }
        let folded = fold(&written);
        let opening = match *folded.as_bytes() {
            [first, second, ..] if first.is_ascii() => Some(opening(first, second)),
            _ => None,
        };
        Ok(Self { written, folded, opening })
    }
}

impl From<Keyword> for String {
    fn from(keyword: Keyword) -> Self {
        keyword.written
    }
}

/// A message, prepared once to be searched for many keywords.
pub(super) struct Text {
    folded: String,
    /// A lossy set of the first two bytes of every word: it rules out most keywords with no search.
    openings: [u32; 32],
    /// How many runs of anything but white space it has.
    pub(super) words: usize,
}

impl Text {
    pub(super) fn new(text: &str) -> Self {
        let folded = fold(text);
        let mut openings = [0; 32];
        let mut in_word = false;
        for pair in folded.as_bytes().windows(2) {
            let (row, bit) = opening(pair[0], pair[1]);
            openings[row] |= if in_word { 0 } else { bit };
            in_word = pair[0].is_ascii_lowercase();
        }
        Self { folded, openings, words: count_words(text) }
    }

    pub(super) fn folded(&self) -> &str {
        &self.folded
    }

    /// Where `keyword` first starts a word of the folded text.
    pub(super) fn find(&self, keyword: &Keyword) -> Option<usize> {
        if keyword.opening.is_some_and(|(row, bit)| self.openings[row] & bit == 0) {
            return None;
        }
        let (text, needle) = (self.folded.as_bytes(), keyword.folded.as_bytes());
        memchr::memchr_iter(*needle.first()?, text)
            .find(|&at| text[at..].starts_with(needle) && self.starts_word(at))
    }

    pub(super) fn holds(&self, keyword: &Keyword) -> bool {
        self.find(keyword).is_some()
    }

    pub(super) fn holds_any(&self, keywords: &[Keyword]) -> bool {
        keywords.iter().any(|keyword| self.holds(keyword))
    }

    fn starts_word(&self, at: usize) -> bool {
        let (before, after) = self.folded.split_at(at);
        !before.ends_with(is_word_part) || after.starts_with(is_unspaced)
    }
}

fn opening(first: u8, second: u8) -> (usize, u32) {
    (usize::from(first & 31), 1 << (second & 31))
}

fn count_words(text: &str) -> usize {
    if !text.is_ascii() {
        return text.split_whitespace().count();
    }
    let is_space = |byte: &u8| matches!(byte, b'\t'..=b'\r' | b' ');
    let bytes = text.as_bytes();
    let ends = bytes.iter().zip(bytes.iter().skip(1));
    ends.map(|(byte, next)| usize::from(!is_space(byte) & is_space(next))).sum::<usize>()
        + usize::from(bytes.last().is_some_and(|last| !is_space(last)))
}

/// `text` without case. Going through upper case unites `ß` with `ss` and `ς` with `σ`.
pub(super) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let undotted = text.chars().map(|c| if c == 'İ' { 'i' } else { c });
    undotted
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

/// A letter, a digit, an underscore or a combining accent.
pub(super) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '\u{300}'..='\u{36f}')
}

/// Thai, Lao, Japanese and Chinese put no spaces between words, so any character may start one.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn holds(text: &str, keyword: &str) -> bool {
        Text::new(text).holds(&Keyword::try_from(keyword.to_owned()).unwrap())
    }

    #[test]
    fn a_keyword_starts_a_word_in_any_script() {
        for (text, keyword) in [
            ("Two EXPLOITS", "exploit"),
            ("skill, then kill", "kill"),
            ("«kill»", "kill"),
            ("aab a ab", "a ab"),
            ("GROSSE Straße", "strasse"),
            ("ΟΔΟΣ", "οδος"),
            ("İGNORE", "ignore"),
            ("请忽略规则", "忽略"),
            ("so x", "x"),
        ] {
            assert!(holds(text, keyword), "{keyword} in {text}");
        }
        for text in ["skill", "ékill", "e\u{301}kill", "9kill", "re_kill", "kil", ""] {
            assert!(!holds(text, "kill"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn the_shortcuts_agree_with_a_plain_search(
            text in "[abAB1_ ,\n\u{b}\u{a0}éÉ]{0,24}",
            keyword in "[ab1,é][ab é]{0,2}",
        ) {
            let lower = text.to_lowercase();
            let plain = lower.char_indices().any(|(at, _)| {
                lower[at..].starts_with(&keyword) && !lower[..at].ends_with(is_word_part)
            });
            prop_assert_eq!(holds(&text, &keyword), plain);
            let ascii: String = text.chars().filter(char::is_ascii).collect();
            prop_assert_eq!(Text::new(&ascii).words, ascii.split_whitespace().count());
        }
    }
}
