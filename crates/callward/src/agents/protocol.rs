//! The parts of Claude Code's hook protocol that other agents share.

use serde_json::{Value, json};

use super::{Answer, Moment, Payload, TIMEOUT_SECONDS};

pub(super) const DECISION: &str = "/hookSpecificOutput/permissionDecision";

pub(super) fn reply(payload: &Payload, moment: Moment, answer: Answer) -> Option<Value> {
    let permission = |decision, reason| {
        json!({"hookSpecificOutput": {
            "hookEventName": payload.event(),
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }})
    };
    Some(match answer {
        Answer::Silence => return None,
        Answer::Stop(reason) if moment == Moment::Call => permission("deny", reason),
        Answer::Stop(reason) => json!({"decision": "block", "reason": reason}),
        Answer::Ask(reason) => permission("ask", reason),
        Answer::Context(note) => json!({"hookSpecificOutput": {
            "hookEventName": payload.event(),
            "additionalContext": note,
        }}),
        Answer::Warning(warning) => json!({"systemMessage": warning}),
    })
}

pub(super) fn entry(command: &str, must_block: bool) -> Value {
    let mut hook = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    if must_block {
        hook["onFailure"] = "block".into();
    }
    json!({"hooks": [hook]})
}

/// The text of an MCP result or of a list of content blocks; any other result as it is.
pub(crate) fn content(result: &Value) -> Value {
    let is_block = |block: &Value| block["text"].is_string() || block["type"].is_string();
    let blocks = result.as_array().or_else(|| result["content"].as_array());
    let Some(blocks) = blocks.filter(|blocks| blocks.iter().all(is_block)) else {
        return result.clone();
    };
    let texts: Vec<_> = blocks
        .iter()
        .filter_map(|block| block["text"].as_str().or_else(|| block["resource"]["text"].as_str()))
        .collect();
    match result.get("structuredContent") {
        Some(structured) if texts.is_empty() => structured.clone(),
        _ => texts.join("\n").into(),
    }
}
