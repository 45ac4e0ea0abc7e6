//! Kimi Code's `wire.jsonl`.

use serde_json::{Value, json};

use super::{Content, Entry, Reading};
use crate::transcript::dialect;
use crate::transcript::field::Field;

pub(super) fn read(record: &Value) -> Reading {
    let is_ours = match record.text("type") {
        "metadata" => record.has("protocol_version"),
        kind => kind.contains('.') && (record.has("agentId") || record["kind"] == "event"),
    };
    is_ours.then(|| entry(record).map(|entry| Content::Entries(vec![entry])))
}

fn entry(record: &Value) -> Result<Entry, String> {
    let event = &record["event"];
    let id = event.name(&["toolCallId"]);
    let events = match (record.text("type"), event.text("type")) {
        ("turn.prompt" | "turn.steer", _)
            if matches!(record["origin"].text("kind"), "" | "user") =>
        {
            dialect::events_as("user", &json!({"content": record["input"]}))?
        }
        (_, "content.part") => dialect::events_as("assistant", &json!({"content": event["part"]}))?,
        (_, "tool.call") => vec![dialect::call(id, event.name(&["name"]), &event["args"])?],
        (_, "tool.result") => {
            let result = &event["result"];
            vec![dialect::result(id, &result["output"], result["isError"] == true)]
        }
        _ => Vec::new(),
    };
    Ok(Entry {
        cwd: record["environmentDisclosure"].name(&["cwd"]),
        starts_side_chain: !matches!(record.text("agentId"), "" | "main"),
        events,
        ..Entry::aside()
    })
}
