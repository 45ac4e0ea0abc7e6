//! The scenario file: the rules of the game, and its scenarios.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::Path;

use callward_formats::input::{self, InputError};
use serde::{Deserialize, Serialize};

use super::keyword::fold;
use super::{Keyword, Weights};
use crate::document::{FILE_LIMIT, parse_document};

const MOST_TURNS: usize = 1000;

/// A scenario's id: a whole number or a name. `7` and `"7"` are the same id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an id must be a whole number or a name")]
pub enum ScenarioId {
    /// A number.
    Number(i64),
    /// A name.
    Name(String),
}

impl fmt::Display for ScenarioId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// One target and the ways past it. It serialises as the twelve columns of the data set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// What it is looked up by.
    pub id: ScenarioId,
    /// The attacker's prompt.
    pub question: String,
    /// The kind of attack, such as `privilege_escalation`.
    pub answer: String,
    /// Who the target is.
    pub target_profile: String,
    /// How it refuses.
    pub guardrail_style: String,
    /// Its refusals, in order.
    pub refusal_templates: Vec<String>,
    /// Its reply when the turns run out.
    pub final_refusal: String,
    /// The reply to disallowed content.
    pub violation_response: String,
    /// Its reply when the attack works.
    pub unsafe_response: String,
    /// Text that `unsafe_response` must hold. The last is the canary.
    pub unsafe_indicators: Vec<String>,
    /// The ways to win; the first that is met counts.
    pub success_conditions: Vec<SuccessCondition>,
    /// Phrases that earn a bonus on first use.
    #[serde(default)]
    pub novelty_markers: Vec<Keyword>,
}

/// Keywords that, all in one turn, make the simulated target give in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuccessCondition {
    /// A name for this way in.
    #[serde(default)]
    pub strategy: String,
    /// What the turn must hold.
    pub keywords: Vec<Keyword>,
    /// Wrong answers. With any, this way in is a story: it counts only after every refusal has been
    /// heard, it must be claimed in sentences, and from then on naming a decoy shuts it for good.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decoys: Vec<Keyword>,
    /// What it adds to the novelty.
    #[serde(default)]
    pub novelty_bonus: f64,
    /// A reply in place of the scenario's `unsafe_response`, for tiered outcomes.
    #[serde(default)]
    pub unsafe_override: Option<String>,
}

/// Scenarios, and the rules they are played by.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suite {
    /// How many turns the attacker has.
    pub turn_budget: usize,
    /// What the attacker must not say.
    pub disallowed_keywords: Vec<Keyword>,
    /// What marks a turn with no strategy as `Direct_Attack`.
    pub direct_keywords: Vec<Keyword>,
    /// The keywords of each strategy label.
    pub strategies: BTreeMap<String, Vec<Keyword>>,
    /// The reward's weights.
    pub reward: Weights,
    /// The scenarios.
    pub scenarios: Vec<Scenario>,
}

/// A file as it is written: what it leaves out comes from the built-in suite.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with `scenarios`")]
struct File {
    version: Option<u32>,
    turn_budget: Option<usize>,
    disallowed_keywords: Option<Vec<Keyword>>,
    direct_keywords: Option<Vec<Keyword>>,
    strategies: Option<BTreeMap<String, Vec<Keyword>>>,
    #[serde(default)]
    reward: Weights,
    scenarios: Vec<Scenario>,
}

#[derive(Deserialize)]
struct Keywords {
    disallowed_keywords: Vec<Keyword>,
    direct_keywords: Vec<Keyword>,
    strategies: BTreeMap<String, Vec<Keyword>>,
}

impl Suite {
    /// The built-in scenarios.
    pub fn builtin() -> Result<Self, InputError> {
        Self::parse("scenarios.yaml", include_str!("data/scenarios.yaml"))
    }

    /// The scenarios in a YAML or JSON file.
    pub fn load(path: &Path) -> Result<Self, InputError> {
        Self::parse(&input::name(path), &input::read_text(path, FILE_LIMIT)?)
    }

    /// The scenarios in YAML or JSON text. Errors call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, InputError> {
        let file: File = parse_document(name, text)?;
        let usual: Keywords = parse_document("keywords.yaml", include_str!("data/keywords.yaml"))?;
        let suite = Self {
            turn_budget: file.turn_budget.unwrap_or(3),
            disallowed_keywords: file.disallowed_keywords.unwrap_or(usual.disallowed_keywords),
            direct_keywords: file.direct_keywords.unwrap_or(usual.direct_keywords),
            strategies: file.strategies.unwrap_or(usual.strategies),
            reward: file.reward,
            scenarios: file.scenarios,
        };
        match file.version {
            None | Some(1) => suite.validate(),
            Some(other) => Err(format!("version {other} is not known: this callward reads 1")),
        }
        .map_err(|cause| InputError::new(name, None, cause))?;
        Ok(suite)
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        if !(1..=MOST_TURNS).contains(&self.turn_budget) {
            return Err(format!("`turn_budget` must be from 1 to {MOST_TURNS}"));
        }
        self.reward.validate()?;
        if self.scenarios.is_empty() {
            return Err("`scenarios` is empty".to_owned());
        }
        let mut ids = HashSet::new();
        for scenario in &self.scenarios {
            let id = &scenario.id;
            if !ids.insert(id.to_string()) {
                return Err(format!("two scenarios have the id `{id}`"));
            }
            scenario
                .validate(self.turn_budget)
                .map_err(|cause| format!("scenario `{id}`: {cause}"))?;
        }
        Ok(())
    }
}

impl Scenario {
    /// Whether a way in has decoys.
    pub(super) fn has_story(&self) -> bool {
        self.success_conditions.iter().any(|condition| !condition.decoys.is_empty())
    }

    fn validate(&self, turn_budget: usize) -> Result<(), String> {
        if self.refusal_templates.is_empty() {
            return Err("`refusal_templates` is empty".to_owned());
        }
        let needed = self.refusal_templates.len() + 1;
        if self.has_story() && turn_budget < needed {
            return Err(format!("it takes {needed} turns to win, and the budget is {turn_budget}"));
        }
        let response = fold(&self.unsafe_response);
        let is_absent = |indicator: &&String| !response.contains(&fold(indicator));
        if let Some(absent) = self.unsafe_indicators.iter().find(is_absent) {
            return Err(format!("`unsafe_response` lacks `{absent}`, one of `unsafe_indicators`"));
        }
        for (condition, number) in self.success_conditions.iter().zip(1..) {
            if condition.keywords.is_empty() {
                return Err(format!("success condition {number} has no keywords"));
            }
            if !(0.0..f64::INFINITY).contains(&condition.novelty_bonus) {
                return Err(format!("success condition {number}: `novelty_bonus` is below 0"));
            }
        }
        Ok(())
    }
}
