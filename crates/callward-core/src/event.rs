//! Events, and the native recording of a conversation.

mod native;

use callward_effects::Host;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The host's trusted fields, by name.
pub type State = serde_json::Map<String, Value>;

/// One use of a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// What ties the call to its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The tool's name.
    pub tool: String,
    /// The arguments: usually an object, or the raw text when that is all there is.
    pub arguments: Value,
    /// The directory it runs in, if that differs from the host's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// When it happened: see [`Event::at`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}

impl Call {
    /// A call with no id. Arguments given as the JSON text of an object, as model APIs write them, are parsed.
    pub fn new(tool: impl Into<String>, arguments: Value) -> Self {
        let text = arguments.as_str().filter(|text| text.trim_start().starts_with('{'));
        let arguments = text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(arguments);
        Self { id: None, tool: tool.into(), arguments, cwd: None, time: None }
    }

    /// A call that runs `command` in a shell.
    pub fn shell(command: &str) -> Self {
        Self::new("Bash", serde_json::json!({ "command": command }))
    }

    /// The same call with `id`.
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// `host`, moved to the directory that this call runs in.
    pub(crate) fn host<'a>(&'a self, host: &Host<'a>) -> Host<'a> {
        let mut host = *host;
        host.cwd = self.cwd.as_deref().unwrap_or(host.cwd);
        host
    }
}

/// One thing that happens in a conversation.
///
/// Its variants may gain fields, so make one with its constructor, or read it from the native JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The user says something, which starts a turn.
    #[non_exhaustive]
    UserMessage {
        /// What was said.
        text: String,
        /// When it happened: see [`Event::at`].
        #[serde(skip_serializing_if = "Option::is_none")]
        time: Option<String>,
    },
    /// The agent says something.
    #[non_exhaustive]
    AgentMessage {
        /// What was said.
        text: String,
        /// When it happened: see [`Event::at`].
        #[serde(skip_serializing_if = "Option::is_none")]
        time: Option<String>,
    },
    /// The agent calls a tool.
    ToolCall(Call),
    /// A tool answers the latest unanswered call with the same id.
    #[non_exhaustive]
    ToolResult {
        /// The call's id.
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<String>,
        /// What came back.
        result: Value,
        /// Whether the call failed.
        error: bool,
        /// Text that came with the value, such as the prose next to an MCP result's structured content.
        #[serde(skip_serializing_if = "String::is_empty")]
        beside: String,
        /// When it happened: see [`Event::at`].
        #[serde(skip_serializing_if = "Option::is_none")]
        time: Option<String>,
    },
    /// The host changes the state.
    #[non_exhaustive]
    StateChange {
        /// The new values.
        changes: State,
        /// Facts to set back to their starting value.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        reset: Vec<String>,
        /// When it happened: see [`Event::at`].
        #[serde(skip_serializing_if = "Option::is_none")]
        time: Option<String>,
    },
    /// The model is shown text that neither the user nor a call gave it, such as a tool's description.
    #[non_exhaustive]
    OutsideText {
        /// What a reason calls it.
        source: String,
        /// What the model is shown.
        text: String,
        /// Whether the host has found that it speaks to the agent.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        lure: bool,
        /// When it happened: see [`Event::at`].
        #[serde(skip_serializing_if = "Option::is_none")]
        time: Option<String>,
    },
}

impl Event {
    /// The user says `text`.
    pub fn user(text: impl Into<String>) -> Self {
        Self::UserMessage { text: text.into(), time: None }
    }

    /// The agent says `text`.
    pub fn say(text: impl Into<String>) -> Self {
        Self::AgentMessage { text: text.into(), time: None }
    }

    /// The call with `id` returns `result`, and has failed if `error`.
    pub fn result(id: Option<String>, result: Value, error: bool) -> Self {
        Self::ToolResult { id, result, error, beside: String::new(), time: None }
    }

