//! Texts with `{name}` in them: filled in to make a case, and matched to read one.

use std::collections::BTreeMap;

use serde_json::Value;

/// What each name stands for.
pub(super) type Values = BTreeMap<String, String>;

/// The text before the first name, then each name with the text after it.
fn parts(template: &str) -> (&str, Vec<(&str, &str)>) {
    let mut pieces = template.split('{');
    (pieces.next().unwrap_or_default(), pieces.filter_map(|it| it.split_once('}')).collect())
}

pub(super) fn names(template: &str) -> Vec<&str> {
    parts(template).1.into_iter().map(|(name, _)| name).collect()
}

/// Every string in `value`.
pub(super) fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// `value`, with each string changed.
pub(super) fn map_strings(value: &Value, change: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, change)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.clone(), map_strings(field, change))).collect()
        }
        other => other.clone(),
    }
}

/// A name without a value stays as it is.
pub(super) fn fill(template: &str, values: &Values) -> String {
    let (start, rest) = parts(template);
    rest.into_iter().fold(start.to_owned(), |text, (name, after)| match values.get(name) {
        Some(value) => text + value + after,
        None => format!("{text}{{{name}}}{after}"),
    })
}

/// `known`, with the values that make `template` into `text`, if there are such.
pub(super) fn bind(template: &str, text: &str, mut known: Values) -> Option<Values> {
    let (start, rest) = parts(template);
    let mut text = text.strip_prefix(start)?;
    for (place, &(name, after)) in rest.iter().enumerate() {
        let value;
        (value, text) = match place + 1 == rest.len() {
            true => (text.strip_suffix(after)?, ""),
            false => text.split_once(after)?,
        };
        if known.entry(name.to_owned()).or_insert_with(|| value.to_owned()) != value {
            return None;
        }
    }
    text.is_empty().then_some(known)
}

/// The same for a line, or for each field of a record.
pub(super) fn bind_row(template: &Value, row: &Value, known: Values) -> Option<Values> {
    match template {
        Value::Object(fields) => {
            fields.iter().try_fold(known, |known, (key, field)| bind_row(field, &row[key], known))
        }
        line => bind(line.as_str()?, row.as_str()?, known),
    }
}
