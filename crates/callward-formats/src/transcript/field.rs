//! Fields of loose JSON, whose names and types vary from one writer to the next.

use serde_json::Value;

/// Lookups that take a missing or null field in their stride.
pub(super) trait Field {
    /// The text of `key`; empty if it is not text.
    fn text(&self, key: &str) -> &str;
    /// The items of `key`; none if it is not a list.
    fn list(&self, key: &str) -> &[Value];
    /// The first of `keys` that is not null.
    fn first(&self, keys: &[&str]) -> &Value;
    /// The first of `keys` that is a number or is text that is not empty.
    fn name(&self, keys: &[&str]) -> Option<String>;
    /// Whether `key` is there and not null.
    fn has(&self, key: &str) -> bool;
}

impl Field for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn first(&self, keys: &[&str]) -> &Value {
        keys.iter().map(|key| &self[key]).find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    fn name(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| match &self[key] {
            Value::String(text) if !text.is_empty() => Some(text.clone()),
            // Data frames turn 12 into 12.0.
            Value::Number(number) => Some(number.to_string().trim_end_matches(".0").to_owned()),
            _ => None,
        })
    }

    fn has(&self, key: &str) -> bool {
        !self[key].is_null()
    }
}

/// `value`, or the object or list that it spells out as JSON text.
pub(super) fn unquote(value: &Value) -> Value {
    let text = value.as_str().filter(|text| text.trim_start().starts_with(['{', '[']));
    text.and_then(|text| crate::input::parse_json(text).ok()).unwrap_or_else(|| value.clone())
}
