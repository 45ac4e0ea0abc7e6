//! The bodies that the service takes. A stray key is refused: ignoring `args` would allow the call.

use callward_core::{Event, State};
use serde::Deserialize;
use serde_json::Value;

/// An event with no key but those of its type.
#[derive(Deserialize)]
#[serde(try_from = "State")]
pub(super) struct Posted(pub(super) Event);

impl TryFrom<State> for Posted {
    type Error = String;

    fn try_from(entries: State) -> Result<Self, String> {
        let keys: Vec<String> = entries.keys().filter(|key| *key != "type").cloned().collect();
        let event = Event::deserialize(Value::from(entries)).map_err(|error| error.to_string())?;
        let known: &[&str] = match event {
            Event::ToolCall(_) => &["id", "tool", "arguments", "cwd"],
            Event::ToolResult { .. } => &["id", "result", "error"],
            Event::StateChange { .. } => &["changes", "reset"],
            _ => &["text"],
        };
        match keys.iter().find(|key| !known.contains(&key.as_str())) {
            Some(key) => {
                Err(format!("unknown key `{key:.60}`: a {} has {}", event.name(), known.join(", ")))
            }
            None => Ok(Self(event)),
        }
    }
}

/// The state fields to change.
#[derive(Deserialize)]
#[serde(try_from = "State")]
pub(super) struct Changes(pub(super) State);

impl TryFrom<State> for Changes {
    type Error = &'static str;

    fn try_from(fields: State) -> Result<Self, Self::Error> {
        if fields.len() == 1 && fields.get("state").is_some_and(Value::is_object) {
            return Err("give the fields themselves, without `state` around them");
        }
        Ok(Self(fields))
    }
}

/// The state that a conversation starts with.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with the key `state`")]
pub(super) struct Beginning {
    #[serde(default)]
    pub(super) state: State,
}
