//! A span's attributes as plain JSON.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::transcript::field::Field;

/// The most parts in the name of an attribute that is taken apart.
const MAX_PARTS: usize = 12;

/// OTLP's list of typed keys and values as an object. Other exporters write the object itself.
pub(super) fn plain(attributes: &Value) -> Value {
    let Some(pairs) = attributes.as_array() else { return attributes.clone() };
    pairs.iter().map(|pair| (pair.text("key"), untyped(&pair["value"]))).collect()
}

fn untyped(value: &Value) -> Value {
    let Some((kind, inner)) = value.as_object().and_then(|typed| typed.iter().next()) else {
        return value.clone();
    };
    match &**kind {
        "arrayValue" | "array_value" => inner.list("values").iter().map(untyped).collect(),
        "kvlistValue" | "kvlist_value" => plain(&inner["values"]),
        "intValue" | "int_value" => {
            let number = inner.as_str().and_then(|digits| digits.parse::<i64>().ok());
            number.map_or_else(|| inner.clone(), Value::from)
        }
        _ => inner.clone(),
    }
}

/// The list that is spread over attributes named like `PREFIX.0.tool_calls.1.name`.
///
/// OpenInference's names are brought into line with OpenAI's on the way.
pub(super) fn gather(attributes: &Value, prefix: &str) -> Value {
    let mut tree = Value::Object(Map::new());
    for (name, value) in attributes.as_object().into_iter().flatten() {
        let Some(path) = name.strip_prefix(prefix).and_then(|it| it.strip_prefix('.')) else {
            continue;
        };
        let mut node = &mut tree;
        for part in path.splitn(MAX_PARTS, '.') {
            if !matches!(part, "message" | "message_content" | "tool_call") {
                if !node.is_object() {
                    *node = Value::Object(Map::new());
                }
                node = &mut node[if part == "contents" { "parts" } else { part }];
            }
        }
        *node = value.clone();
    }
    with_lists(tree)
}

/// `tree` with each object that has only numbers for keys turned into a list.
fn with_lists(tree: Value) -> Value {
    let Value::Object(fields) = tree else { return tree };
    let is_list = fields.keys().all(|key| key.parse::<u64>().is_ok());
    let fields = fields.into_iter().map(|(key, value)| (key, with_lists(value)));
    if !is_list {
        return fields.collect();
    }
    let items: BTreeMap<_, _> = fields.map(|(key, item)| (key.parse::<u64>().ok(), item)).collect();
    items.into_values().collect()
}
