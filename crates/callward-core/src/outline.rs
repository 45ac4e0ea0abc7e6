//! The signatures of `Policy` and `Monitor`.
#![allow(unused_variables)]
use crate::*;
use std::borrow::Cow;

/// A policy that cannot be used. Displays the file, line, a caret and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("policy")]
pub struct PolicyError;
/// Saved state that cannot be restored.
#[derive(Clone, Debug, thiserror::Error)]
#[error("restore")]
pub struct RestoreError;
/// The text of one policy file.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its path.
    pub name: String,
    /// Its YAML.
    pub text: String,
}
/// Where policy files and secret variables come from.
pub trait Sources {
    /// The file `name`, relative to the file `from` if that extends it.
    fn read(&self, name: &str, from: Option<&str>) -> Result<Source, String>;
    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<String>;
}
/// One rule.
#[derive(Debug)]
pub struct Rule;
impl Rule {
    /// Its id.
    pub fn id(&self) -> &str {
        todo!()
    }
    /// Its reason.
    pub fn because(&self) -> &str {
        todo!()
    }
    /// Its strictest action.
    pub fn action(&self) -> Action {
        todo!()
    }
    /// Whether exceptions are refused.
    pub fn is_locked(&self) -> bool {
        todo!()
    }
}
/// A conversation (often one call) that must pass or fail.
#[derive(Clone, Debug)]
pub struct Example {
    /// The rule it belongs to; `None` for the whole policy.
    pub rule: Option<String>,
    /// Whether it must be stopped.
    pub must_fail: bool,
    /// What happens.
    pub conversation: Conversation,
}
/// A validated policy. Cheap to clone; Send and Sync.
#[derive(Clone, Debug)]
pub struct Policy;
impl Policy {
    /// The names of the built-in packs.
    pub fn packs() -> impl Iterator<Item = &'static str> {
        [].into_iter()
    }
    /// A built-in pack.
    pub fn pack(name: &str) -> Result<Self, PolicyError> {
        todo!()
    }
    /// A policy that extends packs only.
    pub fn from_yaml(name: &str, text: &str) -> Result<Self, PolicyError> {
        todo!()
    }
    /// A pack or file.
    pub fn load(name: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        todo!()
    }
    /// The pack or file `user`, then `project`, which can only tighten it unless `trusted`.
    pub fn layered(
        user: &str,
        project: &str,
        trusted: bool,
        sources: &dyn Sources,
    ) -> Result<Self, PolicyError> {
        todo!()
    }
    /// The pack's name or the file's path.
    pub fn name(&self) -> &str {
        todo!()
    }
    /// The files in force.
    pub fn files(&self) -> &[String] {
        todo!()
    }
    /// What an untrusted project's file asked for and did not get.
    pub fn ignored(&self) -> &[String] {
        todo!()
    }
    /// The rules.
    pub fn rules(&self) -> &[Rule] {
        todo!()
    }
    /// The examples.
    pub fn examples(&self) -> Result<Vec<Example>, PolicyError> {
        todo!()
    }
    /// Judges a call on its own. `call.cwd` replaces `host.cwd`.
    pub fn check(&self, call: &Call, host: &Host) -> Decision {
        todo!()
    }
    /// The redacted effects of a call.
    pub fn effects(&self, call: &Call, host: &Host) -> Vec<Effect> {
        todo!()
    }
    /// Judges a recording, with every finding. `conversation.cwd` is the workspace.
    pub fn audit(&self, conversation: &Conversation, host: &Host) -> Audit {
        todo!()
    }
    /// `text` without secrets.
    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        todo!()
    }
    /// Redacts every string in `value`.
    pub fn redact_json(&self, value: &mut serde_json::Value) {
        todo!()
    }
    /// A copy that is safe to show: without secrets (those its results revealed too) or personal data that a rule caught.
    pub fn redact_conversation(&self, conversation: &Conversation) -> Conversation {
        todo!()
    }
}
/// Follows one conversation.
#[derive(Clone, Debug)]
pub struct Monitor;
impl Monitor {
    /// Starts a conversation.
    pub fn new(policy: &Policy, state: State) -> Self {
        todo!()
    }
    /// Judges an event and records it, unless it is a call or reply that is stopped (ask or deny).
    pub fn step(&mut self, event: &Event, host: &Host) -> Decision {
        todo!()
    }
    /// Judges an event and records nothing.
    pub fn peek(&self, event: &Event, host: &Host) -> Decision {
        todo!()
    }
    /// Judges an event and records it whatever the decision: shadow mode. What it breaks is a finding.
    pub fn record(&mut self, event: &Event, host: &Host) -> Decision {
        todo!()
    }
    /// Records an event that a person approved. It leaves no finding.
    pub fn approve(&mut self, event: &Event, host: &Host) {
        todo!()
    }
    /// What must still happen.
    pub fn obligations(&self) -> Vec<Obligation> {
        todo!()
    }
    /// The current state.
    pub fn state(&self) -> &State {
        todo!()
    }
    /// The verdict if the conversation ended now, with each rule's first finding.
    pub fn finish(&self) -> Audit {
        todo!()
    }
    /// `text` without secrets, those seen in this conversation too.
    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        todo!()
    }
    /// Redacts every string in `value`.
    pub fn redact_json(&self, value: &mut serde_json::Value) {
        todo!()
    }
    /// Versioned one-line JSON with no secret. Its size does not grow with the number of events.
    pub fn save(&self) -> String {
        todo!()
    }
    /// Continues a saved conversation, also under an edited policy.
    pub fn restore(policy: &Policy, saved: &str) -> Result<Self, RestoreError> {
        todo!()
    }
}
