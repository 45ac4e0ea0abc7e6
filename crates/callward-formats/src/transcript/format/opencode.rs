//! OpenCode's sessions: what `opencode export` prints, and the lines of `run --format json`.

use callward_core::{Conversation, Event};
use serde_json::{Value, json};

use super::{Content, Entry, Reading, whole};
use crate::transcript::field::Field;
use crate::transcript::{dialect, pairing, time};

pub(super) fn read(record: &Value) -> Reading {
    if record["info"].has("directory") && record["messages"].is_array() {
        return Some(export(record).map(whole));
    }
    (record.has("sessionID") && record["part"].is_object()).then(|| {
        let (id, events) = (record.name(&["sessionID"]), events("assistant", &record["part"])?);
        Ok(Content::Entries(vec![Entry { id, may_start: true, events, ..Entry::aside() }]))
    })
}

fn export(session: &Value) -> Result<Conversation, String> {
    let (info, mut all) = (&session["info"], Vec::new());
    for (index, message) in session.list("messages").iter().enumerate() {
        let (role, mut said) = (message["info"].text("role"), Vec::new());
        for part in message.list("parts") {
            said.extend(events(role, part).map_err(|it| format!("message {}: {it}", index + 1))?);
        }
        // A subagent's words and a summary for compaction are not between the user and the agent.
        let has_words = !info.has("parentID") && message["info"]["summary"] != true;
        said.retain(|event| has_words || dialect::is_tool_use(event));
        time::stamp(&mut said, time::of(&message["info"]["time"]).as_deref());
        all.extend(said);
    }
    pairing::supply_ids(&mut all);
    let mut conversation = Conversation::new(info.text("id"), all);
    conversation.cwd = info.name(&["directory"]);
    Ok(conversation)
}

fn events(role: &str, part: &Value) -> Result<Vec<Event>, String> {
    let state = &part["state"];
    match part.text("type") {
        "text" if part["synthetic"] != true && part["ignored"] != true => {
            dialect::events_as(role, &json!({"content": part["text"]}))
        }
        "tool" => {
            let id = part.name(&["callID", "id"]);
            let mut events =
                vec![dialect::call(id.clone(), part.name(&["tool"]), &state["input"])?];
            if let status @ ("completed" | "error") = state.text("status") {
                let exit = state["metadata"]["exit"].as_i64().unwrap_or(0);
                let failed = status == "error" || exit != 0;
                events.push(dialect::result(id, state.first(&["output", "error"]), failed));
            }
            Ok(events)
        }
        _ if super::lookalike::calls(part).is_empty() => Ok(Vec::new()),
        _ => Err(dialect::UNREAD_CALL.to_owned()),
    }
}
