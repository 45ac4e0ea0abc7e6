//! Goose, as its documentation describes it.

use super::settings::{Companion, Layout, Settings};
use super::{Agent, Payload, protocol};

pub(super) static AGENT: Agent = Agent {
    name: "goose",
    title: "Goose",
    markers: &["GOOSE_TERMINAL"],
    translate,
    reply: protocol::no_reply,
    decision: None,
    shell: "developer__shell",
    settings: Settings {
        folder: ".agents/plugins/callward",
        sign: Some(".config/goose"),
        files: &["hooks/hooks.json"],
        project_files: &[".agents/plugins/callward/hooks/hooks.json"],
        layout: Layout::json(protocol::entry_by_status),
        companions: &[Companion::Own(
            "../plugin.json",
            "{\"name\": \"callward\", \"version\": \"1.0.0\"}\n",
        )],
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

fn translate(payload: &mut Payload) {
    payload.adopt(&[
        ("hook_event_name", "/event"),
        ("cwd", "/working_dir"),
        ("tool_use_id", "/tool_call_id"),
        ("prompt", "/message"),
    ]);
    // It does not say whether a turn was held back already, so none is.
    payload.set("stop_hook_active", true);
}
