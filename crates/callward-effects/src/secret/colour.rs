//! A terminal's colour codes, which programs put right beside a secret or its name.

use std::borrow::Cow;

use super::runs::Class;

static PARAMETER: Class = Class::of(b"0123456789;");
/// The escape character, and how JSON, C and shells write it.
const ESCAPES: [&[u8]; 6] = [b"\x1b", br"\u001b", br"\u001B", br"\033", br"\x1b", br"\e"];

/// How many bytes at the start of `text` are colour codes.
pub(super) fn leading(text: &[u8]) -> usize {
    let mut rest = text;
    while let Some(code) = ESCAPES.iter().find_map(|it| rest.strip_prefix(*it)?.strip_prefix(b"["))
        && let [b'm' | b'K', after @ ..] = &code[PARAMETER.leading(code)..]
    {
        rest = after;
    }
    text.len() - rest.len()
}

/// How many bytes at the end of `text` are colour codes.
pub(super) fn trailing(text: &[u8]) -> usize {
    let mut rest = text;
    while let [code @ .., b'm' | b'K'] = rest
        && let [escape @ .., b'['] = &code[..code.len() - PARAMETER.trailing(code)]
        && let Some(before) = ESCAPES.iter().find_map(|it| escape.strip_suffix(*it))
    {
        rest = before;
    }
    text.len() - rest.len()
}

/// `text` as a terminal shows it, without its colours.
pub(super) fn removed(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut plain, mut done) = (Vec::new(), 0);
    for at in memchr::memchr_iter(0x1b, text) {
        if at >= done {
            plain.extend_from_slice(&text[done..at]);
            done = at + leading(&text[at..]);
        }
    }
    if done == 0 { text.into() } else { [&plain, &text[done..]].concat().into() }
}
