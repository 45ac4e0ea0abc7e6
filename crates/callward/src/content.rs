//! What a policy sees of a tool's result, the same through a hook and through the MCP proxy.

use base64::prelude::{BASE64_STANDARD, Engine};
use callward_core::Event;
use serde_json::Value;
use serde_json::value::RawValue;

/// Keys of a content block that hold its text or media, or only say what kind of thing it is.
const BLOCK_KEYS: [&str; 6] = ["type", "text", "data", "blob", "mimeType", "resource"];

/// A result without its MCP wrapping. Clients differ on which part they show, so none is left out.
#[derive(Debug, Default, Hash)]
pub(crate) struct ResultContent {
    /// What the tool returned.
    pub(crate) value: Value,
    /// The other parts, a line each, unless they only repeat the value.
    beside: String,
}

impl ResultContent {
    /// The content of an MCP result or a list of content blocks. Any other result is its own value.
    pub(crate) fn of(result: &Value) -> Self {
        let listed = if result.is_array() { result } else { &result["content"] };
        let blocks = listed.as_array().filter(|blocks| blocks.iter().all(is_block));
        let structured = unwrapped(&result["structuredContent"]);
        let Some(blocks) = blocks else {
            if structured.is_null() {
                return Self::plain(result.clone());
            }
            return Self::plain(structured.clone()).with(listed);
        };
        let texts: Vec<_> = blocks.iter().filter_map(text).collect();
        let text = texts.join("\n");
        let is_repeat = says(&text, structured)
            || structured.as_array().is_some_and(|items| {
                items.len() == texts.len()
                    && texts.iter().zip(items).all(|(text, item)| says(text, item))
            });
        let is_text_first =
            structured.is_null() || serde_json::from_str::<&RawValue>(&text).is_ok();
        let mut content = match (is_text_first, is_repeat) {
            (true, true) => Self::plain(text.into()),
            (true, false) => Self::plain(text.into()).with(structured),
            (false, true) => Self::plain(structured.clone()),
            (false, false) => Self::plain(structured.clone()).with(&text.into()),
        };
        blocks.iter().for_each(|block| content.add_block(block));
        content
    }

    /// A result that is `value` and nothing else.
    pub(crate) fn plain(value: Value) -> Self {
        Self { value, beside: String::new() }
    }

    /// The same, with all that `object` holds under other keys than `known`.
    pub(crate) fn with_rest(mut self, object: &Value, known: &[&str]) -> Self {
        self.add_rest(object, known);
        self
    }

    /// The event in which the call with `id` returns this.
    pub(crate) fn into_event(self, id: Option<String>, error: bool) -> Event {
        Event::result(id, self.value, error).with_beside(self.beside)
    }

    fn with(mut self, part: &Value) -> Self {
        match part {
            Value::Null => {}
            Value::String(text) => self.add(text),
            other => self.add(&other.to_string()),
        }
        self
    }

    fn add_block(&mut self, block: &Value) {
        let resource = &block["resource"];
        self.add_rest(block, &BLOCK_KEYS);
        self.add_rest(resource, &BLOCK_KEYS);
        if let (true, Some(second)) = (block["text"].is_string(), resource["text"].as_str()) {
            self.add(second);
        }
        let decoded = resource["blob"].as_str().and_then(|blob| BASE64_STANDARD.decode(blob).ok());
        self.add(decoded.and_then(|bytes| String::from_utf8(bytes).ok()).as_deref().unwrap_or(""));
    }

    fn add_rest(&mut self, object: &Value, known: &[&str]) {
        for (key, part) in object.as_object().into_iter().flatten() {
            match (key.as_str(), part) {
                (key, _) if known.contains(&key) => {}
                (_, Value::Null) => {}
                ("_meta" | "annotations", notes) => self.add_notes(notes),
                (key, Value::String(text)) => self.add(&format!("{key}: {text}")),
                (key, other) => self.add(&format!("{key}: {other}")),
            }
        }
    }

    /// SDKs put notes on every result, so only their free text counts, and not the protocol's own.
    fn add_notes(&mut self, notes: &Value) {
        match notes {
            Value::String(text) => self.add(text),
            Value::Array(items) => items.iter().for_each(|item| self.add_notes(item)),
            Value::Object(keys) => {
                let is_free = |key: &str| {
                    !key.starts_with("io.modelcontextprotocol/")
                        && !matches!(key, "audience" | "lastModified")
                };
                let free = keys.iter().filter(|(key, _)| is_free(key));
                free.for_each(|(_, item)| self.add_notes(item));
            }
            _ => {}
        }
    }

    fn add(&mut self, line: &str) {
        if !self.beside.is_empty() && !line.is_empty() {
            self.beside.push('\n');
        }
        self.beside.push_str(line);
    }
}

fn is_block(block: &Value) -> bool {
    block["text"].is_string() || (block["type"].is_string() && block["text"].is_null())
}

fn text(block: &Value) -> Option<&str> {
    block["text"].as_str().or_else(|| block["resource"]["text"].as_str())
}

/// SDKs wrap a string or list under `result`, as structured content had to be an object.
fn unwrapped(structured: &Value) -> &Value {
    match structured {
        Value::Object(keys) if keys.keys().eq(["result"]) => &keys["result"],
        _ => structured,
    }
}

/// Whether `text` spells out `value`, with no escape that would hide a word from a rule.
fn says(text: &str, value: &Value) -> bool {
    *value == text
        || (!text.contains("\\u")
            && !text.contains("\\/")
            && serde_json::from_str::<Value>(text).is_ok_and(|parsed| parsed == *value))
}
