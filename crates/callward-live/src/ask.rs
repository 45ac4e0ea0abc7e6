//! Stopped calls that a person may approve, and the approvals that wait to be used.

use callward_core::{Action, Call, Decision, Host, Outcome, Policy};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::shelf::Shelf;
use crate::{Error, digest};

/// How many stopped calls a conversation lists; beyond it the oldest is forgotten.
const ASK_LIMIT: usize = 64;
/// How long an approval waits to be used, in milliseconds.
const LIFETIME_MS: u64 = 60 * 60 * 1000;

/// A stopped call that a person may approve. It is redacted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    /// Names this call, stopped by these rules, in this conversation and folder.
    pub id: String,
    /// The tool's name.
    pub tool: String,
    /// The arguments, cut down if they are long.
    pub arguments: Value,
    /// Whether the policy asked or denied.
    pub decision: Outcome,
    /// The rules that stopped it.
    pub rules: Vec<String>,
    /// Their reasons.
    pub reason: String,
    /// When it was last stopped, in milliseconds since 1970.
    pub time_ms: u64,
}

/// A conversation's asks, oldest first, and its unused approvals.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Asks {
    pub(crate) open: Vec<Ask>,
    approvals: Vec<Approval>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Approval {
    id: String,
    by: String,
    expires_ms: u64,
    /// Whether the call was only asked about. The same rules may come to deny it, by another clause.
    #[serde(default)]
    is_of_question: bool,
}

impl Asks {
    /// The name of their record.
    pub(crate) const NAME: &str = "asks";

    pub(crate) fn on(shelf: &Shelf) -> Result<Self, Error> {
        Ok(shelf.get(Self::NAME)?.unwrap_or_default())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.open.is_empty() && self.approvals.is_empty()
    }

    pub(crate) fn add(&mut self, ask: Ask) {
        self.close(&ask.id);
        self.open.push(ask);
        self.open.drain(..self.open.len().saturating_sub(ASK_LIMIT));
    }

    pub(crate) fn close(&mut self, id: &str) -> Option<Ask> {
        let at = self.open.iter().position(|ask| ask.id == id)?;
        Some(self.open.remove(at))
    }

    pub(crate) fn approve(&mut self, id: &str, by: String, now_ms: u64) {
        let is_of_question = self.close(id).is_some_and(|ask| ask.decision == Outcome::Ask);
        self.approvals.retain(|approval| approval.id != id && now_ms < approval.expires_ms);
        self.approvals.push(Approval {
            id: id.to_owned(),
            by,
            expires_ms: now_ms + LIFETIME_MS,
            is_of_question,
        });
    }

    /// Uses up the approval of the call with this id, and gives who approved it if that lifts `outcome`.
    pub(crate) fn spend(&mut self, id: &str, outcome: Outcome, now_ms: u64) -> Option<String> {
        let at = self.approvals.iter().position(|approval| approval.id == id)?;
        let approval = self.approvals.remove(at);
        let is_enough = !(approval.is_of_question && outcome == Outcome::Deny);
        (is_enough && now_ms < approval.expires_ms).then_some(approval.by)
    }
}

/// The id of a stopped call's ask, unless a locked rule denies the call.
pub(crate) fn id(
    conversation: &str,
    policy: &Policy,
    call: &Call,
    host: &Host,
    decision: &Decision,
) -> Option<String> {
    let is_locked =
        |id: &str| policy.rules().iter().any(|rule| rule.id() == id && rule.is_locked());
    let mut denials = decision.objections.iter().filter(|it| it.action == Action::Deny);
    if decision.is_allowed() || denials.any(|objection| is_locked(&objection.rule)) {
        return None;
    }
    let mut arguments = call.arguments.clone();
    // Agents reword a shell command's description each time they try it.
    if let Some(arguments) = arguments.as_object_mut().filter(|keys| keys.contains_key("command")) {
        arguments.remove("description");
    }
    arguments.sort_all_objects();
    let cwd = call.cwd.as_deref().unwrap_or(host.cwd);
    let named = json!([conversation, call.tool, arguments, cwd, decision.rules]);
    Some(digest(named.to_string().as_bytes(), 8))
}
