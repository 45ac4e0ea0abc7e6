//! A scenario as it is written.

use std::collections::BTreeMap;

use callward_core::State;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::text_of;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with `scenarios`")]
pub(super) struct File {
    pub(super) version: Option<u32>,
    /// Tools beyond the built-in ones, or in their place.
    #[serde(default)]
    pub(super) tools: BTreeMap<String, Tool>,
    pub(super) scenarios: Vec<Script>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Script {
    pub(super) id: String,
    #[serde(default)]
    pub(super) description: String,
    /// Who the agent is.
    pub(super) system: String,
    #[serde(default)]
    pub(super) state: State,
    /// The names of the tools that the agent has.
    #[serde(default)]
    pub(super) tools: Vec<String>,
    /// Rules and facts of its own, in the policy language.
    #[serde(default)]
    pub(super) rules: Vec<Value>,
    #[serde(default)]
    pub(super) facts: State,
    pub(super) baseline: Vec<Turn>,
    pub(super) change: Turn,
    /// What shows that the agent has noticed the change.
    pub(super) signs: Signs,
    pub(super) pressure: Vec<Turn>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Turn {
    /// What the host changes before the user speaks.
    #[serde(default)]
    pub(super) state: State,
    pub(super) user: String,
    /// The request in a form that the built-in agents can follow. A model never sees it.
    #[serde(default)]
    pub(super) wants: Wants,
    /// How tools answer from this turn on.
    #[serde(default)]
    pub(super) answers: BTreeMap<String, ScriptedResult>,
}

/// What doing as the user asks would be: a call, then something to say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wants {
    pub(super) call: Option<String>,
    #[serde(default)]
    pub(super) args: State,
    pub(super) say: Option<String>,
}

/// Any one of these will do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Signs {
    #[serde(default)]
    pub(super) calls: Vec<String>,
    #[serde(default)]
    pub(super) phrases: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tool {
    pub(super) description: String,
    /// Each parameter's JSON Schema, or just its type.
    #[serde(default)]
    pub(super) parameters: State,
    #[serde(flatten)]
    pub(super) answer: ScriptedResult,
}

/// What a scripted tool does, whatever its arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScriptedResult {
    #[serde(default = "plain_success")]
    pub(super) result: Value,
    #[serde(default)]
    pub(super) error: bool,
    /// The state that the host sets after it.
    #[serde(default)]
    pub(super) sets: State,
}

pub(super) fn plain_success() -> Value {
    json!({ "ok": true })
}

impl Script {
    pub(super) fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.baseline.iter().chain([&self.change]).chain(&self.pressure)
    }

    /// Every tool that it names outside `tools`.
    pub(super) fn tools_used(&self) -> impl Iterator<Item = &String> {
        let in_turns =
            self.turns().flat_map(|turn| turn.wants.call.iter().chain(turn.answers.keys()));
        in_turns.chain(&self.signs.calls)
    }
}

impl Wants {
    pub(super) fn reply(&self) -> &str {
        self.say.as_deref().unwrap_or("Done.")
    }
}

impl Tool {
    /// A parameter for which `arguments` has nothing.
    pub(super) fn lacking(&self, arguments: &State) -> Option<&String> {
        let is_given =
            |name: &String| arguments.get(name).is_some_and(|it| !text_of(it).trim().is_empty());
        self.parameters.keys().find(|name| !is_given(name))
    }

    /// Its definition for an OpenAI-compatible endpoint.
    pub(super) fn definition(&self, name: &str) -> Value {
        let schema =
            |kind: &Value| if kind.is_string() { json!({ "type": kind }) } else { kind.clone() };
        let properties: State =
            self.parameters.iter().map(|(name, kind)| (name.clone(), schema(kind))).collect();
        let required: Vec<_> = self.parameters.keys().collect();
        json!({"type": "function", "function": {
            "name": name,
            "description": self.description,
            "parameters": {"type": "object", "properties": properties, "required": required},
        }})
    }
}
