//! What a server answers to a call.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::message::{reply, tool_error};

/// A server's reply, parsed no further than its id.
#[derive(Deserialize)]
pub(super) struct Reply<'a> {
    pub(super) id: Value,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
}

/// What a reply says of its call.
pub(super) enum Answer {
    /// The call is over.
    Result { result: Value, error: bool },
    /// The client is to repeat the call with this `requestState`, which may be null.
    InputRequired(Value),
    /// The call goes on as the task with this id.
    Task(String),
    /// Neither success nor failure is known.
    Unknown,
}

impl<'a> Reply<'a> {
    /// `None` for the server's own requests and notifications, and for noise.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let reply: Self = serde_json::from_str(text).ok()?;
        (reply.result.is_some() || reply.error.is_some()).then_some(reply)
    }

    /// Reads this as the reply to `tools/call`.
    pub(super) fn to_call(&self) -> Answer {
        if let Some(error) = self.error {
            return failure(&value(error));
        }
        let mut result = self.result.map(value).unwrap_or_default();
        let task = result["taskId"].as_str().or(result["task"]["taskId"].as_str());
        match (result["resultType"].as_str(), task) {
            (Some("input_required"), _) => Answer::InputRequired(result["requestState"].take()),
            (Some("task") | None, Some(task)) => Answer::Task(task.to_owned()),
            (Some("complete") | None, _) => outcome(result),
            (Some(_), _) => Answer::Unknown,
        }
    }

    /// Reads this as the reply to `tasks/get` or `tasks/result`. An error may concern the request
    /// rather than the task, so it settles nothing.
    pub(super) fn to_task(&self) -> Answer {
        let mut result = self.result.map(value).unwrap_or_default();
        match result["status"].as_str() {
            Some("completed") if result["result"].is_object() => outcome(result["result"].take()),
            Some("failed") if result["error"].is_object() => failure(&result["error"]),
            None if !result.is_null() => outcome(result),
            _ => Answer::Unknown,
        }
    }

    /// This reply, with a tool error that shows `text` in place of the tool's result.
    pub(super) fn withheld(&self, text: &str) -> Vec<u8> {
        let mut result = self.result.map(value).unwrap_or_default();
        match result["status"].as_str() {
            Some("completed") => result["result"] = tool_error(text),
            Some("failed") => result["error"] = json!({"code": -32603, "message": text}),
            _ => result = tool_error(text),
        }
        reply(&self.id, &result)
    }
}

/// JavaScript servers cut strings between the halves of a character, which is not JSON to us but
/// is to their clients. Whatever else we cannot read is kept as text.
fn value(raw: &RawValue) -> Value {
    serde_json::from_str(raw.get())
        .or_else(|_| serde_json::from_str(&without_surrogates(raw.get())))
        .unwrap_or_else(|_| Value::from(raw.get()))
}

/// `json` with each escaped half of a character replaced by U+FFFD.
fn without_surrogates(mut json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    while let Some((before, after)) = json.split_once('\\') {
        let (escape, length) = match after.as_bytes() {
            [b'u', b'd' | b'D', b'8'..=b'f', _, _, ..] => ("\\ufffd", 5),
            [b'\\', ..] => ("\\\\", 1),
            _ => ("\\", 0),
        };
        mended.extend([before, escape]);
        json = after.get(length..).unwrap_or_default();
    }
    mended + json
}

fn failure(error: &Value) -> Answer {
    Answer::Result { result: error.get("message").unwrap_or(error).clone(), error: true }
}

/// What a policy sees of a tool's result: the value that the tool returned, not its MCP wrapping.
fn outcome(mut result: Value) -> Answer {
    let error = result["isError"] == true;
    let blocks = result["content"].as_array().into_iter().flatten();
    let texts: Vec<_> = blocks
        .filter_map(|block| block["text"].as_str().or(block["resource"]["text"].as_str()))
        .collect();
    let text = texts.join("\n");
    let has_text = !texts.is_empty();
    let is_json = serde_json::from_str::<&RawValue>(&text).is_ok();
    let result = match result.get_mut("structuredContent").map(Value::take) {
        _ if is_json => Value::String(text),
        // SDKs wrap a string or list like this, as structured content had to be an object.
        Some(Value::Object(mut keys)) if keys.len() == 1 && keys.contains_key("result") => {
            keys.remove("result").unwrap_or_default()
        }
        Some(structured) if !structured.is_null() => structured,
        _ if has_text => Value::String(text),
        _ => result,
    };
    Answer::Result { result, error }
}
