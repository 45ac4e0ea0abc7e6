//! Codex.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Agent, Layout, Managed, Moment, Payload, ResultContent, Settings, protocol};

/// How long Codex may take to list its hooks.
const LIST_LIMIT: Duration = Duration::from_secs(15);

pub(super) static AGENT: Agent = Agent {
    name: "codex",
    title: "Codex",
    markers: &["CODEX_THREAD_ID", "CODEX_SANDBOX"],
    events: &[
        ("UserPromptSubmit", Moment::Prompt),
        ("PreToolUse", Moment::Call),
        ("PostToolUse", Moment::Result),
        ("Stop", Moment::TurnEnd),
    ],
    result,
    settings: Settings {
        folder: ".codex",
        moved_by: Some(("CODEX_HOME", "")),
        files: &["hooks.json"],
        project_files: &[".codex/hooks.json"],
        managed: Some(Managed {
            on_linux: "/etc/codex/requirements.toml",
            on_macos: "/etc/codex/requirements.toml",
            layout: Layout::Toml { by_event: true, entry: protocol::entry },
            on_switch: Some(("features", "hooks")),
        }),
        next_step: "Start Codex and approve the hook under /hooks: until then Codex skips it.",
        obstacle: Some(obstacle),
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

/// Only a patch and an MCP tool say that they failed: a shell command comes with no exit status.
fn result(payload: &Payload) -> (ResultContent, bool) {
    let response = payload.get("tool_response");
    let status = response.as_str().and_then(|text| text.strip_prefix("Exit code: "));
    let patch_failed = payload.get("tool_name") == "apply_patch"
        && status.is_some_and(|status| !status.starts_with('0'));
    (ResultContent::of(response), patch_failed || response["isError"] == true)
}

/// Codex silently skips a hook that the user has not approved, or has switched off.
fn obstacle(project: &Path) -> Result<Option<String>> {
    let listed = list_hooks(project)?;
    let places = listed["result"]["data"].as_array().context("Codex gave no list of hooks")?;
    let hooks = places.iter().filter_map(|place| place["hooks"].as_array()).flatten();
    let is_ours =
        |hook: &&Value| hook["command"].as_str().is_some_and(|c| c.contains(" hook codex"));
    let mut ours = hooks.filter(is_ours).peekable();
    let runs = |hook: &Value| {
        hook["enabled"] != false
            && matches!(hook["trustStatus"].as_str(), Some("trusted" | "managed"))
    };
    Ok(if ours.peek().is_none() {
        Some("Codex does not load the hook: trust the project, and remove `hooks = false` from its config.toml".into())
    } else {
        (!ours.all(runs)).then(|| "Codex skips the hook until you approve it under /hooks".into())
    })
}

fn list_hooks(project: &Path) -> Result<Value> {
    let mut codex = Command::new("codex");
    codex.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = codex.spawn().context("cannot start `codex`")?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let client = json!({"clientInfo": {"name": "callward", "version": env!("CARGO_PKG_VERSION")}});
    let requests = [
        json!({"id": 1, "method": "initialize", "params": client}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [project.to_string_lossy()]}}),
    ];
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        requests.iter().try_for_each(|request| writeln!(stdin, "{request}")).ok()?;
        let lines = BufReader::new(stdout).lines().map_while(Result::ok);
        let mut replies = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        sender.send(replies.find(|reply| reply["id"] == 2)?).ok()
    });
    let listed = receiver.recv_timeout(LIST_LIMIT).context("`codex app-server` did not answer");
    // It has ended by itself if this fails.
    let _ = child.kill();
    child.wait()?;
    listed
}
