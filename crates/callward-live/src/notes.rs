//! What every event needs to know beside the monitor's state.

use callward_core::{Call, Event};
use serde::{Deserialize, Serialize};

use crate::Exception;
use crate::entry::cut_down;

const VERSION: u32 = 1;
/// How many calls may await the user's answer at once; beyond it the oldest is forgotten.
const ASKED_LIMIT: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Notes {
    version: u32,
    /// The project that the conversation works in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) workspace: Option<String>,
    /// The ids of the calls that the agent asked its user about, until they have a result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    asked: Vec<String>,
    /// Those of this turn: each was rejected, or may be running now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) undecided: Vec<Event>,
    /// The rules whose open obligations the agent has heard of in this turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) told: Vec<String>,
    /// Why the agent's last reply was stopped, until it is told at the turn's end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reply_objection: Option<String>,
    /// The last call that spent an approval, and the rules that this lifted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) approved: Option<(String, Vec<String>)>,
    /// What a person has approved for the rest of the conversation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) exceptions: Vec<Exception>,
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
            exceptions: Vec::new(),
        }
    }
}

impl Notes {
    pub(crate) fn parse(json: &[u8]) -> Result<Self, String> {
        let notes: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        match notes.version {
            VERSION => Ok(notes),
            version => Err(format!("a newer callward wrote it, in version {version}")),
        }
    }

    pub(crate) fn begin_turn(&mut self) {
        self.told.clear();
        self.undecided.clear();
        self.reply_objection = None;
    }

    /// Notes that the agent is asking its user about `call`.
    pub(crate) fn ask(&mut self, mut call: Call) {
        cut_down(&mut call.arguments);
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
