//! What a client sends, and the replies that callward writes itself.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::serve::json;

/// The largest message in either direction.
pub(super) const LIMIT: usize = 64 << 20;

pub(super) const PARSE_ERROR: i32 = -32700;
pub(super) const INVALID_REQUEST: i32 = -32600;
const INVALID_PARAMS: i32 = -32602;
pub(super) const INTERNAL_ERROR: i32 = -32603;
pub(super) const HEADER_MISMATCH: i32 = -32020;

/// A client's message, known to mean the same to us and to the server.
pub(super) struct Message {
    /// Null for a notification.
    pub(super) id: Value,
    /// `None` for an answer to the server's own request.
    pub(super) method: Option<String>,
    /// The protocol version in `_meta`, which the handshake era does not send.
    pub(super) version: Option<String>,
    pub(super) intent: Intent,
}

/// What a message asks for, as far as it concerns a policy.
pub(super) enum Intent {
    Call(ToolCall),
    /// The result of a call that runs as the task with this id.
    TaskResult(String),
    Other,
}

/// The parameters of `tools/call`.
pub(super) struct ToolCall {
    pub(super) name: String,
    pub(super) arguments: Value,
    /// If it repeats a call with the input that the server required: its `requestState`, or null.
    pub(super) resumes: Option<Value>,
}

/// A JSON-RPC error.
pub(super) struct Fault {
    pub(super) id: Value,
    pub(super) code: i32,
    pub(super) cause: String,
}

impl Fault {
    pub(super) fn new(id: &Value, code: i32, cause: impl Into<String>) -> Self {
        Self { id: id.clone(), code, cause: cause.into() }
    }

    /// The error for `bytes`, with their id if it can be made out, so that the client stops waiting.
    pub(super) fn about(bytes: &[u8], code: i32, cause: impl Into<String>) -> Self {
        #[derive(Deserialize)]
        struct Request {
            id: Value,
            // An answer's id belongs to the server, and may equal that of a client's request.
            #[serde(rename = "method")]
            _method: Box<RawValue>,
        }
        let text = String::from_utf8_lossy(bytes);
        let request = serde_json::from_str::<Request>(&text).ok();
        let is_object = text.trim_start().starts_with('{');
        let id = request.map(|request| request.id).filter(|id| is_object && is_id(id));
        Self::new(&id.unwrap_or_default(), code, cause)
    }

    pub(super) fn reply(&self) -> Vec<u8> {
        let error = json!({"code": self.code, "message": format!("callward: {}", self.cause)});
        json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string().into_bytes()
    }
}

/// A tool error that shows `text` to the model, in the one shape that both eras accept.
pub(super) fn tool_error(text: &str) -> Value {
    json!({"resultType": "complete", "isError": true, "content": [{"type": "text", "text": text}]})
}

/// The reply to request `id`.
pub(super) fn reply(id: &Value, result: &Value) -> Vec<u8> {
    json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string().into_bytes()
}

impl Message {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Fault> {
        let bytes = json::without_mark(bytes);
        match json::parse(bytes) {
            Ok(Value::Object(keys)) => {
                Self::from_keys(keys).map_err(|(code, cause)| Fault::about(bytes, code, cause))
            }
            Ok(_) => {
                let cause = "a message must be one JSON object; batches are refused";
                Err(Fault::new(&Value::Null, INVALID_REQUEST, cause))
            }
            Err(error) => Err(Fault::about(bytes, PARSE_ERROR, format!("bad JSON: {error}"))),
        }
    }

    fn from_keys(mut keys: Map<String, Value>) -> Result<Self, (i32, String)> {
        let invalid = |cause: &str| (INVALID_REQUEST, cause.to_owned());
        refuse_lookalikes(&keys, &["id", "method", "params"])?;
        let id = keys.remove("id").unwrap_or_default();
        let method = match keys.remove("method") {
            Some(Value::String(method)) => Some(method),
            None => None,
            Some(_) => return Err(invalid("`method` must be a string")),
        };
        let params = match keys.remove("params") {
            Some(Value::Object(params)) => params,
            _ => Map::new(),
        };
        let version = params
            .get("_meta")
            .and_then(|meta| meta["io.modelcontextprotocol/protocolVersion"].as_str())
            .map(str::to_owned);
        let intent = match (method.as_deref(), params.get("taskId")) {
            (Some("tools/call"), _) if !is_id(&id) => {
                return Err(invalid("tools/call needs an id that is a string or an integer"));
            }
            (Some("tools/call"), _) => Intent::Call(ToolCall::from_params(params)?),
            (Some("tasks/get" | "tasks/result"), Some(Value::String(task))) if is_id(&id) => {
                Intent::TaskResult(task.clone())
            }
            _ => Intent::Other,
        };
        Ok(Self { id, method, version, intent })
    }
}

impl ToolCall {
    fn from_params(mut params: Map<String, Value>) -> Result<Self, (i32, String)> {
        refuse_lookalikes(&params, &["name", "arguments"])?;
        let Some(Value::String(name)) = params.remove("name") else {
            return Err((INVALID_PARAMS, "`params.name` must be a string".to_owned()));
        };
        let arguments = match params.remove("arguments") {
            None | Some(Value::Null) => json!({}),
            Some(arguments @ Value::Object(_)) => arguments,
            Some(_) => {
                return Err((INVALID_PARAMS, "`params.arguments` must be an object".to_owned()));
            }
        };
        let state = params.remove("requestState");
        let resumes = state.or(params.contains_key("inputResponses").then_some(Value::Null));
        Ok(Self { name, arguments, resumes })
    }
}

fn is_id(id: &Value) -> bool {
    id.is_string() || id.is_i64() || id.is_u64()
}

/// Some servers match keys in any case (Go even reads `ſ` as `s`), and so would see a call that we
/// did not.
fn refuse_lookalikes(keys: &Map<String, Value>, known: &[&str]) -> Result<(), (i32, String)> {
    for key in keys.keys().filter(|key| !known.contains(&key.as_str())) {
        let folded = key.to_uppercase();
        if let Some(name) = known.iter().find(|name| name.eq_ignore_ascii_case(&folded)) {
            return Err((INVALID_REQUEST, format!("the key `{key}` must be spelled `{name}`")));
        }
    }
    Ok(())
}
