//! Putting a question to the user through the client, in either era of the protocol.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::client_message::{ClientMessage, Intent};
use super::gate::Channel;
use super::recent::Recent;
use super::rpc;
use crate::terminal::safe;

/// Our question's name among `inputRequests` and `inputResponses`.
pub(super) const KEY: &str = "callward";
/// How the id of our request, and our `requestState`, begin. The rest cannot be guessed.
const PREFIX: &str = "callward-ask-";
/// The most characters of a call's arguments that a question shows.
const SHOWN: usize = 2000;

/// Whether a client with these capabilities can show a form. `{}` means forms alone.
pub(super) fn has_forms(capabilities: &Value) -> bool {
    let modes = capabilities["elicitation"].as_object();
    modes.is_some_and(|modes| modes.contains_key("form") || !modes.contains_key("url"))
}

/// A form that asks the user to approve one call.
pub(super) struct ApprovalForm {
    /// What ties the answer to it.
    pub(super) token: String,
    params: Value,
}

impl ApprovalForm {
    /// A form about a call, whose texts are redacted already.
    pub(super) fn new(tool: &str, arguments: &str, reason: &str) -> Result<Self> {
        let random = || getrandom::u64().map_err(anyhow::Error::msg);
        let arguments = match arguments.char_indices().nth(SHOWN) {
            Some((end, _)) => {
                format!("{}… ({} more bytes)", &arguments[..end], arguments.len() - end)
            }
            None => arguments.to_owned(),
        };
        let reason: Vec<_> = reason.lines().map(safe).collect();
        let (tool, arguments, reason) = (safe(tool), safe(&arguments), reason.join("\n"));
        // Some clients accept a form with no fields without showing it.
        let approve = json!({"type": "boolean", "title": "Approve this call"});
        let params = json!({
            "mode": "form",
            "message": format!("callward: approve this call?\n{tool} {arguments}\n{reason}"),
            "requestedSchema":
                {"type": "object", "properties": {"approve": approve}, "required": ["approve"]},
        });
        Ok(Self { token: format!("{PREFIX}{:016x}{:016x}", random()?, random()?), params })
    }

    /// The form as a request of its own, for the handshake era.
    pub(super) fn as_request(&self) -> Vec<u8> {
        let (id, params) = (&self.token, &self.params);
        rpc::bytes(
            &json!({"jsonrpc": "2.0", "id": id, "method": "elicitation/create", "params": params}),
        )
    }

    /// What takes that request back.
    pub(super) fn withdrawal(&self) -> Vec<u8> {
        let params = json!({"requestId": self.token});
        rpc::bytes(
            &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}),
        )
    }

    /// The form as the call's result, which has the client repeat the call with the answer.
    pub(super) fn as_result(&self) -> Value {
        json!({
            "resultType": "input_required",
            "inputRequests": {KEY: {"method": "elicitation/create", "params": self.params}},
            "requestState": self.token,
        })
    }
}

/// The user's answer to a [`ApprovalForm`].
pub(super) struct Consent {
    pub(super) token: String,
    pub(super) is_given: bool,
}

impl Consent {
    /// `None` unless `token` is of our making. Anything but a plain yes is a no.
    pub(super) fn of(token: &Value, answer: &Value) -> Option<Self> {
        let token = token.as_str().filter(|token| token.starts_with(PREFIX))?.to_owned();
        let is_given = answer["action"] == "accept" && answer["content"]["approve"] == true;
        Some(Self { token, is_given })
    }
}

/// A repeated call without our state and its answer. Its other values stay as they were written.
pub(super) fn without_answer(call: &str) -> serde_json::Result<Vec<u8>> {
    type Keys = BTreeMap<String, Box<RawValue>>;
    let mut call: Keys = serde_json::from_str(call)?;
    if let Some(raw) = call.get_mut("params") {
        let mut params: Keys = serde_json::from_str(raw.get())?;
        params.retain(|key, _| !matches!(key.as_str(), "requestState" | "inputResponses"));
        *raw = to_raw_value(&params)?;
    }
    serde_json::to_vec(&call)
}

/// The calls that are held while their forms are with the user, each as its transport keeps it.
pub(super) struct HeldCalls<T>(Recent<HeldCall<T>>);

struct HeldCall<T> {
    client: String,
    id: Value,
    token: String,
    kept: T,
}

impl<T> HeldCalls<T> {
    pub(super) fn new() -> Self {
        Self(Recent::default())
    }

    /// Holds request `id` until the form with `token` is answered.
    pub(super) fn hold(&self, channel: &Channel, id: Value, token: String, kept: T) {
        self.0.push(HeldCall { client: channel.client.clone(), id, token, kept });
    }

    /// The call that `message` answers for, or cancels.
    pub(super) fn release(&self, channel: &Channel, message: &ClientMessage) -> Option<T> {
        let is_meant = |held: &HeldCall<T>| match &message.intent {
            Intent::Consent(consent) => held.token == consent.token,
            Intent::Cancel(id) => held.client == channel.client && held.id == *id,
            _ => false,
        };
        self.0.take(is_meant).map(|held| held.kept)
    }
}
