//! What a server's reply says of a call.

use serde_json::{Map, Value, json};

use super::rpc::{INTERNAL_ERROR, tool_error};
use crate::content::ResultContent;

/// The keys of a reply that say only what it is.
const ENVELOPE: [&str; 4] = ["jsonrpc", "id", "result", "error"];
/// The keys of a tool's result that [`ResultContent::of`] reads, or that hold nothing to show.
const RESULT_KEYS: [&str; 5] =
    ["content", "structuredContent", "isError", "resultType", "requestState"];
/// The keys by which a client keeps track of a task.
const TASK_KEYS: [&str; 9] = [
    "resultType",
    "taskId",
    "status",
    "createdAt",
    "lastUpdatedAt",
    "ttl",
    "ttlMs",
    "pollInterval",
    "pollIntervalMs",
];

/// What a client could show of a message.
pub(super) enum Shown {
    /// How the call ended.
    Ending { content: ResultContent, error: bool },
    /// What looks like a result, though the call may not have ended so.
    Unsettled { content: ResultContent, error: bool },
    /// Words about a call that goes on.
    Aside(String),
}

/// What the client is to do next about a call.
pub(super) enum Sequel {
    /// Repeat it with this `requestState`, which may be null.
    Repeat(Value),
    /// Ask after the task with this id.
    Task(String),
}

/// Reads the reply to `tools/call`.
pub(super) fn to_call(reply: &Value) -> (Shown, Option<Sequel>) {
    let result = &reply["result"];
    let task = |holder: &Value| holder["taskId"].as_str().map(|id| Sequel::Task(id.to_owned()));
    let sequel = match result["resultType"].as_str() {
        _ if !reply["error"].is_null() => return (ending(reply), None),
        Some("input_required") => Some(Sequel::Repeat(result["requestState"].clone())),
        Some("task") => task(result).or_else(|| task(&result["task"])),
        Some("complete") => return (ending(reply), None),
        Some(_) => None,
        None => match task(&result["task"]).or(task(result).filter(|_| !has_content(result))) {
            None => return (ending(reply), None),
            task => task,
        },
    };
    (unsettled(reply), sequel)
}

/// Reads the reply to `tasks/result`. An error may concern the request rather than the task.
pub(super) fn to_task_result(reply: &Value) -> Shown {
    if reply["error"].is_null() { to_call(reply).0 } else { unsettled(reply) }
}

/// Reads the reply to `tasks/get`.
pub(super) fn to_task_status(reply: &Value) -> Shown {
    let task = &reply["result"];
    let has_ended = match task["status"].as_str() {
        _ if !reply["error"].is_null() => return unsettled(reply),
        Some("completed") => task["result"].is_object(),
        Some("failed") => task["error"].is_object(),
        Some(_) => false,
        None => return to_call(reply).0,
    };
    if !has_ended {
        return unsettled(reply);
    }
    let (content, error) = outcome(task, &TASK_KEYS);
    Shown::Ending { content: content.with_rest(reply, &ENVELOPE), error }
}

/// A task's status, with `text` in place of all that it said.
pub(super) fn task_withheld(task: &Value, text: &str) -> Value {
    let kept = TASK_KEYS.iter().filter_map(|key| Some(((*key).to_owned(), task.get(key)?.clone())));
    let mut task = Value::Object(kept.collect::<Map<_, _>>());
    match task["status"].as_str() {
        Some("completed") => task["result"] = tool_error(text),
        Some("failed") => task["error"] = json!({"code": INTERNAL_ERROR, "message": text}),
        Some(_) => task["statusMessage"] = text.into(),
        None => task = tool_error(text),
    }
    task
}

/// A tool's result, or a task that holds one, with one more block of text at the end.
pub(super) fn with_text(result: &Value, text: &str) -> Option<Value> {
    let mut result = result.clone();
    let blocks = if has_content(&result) { "/content" } else { "/result/content" };
    result.pointer_mut(blocks)?.as_array_mut()?.push(json!({"type": "text", "text": text}));
    Some(result)
}

/// Reads the body of an HTTP error.
pub(super) fn to_failure(body: Value) -> ResultContent {
    if body["error"].is_object() { outcome(&body, &[]).0 } else { ResultContent::plain(body) }
}

fn ending(reply: &Value) -> Shown {
    let (content, error) = outcome(reply, &[]);
    Shown::Ending { content, error }
}

pub(super) fn unsettled(reply: &Value) -> Shown {
    if has_content(&reply["result"]) || !reply["error"].is_null() {
        let (content, error) = outcome(reply, &[]);
        return Shown::Unsettled { content, error };
    }
    let mut reply = reply.clone();
    if let Some(result) = reply.get_mut("result").and_then(Value::as_object_mut) {
        // It is opaque, so any word may turn up in it by chance.
        result.remove("requestState");
    }
    Shown::Aside(reply.to_string())
}

fn has_content(result: &Value) -> bool {
    !result["content"].is_null() || !result["structuredContent"].is_null()
}

/// All that `holder` says under `result`, `error` and other keys than `known`, and whether it failed.
fn outcome(holder: &Value, known: &[&str]) -> (ResultContent, bool) {
    let (result, error) = (&holder["result"], &holder["error"]);
    let mut known = [known, &ENVELOPE[..]].concat();
    let content = if !error.is_null() {
        known.retain(|key| *key != "result");
        match error.get("message") {
            Some(message) => {
                ResultContent::plain(message.clone()).with_rest(error, &["message", "code"])
            }
            None => ResultContent::plain(error.clone()),
        }
    } else if has_content(result) {
        ResultContent::of(result).with_rest(result, &RESULT_KEYS)
    } else {
        ResultContent::plain(result.clone())
    };
    (content.with_rest(holder, &known), !error.is_null() || result["isError"] == true)
}
