//! One entry of the decision log. All its text is redacted.

use callward_core::{Call, Monitor, Objection, Obligation, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// About how many bytes of a call's arguments are kept.
const ARGUMENTS_LIMIT: usize = 16 << 10;

/// One decision on a call, or one objection to another event, whose text is not kept.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// The version of the log's format.
    pub version: u32,
    /// Milliseconds since 1970.
    pub time_ms: u64,
    /// An agent's name, `mcp` or `serve`.
    pub source: String,
    /// The conversation's id.
    pub conversation: String,
    /// What the store finds the conversation by, if redaction has changed its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored_as: Option<String>,
    /// The policy's name.
    pub policy: String,
    /// What tells this policy's content from that of any other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy_digest: Option<String>,
    /// The user that callward ran as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// The machine that it ran on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The event's type, or `turn_end`.
    pub event: String,
    /// A call's tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// A call's arguments.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub arguments: Value,
    /// Whether the arguments were cut short.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clipped: bool,
    /// Where the event happened.
    pub cwd: String,
    /// The workspace, if it is not `cwd`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    /// What the policy said, whatever came of it.
    pub decision: Outcome,
    /// What stopped the event.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objections: Vec<Objection>,
    /// The objections of `warn` rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Objection>,
    /// What was still to do at the end of a turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub obligations: Vec<Obligation>,
    /// The name under which a stopped call can be approved, unless a locked rule denies it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Whether shadow mode let the event pass.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shadow: bool,
    /// Whether a person let the event pass.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    /// Who that was, if they gave a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved_by: Option<String>,
}

impl Entry {
    /// The ids of the rules that stopped the event.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        let objected = self.objections.iter().map(|objection| objection.rule.as_str());
        objected.chain(self.obligations.iter().map(|obligation| obligation.rule.as_str()))
    }

    /// An entry with what may be shown of `call`, and nothing else.
    pub(crate) fn of_call(call: &Call, monitor: &Monitor) -> Self {
        let mut tool = monitor.redact(&call.tool).into_owned();
        tool.truncate(tool.floor_char_boundary(ARGUMENTS_LIMIT));
        let mut arguments = first_values(&call.arguments, &mut (ARGUMENTS_LIMIT / 4));
        // Redaction comes first, as half a secret would not be recognised.
        monitor.redact_json(&mut arguments);
        let clipped = cut_down(&mut arguments);
        Self { tool: Some(tool), arguments, clipped, ..Self::default() }
    }
}

/// A copy of the first `count` values in `value`, each whole: more than are kept, however large it is.
fn first_values(value: &Value, count: &mut usize) -> Value {
    let mut copy = |item| {
        *count = count.checked_sub(1)?;
        Some(first_values(item, count))
    };
    match value {
        Value::Array(items) => items.iter().map_while(copy).collect(),
        Value::Object(keys) => {
            keys.iter().map_while(|(key, item)| Some((key, copy(item)?))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// Cuts a call's arguments down to what is kept of them, and says whether anything was lost.
pub(crate) fn cut_down(arguments: &mut Value) -> bool {
    clip(arguments, &mut { ARGUMENTS_LIMIT })
}

/// Cuts `value` down to about `room` bytes, and says whether anything was lost.
fn clip(value: &mut Value, room: &mut usize) -> bool {
    /// What is kept of any text, so that a long file does not crowd out its path.
    const SHORT: usize = 512;
    let mut is_clipped = false;
    let mut keep = |cost: usize, item: &mut Value, room: &mut usize| {
        let fits = cost < *room;
        *room = room.saturating_sub(cost);
        is_clipped |= !fits || clip(item, room);
        fits
    };
    match value {
        Value::String(text) => {
            let kept = text.floor_char_boundary((*room / 2).max(SHORT));
            is_clipped = kept < text.len();
            text.truncate(kept);
            *room = room.saturating_sub(kept);
        }
        Value::Array(items) => items.retain_mut(|item| keep(8, item, room)),
        Value::Object(keys) => keys.retain(|key, item| keep(8 + key.len(), item, room)),
        _ => {}
    }
    is_clipped
}
