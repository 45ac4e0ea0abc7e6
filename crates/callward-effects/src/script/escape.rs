//! Backslash escapes in strings.

use std::borrow::Cow;

/// `text` with its backslash escapes replaced.
pub(super) fn unescape(mut text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once('\\') {
        plain.push_str(before);
        let coded = |digits: std::ops::Range<usize>, radix| {
            let code = u32::from_str_radix(after.get(digits.clone())?, radix).ok()?;
            Some((char::from_u32(code)?, digits.end))
        };
        let escape = match after.chars().next() {
            Some('\n') => {
                text = &after[1..];
                continue;
            }
            Some('x') => coded(1..3, 16),
            Some('u') => coded(1..5, 16),
            Some('0'..='3') => coded(0..3, 8),
            Some('n') => Some(('\n', 1)),
            Some('r') => Some(('\r', 1)),
            Some('t') => Some(('\t', 1)),
            Some(sign @ ('\\' | '\'' | '"' | '`' | '$' | '/' | '@')) => Some((sign, 1)),
            _ => None,
        };
        let (character, length) = escape.unwrap_or(('\\', 0));
        plain.push(character);
        text = &after[length..];
    }
    (plain + text).into()
}
