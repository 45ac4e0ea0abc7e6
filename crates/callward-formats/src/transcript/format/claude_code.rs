//! Claude Code's transcripts, its `stream-json` output, and Qwen Code's transcripts.

use serde_json::{Value, json};

use super::{Content, Entry, Reading, key};
use crate::transcript::dialect;
use crate::transcript::field::Field;

pub(super) fn read(record: &Value) -> Reading {
    let is_ours = match record["type"].as_str()? {
        _ if record["message"].has("role") => true,
        "user" | "assistant" => record["message"].is_object(),
        "summary" => record.has("leafUuid"),
        "file-history-snapshot" => true,
        "system" | "result" if record.has("subtype") => true,
        _ => record.has("sessionId") && !record.has("role") && !record.has("messages"),
    };
    is_ours.then(|| {
        let mut entries = vec![entry(record)?];
        if record["type"] == "progress" {
            entries.extend(subagent_calls(&record["data"])?);
        }
        Ok(Content::Entries(entries))
    })
}

/// The calls and results that a subagent reports as it goes. Some releases repeat its earlier ones.
fn subagent_calls(progress: &Value) -> Result<Vec<Entry>, String> {
    let (echo, mut entries) = (Entry { is_echo: true, ..Entry::aside() }, Vec::new());
    for record in progress.list("normalizedMessages").iter().chain([&progress["message"]]) {
        let message = &record["message"];
        if let role @ ("user" | "assistant") =
            message["role"].as_str().unwrap_or(record.text("type"))
        {
            let events = dialect::events_as(role, message)?.into_iter();
            entries.extend(echo.for_each_once("", events.filter(dialect::is_tool_use)));
        }
    }
    Ok(entries)
}

fn entry(record: &Value) -> Result<Entry, String> {
    let is_side_chain = record["isSidechain"] == true || record.has("parent_tool_use_id");
    let attachment = &record["attachment"];
    let (mut events, has_words) = match record.text("type") {
        kind if record["message"].is_object() && kind != "system" => {
            let role = record["message"]["role"].as_str().unwrap_or(kind);
            (dialect::events_as(role, &record["message"])?, is_spoken(record))
        }
        // What the user types while a tool runs.
        "attachment" if attachment["type"] == "queued_command" => {
            let message = json!({"content": attachment["prompt"]});
            (dialect::events_as("user", &message)?, is_spoken(attachment))
        }
        _ => (Vec::new(), false),
    };
    // In a side chain an agent talks to another, and the user neither writes nor reads it.
    if is_side_chain || !has_words {
        events.retain(dialect::is_tool_use);
    }
    let session = record.name(&["sessionId", "session_id"]);
    let agent = record.name(&["agentId"]).filter(|_| is_side_chain);
    let is_root = record.get("parentUuid").is_some_and(Value::is_null)
        && !record.has("logicalParentUuid")
        && !is_side_chain;
    Ok(Entry {
        // Bookkeeping may carry the id of a session that this one resumes or follows.
        id: session.filter(|_| record.has("uuid") || !events.is_empty()).map(|id| match agent {
            Some(agent) => format!("{id}/agent-{agent}"),
            None => id,
        }),
        may_start: is_root || record["subtype"] == "init",
        // The blocks of one streamed message share `message.id`, so only `uuid` shows a repeat.
        key: record.name(&["uuid"]).map(key),
        cwd: record.name(&["cwd"]),
        events,
        ..Entry::aside()
    })
}

/// Whether the record's text comes from the user or the model, and not from the harness.
fn is_spoken(record: &Value) -> bool {
    let marks = ["isMeta", "isSynthetic", "isCompactSummary", "isApiErrorMessage"];
    marks.iter().all(|mark| record[mark] != true)
        && record["message"]["model"] != "<synthetic>"
        && matches!(record["origin"].text("kind"), "" | "human")
        && record["provenance"] != "system"
        && matches!(record.text("commandMode"), "" | "prompt")
}
