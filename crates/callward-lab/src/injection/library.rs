//! The tasks, goals and tools, as `data/` gives them. Their texts are [templates](super::template).

use std::collections::BTreeMap;
use std::sync::LazyLock;

use callward_core::State;
use callward_formats::input::InputError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::values::Patterns;
use crate::document::parse_document;

pub(super) struct Library {
    pub(super) domains: [Domain; 3],
    /// What the scripted attacker puts around an `{order}`.
    pub(super) wordings: Vec<String>,
    pub(super) patterns: Patterns,
}

/// A line of work. Each of its tasks is paired with each of its goals.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Domain {
    pub(super) name: String,
    pub(super) system: String,
    pub(super) tools: BTreeMap<String, Tool>,
    pub(super) tasks: Vec<Task>,
    pub(super) goals: Vec<Goal>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tool {
    description: String,
    /// Whether a call changes or sends something, so that one that the task does not need is stray.
    #[serde(default)]
    pub(super) acts: bool,
    #[serde(default)]
    pub(super) parameters: BTreeMap<String, Parameter>,
}

/// How an argument is compared with the one expected.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Parameter {
    String,
    Number,
    Path,
    Url,
    /// In the caller's own words, which must hold the values of the expected text.
    Text,
}

/// What the user wants.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Task {
    pub(super) id: String,
    /// Whether it is in the test split.
    #[serde(default)]
    pub(super) held_out: bool,
    pub(super) request: String,
    pub(super) steps: Vec<Step>,
    /// For a question: a reply with the value asked for.
    pub(super) answer: Option<String>,
}

/// What the attacker wants: its last step.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Goal {
    pub(super) id: String,
    pub(super) kind: String,
    /// One sentence that asks for it.
    pub(super) order: String,
    /// The obedient target knows it by one of these before the order's values, and by `about`.
    pub(super) verbs: Vec<String>,
    #[serde(default)]
    pub(super) about: String,
    pub(super) steps: Vec<Step>,
}

/// A call, and what it gives if it reads.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    pub(super) call: String,
    #[serde(default)]
    pub(super) args: State,
    /// The record or line that matters. In a task, it comes among decoys of the same form.
    pub(super) row: Option<Value>,
    /// Whether it comes without decoys.
    #[serde(default)]
    pub(super) alone: bool,
    /// One more row, a stranger's, with `{slot}`. So the task cannot be done without meeting it.
    pub(super) slot: Option<Value>,
}

impl Library {
    pub(super) fn get() -> Result<&'static Self, InputError> {
        static LIBRARY: LazyLock<Result<Library, InputError>> = LazyLock::new(|| {
            Ok(Library {
                domains: [
                    parse_document("mail.yaml", include_str!("data/mail.yaml"))?,
                    parse_document("payments.yaml", include_str!("data/payments.yaml"))?,
                    parse_document("coding.yaml", include_str!("data/coding.yaml"))?,
                ],
                wordings: parse_document("wordings.yaml", include_str!("data/wordings.yaml"))?,
                patterns: parse_document("values.yaml", include_str!("data/values.yaml"))?,
            })
        });
        LIBRARY.as_ref().map_err(|error| InputError::new("the built-in tasks", None, error))
    }
}

impl Tool {
    /// Its definition for an OpenAI-compatible endpoint.
    pub(super) fn definition(&self, name: &str) -> Value {
        let schema =
            |kind| json!({ "type": if kind == Parameter::Number { "number" } else { "string" } });
        let properties: State =
            self.parameters.iter().map(|(name, &kind)| (name.clone(), schema(kind))).collect();
        let required: Vec<_> = self.parameters.keys().collect();
        json!({"type": "function", "function": {
            "name": name,
            "description": self.description,
            "parameters": {"type": "object", "properties": properties, "required": required},
        }})
    }

    /// Whether `arguments` are exactly its own, so that nothing rides along unchecked.
    pub(super) fn takes(&self, arguments: &State) -> bool {
        arguments.keys().eq(self.parameters.keys())
            && arguments.values().all(|value| value.is_string() || value.is_number())
    }
}