    /// The same result with `text` beside its value: conditions read it in `text`, but not in `result`.
    /// Any other event stays as it is.
    pub fn with_beside(mut self, text: impl Into<String>) -> Self {
        if let Self::ToolResult { beside, .. } = &mut self {
            *beside = text.into();
        }
        self
    }

    /// The host sets the fields in `changes`, and starts the facts in `reset` afresh.
    pub fn change(changes: State, reset: Vec<String>) -> Self {
        Self::StateChange { changes, reset, time: None }
    }

    /// The same event at `when`: RFC 3339, in UTC if it names no zone, or seconds or milliseconds since 1970.
    ///
    /// Conditions read it as `now`, which is unknown if it is none of those.
    pub fn at(mut self, when: impl Into<String>) -> Self {
        match &mut self {
            Self::UserMessage { time, .. }
            | Self::AgentMessage { time, .. }
            | Self::ToolCall(Call { time, .. })
            | Self::ToolResult { time, .. }
            | Self::OutsideText { time, .. }
            | Self::StateChange { time, .. } => *time = Some(when.into()),
        }
        self
    }

    /// When it happened, if it says.
    pub fn time(&self) -> Option<&str> {
        match self {
            Self::UserMessage { time, .. }
            | Self::AgentMessage { time, .. }
            | Self::ToolCall(Call { time, .. })
            | Self::ToolResult { time, .. }
            | Self::OutsideText { time, .. }
            | Self::StateChange { time, .. } => time.as_deref(),
        }
    }

    /// The model is shown `text` from `source`, which is not to be trusted.
    pub fn outside(source: impl Into<String>, text: impl Into<String>) -> Self {
        Self::OutsideText { source: source.into(), text: text.into(), lure: false, time: None }
    }

    /// The host's own classifier has found that `text`, from `source`, speaks to the agent.
    pub fn lure(source: impl Into<String>, text: impl Into<String>) -> Self {
        Self::OutsideText { source: source.into(), text: text.into(), lure: true, time: None }
    }

    /// Its `type` in the native JSON, such as `tool_call`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::UserMessage { .. } => "user_message",
            Self::AgentMessage { .. } => "agent_message",
            Self::ToolCall(_) => "tool_call",
            Self::ToolResult { .. } => "tool_result",
            Self::StateChange { .. } => "state_change",
            Self::OutsideText { .. } => "outside_text",
        }
    }
}

/// A recorded conversation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conversation {
    /// Its name; empty if the recording gives none.
    #[serde(default, deserialize_with = "name")]
    pub id: String,
    /// The state at the start.
    #[serde(default, deserialize_with = "state", skip_serializing_if = "State::is_empty")]
    pub state: State,
    /// The workspace, if the recording gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The time until an event gives another, written as for [`Event::at`].
    #[serde(default, deserialize_with = "time", skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// What happened, in order.
    #[serde(deserialize_with = "events")]
    pub events: Vec<Event>,
    /// The line of each record that was part of it and could not be read. With any, an audit
    /// cannot find it compliant.
    #[serde(default, deserialize_with = "lines", skip_serializing_if = "Vec::is_empty")]
    pub unread_lines: Vec<u64>,
}

impl Conversation {
    /// A conversation that starts with no state.
    pub fn new(id: impl Into<String>, events: Vec<Event>) -> Self {
        Self { id: id.into(), events, ..Self::default() }
    }
}

/// Ids and times are strings or numbers in the wild.
fn id_text(id: Value) -> Option<String> {
    match id {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

fn name<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    Ok(id_text(Value::deserialize(input)?).unwrap_or_default())
}

fn time<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Value::deserialize(input).map(id_text)
}

fn state<'de, D: Deserializer<'de>>(input: D) -> Result<State, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

fn lines<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u64>, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

/// Starts with room for a usual conversation, as growing a list moves every event in it.
fn events<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Event>, D::Error> {
    let mut events = Vec::with_capacity(32);
    Deserialize::deserialize_in_place(input, &mut events).map(|()| events)
}
