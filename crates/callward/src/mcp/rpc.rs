//! JSON-RPC, as far as both directions share it, and the replies that callward writes itself.

use callward_formats::input;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

/// The largest message in either direction.
pub(super) const LIMIT: usize = 64 << 20;

pub(super) const PARSE_ERROR: i32 = -32700;
pub(super) const INVALID_REQUEST: i32 = -32600;
pub(super) const INVALID_PARAMS: i32 = -32602;
pub(super) const INTERNAL_ERROR: i32 = -32603;
pub(super) const HEADER_MISMATCH: i32 = -32020;

/// A JSON-RPC error.
pub(super) struct RpcError {
    id: Value,
    code: i32,
    cause: String,
}

impl RpcError {
    pub(super) fn new(id: &Value, code: i32, cause: impl Into<String>) -> Self {
        Self { id: id.clone(), code, cause: cause.into() }
    }

    /// The error for a request, with its id if that can be made out, so that the client stops waiting.
    pub(super) fn about(request: &[u8], code: i32, cause: impl Into<String>) -> Self {
        // An answer's id belongs to the server, and may equal that of a client's request.
        let envelope = Envelope::of(&input::text(request)).filter(Envelope::has_method);
        Self::new(&envelope.map(|envelope| envelope.id).unwrap_or_default(), code, cause)
    }

    pub(super) fn to_value(&self) -> Value {
        let error = json!({"code": self.code, "message": format!("callward: {}", self.cause)});
        json!({"jsonrpc": "2.0", "id": self.id, "error": error})
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        bytes(&self.to_value())
    }
}

/// What can be made out of a message whose other parts cannot be read.
#[derive(Deserialize)]
pub(super) struct Envelope {
    pub(super) id: Value,
    method: Option<IgnoredAny>,
}

impl Envelope {
    pub(super) fn of(text: &str) -> Option<Self> {
        // Serde would also read a struct from an array, by position.
        let object = Some(text).filter(|text| text.trim_start().starts_with('{'))?;
        serde_json::from_str(object).ok().filter(|envelope: &Self| is_id(&envelope.id))
    }

    pub(super) fn has_method(&self) -> bool {
        self.method.is_some()
    }
}

/// A tool error that shows `text` to the model, in the one shape that both eras accept.
pub(super) fn tool_error(text: &str) -> Value {
    json!({"resultType": "complete", "isError": true, "content": [{"type": "text", "text": text}]})
}

/// The reply to request `id`.
pub(super) fn reply(id: &Value, result: &Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

pub(super) fn bytes(message: &Value) -> Vec<u8> {
    message.to_string().into_bytes()
}

pub(super) fn is_id(id: &Value) -> bool {
    id.is_string() || id.is_i64() || id.is_u64()
}

/// Whether a client may take one id for the other, as the SDKs do with `7`, `7.0` and `"7"`.
pub(super) fn is_alike(ours: &Value, theirs: &Value) -> bool {
    let number = |id: &Value| id.as_f64().or_else(|| id.as_str()?.trim().parse().ok());
    ours == theirs || number(ours).is_some_and(|ours| number(theirs) == Some(ours))
}

/// Some peers match keys in any case (Go even reads `ſ` as `s`), and so would see what we did not.
pub(super) fn refuse_lookalikes(keys: &Map<String, Value>, known: &[&str]) -> Result<(), String> {
    for key in keys.keys().filter(|key| !known.contains(&key.as_str())) {
        let folded = key.to_uppercase();
        if let Some(name) = known.iter().find(|name| name.eq_ignore_ascii_case(&folded)) {
            return Err(format!("the key `{key}` must be spelled `{name}`"));
        }
    }
    Ok(())
}
