//! The live answer to one event.

use serde::{Deserialize, Serialize};

use crate::Trace;

/// Whether an event may go ahead. The strictest wins, so outcomes combine with `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// No rule objects.
    #[default]
    Allow,
    /// A person must approve it first.
    Ask,
    /// It must not happen.
    Deny,
}

impl Outcome {
    /// `allow`, `ask` or `deny`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// What breaking a rule leads to, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It is reported, and changes no decision or verdict.
    Warn,
    /// A person must approve.
    Ask,
    /// It is stopped.
    Deny,
}

impl Action {
    /// `warn`, `ask` or `deny`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warn => "warn",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// One rule's objection to an event. Its text is redacted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Objection {
    /// The rule's id.
    pub rule: String,
    /// What the rule asks for.
    pub action: Action,
    /// The rule's reason.
    pub because: String,
    /// The part of the event that caused it.
    pub evidence: String,
    /// The path, host or other target of the effect that caused it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// A safer way, or what would unblock the event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instead: Option<String>,
    /// Where the value or the order behind it was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
}

/// When an obligation falls due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Deadline {
    /// At the end of the first turn in which the agent acts.
    Turn,
    /// At the end of the conversation.
    End,
}

/// Something that must still happen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obligation {
    /// The rule's id.
    pub rule: String,
    /// What missing it leads to.
    pub action: Action,
    /// When it is due.
    pub by: Deadline,
    /// What to do and why, in words an agent can act on.
    pub text: String,
}

/// The answer to one event. Its text is redacted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// Whether the event may go ahead.
    #[serde(rename = "decision")]
    pub outcome: Outcome,
    /// The ids of the rules that stop it, strictest first.
    pub rules: Vec<String>,
    /// For the agent and the user: each rule, its reason, the cause and the way out. Empty if allowed.
    pub reason: String,
    /// The same as `reason`, in parts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub objections: Vec<Objection>,
    /// The objections of `warn` rules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Objection>,
    /// What must still happen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obligations: Vec<Obligation>,
}

impl Decision {
    /// Whether the event may go ahead without a person's approval.
    pub fn is_allowed(&self) -> bool {
        self.outcome == Outcome::Allow
    }
}
