//! What a server answers to a call.

use callward_formats::input::parse_json;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::message::{reply, tool_error};
use crate::agents::content;

/// A server's reply, parsed no further than its id.
#[derive(Deserialize)]
pub(super) struct Reply {
    pub(super) id: Value,
    result: Option<Box<RawValue>>,
    error: Option<Box<RawValue>>,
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

impl Reply {
    /// `None` for the server's own requests and notifications, and for noise.
    ///
    /// Clients accept more than JSON, such as Python's `NaN`, and such a reply must be judged too.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let reply: Self = parse_json(text).ok()?;
        (reply.result.is_some() || reply.error.is_some()).then_some(reply)
    }

    /// Reads this as the reply to `tools/call`.
    pub(super) fn to_call(&self) -> Answer {
        if let Some(error) = &self.error {
            return failure(&value(error));
        }
        let mut result = self.result.as_deref().map(value).unwrap_or_default();
        let task = result["taskId"].as_str().or(result["task"]["taskId"].as_str());
        match (result["resultType"].as_str(), task) {
            (Some("input_required"), _) => Answer::InputRequired(result["requestState"].take()),
            (Some("task") | None, Some(task)) => Answer::Task(task.to_owned()),
            (Some("complete") | None, _) => outcome(&result),
            (Some(_), _) => Answer::Unknown,
        }
    }

    /// Reads this as the reply to `tasks/get` or `tasks/result`. An error may concern the request
    /// rather than the task, so it settles nothing.
    pub(super) fn to_task(&self) -> Answer {
        let result = self.result.as_deref().map(value).unwrap_or_default();
        match result["status"].as_str() {
            Some("completed") if result["result"].is_object() => outcome(&result["result"]),
            Some("failed") if result["error"].is_object() => failure(&result["error"]),
            None if !result.is_null() => outcome(&result),
            _ => Answer::Unknown,
        }
    }

    /// This reply, with a tool error that shows `text` in place of the tool's result.
    pub(super) fn withheld(&self, text: &str) -> Vec<u8> {
        let mut result = self.result.as_deref().map(value).unwrap_or_default();
        match result["status"].as_str() {
            Some("completed") => result["result"] = tool_error(text),
            Some("failed") => result["error"] = json!({"code": -32603, "message": text}),
            _ => result = tool_error(text),
        }
        reply(&self.id, &result)
    }
}

fn failure(error: &Value) -> Answer {
    Answer::Result { result: error.get("message").unwrap_or(error).clone(), error: true }
}

fn outcome(result: &Value) -> Answer {
    Answer::Result { result: content(result), error: result["isError"] == true }
}

/// What is nested too deeply to read is kept as text.
fn value(raw: &RawValue) -> Value {
    parse_json(raw.get()).unwrap_or_else(|_| Value::from(raw.get()))
}
