//! What a client sends.

use serde_json::{Map, Value, json};

use super::elicitation::{self, Consent};
use super::rpc::{
    INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR, RpcError, is_id, refuse_lookalikes,
};
use crate::serve::json;

/// A client's message, known to mean the same to us and to the server.
pub(super) struct ClientMessage {
    /// Null for a notification.
    pub(super) id: Value,
    /// `None` for an answer to a request.
    pub(super) method: Option<String>,
    /// The protocol version in `_meta`, which the handshake era does not send.
    pub(super) version: Option<String>,
    pub(super) intent: Intent,
    /// What the server gets, if it passes.
    pub(super) bytes: Vec<u8>,
}

/// What a message asks for, as far as it concerns the proxy.
pub(super) enum Intent {
    /// The handshake, by a client that can or cannot show its user a form.
    Initialize {
        has_forms: bool,
    },
    /// What stands for the handshake under 2026-07-28.
    Discover,
    ListTools {
        is_first_page: bool,
    },
    /// A resource or a prompt, as a reason would name it.
    Text(String),
    Call(CallParams),
    /// How the task with this id stands, with its result if the era puts that there.
    TaskStatus(String),
    /// The result of the task with this id.
    TaskResult(String),
    /// To give up the request with this id.
    Cancel(Value),
    /// The user's answer to our own question, which the server must not see.
    Consent(Consent),
    Other,
}

/// The parameters of `tools/call`.
pub(super) struct CallParams {
    pub(super) name: String,
    pub(super) arguments: Value,
    /// What the server's progress notifications will name, or null.
    pub(super) progress_token: Value,
    /// Whether the request itself says that the client can show its user a form.
    pub(super) has_forms: bool,
    pub(super) round: Round,
}

/// Whether a call repeats an earlier one, with input that was required.
pub(super) enum Round {
    First,
    /// With the server's input, and its `requestState` or null.
    ForServer(Value),
    /// With the user's answer to our own question.
    ForUs(Consent),
}

/// The code and cause of an error.
type Invalid = (i32, String);

impl ClientMessage {
    pub(super) fn parse(bytes: Vec<u8>) -> Result<Self, RpcError> {
        let refuse = |(code, cause): Invalid| RpcError::about(&bytes, code, cause);
        let text = json::utf8(&bytes)
            .map_err(|error| refuse((PARSE_ERROR, format!("bad JSON: {error}"))))?;
        let mut message = match json::parse(&text) {
            Ok(Value::Object(keys)) => Self::from_keys(keys).map_err(refuse)?,
            Ok(_) => {
                let cause = "a message must be one JSON object; batches are refused";
                return Err(RpcError::new(&Value::Null, INVALID_REQUEST, cause));
            }
            Err(error) => return Err(refuse((PARSE_ERROR, format!("bad JSON: {error}")))),
        };
        message.bytes = match message.intent {
            Intent::Call(CallParams { round: Round::ForUs(_), .. }) => {
                elicitation::without_answer(&text)
                    .map_err(|error| refuse((PARSE_ERROR, format!("bad JSON: {error}"))))?
            }
            _ => bytes,
        };
        Ok(message)
    }

    /// Whether the server owes it a reply.
    pub(super) fn is_request(&self) -> bool {
        self.method.is_some() && !self.id.is_null()
    }

    fn from_keys(mut keys: Map<String, Value>) -> Result<Self, Invalid> {
        let invalid = |cause: &str| (INVALID_REQUEST, cause.to_owned());
        refuse_lookalikes(&keys, &["id", "method", "params"]).map_err(|cause| invalid(&cause))?;
        let id = keys.remove("id").unwrap_or_default();
        let method = match keys.remove("method") {
            Some(Value::String(method)) => Some(method),
            None => None,
            Some(_) => return Err(invalid("`method` must be a string")),
        };
        let params = keys.remove("params").unwrap_or_default();
        let version = params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
        let version = version.map(str::to_owned);
        let text = |key: &str| params[key].as_str().unwrap_or_default().to_owned();
        let intent = match method.as_deref() {
            Some("tools/call") if !is_id(&id) => {
                return Err(invalid("tools/call needs an id that is a string or an integer"));
            }
            Some("tools/call") => Intent::Call(CallParams::parse(params)?),
            Some("tools/list") => Intent::ListTools { is_first_page: params["cursor"].is_null() },
            Some("resources/read") => Intent::Text(format!("the resource {:.200}", text("uri"))),
            Some("prompts/get") => Intent::Text(format!("the prompt {:.200}", text("name"))),
            Some("server/discover") => Intent::Discover,
            Some("tasks/get") => Intent::TaskStatus(text("taskId")),
            Some("tasks/result") => Intent::TaskResult(text("taskId")),
            Some("initialize") => {
                Intent::Initialize { has_forms: elicitation::has_forms(&params["capabilities"]) }
            }
            Some("notifications/cancelled") => Intent::Cancel(params["requestId"].clone()),
            Some(_) => Intent::Other,
            None => Consent::of(&id, keys.get("result").unwrap_or(&Value::Null))
                .map_or(Intent::Other, Intent::Consent),
        };
        Ok(Self { id, method, version, intent, bytes: Vec::new() })
    }
}

impl CallParams {
    fn parse(mut params: Value) -> Result<Self, Invalid> {
        let invalid = |cause: &str| (INVALID_PARAMS, cause.to_owned());
        if let Some(keys) = params.as_object() {
            refuse_lookalikes(keys, &["name", "arguments"])
                .map_err(|cause| (INVALID_REQUEST, cause))?;
        }
        let name = params["name"].as_str().map(str::to_owned);
        let name = name.ok_or_else(|| invalid("`params.name` must be a string"))?;
        let arguments = match params.get_mut("arguments").map(Value::take) {
            None | Some(Value::Null) => json!({}),
            Some(arguments @ Value::Object(_)) => arguments,
            Some(_) => return Err(invalid("`params.arguments` must be an object")),
        };
        let (state, responses) = (&params["requestState"], &params["inputResponses"]);
        let round = match Consent::of(state, &responses[elicitation::KEY]) {
            Some(consent) => Round::ForUs(consent),
            None if state.is_null() && responses.is_null() => Round::First,
            None => Round::ForServer(state.clone()),
        };
        let meta = &params["_meta"];
        Ok(Self {
            name,
            arguments,
            progress_token: meta["progressToken"].clone(),
            has_forms: elicitation::has_forms(&meta["io.modelcontextprotocol/clientCapabilities"]),
            round,
        })
    }
}
