//! Cursor.

use anyhow::Result;
use callward_core::Call;
use callward_formats::input::parse_json;
use serde_json::{Value, json};

use super::{
    Agent, Answer, Layout, Managed, Moment, Payload, ResultContent, Settings, TIMEOUT_SECONDS,
};

pub(super) static AGENT: Agent = Agent {
    name: "cursor",
    title: "Cursor",
    markers: &["CURSOR_AGENT"],
    events: &[
        ("beforeSubmitPrompt", Moment::Prompt),
        ("preToolUse", Moment::Call),
        ("postToolUse", Moment::Result),
        ("postToolUseFailure", Moment::Result),
        ("afterAgentResponse", Moment::Reply),
        ("stop", Moment::TurnEnd),
    ],
    // `preToolUse` sees the same calls, so registering both would count each twice.
    other_events: &[
        ("beforeShellExecution", Moment::Call),
        ("beforeMCPExecution", Moment::Call),
        ("beforeReadFile", Moment::Call),
    ],
    call,
    result,
    reply,
    decision: Some("/permission"),
    shell: "Shell",
    settings: Settings {
        folder: ".cursor",
        files: &["hooks.json"],
        project_files: &[".cursor/hooks.json"],
        managed: Some(Managed {
            on_linux: "/etc/cursor/hooks.json",
            on_macos: "/Library/Application Support/Cursor/hooks.json",
            layout: LAYOUT,
            on_switch: None,
        }),
        layout: LAYOUT,
        next_step: "Restart Cursor.",
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

const LAYOUT: Layout = Layout::Json { under: Some("hooks"), version: Some(1), entry };

fn call(payload: &Payload) -> Result<Call> {
    let mut call = match payload.event() {
        "beforeShellExecution" => {
            Call::new("Shell", json!({"command": payload.required("command")?}))
        }
        "beforeReadFile" => Call::new("Read", json!({"file_path": payload.required("file_path")?})),
        _ => payload.call()?,
    };
    let served = (payload.event() == "beforeMCPExecution").then_some(call.tool.as_str());
    if let Some(tool) = call.tool.strip_prefix("MCP:").or(served) {
        call.tool =
            format!("mcp__{}__{tool}", payload.text(&["mcp_server_name"]).unwrap_or("cursor"));
    }
    Ok(call)
}

fn result(payload: &Payload) -> (ResultContent, bool) {
    if payload.event() == "postToolUseFailure" {
        return (ResultContent::plain(payload.get("error_message").clone()), true);
    }
    let output = payload.get("tool_output");
    let parsed = output.as_str().and_then(|text| parse_json::<Value>(text).ok());
    let output = parsed.as_ref().unwrap_or(output);
    let failed =
        output["isError"] == true || output["exitCode"].as_i64().is_some_and(|code| code != 0);
    (ResultContent::of(output), failed)
}

/// With `failClosed`, silence blocks: so every answer prints something.
fn reply(payload: &Payload, moment: Moment, answer: Answer) -> Option<Value> {
    let is_mcp = payload.text(&["tool_name"]).is_some_and(|tool| tool.starts_with("MCP:"));
    Some(match (moment, answer) {
        (Moment::Call, Answer::Stop(reason) | Answer::Ask(reason)) => {
            json!({"permission": "deny", "user_message": reason, "agent_message": reason})
        }
        (Moment::Call, _) => json!({"permission": "allow"}),
        (Moment::Prompt, Answer::Stop(reason)) => {
            json!({"continue": false, "user_message": reason})
        }
        (Moment::Prompt, _) => json!({"continue": true}),
        (Moment::Result, Answer::Stop(reason)) if is_mcp => {
            json!({"updated_mcp_tool_output": {"content": [{"type": "text", "text": reason}]}})
        }
        (Moment::Result, Answer::Stop(note) | Answer::Pass { note: Some(note), .. }) => {
            json!({"additional_context": note})
        }
        (Moment::TurnEnd, Answer::Stop(reason)) => json!({"followup_message": reason}),
        _ => json!({}),
    })
}

fn entry(command: &str, must_block: bool) -> Value {
    let mut entry = json!({"command": command, "timeout": TIMEOUT_SECONDS});
    if must_block {
        entry["failClosed"] = true.into();
    }
    entry
}
