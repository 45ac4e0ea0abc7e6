//! Copilot CLI's sessions.

use serde_json::{Value, json};

use super::{Content, Entry, Reading};
use crate::transcript::dialect;
use crate::transcript::field::Field;

pub(super) fn read(record: &Value) -> Reading {
    let kind = record.text("type");
    (kind.contains('.') && record["data"].is_object() && record.get("parentId").is_some())
        .then(|| entries(kind, record).map(Content::Entries))
}

fn entries(kind: &str, record: &Value) -> Result<Vec<Entry>, String> {
    let (data, mut entry) = (&record["data"], Entry::aside());
    let call = |call: &Value| {
        let tool = call.name(&["toolName", "name"]);
        dialect::call(call.name(&["toolCallId"]), tool, &call["arguments"])
    };
    let words = |role| match data.has("parentToolCallId") || record.has("agentId") {
        true => Ok(Vec::new()),
        false => dialect::events_as(role, &json!({"content": data["content"]})),
    };
    match kind {
        "session.start" => {
            (entry.id, entry.may_start) = (data.name(&["sessionId"]), true);
            entry.cwd = data["context"].name(&["cwd"]);
        }
        "session.context_changed" => entry.cwd = data.name(&["cwd"]),
        "user.message" => entry.events = words("user")?,
        "assistant.message" => {
            entry.events = words("assistant")?;
            for request in data.list("toolRequests") {
                entry.events.push(call(request)?);
            }
        }
        "tool.execution_start" => (entry.events, entry.is_echo) = (vec![call(data)?], true),
        "tool.execution_complete" => {
            let exit = data["shellExecution"]["exitCode"].as_i64().unwrap_or(0);
            let shown = data["result"].get("content").unwrap_or(&data["error"]["message"]);
            let failed = data["success"] == false || exit != 0;
            entry.events = vec![dialect::result(data.name(&["toolCallId"]), shown, failed)];
        }
        // These show a call to a hook or to the user, without its id.
        _ => entry.holds_no_call = kind.starts_with("hook.") || kind.starts_with("permission."),
    }
    Ok(vec![entry])
}
