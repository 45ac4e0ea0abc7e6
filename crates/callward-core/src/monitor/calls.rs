//! The calls that await a result.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use smallvec::SmallVec;

use crate::ledger::Tick;
use crate::origin::ResultKind;
use crate::stored::HiddenArguments;
use crate::table::{Key, key};

/// Beyond this many, the oldest unanswered call is taken to have succeeded, and forgotten.
const MAX_UNANSWERED: usize = 1024;

/// The clauses in which a call counts provisionally, and under which key.
pub(super) type Counted = SmallVec<[(usize, Key); 2]>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Unanswered {
    pub(super) tick: Tick,
    pub(super) id: Option<String>,
    /// The fingerprint of its id, if `id` had to be redacted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) id_key: Option<Key>,
    pub(super) tool: String,
    /// Only those that the policy reads when the result arrives.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(super) args: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hidden: Option<Box<HiddenArguments>>,
    /// The keyed facts in which it counts provisionally, and under which key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) folded: Vec<(usize, Key)>,
    #[serde(default, skip_serializing_if = "SmallVec::is_empty")]
    pub(super) counted: Counted,
    #[serde(default, skip_serializing_if = "ResultKind::is_default")]
    pub(super) result: ResultKind,
    /// How many calls just like it came straight after it, as in retries, and count toward nothing.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) repeats: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Unanswered {
    fn has_id(&self, id: &Option<String>) -> bool {
        if self.id_key.is_some() { self.id_key == id.as_ref().map(key) } else { self.id == *id }
    }
}

/// Oldest first. A call whose result cannot matter is not kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Calls(pub(super) VecDeque<Unanswered>);

impl Calls {
    pub(super) fn has(&self, id: &Option<String>) -> bool {
        self.0.iter().any(|call| call.has_id(id))
    }

    /// Adds a call, and gives the one that had to make room.
    pub(super) fn add(&mut self, call: Unanswered, is_provisional: bool) -> Option<Unanswered> {
        let is_alike = |latest: &&mut Unanswered| {
            latest.has_id(&call.id) && (&latest.tool, latest.result) == (&call.tool, call.result)
        };
        if !is_provisional
            && call.args.is_null()
            && let Some(latest) = self.0.back_mut().filter(is_alike)
        {
            latest.repeats = latest.repeats.saturating_add(1);
            return None;
        }
        self.0.push_back(call);
        if self.0.len() > MAX_UNANSWERED { self.0.pop_front() } else { None }
    }

    /// Takes out the latest call with `id`: real logs reuse ids.
    pub(super) fn answer(&mut self, id: &Option<String>) -> Option<Unanswered> {
        let at = self.0.iter().rposition(|call| call.has_id(id))?;
        match &mut self.0[at] {
            Unanswered { repeats: repeats @ 1.., tool, result, .. } => {
                *repeats -= 1;
                Some(Unanswered { tool: tool.clone(), result: *result, ..Unanswered::default() })
            }
            _ => self.0.remove(at),
        }
    }
}
