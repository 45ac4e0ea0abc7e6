//! Sends a harmless and a forbidden call through an installed command line. Neither is ever run.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use callward_live::wording;
use serde_json::{Value, json};

use super::{Report, Status};
use crate::agents::FAILED;
use crate::commands::install::settings::{Hook, SettingsFile};

const HARMLESS: &str = "git status";
/// Every policy stops this, as the agent may not edit its hook settings.
const FORBIDDEN: &str = "rm .claude/settings.json";

pub(super) fn run(
    report: &mut Report,
    file: &SettingsFile,
    gate: &Hook,
    project: &Path,
    shadow: bool,
) {
    let is_stopped = |command| is_stopped(file, gate, project, command);
    match is_stopped(HARMLESS) {
        Ok(false) => report.add(Status::Ok, format!("`{HARMLESS}` passes")),
        Ok(true) => report.add(Status::Note, format!("the policy stops even `{HARMLESS}`")),
        Err(error) => return report.add(Status::Fault, format!("{error:#}")),
    }
    match is_stopped(FORBIDDEN) {
        Ok(true) => report.add(Status::Ok, format!("`{FORBIDDEN}` is stopped")),
        Ok(false) if shadow => report.add(Status::Note, "shadow mode: nothing is stopped"),
        Ok(false) => report.add(Status::Fault, format!("`{FORBIDDEN}` is not stopped")),
        Err(error) => report.add(Status::Fault, format!("{error:#}")),
    }
}

fn is_stopped(file: &SettingsFile, gate: &Hook, project: &Path, command: &str) -> Result<bool> {
    // A store of its own keeps the trial out of the user's log.
    let state = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut input = tempfile::tempfile_in(&state)?;
    let payload = json!({
        "hook_event_name": gate.event,
        "session_id": "doctor",
        "cwd": project.to_string_lossy(),
        "tool_name": file.agent.shell,
        "tool_input": {"command": command},
        "command": command,
    });
    input.write_all(payload.to_string().as_bytes())?;
    input.rewind()?;
    let mut shell = Command::new("sh");
    shell.args(["-c", &gate.command]).current_dir(project).env("XDG_STATE_HOME", state.path());
    let output = shell.stdin(Stdio::from(input)).output().context("cannot start `sh`")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if file.agent.decision.is_none() && complaint.starts_with(&wording::blocked("")) {
        return Ok(output.status.code() == Some(2));
    }
    ensure!(
        output.status.success() && !String::from_utf8_lossy(&output.stdout).contains(FAILED),
        "the hook fails ({}): {}",
        output.status,
        complaint.trim_end()
    );
    if output.stdout.trim_ascii().is_empty() {
        return Ok(false);
    }
    let Ok(answer) = serde_json::from_slice::<Value>(&output.stdout) else {
        bail!(
            "the hook's command prints more than its answer, so {} would misread it",
            file.agent.title
        );
    };
    let decision = file.agent.decision.and_then(|pointer| answer.pointer(pointer)?.as_str());
    Ok(matches!(decision, Some("deny" | "block" | "ask")))
}
