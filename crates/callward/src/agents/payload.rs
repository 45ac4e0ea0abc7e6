//! The JSON object that an agent gives its hook.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use callward_core::Call;
use callward_formats::input::{parse_json, text};
use serde_json::{Map, Value};

/// The longest payload, in bytes. A result may hold an image.
const LIMIT: u64 = 64 << 20;

/// One hook event.
pub(crate) struct Payload(Map<String, Value>);

impl Payload {
    pub(crate) fn read(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::with_capacity(2048);
        input.take(LIMIT + 1).read_to_end(&mut bytes).context("cannot read the payload")?;
        ensure!(
            bytes.len() as u64 <= LIMIT,
            "the payload is over the limit of {} MiB",
            LIMIT >> 20
        );
        let keys = parse_json(&text(&bytes))
            .context("the payload on standard input is not a JSON object")?;
        Ok(Self(keys))
    }

    /// The value of `key`, or null.
    pub(crate) fn get(&self, key: &str) -> &Value {
        self.0.get(key).unwrap_or(&Value::Null)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    /// Gives each key that is missing the value at its JSON pointer, if there is one.
    pub(super) fn adopt(&mut self, keys: &[(&str, &str)]) {
        let mut whole = Value::Object(std::mem::take(&mut self.0));
        for (key, pointer) in keys {
            if let Some(value) = whole.pointer(pointer).filter(|_| whole[key].is_null()) {
                whole[key] = value.clone();
            }
        }
        self.0 = whole.as_object_mut().map(std::mem::take).unwrap_or_default();
    }

    /// The text of the first of `keys` that has any.
    pub(crate) fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().filter_map(|key| self.get(key).as_str()).find(|text| !text.is_empty())
    }

    pub(crate) fn required(&self, key: &str) -> Result<&str> {
        self.get(key).as_str().with_context(|| format!("the payload has no text under `{key}`"))
    }

    pub(crate) fn event(&self) -> &str {
        self.text(&["hook_event_name"]).unwrap_or_default()
    }

    pub(crate) fn conversation(&self) -> &str {
        self.text(&["conversation_id", "session_id"]).unwrap_or("unnamed")
    }

    pub(crate) fn cwd(&self) -> Option<&str> {
        self.text(&["cwd"]).or_else(|| self.get("workspace_roots")[0].as_str())
    }

    /// What the agent said last.
    pub(crate) fn said(&self) -> Option<&str> {
        self.text(&["last_assistant_message", "prompt_response", "text"])
    }

    /// Whether this turn's end may be held back: only once, and not when the user broke it off.
    pub(crate) fn may_hold(&self) -> bool {
        self.get("stop_hook_active") != true
            && self.get("loop_count").as_u64().unwrap_or(0) == 0
            && self.text(&["status"]).is_none_or(|status| status == "completed")
    }

    /// The earlier call that this one repeats under another name, as Codex does with a shell's patch.
    pub(crate) fn repeated_call(&self) -> Option<&str> {
        self.text(&["parent_tool_use_id"]).filter(|_| self.get("tool_name") == "apply_patch")
    }

    /// The call as every agent writes it.
    pub(super) fn call(&self) -> Result<Call> {
        let arguments = match self.get("tool_input") {
            Value::Null => bail!("the payload has no `tool_input`"),
            Value::String(text) => parse_json(text).unwrap_or_else(|_| text.clone().into()),
            arguments => arguments.clone(),
        };
        let mut call = Call::new(self.required("tool_name")?, arguments);
        call.id = self.text(&["tool_use_id"]).map(str::to_owned);
        Ok(call)
    }
}
