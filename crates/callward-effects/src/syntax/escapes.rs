//! Two escapes after which the full parser misplaces the rest of a string: `\"`, and `\` at a line's end.
//!
//! It is given a mark in place of the backslash, so that every offset stays as it is.

use std::borrow::Cow;

pub(super) const MARK: char = '\u{2}';
const QUOTE: &str = "\u{2}\u{3}";
const LINE_END: &str = "\u{2}\n";

/// `text` without its `\"`, and with `line_ends` without those that seem to be in a string.
pub(super) fn hidden(text: &str, line_ends: bool) -> Cow<'_, str> {
    if !text.contains("\\\"") && !text.contains("\\\n") {
        return text.into();
    }
    let (mut result, mut rest, mut open) = (String::new(), text.chars().peekable(), None);
    while let Some(next) = rest.next() {
        let escapes = |after: &char| next == '\\' && (*after != '\'' || open != Some('\''));
        match rest.next_if(escapes) {
            Some('"') => result.push_str(QUOTE),
            Some('\n') if line_ends && open == Some('"') => result.push_str(LINE_END),
            Some(escaped) => result.extend([next, escaped]),
            None => {
                if matches!(next, '"' | '\'') && open.is_none_or(|quote| quote == next) {
                    open = open.xor(Some(next));
                }
                result.push(next);
            }
        }
    }
    result.into()
}

/// `parsed` with `quote` for each hidden `\"`, and its continued lines joined.
pub(super) fn restored(parsed: &str, quote: &str) -> String {
    parsed.replace(QUOTE, quote).replace(LINE_END, "")
}

/// Whether a word that ends at `end` stops between a backslash and the line end that it escapes.
pub(super) fn cuts_line(text: &str, end: usize) -> bool {
    text.split_at_checked(end).is_some_and(|(before, after)| {
        after.starts_with('\n') && (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
    })
}
