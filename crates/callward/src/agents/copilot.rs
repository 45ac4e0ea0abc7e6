//! GitHub Copilot CLI, and VS Code, which loads the same hooks.

use std::env;

use anyhow::Result;
use callward_core::Call;
use serde_json::{Value, json};

use super::settings::{Layout, Managed, Settings};
use super::{Agent, Answer, Asks, Moment, Payload, ResultContent, TIMEOUT_SECONDS, protocol};

pub(super) static AGENT: Agent = Agent {
    name: "copilot",
    title: "Copilot CLI",
    markers: &[MARKER],
    asks: Asks::Always,
    call,
    result,
    reply,
    settings: Settings {
        folder: ".copilot",
        moved_by: Some(("COPILOT_HOME", "")),
        files: &["hooks/callward.json", "settings.json"],
        project_files: &[
            ".github/hooks/callward.json",
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
        ],
        managed: Some(Managed {
            on_linux: MANAGED,
            on_macos: MANAGED,
            layout: LAYOUT,
            on_switch: None,
        }),
        layout: LAYOUT,
        off_switch: Some(("/disableAllHooks", true)),
        next_step: "Restart Copilot CLI or VS Code. A project's hooks load only in a trusted folder.",
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

const MARKER: &str = "COPILOT_CLI";
const MANAGED: &str = "/etc/github-copilot/policy.d/callward.json";
const LAYOUT: Layout = Layout::Json { under: Some("hooks"), version: Some(1), entry };

/// Whether Copilot sent this to Claude Code's hook. A Claude Code that Copilot started has the
/// variable too, but gives its calls ids.
pub(super) fn has_sent(payload: &Payload) -> bool {
    payload.get("tool_use_id").is_null() && env::var_os(MARKER).is_some()
}

fn call(payload: &Payload) -> Result<Call> {
    let mut call = payload.call()?;
    if call.tool == "Edit" && call.arguments.is_string() {
        "apply_patch".clone_into(&mut call.tool);
    }
    Ok(call)
}

fn result(payload: &Payload) -> (ResultContent, bool) {
    let Some(text) = payload.get("tool_result")["text_result_for_llm"].as_str() else {
        return protocol::result(payload);
    };
    // A command's status is only in the last line of its text.
    let status = text.trim_end().strip_suffix('>').and_then(|it| it.rsplit_once("exit code "));
    (ResultContent::plain(text.into()), status.is_some_and(|(_, status)| status != "0"))
}

fn reply(payload: &Payload, moment: Moment, answer: Answer) -> Option<Value> {
    match answer {
        Answer::Stop(reason) if moment == Moment::Result => Some(json!({
            "decision": "block",
            "reason": reason,
            "modifiedResult": {"resultType": "success", "textResultForLlm": reason},
        })),
        Answer::Pass { note: Some(note), warning } => {
            let answer = Answer::Pass { note: Some(note.clone()), warning };
            let mut reply = protocol::reply(payload, moment, answer)?;
            reply["additionalContext"] = note.into();
            Some(reply)
        }
        answer => protocol::reply(payload, moment, answer),
    }
}

/// A hook that fails blocks the call, but its reason is lost. So the shell gives one.
fn entry(command: &str, must_block: bool) -> Value {
    let denial =
        json!({"permissionDecision": "deny", "permissionDecisionReason": protocol::FAILED});
    let fallback = if must_block {
        format!(" || echo {}", shell_words::quote(&denial.to_string()))
    } else {
        String::new()
    };
    json!({"type": "command", "bash": format!("{command}{fallback}"), "timeoutSec": TIMEOUT_SECONDS})
}
