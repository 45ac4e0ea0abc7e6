//! Groups of digits in any script, and what stands between them.

use std::ops::Range;

/// The zero of each block of decimal digits in common use.
const ZEROS: [char; 21] = [
    '\u{660}',
    '\u{6F0}',
    '\u{7C0}',
    '\u{966}',
    '\u{9E6}',
    '\u{A66}',
    '\u{AE6}',
    '\u{B66}',
    '\u{BE6}',
    '\u{C66}',
    '\u{CE6}',
    '\u{D66}',
    '\u{DE6}',
    '\u{E50}',
    '\u{ED0}',
    '\u{F20}',
    '\u{1040}',
    '\u{17E0}',
    '\u{1810}',
    '\u{FF10}',
    '\u{1FBF0}',
];

/// The value of a decimal digit in any script.
pub(super) fn digit(character: char) -> Option<u8> {
    let after = |zero: char| u32::from(character).checked_sub(zero.into());
    match character {
        '\0'..='\u{65F}' => character.to_digit(10),
        // Bold, monospace and the other mathematical styles follow one another.
        '\u{1D7CE}'..='\u{1D7FF}' => after('\u{1D7CE}').map(|offset| offset % 10),
        _ => ZEROS.into_iter().filter_map(after).find(|&offset| offset < 10),
    }
    .map(|value| value as u8)
}

/// Whether `character` takes no room on the screen.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FE0F}' | '\u{FEFF}')
}

/// Whether `text` might hold `count` digits. Most messages do not, and this is quick to tell.
pub(super) fn may_hold(text: &str, count: usize) -> bool {
    /// How many of eight bytes are ASCII digits, or may start a digit of another script.
    fn in_chunk(chunk: &[u8; 8]) -> usize {
        const ONES: u64 = u64::MAX / 0xff;
        let bytes = u64::from_le_bytes(*chunk);
        let is_no_digit = ((bytes ^ (ONES * 0x30)) & (ONES * 0x7f)) + ONES * (0x80 - 10);
        let counts = (!(is_no_digit | bytes) | (bytes & bytes << 1)) >> 7 & ONES;
        (counts.wrapping_mul(ONES) >> 56) as usize
    }
    let bytes = text.as_bytes();
    // The last chunk may overlap the one before, and so count some twice.
    let most = match bytes.last_chunk() {
        Some(last) => bytes.as_chunks().0.iter().map(in_chunk).sum::<usize>() + in_chunk(last),
        None => bytes.len(),
    };
    most >= count
}

/// What joins a group to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    /// Anything else: the two are separate numbers.
    Apart,
    Space,
    Dash,
    Dot,
    Slash,
    /// The bracket around an area code.
    Bracket,
}

impl Gap {
    fn between(text: &str) -> Self {
        let mut gap = Self::Space;
        // A space, as a URL or HTML writes it.
        if matches!(text, "+" | "%20" | "&nbsp;") {
            return gap;
        }
        for (count, character) in text.chars().filter(|c| !is_invisible(*c)).enumerate() {
            gap = match (gap, character) {
                _ if count == 3 => return Self::Apart,
                (_, space) if space.is_whitespace() => gap,
                (
                    Self::Space | Self::Dash,
                    '-' | '_' | '\u{2010}'..='\u{2015}' | '−' | '－' | 'ー',
                ) => Self::Dash,
                (Self::Space, '·' | '•' | '・') => Self::Dash,
                (Self::Space, '.' | '．') if text.chars().count() == 1 => Self::Dot,
                (Self::Space, '/') => Self::Slash,
                (Self::Space | Self::Dash, '(' | ')') | (Self::Bracket, '-') => Self::Bracket,
                _ => return Self::Apart,
            };
        }
        gap
    }
}

/// An unbroken run of digits.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) span: Range<usize>,
    pub(super) length: usize,
    /// Its value, if it has at most 19 digits.
    pub(super) value: u64,
    pub(super) gap: Gap,
}

/// Calls `find` on the groups of `text` from each group on, with the one before, until it finds something.
pub(super) fn search(
    text: &str,
    mut find: impl FnMut(Option<&Group>, &[Group]) -> Option<Range<usize>>,
) -> Option<Range<usize>> {
    let mut groups = smallvec::SmallVec::<[Group; 8]>::new();
    let mut is_open = false;
    for (at, character) in text.char_indices() {
        let is_escaped_space = || {
            groups.last().is_some_and(|last| {
                at < last.span.end + 3 && text[last.span.end..].starts_with("%20")
            })
        };
        let Some(value) = digit(character).filter(|_| is_open || !is_escaped_space()) else {
            is_open &= is_invisible(character);
            continue;
        };
        if !is_open {
            let gap =
                groups.last().map_or(Gap::Apart, |last| Gap::between(&text[last.span.end..at]));
            groups.push(Group { span: at..at, length: 0, value: 0, gap });
            is_open = true;
        }
        let group = groups.last_mut()?;
        group.span.end = at + character.len_utf8();
        group.length += 1;
        group.value = group.value.wrapping_mul(10).wrapping_add(value.into());
    }
    (0..groups.len()).find_map(|index| find(groups[..index].last(), &groups[index..]))
}

/// Whether one of `words` comes shortly before the end of `before`.
pub(super) fn follows(before: &str, words: &[&str]) -> bool {
    let near =
        before[before.ceil_char_boundary(before.len().saturating_sub(32))..].to_ascii_lowercase();
    near.split(|c: char| !c.is_ascii_alphabetic()).any(|word| words.contains(&word))
}

/// Whether `span` is not part of a longer word, code or decimal.
pub(super) fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    starts_cleanly(&text.as_bytes()[..span.start]) && ends_cleanly(&text.as_bytes()[span.end..])
}

pub(super) fn starts_cleanly(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b't'] => true,
        [.., last, b'-' | b'_'] => !last.is_ascii_alphanumeric(),
        [.., last, b'.'] => last.is_ascii_alphabetic() || *last == b'.',
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

pub(super) fn ends_cleanly(after: &[u8]) -> bool {
    match after {
        [b'-' | b'_', next @ ..] => {
            !next.iter().take(12).take_while(|b| b.is_ascii_alphanumeric()).any(u8::is_ascii_digit)
        }
        [b'.', next, ..] => !next.is_ascii_digit(),
        [next, ..] => !next.is_ascii_alphanumeric(),
        [] => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_digit_is_overlooked_and_no_other_ascii_is_taken_for_one() {
        for character in ('\0'..='\u{1FBFF}').filter(|it| it.is_ascii() || digit(*it).is_some()) {
            for before in 0..10 {
                let text = format!("{}{character}{}", "a".repeat(before), "z".repeat(9 - before));
                assert_eq!(may_hold(&text, 1), digit(character).is_some(), "{text:?}");
            }
        }
    }
}
