//! Codex's rollouts: Responses items, each in an envelope.

use callward_core::Event;
use serde_json::Value;

use super::{Content, Entry, Reading, codex_item};
use crate::transcript::dialect;
use crate::transcript::field::{Field, unquote};

/// How a result starts when the call was not carried out.
const FAILURES: [&str; 7] = [
    "aborted",
    "apply_patch verification failed",
    "exec command rejected",
    "execution error",
    "failed ",
    "patch rejected",
    "unsupported call",
];

pub(super) fn read(record: &Value) -> Reading {
    let payload = &record["payload"];
    let entry = Entry::aside();
    let start = |meta: &Value, entry| Entry {
        id: meta.name(&["id"]),
        may_start: true,
        cwd: meta.name(&["cwd"]),
        ..entry
    };
    let entry = match (record.text("type"), payload.is_object()) {
        ("session_meta", true) => Ok(start(payload, entry)),
        ("turn_context", true) => Ok(Entry { cwd: payload.name(&["cwd"]), ..entry }),
        ("event_msg", true) => return Some(reported(payload).map(Content::Entries)),
        ("compacted", true) => Ok(Entry { holds_no_call: true, ..entry }),
        (kind, true) if kind == "response_item" || dialect::is_message(payload) => {
            events(payload).map(|events| Entry { events, ..entry })
        }
        // The first rollouts had no envelopes: a header, then bare items and state markers.
        ("", _) if is_early_header(record) => Ok(start(record, entry)),
        ("", _) if record["record_type"] == "state" => Ok(entry),
        _ => return None,
    };
    Some(entry.map(|entry| Content::Entries(vec![entry])))
}

/// What Codex tells its own interface. In code mode, only this shows each command that ran.
fn reported(event: &Value) -> Result<Vec<Entry>, String> {
    match event.text("type") {
        "item_started" => codex_item::entries(&event["item"], false),
        "item_completed" => codex_item::entries(&event["item"], true),
        "exec_command_end" | "patch_apply_end" | "mcp_tool_call_end" => {
            codex_item::entries(event, true)
        }
        _ => Ok(vec![Entry::aside()]),
    }
}

fn is_early_header(record: &Value) -> bool {
    let keys = ["id", "timestamp", "instructions", "git"];
    record.has("id")
        && record.has("timestamp")
        && record.get("instructions").is_some()
        && record.as_object().is_some_and(|all| all.keys().all(|key| keys.contains(&&**key)))
}

fn events(item: &Value) -> Result<Vec<Event>, String> {
    let mut events = if dialect::is_message(item) {
        dialect::events(item)?
    } else if item.has("call_id") {
        return Err(dialect::UNREAD_CALL.to_owned());
    } else {
        Vec::new()
    };
    for event in &mut events {
        if let Event::ToolResult { result, error, .. } = event {
            *error |= unwrap_result(result);
        }
    }
    Ok(events)
}

/// Leaves what the tool printed in `result`, and tells whether it failed: Codex has no flag for it.
fn unwrap_result(result: &mut Value) -> bool {
    let Some(text) = result.as_str() else { return result["success"] == false };
    if text.starts_with('{') {
        let mut wrapper = unquote(result);
        let Some(code) = wrapper["metadata"]["exit_code"].as_i64() else { return false };
        *result = wrapper["output"].take();
        return code != 0;
    }
    // Only the header counts: what the command itself prints must not pass for it.
    let mut header = text.lines().take(6).take_while(|line| *line != "Output:");
    let code = header.find_map(|line| {
        line.strip_prefix("Exit code: ").or(line.strip_prefix("Process exited with code "))
    });
    code.map_or_else(|| FAILURES.iter().any(|start| text.starts_with(start)), |code| code != "0")
}
