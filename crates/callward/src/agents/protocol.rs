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
        Answer::Pass { note: None, warning: None } => return None,
        Answer::Stop(reason) if moment == Moment::Call => permission("deny", reason),
        Answer::Stop(reason) => json!({"decision": "block", "reason": reason}),
        Answer::Ask(reason) => permission("ask", reason),
        Answer::Pass { note, warning } => {
            let told = |note| json!({"hookEventName": payload.event(), "additionalContext": note});
            let told = note.map(|note| ("hookSpecificOutput", told(note)));
            told.into_iter().chain(warning.map(|text| ("systemMessage", text.into()))).collect()
        }
    })
}

pub(super) fn entry(command: &str, must_block: bool) -> Value {
    let mut hook = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    if must_block {
        hook["onFailure"] = "block".into();
    }
    json!({"hooks": [hook]})
}
