//! Gemini CLI.

use anyhow::Result;
use callward_core::Call;
use serde_json::{Value, json};

use super::{
    Agent, Answer, Asks, Layout, Managed, Moment, Payload, ResultContent, Settings,
    TIMEOUT_SECONDS, protocol,
};

pub(super) static AGENT: Agent = Agent {
    name: "gemini",
    title: "Gemini CLI",
    markers: &["GEMINI_CLI"],
    asks: Asks::IfInteractive,
    events: &[
        ("BeforeAgent", Moment::Prompt),
        ("BeforeTool", Moment::Call),
        ("AfterTool", Moment::Result),
        ("AfterAgent", Moment::TurnEnd),
    ],
    call,
    result,
    reply,
    decision: Some("/decision"),
    shell: SHELL,
    settings: Settings {
        folder: ".gemini",
        moved_by: Some(("GEMINI_CLI_HOME", ".gemini")),
        files: &["settings.json"],
        project_files: &[".gemini/settings.json"],
        managed: Some(Managed {
            on_linux: "/etc/gemini-cli/settings.json",
            on_macos: "/Library/Application Support/GeminiCli/settings.json",
            layout: Layout::json(entry),
            on_switch: Some(("hooksConfig", "enabled")),
        }),
        layout: Layout::json(entry),
        off_switch: Some(("/hooksConfig/enabled", false)),
        off_list: Some("/hooksConfig/disabled"),
        next_step: "Restart Gemini CLI. It loads a project's hooks only in a trusted folder.",
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

const SHELL: &str = "run_shell_command";

fn call(payload: &Payload) -> Result<Call> {
    let mut call = payload.call()?;
    let mcp = payload.get("mcp_context");
    // Its own name for an MCP tool does not show where the server's name ends.
    if let (Some(server), Some(tool)) = (mcp["server_name"].as_str(), mcp["tool_name"].as_str()) {
        call.tool = format!("mcp__{server}__{tool}");
    }
    Ok(call)
}

fn result(payload: &Payload) -> (ResultContent, bool) {
    let response = payload.get("tool_response");
    let mut failed = !response["error"].is_null();
    let mut said = ResultContent::of(response.get("llmContent").unwrap_or(response));
    let Some(text) = said.value.as_str() else { return (said, failed) };
    let text = text.replace("<untrusted_context>\n", "").replace("\n</untrusted_context>", "");
    let mut text = text.as_str();
    if payload.get("tool_name") == SHELL {
        // How the command ended follows its output, an item a line.
        while let Some((output, line)) = text.rsplit_once('\n') {
            match line.split_once(": ") {
                Some(("Exit Code", status)) => failed |= status != "0",
                Some(("Signal", _)) => failed = true,
                Some(("Process Group PGID" | "Background PIDs", _)) => {}
                _ => break,
            }
            text = output;
        }
        text = text.strip_prefix("Output: ").unwrap_or(text);
    }
    said.value = text.into();
    (said, failed)
}

fn reply(payload: &Payload, moment: Moment, answer: Answer) -> Option<Value> {
    match answer {
        Answer::Stop(reason) => Some(json!({"decision": "deny", "reason": reason})),
        // Its prompt shows the message, not the reason.
        Answer::Ask(reason) => {
            Some(json!({"decision": "ask", "reason": reason, "systemMessage": reason}))
        }
        answer => protocol::reply(payload, moment, answer),
    }
}

/// It has no setting that blocks when a hook fails, so the shell turns a failure into a denial.
fn entry(command: &str, must_block: bool) -> Value {
    let fallback = r#" || { echo "callward failed: the user can run 'callward doctor', or remove this hook from Gemini's settings.json" >&2; exit 2; }"#;
    let command = format!("{command}{}", if must_block { fallback } else { "" });
    json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000}]})
}
