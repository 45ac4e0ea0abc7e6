//! What callward's own plugins, in `plugins/`, say to the hook and hear from it.
//!
//! They send Claude Code's payloads. The answer has `decision` (`block` or `ask`) and `reason`, or
//! else `context` for the model and `warning` for the user.

use serde_json::{Value, json};

use super::{Agent, Answer, Moment, Payload};

/// What the agents that are guarded by a plugin have in common.
pub(super) const USUAL: Agent =
    Agent { reply, decision: Some("/decision"), shell: "bash", ..Agent::USUAL };

pub(super) fn reply(_: &Payload, _: Moment, answer: Answer) -> Option<Value> {
    match answer {
        Answer::Pass { note: None, warning: None } => None,
        Answer::Pass { note, warning } => Some(json!({"context": note, "warning": warning})),
        Answer::Stop(reason) => Some(json!({"decision": "block", "reason": reason})),
        Answer::Ask(reason) => Some(json!({"decision": "ask", "reason": reason})),
    }
}

/// The line of a JavaScript plugin in whose place the bridge is written, so that one file is all.
const IMPORT: &str = "import { judge, textOf } from \"./bridge.js\";\n";
/// Where a plugin names the hook's command, as a list of words that JSON and its language both read.
const COMMAND: &str = "COMMAND = ";

/// The plugin with this `source`, set to run `command`.
pub(crate) fn written(source: &str, command: &str) -> String {
    let words = Value::from(shell_words::split(command).unwrap_or_default());
    let source = source.replace(IMPORT, include_str!("plugins/bridge.js"));
    source.replacen(&format!("{COMMAND}[\"callward\"]"), &format!("{COMMAND}{words}"), 1)
}

/// The command that a plugin's text runs.
pub(crate) fn command(text: &str) -> Option<String> {
    let list = text.split_once(COMMAND)?.1.lines().next()?.trim_end_matches([';', '\r']);
    serde_json::from_str::<Vec<String>>(list).ok().map(shell_words::join)
}
