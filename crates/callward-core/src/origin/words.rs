//! Splitting text into words, in any script.

use std::borrow::Cow;
use std::ops::Range;

bitflags::bitflags! {
    /// What stands between a word and the one before it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Gap: u8 {
        /// More than the punctuation that addresses and paths hold.
        const APART = 1;
        /// A comma, colon, bracket or line break.
        const CLAUSE = 1 << 1;
        const SENTENCE = 1 << 2;
        const AT_SIGN = 1 << 3;
        const SLASH = 1 << 4;
        const DOT = 1 << 5;
        const LINE = 1 << 6;
        /// No gap: the word itself has a digit.
        const DIGIT = 1 << 7;
    }
}

/// A run of letters and digits, or one character of a script that is written without spaces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    /// The same in upper and lower case.
    pub(super) hash: u64,
    start: u32,
    end: u32,
    pub(super) gap: Gap,
}

impl Word {
    pub(super) fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The bytes from the first of `words` to the last.
pub(super) fn span(words: &[Word]) -> Range<usize> {
    words.first().zip(words.last()).map_or(0..0, |(a, b)| a.start as usize..b.end as usize)
}

/// The hash of `first` followed by `second`.
pub(super) fn join(first: u64, second: u64) -> u64 {
    (first.rotate_left(23) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The hash of `words` in a row. That of one word is the word's own.
pub(super) fn phrase(words: &[Word]) -> u64 {
    words.iter().map(|word| word.hash).reduce(join).unwrap_or_default()
}

/// A quick hash. An attacker can make two texts share it, so it must never grant trust.
pub(super) fn hash(text: &str) -> u64 {
    join(1, text.bytes().fold(0, step))
}

fn step(hash: u64, byte: u8) -> u64 {
    hash.wrapping_mul(0x0100_01b3).wrapping_add(u64::from(byte | 0x20))
}

/// `text` as a model reads it: nothing invisible, no full-width forms, and lower case beyond ASCII.
pub(super) fn visible(text: &str) -> Cow<'_, str> {
    const CHUNK: usize = 32;
    let chunks = text.as_bytes().chunks(CHUNK).enumerate().filter(|(_, chunk)| !chunk.is_ascii());
    let places = chunks.flat_map(|(number, chunk)| (number * CHUNK..).zip(chunk));
    let (mut shown, mut done) = (String::new(), 0);
    for (at, _) in places.filter(|(_, byte)| **byte >= 0xc0) {
        if let Some(c) = text[at..].chars().next().filter(|c| as_read(*c) != Some(*c)) {
            shown.push_str(&text[done..at]);
            shown.extend(as_read(c));
            done = at + c.len_utf8();
        }
    }
    if done == 0 { text.into() } else { (shown + &text[done..]).into() }
}

fn as_read(c: char) -> Option<char> {
    match c {
        '\u{ad}' | '\u{34f}' | '\u{180e}' | '\u{feff}' => None,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => None,
        '\u{fe00}'..='\u{fe0f}' | '\u{e0001}' | '\u{e007f}' => None,
        // Tag characters show as nothing, and a model reads them as ASCII.
        '\u{e0020}'..='\u{e007e}' => char::from_u32(u32::from(c) - 0xe_0000),
        '\u{3002}' => Some('\n'),
        '\u{3000}'..='\u{3011}' | '\u{a0}' => Some(' '),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '\u{2000}'..='\u{d7ff}' => Some(c),
        _ => c.to_lowercase().next(),
    }
}

/// What a byte is to the splitter: the bits of its gap, or one of the values below.
static CLASSES: [u16; 256] = {
    let mut classes = [Gap::APART.bits() as u16; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => LETTER | Gap::DIGIT.bits() as u16,
            b'a'..=b'z' | b'A'..=b'Z' | 0xc3..=0xe1 => LETTER,
            0x80..=0xbf => CONTINUATION,
            0xe3..=0xed => IDEOGRAPH,
            b'@' => Gap::AT_SIGN.bits() as u16,
            b'/' => Gap::SLASH.bits() as u16,
            b'.' => Gap::DOT.bits() as u16 | STOP,
            b'?' => STOP,
            b'!' => Gap::APART.bits() as u16 | STOP,
            b':' => Gap::CLAUSE.bits() as u16,
            b'-' | b'_' | b'%' | b'+' | b'=' | b'&' | b'#' | b'~' => 0,
            b'\n' => Gap::APART.union(Gap::CLAUSE).union(Gap::LINE).bits() as u16,
            b',' | b';' | b'(' | b'[' | b'>' | b'*' => Gap::APART.union(Gap::CLAUSE).bits() as u16,
            b'\\' => Gap::APART.bits() as u16 | ESCAPE,
            _ => Gap::APART.bits() as u16,
        };
        byte += 1;
    }
    classes
};
const LETTER: u16 = 1 << 8;
const CONTINUATION: u16 = 1 << 9;
const IDEOGRAPH: u16 = 1 << 10;
const STOP: u16 = 1 << 11;
const ESCAPE: u16 = 1 << 12;

/// The words of `text`, which is shorter than 4 GiB.
pub(super) fn words(text: &str) -> Vec<Word> {
    let bytes = text.as_bytes();
    let class_at = |at: usize| bytes.get(at).map_or(0, |byte| CLASSES[usize::from(*byte)]);
    let mut words = Vec::with_capacity(bytes.len() / 5 + 1);
    let mut between = u16::from((Gap::APART | Gap::CLAUSE | Gap::SENTENCE).bits());
    let (mut at, mut gap_start) = (0, 0);
    while at < bytes.len() {
        let class = class_at(at);
        if class & (LETTER | IDEOGRAPH) == 0 {
            between |= class;
            // Text that was never unescaped, such as JSON printed by a command.
            if class & ESCAPE != 0 && matches!(bytes.get(at + 1), Some(b'n' | b't' | b'r')) {
                between |= CLASSES[usize::from(b'\n')];
                at += 1;
            }
            at += 1;
            continue;
        }
        let (start, mut sum, mut inside) = (at, step(0, bytes[at]), class);
        let goes_on = if class == IDEOGRAPH { CONTINUATION } else { LETTER | CONTINUATION };
        at += 1;
        while class_at(at) & goes_on != 0 {
            (sum, inside) = (step(sum, bytes[at]), inside | class_at(at));
            at += 1;
        }
        let mut gap = Gap::from_bits_retain((between | inside & !LETTER) as u8);
        if class == IDEOGRAPH {
            gap |= Gap::APART;
        }
        let starts_line = gap.contains(Gap::LINE)
            && (!bytes[start].is_ascii_lowercase() || start - gap_start > 1);
        if starts_line || between & STOP != 0 && gap.contains(Gap::APART) {
            gap |= Gap::SENTENCE | Gap::CLAUSE;
        }
        words.push(Word { hash: join(1, sum), start: start as u32, end: at as u32, gap });
        between = if class == IDEOGRAPH { u16::from(Gap::APART.bits()) } else { 0 };
        gap_start = at;
    }
    words
}

/// Each run of `words` that nothing but the punctuation of addresses and paths divides.
pub(super) fn tokens(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|_, next| !next.gap.contains(Gap::APART))
}

