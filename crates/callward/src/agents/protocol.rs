//! The parts of Claude Code's hook protocol that other agents share.

use serde_json::{Value, json};

use super::{Answer, Moment, Payload, ResultContent, TIMEOUT_SECONDS};

/// What an agent is told when the hook could not say more itself.
pub(crate) const FAILED: &str =
    "callward failed: the user can run callward doctor, or remove its hook from the settings";

/// A result under `tool_response`, or a failure under `error`.
pub(super) fn result(payload: &Payload) -> (ResultContent, bool) {
    let (response, error) = (payload.get("tool_response"), payload.get("error"));
    let failed = payload.event() == "PostToolUseFailure" || !error.is_null();
    (
        ResultContent::of(if response.is_null() {
            error.get("message").unwrap_or(error)
        } else {
            response
        }),
        failed,
    )
}

/// For an agent that reads only the exit status.
pub(super) fn no_reply(_: &Payload, _: Moment, _: Answer) -> Option<Value> {
    None
}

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

/// Claude Code's entry, for an agent that has no setting to block when a hook fails.
pub(super) fn entry_by_status(command: &str, must_block: bool) -> Value {
    entry(&blocking(command, must_block), false)
}

/// `command`, with the shell turning any failure into status 2 if it `must_block`.
pub(super) fn blocking(command: &str, must_block: bool) -> String {
    if must_block {
        format!("{command} || {{ [ $? = 2 ] || echo '{FAILED}' >&2; exit 2; }}")
    } else {
        command.to_owned()
    }
}
