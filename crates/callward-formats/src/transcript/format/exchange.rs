//! A conversation as a model's API sees it: a request, a response or both, or just the messages.

use serde_json::Value;

use super::{Reading, whole};
use crate::transcript::dialect;
use crate::transcript::field::Field;

/// Where logs and batch files keep the request and the response.
const REQUESTS: [&str; 5] = ["", "/request", "/request/body", "/body", "/responses_create_params"];
const RESPONSES: [&str; 3] = ["", "/response", "/response/body"];

/// What APIs and benchmarks call the list of messages.
const LISTS: [&str; 7] =
    ["messages", "input", "history", "traj", "trajectory", "conversation", "items"];

const IDS: [&str; 6] =
    ["id", "custom_id", "conversation_id", "session_id", "instance_id", "task_id"];

pub(super) fn read(record: &Value) -> Reading {
    let at = |places: &'static [&str]| places.iter().filter_map(|place| record.pointer(place));
    let sent = at(&REQUESTS).find_map(request);
    let received = at(&RESPONSES).find_map(response).or_else(|| {
        // At the top level, a message is a line of a log and not a response.
        at(&RESPONSES[1..]).find(|reply| reply["role"] == "assistant").map(std::slice::from_ref)
    });
    // A Responses request may give the user's words as plain text.
    let prompt = at(&REQUESTS).find(|request| request["input"].is_string());
    let is_prompt = prompt.is_some_and(|request| request.has("model"));
    if sent.is_none() && received.is_none() && !is_prompt {
        return None;
    }
    let prompt = prompt
        .filter(|_| sent.is_none())
        .map(|request| serde_json::json!({"role": "user", "content": request["input"]}));
    let messages = prompt.iter().chain(sent.into_iter().chain(received).flatten());
    Some(dialect::conversation(record.name(&IDS), messages).map(|mut conversation| {
        conversation.state = record["state"].as_object().cloned().unwrap_or_default();
        conversation.cwd = record.name(&["cwd"]);
        whole(conversation)
    }))
}

/// A list of messages within a list of such lists. One at the top level comes a message at a time.
pub(super) fn read_list(record: &Value) -> Reading {
    let messages = record.as_array().filter(|list| is_messages(list))?;
    Some(dialect::conversation(None, messages).map(whole))
}

fn request(request: &Value) -> Option<&[Value]> {
    let lists = LISTS.iter().map(|key| request.list(key));
    let is_empty = request["messages"].as_array().is_some_and(Vec::is_empty);
    lists.into_iter().find(|list| is_messages(list)).or(is_empty.then_some(&[]))
}

fn response(response: &Value) -> Option<&[Value]> {
    let choice = std::slice::from_ref(&response["choices"][0]["message"]);
    [choice, response.list("output")].into_iter().find(|list| is_messages(list))
}

fn is_messages(list: &[Value]) -> bool {
    list.iter().any(dialect::is_message)
}
