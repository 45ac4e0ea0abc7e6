//! Making text safe to show and to store.

use std::borrow::Cow;
use std::ops::Range;

use callward_effects::secret::is_secret_variable;
use callward_effects::text::Pii;
use callward_effects::{Analyzer, Memory};
use serde_json::Value;

pub(crate) const HIDDEN: &str = "[redacted]";
/// The most characters of evidence that are shown.
const EXCERPT: usize = 240;

/// Removes the secrets that a policy and a conversation know of.
#[derive(Clone, Copy)]
pub(crate) struct Redactor<'a> {
    pub(crate) analyzer: &'a Analyzer,
    pub(crate) memory: &'a Memory,
}

impl Redactor<'_> {
    pub(crate) fn text<'t>(self, text: &'t str) -> Cow<'t, str> {
        self.analyzer.redact(text, self.memory)
    }

    pub(crate) fn json(self, value: &mut Value) {
        rewrite(value, &|text| self.text(text));
    }

    /// `text` without secrets or the numbers of cards, accounts and persons.
    pub(crate) fn shown<'t>(self, text: &'t str) -> Cow<'t, str> {
        let numbers = [Pii::Card, Pii::Ssn, Pii::Iban];
        numbers.iter().fold(self.text(text), |text, kind| hide(text, |rest| kind.find(rest)))
    }

    /// The start of [`Self::shown`]. It is cut afterwards, as half a secret would not be recognised.
    pub(crate) fn excerpt(self, text: &str) -> String {
        let text = self.shown(text);
        match text.char_indices().nth(EXCERPT) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.into_owned(),
        }
    }
}

/// `text` with each part that `find` finds replaced.
pub(crate) fn hide<'t>(
    text: Cow<'t, str>,
    find: impl Fn(&str) -> Option<Range<usize>>,
) -> Cow<'t, str> {
    let (mut shown, mut rest) = (String::new(), &*text);
    while let Some((before, after)) = find(rest)
        .filter(|span| !span.is_empty())
        .and_then(|span| rest.get(..span.start).zip(rest.get(span.end..)))
    {
        shown.extend([before, HIDDEN]);
        rest = after;
    }
    if shown.is_empty() { text } else { Cow::Owned(shown + rest) }
}

/// Applies `redact` to every key and string, and hides the text under a key such as `password`.
pub(crate) fn rewrite(value: &mut Value, redact: &impl Fn(&str) -> Cow<str>) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(redacted) = redact(text) {
                *text = redacted;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite(item, redact)),
        Value::Object(entries) => {
            for (key, item) in entries.iter_mut() {
                match item {
                    Value::String(text) if !text.is_empty() && is_secret_variable(key) => {
                        *text = HIDDEN.to_owned()
                    }
                    _ => rewrite(item, redact),
                }
            }
            if entries.keys().any(|key| redact(key) != key.as_str()) {
                let renamed = std::mem::take(entries)
                    .into_iter()
                    .map(|(key, item)| (redact(&key).into_owned(), item));
                *entries = renamed.collect();
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
