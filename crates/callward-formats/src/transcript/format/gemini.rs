//! Gemini CLI's sessions: one object, or a log in which a message is written again as it changes.

use callward_core::Event;
use serde_json::{Value, json};

use super::{Content, Entry, Reading};
use crate::transcript::field::Field;
use crate::transcript::{dialect, time};

/// The part of a prompt after which come the files that it names with `@`.
const FILES: &str = "--- Content from referenced files ---";

pub(super) fn read(record: &Value) -> Reading {
    let (first, messages) = if record.has("projectHash") && record.has("sessionId") {
        let header = Entry {
            id: record.name(&["sessionId"]),
            may_start: true,
            project_hash: record.name(&["projectHash"]),
            starts_side_chain: record["kind"] == "subagent",
            ..Entry::aside()
        };
        (header, record.list("messages"))
    } else if record.has("$set") || record.has("$rewindTo") {
        (Entry::aside(), record["$set"].list("messages"))
    } else if is_message(record) {
        (Entry::aside(), std::slice::from_ref(record))
    } else {
        return None;
    };
    let mut all = vec![first];
    let read = messages.iter().try_for_each(|message| entries(message).map(|it| all.extend(it)));
    Some(read.map(|()| Content::Entries(all)))
}

fn is_message(record: &Value) -> bool {
    matches!(record.text("type"), "user" | "gemini" | "info" | "warning" | "error")
        && record.has("id")
        && record.has("timestamp")
        && record.get("content").is_some()
        && !record.has("role")
}

fn entries(message: &Value) -> Result<Vec<Entry>, String> {
    let id = message.name(&["id"]).unwrap_or_else(|| message.to_string());
    let (listed, mut echoes) = (message.list("toolCalls"), Vec::new());
    let mut events = match message.text("type") {
        "user" => {
            let content = message.first(&["displayContent", "content"]);
            let parts = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
            let typed = parts.iter().take_while(|part| part.text("text").trim() != FILES);
            let mut events =
                dialect::events_as("user", &json!({"content": Vec::from_iter(typed)}))?;
            // Results go back to the model in the user's role too.
            echoes.extend(events.extract_if(.., |event| dialect::is_tool_use(event)));
            events
        }
        "gemini" => dialect::events_as("assistant", &json!({"content": message["content"]}))?,
        _ => Vec::new(),
    };
    events.retain(|event| listed.is_empty() || !dialect::is_tool_use(event));
    for (index, call) in listed.iter().enumerate() {
        let call_id = call.name(&["id"]).unwrap_or_else(|| format!("{id}-{index}"));
        events.push(dialect::call(Some(call_id.clone()), call.name(&["name"]), &call["args"])?);
        events.extend(result(call_id, call));
    }
    time::stamp(&mut events, time::of(message).as_deref());
    let mut entries = Entry::aside().for_each_once(&id, events);
    entries.extend(Entry { is_echo: true, ..Entry::aside() }.for_each_once(&id, echoes));
    Ok(entries)
}

fn result(id: String, call: &Value) -> Option<Event> {
    let failed = match call.text("status") {
        "error" | "cancelled" => true,
        "success" => false,
        _ => call.has("result").then_some(false)?,
    };
    let response = &call["result"][0]["functionResponse"]["response"];
    let shown = [&response["output"], &response["error"], response];
    let shown = shown.into_iter().find(|it| !it.is_null()).unwrap_or(&call["result"]);
    Some(dialect::result(Some(id), shown, failed || response.has("error")))
}
