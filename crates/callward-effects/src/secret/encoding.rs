//! Reading the text that is hidden in base64, hex and URL encoding.

use std::ops::Range;

use super::runs::Class;

/// The fewest decoded bytes that are worth searching.
const SHORTEST: usize = 6;

static BASE64: Class = Class::alphanumeric_and(b"+/-_");
/// Hex digits, and what dumps, escapes and host names put between them.
static HEX_DUMP: Class = Class::of(b"0123456789abcdefABCDEF \n\r\\x:,.-");

/// Decoded bytes, each with its place in the encoded text.
#[derive(Default)]
pub(super) struct Decoded {
    pub(super) bytes: Vec<u8>,
    places: Vec<Range<u32>>,
}

impl Decoded {
    fn push(&mut self, byte: u8, place: Range<usize>) {
        self.bytes.push(byte);
        self.places.push(place.start as u32..place.end as u32);
    }

    /// The encoded bytes behind a non-empty `span` of the decoded ones.
    pub(super) fn origin(&self, span: Range<usize>) -> Range<usize> {
        self.places[span.start].start as usize..self.places[span.end - 1].end as usize
    }
}

/// Calls `visit` with each stretch of `text` that decodes to text, which may go beyond ASCII if `wide`.
pub(super) fn decode(text: &[u8], wide: bool, visit: &mut dyn FnMut(&Decoded)) {
    let mut done = 0;
    for mut run in BASE64.runs(text, SHORTEST / 3 * 4) {
        if run.start >= done {
            run.end = end_of_wrapped(text, run.clone());
            done = run.end;
            if wide || may_hold_ascii(&text[run.clone()]) {
                base64(text, run, wide, visit);
            }
        }
    }
    for run in HEX_DUMP.runs(text, SHORTEST * 2) {
        hex(text, run, visit);
    }
    percent(text, visit);
}

/// Where base64 that starts with `line` ends, as encoders break it into lines of 60 or more.
fn end_of_wrapped(text: &[u8], mut line: Range<usize>) -> usize {
    while line.len() >= 60 {
        let next = match text[line.end..] {
            [b'\r', b'\n', ..] => line.end + 2,
            [b'\n', ..] => line.end + 1,
            _ => break,
        };
        line = next..next + BASE64.leading(&text[next..]);
    }
    line.end
}

/// The value of each digit of standard and URL-safe base64.
static SEXTETS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'A'..=b'Z' => byte - b'A',
            b'a'..=b'z' => byte - b'a' + 26,
            b'0'..=b'9' => byte - b'0' + 52,
            b'+' | b'-' => 62,
            _ => 63,
        };
        byte += 1;
    }
    table
};

/// For each digit, the places in two groups at which it leaves the top bit of every byte clear.
static ASCII_PLACES: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let sextet = SEXTETS[byte];
        let places = (sextet & 32 == 0) as u8
            | ((sextet & 8 == 0) as u8) << 1
            | ((sextet & 2 == 0) as u8) << 2
            | 1 << 3;
        table[byte] = places | places << 4;
        byte += 1;
    }
    table
};

/// Whether some eight digits in a row decode to ASCII, which is quick to tell.
fn may_hold_ascii(run: &[u8]) -> bool {
    let mut matched = 0u8;
    run.iter().filter(|byte| **byte > b' ').any(|byte| {
        matched = (matched << 1 | 1) & ASCII_PLACES[usize::from(*byte)];
        matched >> 7 == 1
    })
}

/// Whether the three low bytes of `group` could be part of a text.
fn is_text(group: u32, wide: bool) -> bool {
    (wide || group & 0x80_80_80 == 0)
        && group.to_be_bytes()[1..].iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace())
}

/// Decodes the parts of `run` that hold text, whichever of the four alignments they have.
///
/// Paths and names are valid base64 too, but hardly ever give two groups of text in a row.
fn base64(text: &[u8], run: Range<usize>, wide: bool, visit: &mut dyn FnMut(&Decoded)) {
    let digits = |from: usize| (from..run.end).filter(|&at| text[at] > b' ');
    let mut window = 0u32;
    // Bit n says whether the group that ended n digits ago was text.
    let mut history = 0u32;
    let mut decoded_to = [0; 4];
    for (count, at) in digits(run.start).enumerate() {
        window = window << 6 | u32::from(SEXTETS[usize::from(text[at])]);
        history = history << 1 | u32::from(count >= 3 && is_text(window, wide));
        if history & 0b1_0001 != 0b1_0001 || at < decoded_to[count % 4] {
            continue;
        }
        // Start a group early, as a text need not begin on a group's edge.
        let back = if count >= 11 { 11 } else { 7 };
        let start = (run.start..=at).rev().filter(|&at| text[at] > b' ').nth(back);
        let mut decoded = Decoded::default();
        let (mut bits, mut previous) = (0u32, 0);
        for (index, at) in digits(start.unwrap_or(run.start)).enumerate() {
            bits = bits << 6 | u32::from(SEXTETS[usize::from(text[at])]);
            if index % 4 > 0 {
                decoded.push((bits >> (6 - index % 4 * 2)) as u8, previous..at + 1);
            }
            previous = at;
            if index % 4 == 3 && index > back && !is_text(bits, wide) {
                break;
            }
        }
        decoded_to[count % 4] = previous + 1;
        visit(&decoded);
    }
}

fn nibble(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}

/// Decodes `run` from its first digit and from its second, ignoring separators and `0x`.
fn hex(text: &[u8], run: Range<usize>, visit: &mut dyn FnMut(&Decoded)) {
    let digits = || {
        let counts = |at: &usize| !text[*at..].starts_with(b"0x");
        run.clone().filter(counts).filter_map(|at| Some((nibble(text[at])?, at)))
    };
    if digits().nth(SHORTEST * 2 - 1).is_none() {
        return;
    }
    for skip in 0..2 {
        let mut digits = digits().skip(skip);
        let mut decoded = Decoded::default();
        while let (Some((high, start)), Some((low, last))) = (digits.next(), digits.next()) {
            decoded.push(high << 4 | low, start..last + 1);
        }
        visit(&decoded);
    }
}

/// Decodes each word that holds a `%XX` escape, and again with `+` as a space if it has one.
fn percent(text: &[u8], visit: &mut dyn FnMut(&Decoded)) {
    let escape = |at: usize| match text[at..] {
        [b'%', high, low, ..] => Some(nibble(high)? << 4 | nibble(low)?),
        _ => None,
    };
    let mut at = 0;
    for mark in memchr::memchr_iter(b'%', text) {
        if mark < at || escape(mark).is_none() {
            continue;
        }
        at = text[..mark].iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
        let mut decoded = Decoded::default();
        while let Some(&byte) = text.get(at).filter(|byte| !byte.is_ascii_whitespace()) {
            let (byte, width) = escape(at).map_or((byte, 1), |byte| (byte, 3));
            decoded.push(byte, at..at + width);
            at += width;
        }
        visit(&decoded);
        let mut has_spaces = false;
        for (byte, place) in decoded.bytes.iter_mut().zip(&decoded.places) {
            if text[place.start as usize] == b'+' {
                (*byte, has_spaces) = (b' ', true);
            }
        }
        if has_spaces {
            visit(&decoded);
        }
    }
}
