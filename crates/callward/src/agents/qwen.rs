//! Qwen Code.

use serde_json::{Value, json};

use super::settings::{Layout, Settings};
use super::{Agent, Asks, Payload, ResultContent, TIMEOUT_SECONDS, protocol};

pub(super) static AGENT: Agent = Agent {
    name: "qwen",
    title: "Qwen Code",
    markers: &["QWEN_CODE"],
    asks: Asks::Always,
    translate,
    result,
    shell: "run_shell_command",
    settings: Settings {
        folder: ".qwen",
        moved_by: Some(("QWEN_HOME", "")),
        files: &["settings.json"],
        project_files: &[".qwen/settings.json"],
        layout: Layout::json(entry),
        off_switch: Some(("/disableAllHooks", true)),
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

/// The prompt's event fires again after every result, with no prompt, and that starts no turn.
fn translate(payload: &mut Payload) {
    if payload.event() == "UserPromptSubmit" && payload.text(&["prompt"]).is_none() {
        payload.set("hook_event_name", "Continuation");
    }
}

fn result(payload: &Payload) -> (ResultContent, bool) {
    match payload.get("tool_response").get("llmContent") {
        Some(content) => (ResultContent::of(content), false),
        None => protocol::result(payload),
    }
}

/// Every release reads a timeout of 1,000 or more as milliseconds.
fn entry(command: &str, must_block: bool) -> Value {
    let command = protocol::blocking(command, must_block);
    json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000}]})
}
