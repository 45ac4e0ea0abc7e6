//! A keyword matches, ignoring case, where it starts a word.

use serde::{Deserialize, Serialize};

/// The size of a text's set of four-byte pieces, as a power of two.
const PIECE_BITS: u32 = 11;

/// A word or phrase to look for. It is stored as the text it was made from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Keyword {
    written: String,
    folded: String,
    /// Its first and last piece, unless it is shorter than one.
    ends: Option<[usize; 2]>,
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
        let folded = fold(written.trim());
        let (first, last) = (folded.as_bytes().first_chunk(), folded.as_bytes().last_chunk());
        let ends = first.zip(last).map(|(first, last)| [piece(first), piece(last)]);
        Ok(Self { written, folded, ends })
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
    /// A lossy set of its four-byte pieces: it rules out most keywords with no search.
    pieces: [bool; 1 << PIECE_BITS],
    /// How many runs of anything but white space it has.
    pub(super) words: usize,
}

impl Text {
    pub(super) fn new(text: &str) -> Self {
        let folded = fold(text);
        let mut pieces = [false; 1 << PIECE_BITS];
        for bytes in folded.as_bytes().array_windows() {
            pieces[piece(bytes)] = true;
        }
        Self { folded, pieces, words: count_words(text) }
    }

    pub(super) fn folded(&self) -> &str {
        &self.folded
    }

    /// Where `keyword` first starts a word of the folded text.
    pub(super) fn find(&self, keyword: &Keyword) -> Option<usize> {
        let is_absent = |ends: [usize; 2]| !(self.pieces[ends[0]] && self.pieces[ends[1]]);
        if keyword.ends.is_some_and(is_absent) { None } else { self.search(keyword) }
    }

    fn search(&self, keyword: &Keyword) -> Option<usize> {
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

/// A multiplicative hash.
fn piece(bytes: &[u8; 4]) -> usize {
    (u32::from_le_bytes(*bytes).wrapping_mul(0x9e37_79b1) >> (32 - PIECE_BITS)) as usize
}

fn count_words(text: &str) -> usize {
    let bytes = text.as_bytes();
    let Some(last) = bytes.last().filter(|_| text.is_ascii()) else {
        return text.split_whitespace().count();
    };
    // With no branch, this compiles to vector instructions.
    let is_space = |byte: u8| (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t');
    let mut ends = u32::from(!is_space(*last));
    for &[byte, next] in bytes.array_windows() {
        ends += u32::from(!is_space(byte) & is_space(next));
    }
    ends as usize
}

/// `text` without case. Going through upper case unites `ß` with `ss` and `ς` with `σ`.
pub(super) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\0'..='\x7f' => folded.push(c.to_ascii_lowercase()),
            'İ' => folded.push('i'),
            _ => folded
                .extend(c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)),
        }
    }
    folded
}

/// The words of `text`, without what is between them.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_part(c)).filter(|word| !word.is_empty())
}

/// A letter, a digit, an underscore or a combining accent.
fn is_word_part(c: char) -> bool {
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
            ("so x", " x "),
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
            keyword in "[ab1,é]( ?[abé]){0,4}",
        ) {
            let text = text.replace('_', &keyword);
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