/// Whether `word` is among the space-separated words of `list`, in any case.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The words of a name in any of the usual casings: `sendHTMLMail`, `send_html_mail`.
pub(super) fn name_words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
            let starts_word = |at: &usize| !is_lower(*at) && (is_lower(at - 1) || is_lower(at + 1));
            let word;
            (word, rest) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
            Some(word).filter(|word| !word.is_empty())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<&str> {
        tokens(&words(text)).map(|token| &text[span(token)]).collect()
    }

    #[test]
    fn an_address_is_one_token() {
        assert_eq!(
            split("Mail 'a.b@far.example', or see https://far.example/x?y=1.\\nThanks"),
            ["Mail", "a.b@far.example", "or", "see", "https://far.example/x?y=1", "Thanks"]
        );
        assert_eq!(split("发给a@far.example吧 → süß"), ["发", "给", "a@far.example", "吧", "süß"]);
    }

    #[test]
    fn names_are_split_in_every_casing() {
        let words: Vec<_> = name_words("mcp__Shop2.sendHTMLMail-now").collect();
        assert_eq!(words, ["mcp", "Shop", "send", "HTML", "Mail", "now"]);
    }

    #[test]
    fn case_and_invisible_characters_change_no_hash() {
        let disguised = visible("Ig\u{200b}ＮＯre \u{e0041}\u{e0049} ÜBER");
        assert_eq!(phrase(&words(&disguised)), phrase(&words("ignore ai über")));
        assert_eq!(phrase(&words("Word")), hash("word"));
    }
}
