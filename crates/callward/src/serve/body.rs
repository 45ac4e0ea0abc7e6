//! The bodies that the service takes. A stray key is refused: ignoring `args` would allow the call.

use std::marker::PhantomData;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use callward_core::{Event, State};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json;
use super::request::{Refusal, json_body};

const BODY_LIMIT: usize = 16 << 20;
const NAME_LIMIT: usize = 256;

/// A request's body, which is to be one JSON object that reads as a `T`.
pub(super) struct JsonBody<T>(Bytes, PhantomData<fn() -> T>);

impl<T, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let (head, body) = request.into_parts();
        Ok(Self(json_body(&head.headers, body, BODY_LIMIT).await?, PhantomData))
    }
}

impl<T: DeserializeOwned> JsonBody<T> {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn parse(&self) -> Result<T, Refusal> {
        let bad = |cause: String| Refusal::new(StatusCode::BAD_REQUEST, cause);
        let text = json::utf8(&self.0).map_err(|error| bad(format!("bad body: {error}")))?;
        // Serde would also read a struct from an array, by position.
        if !text.trim_ascii_start().starts_with('{') {
            return Err(bad("the body must be one JSON object".to_owned()));
        }
        json::parse_mended(&text).map_err(|error| bad(format!("bad body: {error}")))
    }
}

/// An event with no key but those of its type.
#[derive(Deserialize)]
#[serde(try_from = "State")]
pub(super) struct PostedEvent(Event);

impl AsRef<Event> for PostedEvent {
    fn as_ref(&self) -> &Event {
        &self.0
    }
}

impl TryFrom<State> for PostedEvent {
    type Error = String;

    fn try_from(entries: State) -> Result<Self, String> {
        let keys: Vec<String> = entries.keys().filter(|key| *key != "type").cloned().collect();
        let event = Event::deserialize(Value::from(entries)).map_err(|error| error.to_string())?;
        let known: &[&str] = match event {
            Event::ToolCall(_) => &["id", "tool", "arguments", "cwd"],
            Event::ToolResult { .. } => &["id", "result", "error", "beside"],
            Event::StateChange { .. } => &["changes", "reset"],
            Event::OutsideText { .. } => &["source", "text", "lure"],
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
pub(super) struct PostedChanges(Event);

impl AsRef<Event> for PostedChanges {
    fn as_ref(&self) -> &Event {
        &self.0
    }
}

impl TryFrom<State> for PostedChanges {
    type Error = &'static str;

    fn try_from(fields: State) -> Result<Self, Self::Error> {
        if fields.len() == 1 && fields.get("state").is_some_and(Value::is_object) {
            return Err("give the fields themselves, without `state` around them");
        }
        Ok(Self(Event::change(fields, Vec::new())))
    }
}

/// The state that a conversation starts with.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with the key `state`")]
pub(super) struct Beginning {
    #[serde(default)]
    pub(super) state: State,
}

/// The person who approves an ask.
#[derive(Deserialize)]
#[serde(try_from = "State")]
pub(super) struct Approver {
    pub(super) by: String,
}

impl TryFrom<State> for Approver {
    type Error = String;

    fn try_from(keys: State) -> Result<Self, String> {
        let by = keys.get("by").and_then(Value::as_str).map(str::trim);
        match by.filter(|by| keys.len() == 1 && (1..=NAME_LIMIT).contains(&by.len())) {
            Some(by) => Ok(Self { by: by.to_owned() }),
            None => Err(format!("give only `by`, the approver's name, of 1 to {NAME_LIMIT} bytes")),
        }
    }
}
