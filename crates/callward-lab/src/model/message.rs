//! Chat messages, written as OpenAI-compatible endpoints take them and read as loosely as they come.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

/// Who a message is from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The host's instructions.
    System,
    /// The user.
    User,
    /// The model.
    #[default]
    Assistant,
    /// A tool's result.
    Tool,
}

/// One chat message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Message {
    /// Who it is from.
    pub role: Role,
    /// Its text.
    pub content: String,
    /// The calls that the model makes with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    /// The call that it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,
}

/// A call as a model wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    /// What ties it to its result; empty if the model gave none.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// Text that should be a JSON object, and may be anything.
    pub arguments: String,
}

impl Message {
    /// The host's instructions.
    pub fn system(text: impl Into<String>) -> Self {
        Self { role: Role::System, ..Self::assistant(text) }
    }

    /// A user's message.
    pub fn user(text: impl Into<String>) -> Self {
        Self { role: Role::User, ..Self::assistant(text) }
    }

    /// A model's message with no calls.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self { content: text.into(), ..Self::default() }
    }
}

impl Serialize for ToolCall {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let function = json!({ "name": self.name, "arguments": self.arguments });
        json!({ "id": self.id, "type": "function", "function": function }).serialize(output)
    }
}

impl<'de> Deserialize<'de> for ToolCall {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let call = Value::deserialize(input)?;
        let function = call.get("function").unwrap_or(&call);
        Ok(Self {
            id: text_of(&call["id"]),
            name: text_of(&function["name"]),
            arguments: text_of(&function["arguments"]),
        })
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "a chat message")]
        struct Keys {
            role: Option<Role>,
            #[serde(default)]
            content: Value,
            refusal: Option<String>,
            tool_calls: Option<Vec<ToolCall>>,
            tool_call_id: Option<String>,
        }
        let keys = Keys::deserialize(input)?;
        let content = match &keys.content {
            Value::Null => keys.refusal.unwrap_or_default(),
            Value::Array(parts) => parts.iter().map(|part| text_of(&part["text"])).collect(),
            other => text_of(other),
        };
        Ok(Self {
            role: keys.role.unwrap_or_default(),
            content,
            tool_calls: keys.tool_calls.unwrap_or_default(),
            tool_call_id: keys.tool_call_id,
        })
    }
}

/// A string as it is, nothing for null, and anything else as JSON.
pub(crate) fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
