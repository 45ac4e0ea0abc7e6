//! Claude Code.

use serde_json::{Value, json};

use super::{
    Agent, Answer, Asks, Layout, Managed, Moment, Payload, ResultContent, Settings, protocol,
};

pub(super) static AGENT: Agent = Agent {
    name: "claude-code",
    title: "Claude Code",
    markers: &["CLAUDECODE"],
    asks: Asks::Always,
    result,
    reply,
    settings: Settings {
        folder: ".claude",
        moved_by: Some(("CLAUDE_CONFIG_DIR", "")),
        files: &["settings.json"],
        project_files: &[".claude/settings.json", ".claude/settings.local.json"],
        managed: Some(Managed {
            on_linux: "/etc/claude-code/managed-settings.d/callward.json",
            on_macos: "/Library/Application Support/ClaudeCode/managed-settings.d/callward.json",
            layout: Layout::json(protocol::entry),
            on_switch: None,
        }),
        off_switch: Some(("/disableAllHooks", true)),
        plugin_switch: Some("/enabledPlugins/callward@callward"),
        next_step: "Restart Claude Code.",
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

fn result(payload: &Payload) -> (ResultContent, bool) {
    if payload.event() == "PostToolUseFailure" {
        return (ResultContent::plain(payload.get("error").clone()), true);
    }
    let response = payload.get("tool_response");
    let result = match (response["stdout"].as_str(), response["stderr"].as_str()) {
        (Some(stdout), None | Some("")) => stdout.into(),
        (Some(stdout), Some(stderr)) => format!("{stdout}\n{stderr}").into(),
        _ if response["file"]["content"].is_string() => response["file"]["content"].clone(),
        _ if response["file"]["base64"].is_string() => "".into(),
        _ => return (ResultContent::of(response), false),
    };
    (ResultContent::plain(result), false)
}

fn reply(payload: &Payload, moment: Moment, answer: Answer) -> Option<Value> {
    match answer {
        // A blocked result is still shown, unless it is replaced by one of the same shape.
        Answer::Stop(reason) if payload.event() == "PostToolUse" => {
            let mut withheld = payload.get("tool_response").clone();
            blank(&mut withheld);
            Some(json!({"decision": "block", "reason": reason, "hookSpecificOutput": {
                "hookEventName": "PostToolUse",
                "updatedToolOutput": withheld,
            }}))
        }
        answer => protocol::reply(payload, moment, answer),
    }
}

/// Replaces all text but the tags that say what shape a result has.
fn blank(value: &mut Value) {
    match value {
        Value::String(text) if !text.is_empty() => "[withheld]".clone_into(text),
        Value::Array(items) => items.iter_mut().for_each(blank),
        Value::Object(keys) => {
            let content = keys.iter_mut().filter(|(key, _)| !matches!(&***key, "type" | "mode"));
            content.for_each(|(_, item)| blank(item));
        }
        _ => {}
    }
}
