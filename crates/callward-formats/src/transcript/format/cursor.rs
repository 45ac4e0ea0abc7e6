//! Cursor's agent transcripts, and the calls in its `stream-json` output, whose other records are
//! like Claude Code's.

use callward_core::{Call, Event};
use serde_json::{Value, json};

use super::{Content, Entry, Reading};
use crate::transcript::dialect;
use crate::transcript::field::Field;

pub(super) fn read(record: &Value) -> Reading {
    let entries = match (record["role"].as_str(), record.text("type")) {
        (Some(role), _) if record["message"].has("content") && !record.has("content") => {
            message(role, &record["message"]).map(|events| vec![Entry { events, ..Entry::aside() }])
        }
        (None, "turn_ended") => Ok(vec![Entry::aside()]),
        (None, "tool_call") if record["tool_call"].is_object() && record.has("subtype") => {
            streamed(record).map(|events| Entry::aside().for_each_once("", events))
        }
        _ => return None,
    };
    Some(entries.map(Content::Entries))
}

fn message(role: &str, message: &Value) -> Result<Vec<Event>, String> {
    // All around the query is context: the time, open files, rules.
    let content = &message["content"];
    let mut texts =
        message.list("content").iter().map(|it| it.text("text")).chain(content.as_str());
    let query = texts.rfind(|text| text.contains("<user_query>")).and_then(|text| {
        Some(text.rsplit_once("<user_query>")?.1.rsplit_once("</user_query>")?.0.trim())
    });
    let mut events = match query.filter(|_| role == "user") {
        Some(query) => dialect::events_as(role, &json!({ "content": query }))?,
        None => dialect::events_as(role, message)?,
    };
    for event in &mut events {
        if let Event::ToolCall(call) = event
            && call.tool == "CallMcpTool"
        {
            unwrap_mcp(call);
        }
    }
    Ok(events)
}

/// Makes a call of Cursor's one tool for MCP a call of the tool that it names.
fn unwrap_mcp(call: &mut Call) {
    let wrapper = &call.arguments;
    let server = wrapper.name(&["server", "providerIdentifier"]);
    if let Some((server, tool)) = server.zip(wrapper.name(&["toolName"])) {
        let arguments = Some(wrapper.first(&["arguments", "args"])).filter(|it| !it.is_null());
        let arguments = arguments.cloned().unwrap_or_else(|| json!({}));
        let inner = Call::new(format!("mcp__{server}__{tool}"), arguments);
        (call.tool, call.arguments) = (inner.tool, inner.arguments);
    }
}

/// A call that starts or ends. It is under a key such as `shellToolCall`, for the tool `Shell`.
fn streamed(record: &Value) -> Result<Vec<Event>, String> {
    let mut keys = record["tool_call"].as_object().into_iter().flatten();
    let found = keys.find(|(key, _)| key.ends_with("ToolCall") || *key == "function");
    let (key, body) = found.ok_or(dialect::UNREAD_CALL)?;
    let mut letters = key.trim_end_matches("ToolCall").chars();
    let tool = letters.next().map(|first| first.to_uppercase().chain(letters).collect());
    let id = record.name(&["call_id"]);
    let arguments = body.first(&["args", "arguments"]);
    let mut events = vec![dialect::call(id.clone(), body.name(&["name"]).or(tool), arguments)?];
    if let [Event::ToolCall(call)] = &mut events[..]
        && key == "mcpToolCall"
    {
        unwrap_mcp(call);
    }
    if record["subtype"] == "completed" {
        let result = &body["result"];
        let success = result.get("success");
        events.push(dialect::result(id, success.unwrap_or(result), success.is_none()));
    }
    Ok(events)
}
