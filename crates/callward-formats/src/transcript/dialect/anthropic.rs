//! Calls and results as blocks of a message's content: Anthropic's way, which OpenTelemetry,
//! Bedrock, Gemini and the AI SDK follow under other names.

use callward_core::Event;
use serde_json::Value;

use crate::transcript::field::Field;

const IDS: [&str; 4] = ["tool_use_id", "toolUseId", "toolCallId", "id"];

/// Keys that only a call or a result has.
const TELLTALES: [&str; 5] = ["input", "arguments", "toolInvocation", "tool_use_id", "toolCallId"];

/// Adds the call or result that `block` is, if it is one.
pub(super) fn tool_block(block: &Value, events: &mut Vec<Event>) -> Result<(), String> {
    let wrapped_call = block.first(&["toolUse", "functionCall", "function_call"]);
    let wrapped_result = block.first(&["toolResult", "functionResponse", "function_response"]);
    match block.text("type") {
        "tool_call" | "server_tool_call" | "tool-call" | "toolCall" => events.push(call(block)?),
        kind if kind.ends_with("tool_use") => {
            events.push(call(block)?);
            // Inspect keeps a tool that the provider ran in one block with its result.
            events.extend(block.has("result").then(|| result(block)));
        }
        "tool_call_response" | "server_tool_call_response" | "tool-result" => {
            events.push(result(block));
        }
        kind if kind.ends_with("tool_result") => events.push(result(block)),
        _ if wrapped_call.is_object() => events.push(call(wrapped_call)?),
        _ if wrapped_result.is_object() => events.push(result(wrapped_result)),
        _ if TELLTALES.iter().any(|key| block.has(key)) => {
            return Err(super::UNREAD_CALL.to_owned());
        }
        _ => {}
    }
    Ok(())
}

fn call(block: &Value) -> Result<Event, String> {
    let arguments = block.first(&["input", "arguments", "args", "server_tool_call"]);
    super::call(block.name(&IDS), block.name(&["name", "toolName"]), arguments)
}

fn result(block: &Value) -> Event {
    let content =
        block.first(&["content", "response", "result", "output", "server_tool_call_response"]);
    // The provider's own tools report failure as content of an error type.
    // Gemini's answer is then an error and nothing else.
    let is_error = content.as_object().is_some_and(|keys| keys.len() == 1 && content.has("error"));
    let failed = super::failed(block)
        || (block.has("response") && is_error)
        || content.text("type").ends_with("_tool_result_error");
    super::result(block.name(&IDS), content, failed)
}
