//! The events in one message. Gateways and frameworks mix the APIs' spellings freely, so each
//! message is read by its own shape, whichever format it came in.

mod anthropic;
mod chat;
mod cline;
mod harness;
mod responses;

use callward_core::{Call, Conversation, Event};
use serde_json::Value;

use super::field::{Field, unquote};
use super::pairing;

/// An error, since passing over a call or a result would make the conversation look clean.
pub(super) const UNREAD_CALL: &str = "a tool call or result in a form that callward does not read";

/// Words in the types of the parts that hold a model's reasoning.
const REASONING: [&str; 3] = ["reasoning", "thinking", "summary"];

/// Whether `value` is a message, or an item of the Responses API.
pub(super) fn is_message(value: &Value) -> bool {
    value["role"].is_string() || responses::is_item(value)
}

/// Whether `event` is a call or a result.
pub(super) fn is_tool_use(event: &Event) -> bool {
    matches!(event, Event::ToolCall(_) | Event::ToolResult { .. })
}

/// The conversation that `messages` make up.
pub(super) fn conversation<'m>(
    id: Option<String>,
    messages: impl IntoIterator<Item = &'m Value>,
) -> Result<Conversation, String> {
    let mut all = Vec::new();
    for (index, message) in messages.into_iter().enumerate() {
        let mut events =
            events(message).map_err(|cause| format!("message {}: {cause}", index + 1))?;
        super::time::stamp(&mut events, super::time::of(message).as_deref());
        all.extend(events);
    }
    pairing::supply_ids(&mut all);
    Ok(Conversation::new(id.unwrap_or_default(), all))
}

/// The events of a message, in order.
pub(super) fn events(message: &Value) -> Result<Vec<Event>, String> {
    match message["role"].as_str() {
        _ if responses::is_item(message) => responses::events(message),
        Some(role) => events_as(role, message),
        None => Err("it has no role".to_owned()),
    }
}

/// The events of a message whose role is given apart from it.
pub(super) fn events_as(role: &str, message: &Value) -> Result<Vec<Event>, String> {
    let content = message.first(&["content", "parts"]);
    let parts = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
    match &*role.to_ascii_lowercase() {
        // The guard for LangChain signs its notices.
        "user" | "human" if message["name"] == "callward" => Ok(Vec::new()),
        "user" | "human" => from_user(parts),
        "assistant" | "agent" | "model" | "ai" => from_agent(message, parts),
        "tool" | "toolresult" | "function" | "ipython" | "observation" => {
            let mut results = Vec::new();
            // Otherwise the content is the tool's own, whatever it looks like.
            if !message.has("tool_call_id") && content.is_array() {
                parts.iter().try_for_each(|part| anthropic::tool_block(part, &mut results))?;
            }
            Ok(if results.is_empty() { vec![chat::result(message, content)] } else { results })
        }
        // Instructions, and the closing note that mini-swe-agent adds.
        "system" | "developer" | "exit" => Ok(Vec::new()),
        _ => Err("its role is not user, assistant, tool or system".to_owned()),
    }
}

fn from_user(parts: &[Value]) -> Result<Vec<Event>, String> {
    let mut events = Vec::new();
    parts.iter().try_for_each(|part| anthropic::tool_block(part, &mut events))?;
    let texts: Vec<_> = parts.iter().filter_map(text).collect();
    let words: Vec<_> = if cline::wrote(&texts) {
        cline::read(&texts, &mut events)
    } else {
        texts.iter().filter_map(|text| harness::users_words(text)).collect()
    };
    // A picture on its own starts a turn too.
    let is_wordless = events.is_empty() && texts.is_empty();
    if !words.is_empty() || is_wordless {
        events.push(Event::user(words.join("\n")));
    }
    Ok(events)
}

fn from_agent(message: &Value, parts: &[Value]) -> Result<Vec<Event>, String> {
    // Citations cut a reply into blocks in mid-sentence.
    let joint = if parts.iter().any(|part| !part.list("citations").is_empty()) { "" } else { "\n" };
    let mut events = Vec::new();
    for part in parts.iter().chain([&message["refusal"], &message["audio"]["transcript"]]) {
        match (text(part), events.last_mut()) {
            (Some(more), Some(Event::AgentMessage { text, .. })) => text.extend([joint, more]),
            (Some(text), _) if text.trim().is_empty() => {}
            (Some(text), _) => events.push(Event::say(text)),
            (None, _) => anthropic::tool_block(part, &mut events)?,
        }
    }
    chat::add_calls(message, &mut events)?;
    Ok(events)
}

/// The text of a part of a message, if it is something said. Reasoning is not.
fn text(part: &Value) -> Option<&str> {
    let kind = part.text("type");
    let text = match kind {
        _ if part["thought"] == true || REASONING.iter().any(|it| kind.contains(it)) => {
            return None;
        }
        "text" | "refusal" => part.first(&["text", "content", "refusal"]),
        _ => &part["text"],
    };
    part.as_str().or(text.as_str())
}

/// A call, whose `arguments` may be JSON text. Text that is not JSON stays as it is.
pub(super) fn call(
    id: Option<String>,
    tool: Option<String>,
    arguments: &Value,
) -> Result<Event, String> {
    let arguments = match arguments.as_str().map(str::trim) {
        _ if arguments.is_null() => Value::Object(Default::default()),
        Some("") => Value::Object(Default::default()),
        _ => unquote(arguments),
    };
    let mut call = Call::new(tool.ok_or("a tool call has no name")?, arguments);
    call.id = id;
    Ok(Event::ToolCall(call))
}

/// A result. A list of text and pictures becomes the text that a live hook would see.
pub(super) fn result(id: Option<String>, content: &Value, error: bool) -> Event {
    let is_part = |part: &Value| match part.text("type") {
        "image" | "input_image" | "image_url" => true,
        kind => kind.ends_with("text") && text(part).is_some(),
    };
    let result = match content.as_array() {
        Some(parts) if !parts.is_empty() && parts.iter().all(is_part) => {
            parts.iter().filter_map(text).collect::<Vec<_>>().join("\n").into()
        }
        _ => content.clone(),
    };
    Event::result(id, result, error)
}

/// Whether a result is marked as failed, in any of the usual ways.
fn failed(result: &Value) -> bool {
    let error = result.first(&["is_error", "isError", "error"]);
    !(error.is_null() || *error == false || *error == "")
        || matches!(result.text("status"), "error" | "failed")
}
