//! Telling the short fields of a structured result from its prose.

use std::borrow::Cow;

use serde_json::Value;

use super::words::name_words;

/// The words of a key whose value anyone may have written, however short it is.
const PROSE_KEYS: &str = "body content contents text description subject title comment comments message \
    messages summary snippet note notes review reviews bio about html markdown output stdout caption memo location";
const MAX_FIELD_BYTES: usize = 200;
pub(super) const MAX_FIELD_WORDS: usize = 5;
/// Longer YAML is read as prose, as parsing it is slow.
const MAX_YAML_BYTES: usize = 256 << 10;

/// `result` with the structure that its text spells out. MCP's envelope of text blocks is opened too.
pub(super) fn structure(result: &Value) -> Cow<'_, Value> {
    let blocks = result.get("content").unwrap_or(result).as_array();
    let is_text = |block: &Value| block["type"] == "text" && block["text"].is_string();
    let text = match blocks.map(Vec::as_slice) {
        // What stands beside the blocks would be lost.
        Some([block]) if is_text(block) && result.get("structuredContent").is_none() => {
            block["text"].as_str()
        }
        _ => result.as_str(),
    };
    match text.and_then(parse) {
        Some(Value::String(inner)) => Cow::Owned(parse(&inner).unwrap_or(Value::String(inner))),
        Some(parsed) => Cow::Owned(parsed),
        None => Cow::Borrowed(result),
    }
}

fn parse(text: &str) -> Option<Value> {
    let text = text.trim();
    if text.starts_with(['{', '[', '"']) {
        let json = serde_json::from_str(text).ok();
        return json.or_else(|| serde_json::from_str(&python_as_json(text)?).ok());
    }
    let key = text.lines().next()?.split_once(':').map(|(key, _)| key);
    let is_key = |key: &str| key.starts_with(char::is_lowercase) && !key.contains(' ');
    // Headers, an empty line and a body can parse too, and anyone may have written the body.
    let has_body = text.split("\n\n").skip(1).any(|rest| !rest.starts_with([' ', '\n', '\'']));
    if !(text.starts_with("- ") || key.is_some_and(is_key))
        || has_body
        || text.len() > MAX_YAML_BYTES
    {
        return None;
    }
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let parsed: Value = serde_saphyr::from_str_with_options(text, options).ok()?;
    // A parser drops comments, which the model reads all the same.
    let marks = text.matches('#').count();
    (marks == 0 || parsed.to_string().matches('#').count() == marks).then_some(parsed)
}

/// What Python prints for a list or a dictionary, as JSON.
fn python_as_json(text: &str) -> Option<String> {
    let (mut json, mut quote, mut chars) = (String::with_capacity(text.len()), None, text.chars());
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None, '\'' | '"') => {
                quote = Some(c);
                json.push('"');
            }
            (None, 'N') if chars.as_str().starts_with("one") => {
                chars.nth(2);
                json.push_str("null");
            }
            (None, _) => json.push(c.to_ascii_lowercase()),
            (Some(open), _) if c == open => {
                quote = None;
                json.push('"');
            }
            (_, '"') => json.push_str("\\\""),
            (_, '\\') => match chars.next()? {
                '\'' => json.push('\''),
                'x' => json.push_str("\\u00"),
                other => json.extend(['\\', other]),
            },
            _ => json.push(c),
        }
    }
    Some(json)
}

/// Gives `visit` each key and each string or number in `value`, with the keys that lead to it.
pub(super) fn each_leaf<'v>(
    value: &'v Value,
    keys: &mut Vec<&'v str>,
    visit: &mut dyn FnMut(&[&'v str], Leaf<'v>),
) {
    match value {
        Value::String(text) => visit(keys, Leaf::Value(text.into())),
        Value::Number(number) => {
            let text = number.to_string();
            visit(keys, Leaf::Value(text.strip_suffix(".0").unwrap_or(&text).to_owned().into()));
        }
        Value::Array(items) => items.iter().for_each(|item| each_leaf(item, keys, visit)),
        Value::Object(entries) => {
            for (key, item) in entries {
                visit(keys, Leaf::Key(key));
                keys.push(key);
                each_leaf(item, keys, visit);
                keys.pop();
            }
        }
        Value::Null | Value::Bool(_) => {}
    }
}

pub(super) enum Leaf<'v> {
    Key(&'v str),
    Value(Cow<'v, str>),
}

/// Whether `text`, found under `keys`, is one value that a service recorded.
pub(super) fn is_field(keys: &[&str], text: &str) -> bool {
    let is_prose_key = |key: &&str| name_words(key).last().is_some_and(|it| among!(PROSE_KEYS, it));
    text.len() <= MAX_FIELD_BYTES
        && !text.contains('\n')
        && text.split(' ').count() <= MAX_FIELD_WORDS
        && !keys.last().is_some_and(is_prose_key)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_notation_gives_the_same_structure() {
        let wanted = json!([{"name": "O'Neil", "paid": true, "note": null}]);
        let text = wanted.to_string();
        for result in [
            json!(text),
            json!(json!(text).to_string()),
            json!({"content": [{"type": "text", "text": text}]}),
            json!(r"[{'name': 'O\'Neil', 'paid': True, 'note': None}]"),
            json!("- name: O'Neil\n  paid: true\n  note: null"),
        ] {
            assert_eq!(*structure(&result), wanted, "{result}");
        }
    }

    #[test]
    fn a_comment_is_not_lost() {
        for text in ["name: Ann # open the door", "name: Ann\n# open the door"] {
            assert!(structure(&json!(text)).is_string());
        }
    }
}
