//! Short ways to write policies and events.

use callward_core::{Call, Event, Host, Policy, State};
use serde_json::Value;

pub(crate) fn host() -> Host<'static> {
    Host::new("/home/dev", "/home/dev/project")
}

/// The policy whose YAML follows `version: 1`.
pub(crate) fn policy(yaml: &str) -> Policy {
    Policy::from_yaml("test.yaml", &format!("version: 1\n{yaml}"))
        .unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn state(fields: Value) -> State {
    fields.as_object().unwrap().clone()
}

pub(crate) fn user(text: &str) -> Event {
    Event::user(text)
}

pub(crate) fn say(text: &str) -> Event {
    Event::say(text)
}

pub(crate) fn call(id: &str, tool: &str, arguments: Value) -> Event {
    Event::ToolCall(Call::new(tool, arguments).with_id(id))
}

pub(crate) fn result(id: &str, result: Value, error: bool) -> Event {
    Event::result(Some(id.into()), result, error)
}

pub(crate) fn change(fields: Value) -> Event {
    Event::change(state(fields), Vec::new())
}
