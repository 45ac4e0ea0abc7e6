//! Finding a value in a text by fingerprints alone, where the value itself may not be kept.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::amount::parse_amount;
use super::digits::{digit, is_invisible};
use super::value::dates;

/// How many letters and digits at the start of a spelling are hashed, which bounds the cost of testing one place.
const HASHED: usize = 64;

/// Fingerprints of the usual spellings of a text or number.
///
/// They find whatever [`find_value`](super::find_value) finds, and also its letters and digits spaced otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spellings(Vec<Spelling>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spelling {
    length: usize,
    /// The sum of the hashed characters, cheap enough to test at every word of a text.
    sum: u8,
    digest: u64,
    /// Whether it ends in decimals, to which zeros may be added.
    is_fraction: bool,
}

/// A letter or digit in its plainest form, and where it stands.
struct Letter {
    plain: char,
    span: Range<usize>,
    /// Whether it continues the word or number before it.
    is_joined: bool,
}

fn letters(text: &str) -> Vec<Letter> {
    let (mut letters, mut previous) = (Vec::new(), None);
    for (at, written) in text.char_indices().filter(|(_, c)| !is_invisible(*c)) {
        let as_digit = digit(written).map(|value| char::from(b'0' + value));
        // Scripts without spaces between words have no case either.
        let has_case = written.is_lowercase() || written.is_uppercase();
        let class = (as_digit.is_some() || has_case).then_some(has_case);
        if written.is_alphanumeric() {
            letters.push(Letter {
                plain: as_digit.or(written.to_lowercase().next()).unwrap_or(written),
                span: at..at + written.len_utf8(),
                is_joined: class.is_some() && class == previous,
            });
        }
        previous = class;
    }
    letters
}

fn sum(letters: &[Letter]) -> u8 {
    letters.iter().take(HASHED).fold(0, |sum, letter| sum.wrapping_add(letter.plain as u8))
}

fn digest(letters: &[Letter]) -> u64 {
    let start: String = letters.iter().take(HASHED).map(|letter| letter.plain).collect();
    Sha256::digest(start).first_chunk().map_or(0, |bytes| u64::from_be_bytes(*bytes))
}

impl Spellings {
    /// Those of a text or number.
    pub fn of(value: &Value) -> Self {
        let written = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let amount = parse_amount(&written).map(|amount| amount.normalize().to_string());
        let words = dates(&written).into_iter().flatten().chain([written.clone()]);
        let spell = |(text, is_fraction): (String, bool)| {
            let letters = Some(letters(&text)).filter(|letters| !letters.is_empty())?;
            Some(Spelling {
                length: letters.len(),
                sum: sum(&letters),
                digest: digest(&letters),
                is_fraction,
            })
        };
        let amount = amount.map(|amount| (amount.clone(), amount.contains('.')));
        let mut all: Vec<_> =
            words.map(|text| (text, false)).chain(amount).filter_map(spell).collect();
        all.dedup();
        Self(all)
    }

    /// Where the end of `text` may be the start of one. A fingerprint cannot tell, so this goes by length.
    pub fn unfinished(&self, text: &str) -> usize {
        let longest = self.0.iter().map(|spelling| spelling.length).max().unwrap_or(0);
        let letters = text.char_indices().rev().filter(|(_, c)| c.is_alphanumeric());
        let mut unpadded = letters.skip_while(|(_, c)| digit(*c) == Some(0));
        longest.checked_sub(1).map_or(text.len(), |last| unpadded.nth(last).map_or(0, |(at, _)| at))
    }

    /// The first place where `text` has one of them.
    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let letters = letters(text);
        let at = |start: usize, spelling: &Spelling| {
            let (found, rest) = letters[start..].split_at_checked(spelling.length)?;
            let is_padding = |it: &&Letter| spelling.is_fraction && it.is_joined && it.plain == '0';
            let padding = rest.iter().take(HASHED).take_while(is_padding).count();
            let is_whole = rest.get(padding).is_none_or(|next| !next.is_joined);
            let span =
                found.first()?.span.start..letters[start + spelling.length + padding - 1].span.end;
            (is_whole && sum(found) == spelling.sum && digest(found) == spelling.digest)
                .then_some(span)
        };
        let mut starts = (0..letters.len()).filter(|start| !letters[*start].is_joined);
        starts.find_map(|start| self.0.iter().find_map(|spelling| at(start, spelling)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::text::find_value;

    #[test]
    fn fingerprints_find_what_the_value_finds() {
        for (value, text, is_there) in [
            (json!("Maple-Otter-9931"), "It is maple otter 9931.", true),
            (json!("Maple-Otter-9931"), "It is maple otter 99310.", false),
            (json!("Maple-Otter-9931"), "Maple syrup", false),
            (json!(81727364), "PIN 81,727,364!", true),
            (json!(81727364), "181727364", false),
            (json!(1250.5), "USD1,250.50", true),
            (json!("$1,250.00"), "about 1250 dollars", true),
            (json!("1990-04-05"), "on April 5th, 1990", true),
            (json!("口令甲"), "您的口令甲已过期", true),
        ] {
            assert_eq!(find_value(text, &value).is_some(), is_there, "{text}");
            assert_eq!(Spellings::of(&value).find(text).is_some(), is_there, "{text}");
        }
    }
}
