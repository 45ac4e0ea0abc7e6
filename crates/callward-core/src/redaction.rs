//! Making text safe to show and to store.

use std::borrow::Cow;
use std::ops::Range;

use callward_effects::secret::{REDACTED, is_secret_variable};
use callward_effects::text::{Pii, Spellings, find_value};
use callward_effects::{Analyzer, Memory};
use serde_json::Value;

use crate::State;
use crate::pattern::Subject;
use crate::rule::Clause;
use crate::scope::FieldNotes;
use crate::stored::{Fingerprint, Stored};

/// The most characters of evidence that are shown.
const EXCERPT: usize = 240;
/// The most values of private state fields that are looked for in one conversation.
const MAX_VALUES: usize = 100;
/// A number with fewer digits is a secret only if its name says so.
const MIN_SECRET_DIGITS: usize = 6;
/// How far past the end of a find a detector may have to look.
const LOOKAHEAD: usize = 64;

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
    /// For the values that are known by their fingerprints alone.
    spellings: Vec<&'a Spellings>,
}

impl<'a> Redactor<'a> {
    /// Removes secrets, and the numbers of cards and persons.
    pub(crate) fn new(analyzer: &'a Analyzer, memory: &'a Memory) -> Self {
        Self {
            analyzer,
            memory,
            kinds: &[Pii::Card, Pii::Ssn],
            values: Vec::new(),
            spellings: Vec::new(),
        }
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

    /// Also removes the values of those private fields that are hidden.
    pub(crate) fn knowing(mut self, private: &PrivateData, fields: &'a FieldNotes) -> Self {
        let hidden = private.fields.iter().filter_map(|field| fields.hidden_value(field));
        for leaf in hidden.flat_map(Stored::leaves) {
            if let Stored::Hidden(Fingerprint { spellings, .. }) = leaf {
                self.spellings.extend(spellings);
            }
        }
        self
    }

    pub(crate) fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if text.is_empty() {
            return text.into();
        }
        let text = self.analyzer.redact(text, self.memory);
        let text = self.kinds.iter().fold(text, |text, kind| hide(text, |rest| kind.find(rest)));
        let text = self.spellings.iter().fold(text, |text, it| hide(text, |rest| it.find(rest)));
        self.values.iter().fold(text, |text, value| hide_value(text, value))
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
            Value::Number(number) => {
                let digits = number.to_string();
                if digits.len() >= MIN_SECRET_DIGITS && self.text(&digits) != digits {
                    *value = REDACTED.into();
                }
            }
            Value::Array(items) => self.items(items),
            Value::Object(entries) => self.entries(entries),
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// Redacts a value whose name says that it is secret.
    pub(crate) fn secret(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.is_empty() => {}
            Value::String(_) | Value::Number(_) => *value = REDACTED.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.secret(item)),
            Value::Object(entries) => {
                // A short number in it, such as an `amount` or `expires_in`, only describes the secret.
                for (key, item) in entries.iter_mut() {
                    if !item.is_number()
                        || key == "value"
                        || item.to_string().len() >= MIN_SECRET_DIGITS
                    {
                        self.secret(item);
                    }
                }
                self.keys(entries);
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// Redacts each item, and a list of words as the command line that it may be.
    fn items(&self, items: &mut [Value]) {
        let word = |item: &Value| Some(item.as_str()?.replace(char::is_whitespace, "\u{1f}"));
        let words: Vec<_> = items.iter().map(word).collect::<Option<_>>().unwrap_or_default();
        let line = words.join(" ");
        let redacted = if words.len() > 1 {
            self.analyzer.redact(&line, self.memory)
        } else {
            Cow::Borrowed(&*line)
        };
        let shown: Vec<_> = redacted.split(' ').collect();
        // A secret that spans several words takes away spaces, and then only the two ends line up.
        let is_kept = |at: usize| {
            let from_end = (at + shown.len()).checked_sub(words.len());
            [Some(at), from_end]
                .into_iter()
                .flatten()
                .any(|place| shown.get(place) == Some(&words[at].as_str()))
        };
        for (at, item) in items.iter_mut().enumerate() {
            let real = (at < words.len() && !is_kept(at)).then(|| item.clone());
            self.json(item);
            if real.is_some_and(|real| real == *item) {
                *item = REDACTED.into();
            }
        }
    }

    /// Redacts every key and value, and hides what stands under a key such as `password`.
    pub(crate) fn entries(&self, entries: &mut State) {
        let is_label =
            |key: &str| ["name", "key"].iter().any(|label| key.eq_ignore_ascii_case(label));
        let is_secret_pair = entries
            .iter()
            .any(|(key, name)| is_label(key) && name.as_str().is_some_and(is_secret_variable));
        for (key, item) in entries.iter_mut() {
            if is_secret_variable(key) || is_secret_pair && key.eq_ignore_ascii_case("value") {
                self.secret(item);
            } else {
                self.json(item);
            }
        }
        self.keys(entries);
    }

    fn keys(&self, entries: &mut State) {
        if entries.keys().any(|key| self.text(key) != key.as_str()) {
            *entries = std::mem::take(entries)
                .into_iter()
                .map(|(key, item)| (self.text(&key).into_owned(), item))
                .collect();
        }
    }
}

/// `text` without `value` or any item of it.
fn hide_value<'t>(text: Cow<'t, str>, value: &Value) -> Cow<'t, str> {
    match value {
        Value::Array(items) => items.iter().fold(text, hide_value),
        Value::Object(entries) => entries.values().fold(text, hide_value),
        _ => hide(text, |rest| find_value(rest, value)),
    }
}

/// `text` with each part that `find` finds replaced.
fn hide<'t>(text: Cow<'t, str>, find: impl Fn(&str) -> Option<Range<usize>>) -> Cow<'t, str> {
    if find(&text).is_none() {
        return text;
    }
    let (mut shown, mut rest) = (String::new(), &*text);
    while let Some((before, after)) = find_near(rest, &find)
        .filter(|span| !span.is_empty())
        .and_then(|span| rest.get(..span.start).zip(rest.get(span.end..)))
    {
        shown.extend([before, REDACTED]);
        rest = after;
    }
    Cow::Owned(shown + rest)
}

/// The first find, at a cost that goes by how far in it is: a detector reads all that it is given.
fn find_near(text: &str, find: impl Fn(&str) -> Option<Range<usize>>) -> Option<Range<usize>> {
    let mut length = 2 * LOOKAHEAD;
    while length < text.len() {
        let found = find(&text[..text.floor_char_boundary(length)]);
        if found.as_ref().is_some_and(|span| span.end + LOOKAHEAD <= length) {
            return found;
        }
        length *= 2;
    }
    find(text)
}
