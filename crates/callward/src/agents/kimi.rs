//! Kimi Code.

use serde_json::{Value, json};

use super::settings::{Layout, Settings};
use super::{Agent, Answer, Moment, Payload, ResultContent, TIMEOUT_SECONDS, protocol};

pub(super) static AGENT: Agent = Agent {
    name: "kimi",
    title: "Kimi Code",
    translate,
    reply,
    settings: Settings {
        folder: ".kimi-code",
        moved_by: Some(("KIMI_CODE_HOME", "")),
        files: &["config.toml"],
        layout: Layout::Toml { by_event: false, entry },
        ..Settings::USUAL
    },
    ..Agent::USUAL
};

fn translate(payload: &mut Payload) {
    payload.adopt(&[("tool_use_id", "/tool_call_id"), ("tool_response", "/tool_output")]);
    if payload.get("prompt").is_array() {
        payload.set("prompt", ResultContent::of(payload.get("prompt")).value);
    }
}

/// It knows one way to be stopped, also at a prompt or a turn's end: that of a call.
fn reply(payload: &Payload, _: Moment, answer: Answer) -> Option<Value> {
    protocol::reply(payload, Moment::Call, answer)
}

fn entry(command: &str, must_block: bool) -> Value {
    json!({"command": protocol::blocking(command, must_block), "timeout": TIMEOUT_SECONDS})
}
