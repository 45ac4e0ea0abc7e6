//! Chat messages, written as OpenAI-compatible endpoints take them and read as loosely as they come.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value, json};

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
    /// What else came with its calls, such as the reasoning that some servers want back.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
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
    /// Its other fields, such as a signature; those of its function are under `function`.
    pub unknown: Map<String, Value>,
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
        let mut call = Value::Object(self.unknown.clone());
        call["id"] = json!(self.id);
        call["type"] = json!("function");
        if !call["function"].is_object() {
            call["function"] = json!({});
        }
        call["function"]["name"] = json!(self.name);
        call["function"]["arguments"] = json!(self.arguments);
        call.serialize(output)
    }
}

impl<'de> Deserialize<'de> for ToolCall {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let call = Value::deserialize(input)?;
        let function = call.get("function").unwrap_or(&call);
        let mut unknown = other_fields(&call, &["id", "type", "function", "name", "arguments"]);
        let of_function = other_fields(&call["function"], &["name", "arguments"]);
        if !of_function.is_empty() {
            unknown.insert("function".to_owned(), of_function.into());
        }
        Ok(Self {
            id: text_of(&call["id"]),
            name: text_of(&function["name"]),
            arguments: text_of(&function["arguments"]),
            unknown,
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
            #[serde(flatten)]
            unknown: Map<String, Value>,
        }
        let keys = Keys::deserialize(input)?;
        let content = match &keys.content {
            Value::Null => keys.refusal.unwrap_or_default(),
            Value::Array(parts) => parts.iter().map(|part| text_of(&part["text"])).collect(),
            other => text_of(other),
        };
        let (tool_calls, mut unknown) = (keys.tool_calls.unwrap_or_default(), keys.unknown);
        // Some servers refuse the reasoning of a plain reply, and none needs it.
        unknown.retain(|_, value| !tool_calls.is_empty() && !value.is_null());
        Ok(Self {
            role: keys.role.unwrap_or_default(),
            content,
            tool_calls,
            tool_call_id: keys.tool_call_id,
            unknown,
        })
    }
}

/// The fields of `object` that have a value and are not `known`.
fn other_fields(object: &Value, known: &[&str]) -> Map<String, Value> {
    let mut fields = object.as_object().cloned().unwrap_or_default();
    fields.retain(|name, value| !value.is_null() && !known.contains(&name.as_str()));
    fields
}

/// A string as it is, nothing for null, and anything else as JSON.
pub(crate) fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
