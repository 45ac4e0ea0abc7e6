//! The sessions of Pi, of OpenClaw, which is built on it, and of Droid, which look the same.

use serde_json::Value;

use super::{Content, Entry, Reading, key};
use crate::transcript::dialect;
use crate::transcript::field::Field;

/// The roles of commands that the user ran, of extensions' notes and of summaries.
const ASIDES: [&str; 4] = ["bashExecution", "custom", "branchSummary", "compactionSummary"];

pub(super) fn read(record: &Value) -> Reading {
    let (id, message) = (record.name(&["id"])?, &record["message"]);
    let entry = match record.text("type") {
        "session" | "session_start" if record.has("cwd") || record.has("title") => Ok(Entry {
            id: Some(id),
            may_start: true,
            cwd: record.name(&["cwd"]),
            ..Entry::aside()
        }),
        "message" if ASIDES.contains(&message.text("role")) => Ok(Entry::aside()),
        "message" => dialect::events_as(message["role"].as_str()?, message).map(|mut events| {
            // Droid's context is for the model alone, and its hooks' reports for the user alone.
            let is_spoken = matches!(message.text("visibility"), "" | "both");
            events.retain(|event| is_spoken || dialect::is_tool_use(event));
            Entry { key: Some(key((id, message))), events, ..Entry::aside() }
        }),
        _ => return None,
    };
    Some(entry.map(|entry| Content::Entries(vec![entry])))
}
