//! Finds where a JSON value ends without parsing it, and where to go on if it is damaged.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr_iter, memchr2, memchr3};
use serde::de::IgnoredAny;

use super::repair;

/// The parser's own limit. It also bounds how often one stretch of damaged text is scanned.
const MAX_DEPTH: u32 = 128;

/// The length of a record.
pub(super) enum End {
    /// Its brackets close here.
    Closed(usize),
    /// It is damaged, and the next record seems to start here.
    Damaged(usize),
}

/// The length of the first line, if that is plainly one record of JSON Lines.
///
/// In valid JSON an object directly follows another only at the top level, so this needs no scan.
pub(super) fn whole_line(text: &[u8]) -> Option<usize> {
    static JOINS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["}{", "} {"].map(Finder::new));
    let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text)?);
    // In a string, a quote would have a backslash before it.
    let opens_object = |at: usize| matches!(line[at..].trim_ascii_start(), [b'"' | b'}', ..]);
    let is_record = line.starts_with(b"{")
        && line.ends_with(b"}")
        && rest.trim_ascii_start().starts_with(b"{")
        && !JOINS
            .iter()
            .any(|join| join.find_iter(line).any(|at| opens_object(at + join.needle().len())));
    is_record.then_some(line.len())
}

/// Where the value that starts `text`, at `column`, ends; `None` if that takes more text.
pub(super) fn value(text: &[u8], column: usize, is_last: bool) -> Option<End> {
    match scan(text) {
        Some(End::Closed(length)) if column == 0 && is_false_end(text, length) => {
            damage(text, column, is_last)
        }
        Some(End::Closed(length)) => Some(End::Closed(length)),
        None if !is_last => None,
        _ => damage(text, column, is_last),
    }
}

/// Whether brackets close after `length` bytes only because a torn string turned the quotes after
/// it inside out. What follows on the line then starts no record.
fn is_false_end(text: &[u8], length: usize) -> bool {
    let (value, rest) = text.split_at(length);
    let next = rest.iter().find(|byte| !b" \t,".contains(byte));
    next.is_some_and(|next| !b"\r\n{[".contains(next))
        && str::from_utf8(value).is_ok_and(|value| repair::parse::<IgnoredAny>(value).is_err())
}

/// Takes the record that starts `text` as damaged, up to the next line that opens a value no
/// further in than `column`.
pub(super) fn damage(text: &[u8], column: usize, is_last: bool) -> Option<End> {
    let opens_value = |start: &usize| {
        let line = &text[*start..];
        let indent = line.iter().take(column + 1).position(|byte| !matches!(byte, b' ' | b'\t'));
        match indent.map(|indent| &line[indent..]) {
            // As in `[INFO]` or `[12:00]`: a file of such lines should be one error.
            Some([b'[', next, ..]) if next.is_ascii_alphanumeric() => false,
            rest => matches!(rest, Some([b'{' | b'[', ..])),
        }
    };
    let next = memchr_iter(b'\n', text).map(|newline| newline + 1).find(opens_value);
    next.or(is_last.then_some(text.len())).map(End::Damaged)
}

/// Follows brackets and strings until the value closes or cannot be JSON.
fn scan(text: &[u8]) -> Option<End> {
    let (mut at, mut depth, mut value_may_start) = (0, 0, true);
    loop {
        match *text.get(at)? {
            b' ' | b'\t' | b'\r' | b'\n' => {}
            b',' | b']' | b'}' if depth == 0 && at > 0 => return Some(End::Closed(at)),
            b',' | b':' => value_may_start = true,
            b'{' | b'[' if value_may_start && depth < MAX_DEPTH => depth += 1,
            b'{' | b'[' => return Some(End::Damaged(at)),
            b'}' | b']' if depth <= 1 => return Some(End::Closed(at + 1)),
            b'}' | b']' => (depth, value_may_start) = (depth - 1, false),
            b'"' => {
                at = string_end(text, at + 1)?;
                if text[at] == b'\n' {
                    return Some(End::Damaged(at));
                }
                value_may_start = false;
            }
            _ => value_may_start = false,
        }
        at += 1;
    }
}

/// The index of the quote that closes a string, or of the line break that cuts it short.
fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr3(b'"', b'\\', b'\n', text.get(at..)?)?;
        if text[at] != b'\\' {
            return Some(at);
        }
        at += if *text.get(at + 1)? == b'\n' { 1 } else { 2 };
    }
}
