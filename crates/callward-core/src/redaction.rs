//! Making text safe to show and to store.

use std::borrow::Cow;
use std::ops::Range;

use callward_effects::secret::{REDACTED, is_secret_variable};
use callward_effects::text::{Pii, find_value};
use callward_effects::{Analyzer, Memory};
use serde_json::Value;

use crate::State;
use crate::pattern::Subject;
use crate::rule::Clause;

/// The most characters of evidence that are shown.
const EXCERPT: usize = 240;
/// The most values of private state fields that are looked for in one conversation.
const MAX_VALUES: usize = 100;

/// What evidence must not repeat, besides secrets: whatever the policy forbids saying, and the
/// numbers of cards, accounts and persons.
pub(crate) struct PrivateData {
    kinds: Vec<Pii>,
    pub(crate) fields: Vec<String>,
}

impl PrivateData {
    pub(crate) fn of(clauses: &[Clause]) -> Self {
        let mut private = Self { kinds: vec![Pii::Card, Pii::Ssn, Pii::Iban], fields: Vec::new() };
        for alternative in
            clauses.iter().filter_map(|clause| clause.duty.guarded()).flat_map(|pattern| &pattern.0)
        {
            let Subject::Message(_, text) = &alternative.subject else { continue };
            private.fields.extend_from_slice(&text.fields);
            for (_, kind) in &text.pii {
                private.kinds.extend((!private.kinds.contains(kind)).then_some(*kind));
            }
        }
        private
    }
}

pub(crate) struct Redactor<'a> {
    analyzer: &'a Analyzer,
    memory: &'a Memory,
    kinds: &'a [Pii],
    values: Vec<&'a Value>,
}

impl<'a> Redactor<'a> {
    /// Removes secrets alone.
    pub(crate) fn new(analyzer: &'a Analyzer, memory: &'a Memory) -> Self {
        Self { analyzer, memory, kinds: &[], values: Vec::new() }
    }

    /// Removes secrets and what is [`PrivateData`], given the values that fields have in `states`.
    pub(crate) fn showing(
        analyzer: &'a Analyzer,
        private: &'a PrivateData,
        memory: &'a Memory,
        states: impl IntoIterator<Item = &'a State>,
    ) -> Self {
        let mut values = Vec::new();
        for value in states
            .into_iter()
            .flat_map(|state| private.fields.iter().filter_map(|field| state.get(field)))
        {
            values.extend((values.len() < MAX_VALUES && !values.contains(&value)).then_some(value));
        }
        Self { kinds: &private.kinds, values, ..Self::new(analyzer, memory) }
    }

    pub(crate) fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if text.is_empty() {
            return text.into();
        }
        let text = self.analyzer.redact(text, self.memory);
        let text = self.kinds.iter().fold(text, |text, kind| hide(text, |rest| kind.find(rest)));
        self.values.iter().fold(text, |text, value| hide(text, |rest| find_value(rest, value)))
    }

    /// The start of a redacted text. It is cut afterwards, as half a secret would not be recognised.
    pub(crate) fn excerpt(&self, text: &str) -> String {
        let text = self.text(text);
        match text.char_indices().nth(EXCERPT) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.into_owned(),
        }
    }

    pub(crate) fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(redacted) = self.text(text) {
                    *text = redacted;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(entries) => self.entries(entries),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Redacts every key and value, and hides any text under a key such as `password`.
    pub(crate) fn entries(&self, entries: &mut State) {
        for (key, item) in entries.iter_mut() {
            match item {
                Value::String(text) if !text.is_empty() && is_secret_variable(key) => {
                    *text = REDACTED.to_owned()
                }
                _ => self.json(item),
            }
        }
        if entries.keys().any(|key| self.text(key) != key.as_str()) {
            *entries = std::mem::take(entries)
                .into_iter()
                .map(|(key, item)| (self.text(&key).into_owned(), item))
                .collect();
        }
    }
}

/// `text` with each part that `find` finds replaced.
fn hide<'t>(text: Cow<'t, str>, find: impl Fn(&str) -> Option<Range<usize>>) -> Cow<'t, str> {
    let (mut shown, mut rest) = (String::new(), &*text);
    while let Some((before, after)) = find(rest)
        .filter(|span| !span.is_empty())
        .and_then(|span| rest.get(..span.start).zip(rest.get(span.end..)))
    {
        shown.extend([before, REDACTED]);
        rest = after;
    }
    if shown.is_empty() { text } else { Cow::Owned(shown + rest) }
}
