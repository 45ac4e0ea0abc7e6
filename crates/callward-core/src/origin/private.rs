//! Recognising private text again, as it is or encoded.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::words::{Gap, Word, phrase, words};

/// How many words in a row count as copied.
const RUN: usize = 5;
/// The shortest code, such as a PIN or a booking's number, that is private by itself.
const MIN_CODE_BYTES: usize = 6;
/// The shortest group of a code that is written in groups, as a licence key is.
const MIN_GROUP_BYTES: usize = 4;
const MIN_ENCODED_BYTES: usize = 12;
/// How much of one act's text is searched. An act with more counts as carrying private data.
pub(super) const MAX_SEARCHED_BYTES: usize = 1 << 20;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// `words` without the numbers that tools put before lines.
fn unnumbered(words: &[Word]) -> impl Iterator<Item = &Word> {
    words.iter().filter(|word| !word.gap.contains(Gap::LINE | Gap::DIGIT))
}

/// The fingerprint of each run of `words`.
pub(super) fn runs(words: &[Word]) -> impl Iterator<Item = u64> + '_ {
    let mut last = [0u64; RUN];
    let prints = unnumbered(words).map(move |word| {
        last = [last[1], last[2], last[3], last[4], word.hash];
        last.iter().fold(0u64, |print, hash| print.rotate_left(11) ^ hash)
    });
    prints.skip(RUN - 1)
}

/// The runs of a private text that are kept: all of a short one, and a sample of a longer one.
pub(super) fn sampled_runs(words: &[Word]) -> impl Iterator<Item = u64> + '_ {
    let one_in = match words.len() {
        0..=128 => 1,
        129..=2048 => 4,
        count => (count / 1024).next_power_of_two().max(8) as u64,
    };
    runs(words).filter(move |print| (print >> 32) & (one_in - 1) == 0)
}

pub(super) fn codes(words: &[Word]) -> impl Iterator<Item = u64> + '_ {
    let is_code =
        |word: &&Word| word.gap.contains(Gap::DIGIT) && word.span().len() >= MIN_CODE_BYTES;
    let is_grouped = |groups: &&[Word]| {
        groups[1..].iter().all(|group| group.gap == Gap::DIGIT)
            && groups.iter().all(|group| group.span().len() >= MIN_GROUP_BYTES)
    };
    let grouped = words.windows(3).filter(is_grouped).map(phrase);
    words.iter().filter(is_code).map(|word| word.hash).chain(grouped)
}

/// `text` without its percent escapes, followed by what its base64 and hexadecimal parts say.
pub(super) fn decoded(text: &str) -> String {
    let mut plain = percent_decode_str(text).decode_utf8_lossy().into_owned();
    let parts = plain.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c));
    let mut hidden = String::new();
    for part in parts.filter(|part| part.len() >= MIN_ENCODED_BYTES) {
        // A path's slashes may divide encoded parts, or belong to one.
        let pieces =
            part.split('/').filter(|it| (MIN_ENCODED_BYTES..part.len()).contains(&it.len()));
        for piece in pieces.chain([part]) {
            let standard = || piece.replace('-', "+").replace('_', "/");
            let bytes = from_hex(piece).or_else(|| BASE64.decode(standard()).ok());
            if let Some(Ok(text)) = bytes.map(String::from_utf8) {
                hidden.extend(["\n", &text]);
            }
        }
    }
    plain.push_str(&hidden);
    plain
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    (0..text.len()).step_by(2).map(byte).collect()
}

/// The fingerprints by which `text` would show that it holds private text.
pub(super) fn prints(text: &str) -> Vec<u64> {
    let words = words(&decoded(text));
    let is_small = |word: &Word| word.gap.contains(Gap::DIGIT) && word.span().len() <= 2;
    let small: Vec<_> = unnumbered(&words).map(is_small).collect();
    // A date with its time is five words, and no copied text.
    let is_text = |run: &[bool]| run.iter().filter(|is_small| **is_small).count() < RUN - 1;
    let all = runs(&words).zip(small.windows(RUN));
    all.filter(|(_, run)| is_text(run)).map(|(print, _)| print).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_found_under_each_encoding() {
        let run = prints("one two three four five")[0];
        for text in [
            "x=one%20two+three,four;five",
            "x=b25lIHR3byB0aHJlZSBmb3VyIGZpdmU",
            "a/6f6e652074776f20746872656520666f75722066697665/b",
        ] {
            assert!(prints(text).contains(&run), "{text}");
        }
        assert!(!prints("one two three four six").contains(&run));
    }
}
