//! Windsurf's Cascade, as its documentation describes it.

use anyhow::{Context, Result};
use callward_core::Call;
use serde_json::{Value, json};

use super::settings::{Layout, Managed, Settings};
use super::{Agent, Moment, Payload, protocol};

pub(super) static AGENT: Agent = Agent {
    name: "windsurf",
    title: "Windsurf",
    events: &[
        ("pre_user_prompt", Moment::Prompt),
        ("pre_run_command", Moment::Call),
        ("pre_read_code", Moment::Call),
        ("pre_write_code", Moment::Call),
        ("pre_mcp_tool_use", Moment::Call),
        ("post_run_command", Moment::Result),
        ("post_read_code", Moment::Result),
        ("post_write_code", Moment::Result),
        ("post_mcp_tool_use", Moment::Result),
    ],
    translate,
    call,
    reply: protocol::no_reply,
    decision: None,
    settings: Settings {
        folder: ".codeium/windsurf",
        files: &["hooks.json"],
        project_files: &[".windsurf/hooks.json"],
        managed: Some(Managed {
            on_linux: "/etc/windsurf/hooks.json",
            on_macos: "/Library/Application Support/Windsurf/hooks.json",
            layout: Layout::json(entry),
            on_switch: None,
        }),
        layout: Layout::json(entry),
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

fn translate(payload: &mut Payload) {
    payload.adopt(&[
        ("hook_event_name", "/agent_action_name"),
        ("session_id", "/trajectory_id"),
        ("cwd", "/tool_info/cwd"),
        ("prompt", "/tool_info/user_prompt"),
        ("tool_response", "/tool_info/mcp_result"),
    ]);
}

/// Its events name no tool, so each call is named as Claude Code would name it.
fn call(payload: &Payload) -> Result<Call> {
    let info = payload.get("tool_info");
    let text =
        |key| info[key].as_str().with_context(|| format!("`tool_info` has no text under `{key}`"));
    Ok(match payload.event().split_once('_').unwrap_or_default().1 {
        _ if info.is_null() => payload.call()?,
        "run_command" => Call::shell(text("command_line")?),
        "read_code" => Call::new("Read", json!({"file_path": text("file_path")?})),
        "write_code" => {
            Call::new("MultiEdit", json!({"file_path": text("file_path")?, "edits": info["edits"]}))
        }
        _ => {
            let tool = format!("mcp__{}__{}", text("mcp_server_name")?, text("mcp_tool_name")?);
            Call::new(tool, info.get("mcp_tool_arguments").cloned().unwrap_or_else(|| json!({})))
        }
    })
}

fn entry(command: &str, must_block: bool) -> Value {
    json!({"command": protocol::blocking(command, must_block)})
}
