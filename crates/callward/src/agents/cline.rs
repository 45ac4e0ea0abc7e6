//! Cline: the command line through a plugin, and the editor through its own hook scripts.

use serde_json::{Value, json};

use super::settings::{Layout, Settings};
use super::{Agent, Answer, Moment, Payload, plugin};

pub(super) static AGENT: Agent = Agent {
    name: "cline",
    title: "Cline",
    other_events: &[("tool_call", Moment::Call), ("tool_result", Moment::Result)],
    translate,
    reply,
    settings: Settings {
        folder: ".cline",
        moved_by: Some(("CLINE_DIR", "")),
        files: &["plugins/callward.js"],
        project_files: &[".cline/plugins/callward.js"],
        layout: Layout::Plugin(include_str!("plugins/cline.js")),
        ..Settings::USUAL
    },
    ..plugin::USUAL
};

/// Reads the payload of a hook script.
fn translate(payload: &mut Payload) {
    payload.adopt(&[
        ("hook_event_name", "/hookName"),
        ("session_id", "/taskId"),
        ("workspace_roots", "/workspaceRoots"),
        ("tool_use_id", "/tool_call/id"),
        ("tool_name", "/tool_call/name"),
        ("tool_input", "/tool_call/input"),
        ("tool_use_id", "/tool_result/id"),
        ("tool_name", "/tool_result/name"),
        ("tool_input", "/tool_result/input"),
        ("tool_response", "/tool_result/output"),
        ("error", "/tool_result/error"),
    ]);
}

/// A hook script can only deny by ending the whole task.
fn reply(payload: &Payload, moment: Moment, answer: Answer) -> Option<Value> {
    match answer {
        answer if payload.get("hookName").is_null() => plugin::reply(payload, moment, answer),
        Answer::Stop(reason) | Answer::Ask(reason) => {
            Some(json!({"cancel": true, "errorMessage": reason}))
        }
        Answer::Pass { note, .. } => {
            note.map(|note| json!({"cancel": false, "contextModification": note}))
        }
    }
}
