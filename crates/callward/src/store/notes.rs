//! What a snapshot holds beside the monitor's state, since hook processes share nothing else.

use anyhow::{Result, ensure};
use callward_core::{Call, Event};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
/// How many calls may await the user's answer at once; beyond it the oldest is forgotten.
const ASKED_LIMIT: usize = 64;

#[derive(Serialize, Deserialize)]
pub(crate) struct Notes {
    version: u32,
    /// The project that the conversation works in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) workspace: Option<String>,
    /// The ids of the calls that the agent asked its user about, until they have a result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    asked: Vec<String>,
    /// Those of this turn, redacted: each was rejected, or may be running now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) undecided: Vec<Event>,
    /// The rules whose open obligations the agent has heard of in this turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) told: Vec<String>,
    /// Why the agent's last reply was stopped, until it is told at the turn's end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reply_objection: Option<String>,
    /// The last call that spent an approval, and the rules that this lifted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) approved: Option<(String, Vec<String>)>,
}

impl Default for Notes {
    fn default() -> Self {
        Self {
            version: VERSION,
            workspace: None,
            asked: Vec::new(),
            undecided: Vec::new(),
            told: Vec::new(),
            reply_objection: None,
            approved: None,
        }
    }
}

impl Notes {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let notes: Self = serde_json::from_str(text)?;
        let version = notes.version;
        ensure!(version == VERSION, "a newer callward wrote it, in version {version}");
        Ok(notes)
    }

    pub(crate) fn begin_turn(&mut self) {
        self.told.clear();
        self.undecided.clear();
        self.reply_objection = None;
    }

    pub(super) fn ask(&mut self, call: Call) {
        self.asked.push(call.id.clone().unwrap_or_default());
        self.asked.drain(..self.asked.len().saturating_sub(ASKED_LIMIT));
        self.undecided.push(Event::ToolCall(call));
        self.undecided.drain(..self.undecided.len().saturating_sub(ASKED_LIMIT));
    }

    /// Closes one question about a call with this `id`, and says whether there was any.
    pub(crate) fn settle(&mut self, id: &Option<String>) -> bool {
        let has_id = |event: &Event| matches!(event, Event::ToolCall(call) if call.id == *id);
        if let Some(at) = self.undecided.iter().position(has_id) {
            self.undecided.remove(at);
        }
        let at = self.asked.iter().position(|asked| Some(asked) == id.as_ref());
        at.map(|at| self.asked.remove(at)).is_some()
    }
}
