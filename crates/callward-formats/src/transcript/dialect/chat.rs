//! Calls and results in OpenAI's chat messages, and in the frameworks' variations on them.

use std::collections::HashSet;

use callward_core::Event;
use serde_json::Value;

use crate::transcript::field::{Field, unquote};

/// Adds the calls of an assistant's message to the `events` of its content.
pub(super) fn add_calls(message: &Value, events: &mut Vec<Event>) -> Result<(), String> {
    // Some frameworks list a call both as a block of the content and here.
    let in_content: HashSet<_> = events
        .iter()
        .filter_map(|event| if let Event::ToolCall(call) = event { call.id.clone() } else { None })
        .collect();
    let listed = match message.first(&["tool_calls", "toolCalls"]) {
        Value::Null => Value::Null,
        text if *text == "" => Value::Null,
        listed => unquote(listed),
    };
    let calls = match &listed {
        Value::Array(calls) if !calls.is_empty() => calls,
        Value::Null | Value::Array(_) => std::slice::from_ref(&message["function_call"]),
        single => std::slice::from_ref(single),
    };
    for call in calls.iter().filter(|call| !call.is_null()) {
        let id = call.name(&["id", "tool_call_id", "toolCallId"]);
        if id.as_ref().is_some_and(|id| in_content.contains(id)) {
            continue;
        }
        let inner = Some(call.first(&["function", "custom"])).filter(|inner| inner.is_object());
        let function = inner.unwrap_or(call);
        // Inspect gives the name as `function`.
        let tool = function.name(&["name", "function", "toolName"]);
        events.push(super::call(id, tool, function.first(&["arguments", "args", "input"]))?);
    }
    Ok(())
}

/// The result that a tool's message carries.
pub(super) fn result(message: &Value, content: &Value) -> Event {
    // SWE-agent keeps the id in a list.
    let listed = message["tool_call_ids"][0].as_str().map(str::to_owned);
    let id = message.name(&["tool_call_id", "toolCallId", "call_id"]).or(listed);
    // A failed call has no content in Inspect, only the error.
    let is_blank = content.is_null() || *content == "";
    let reason = Some(&message["error"]["message"]).filter(|it| is_blank && !it.is_null());
    super::result(id, reason.unwrap_or(content), super::failed(message))
}
