//! What a front is, and what it is told to do.

use callward_core::{Decision, Outcome};
use serde::{Deserialize, Serialize};

use crate::wording;

/// How one way in differs from the others.
#[derive(Clone, Copy, Debug)]
pub struct Front {
    /// How a person hears of a call that needs them.
    pub asking: Asking,
    /// Whether objections are only logged and given as warnings, and nothing is stopped.
    pub shadow: bool,
    /// Milliseconds since 1970.
    pub clock: fn() -> u64,
}

/// How a person approves a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asking {
    /// The agent asks its user, and reports no answer: a result means yes.
    InAgent,
    /// Nobody can be asked. The call is stopped, and its denial tells of `callward allow`.
    InTerminal,
    /// The front or its application asks, approves the ask by its id, and sends the call again.
    ById,
}

/// The answer to one event.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// What the front is to do.
    pub course: Course,
    /// The policy's decision, once shadow mode and approvals are counted.
    pub decision: Decision,
    /// The id under which a person can approve the stopped call, unless a locked rule denies it.
    pub ask: Option<String>,
}

/// What a front does with an event. Each text is redacted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Course {
    /// Let it pass.
    Proceed,
    /// Let it pass, and tell the model this: what is now required, or a warning about a result.
    Remind(String),
    /// Do not run the call, or pass on the prompt or change; the model is told this.
    Stop(String),
    /// Put the call to a person, with this reason.
    Ask(String),
    /// Show this in place of the result or the reply. A reply's stand-in names no rule and quotes nothing.
    Withhold(String),
}

impl Step {
    /// The answer to a call that is in no conversation.
    pub fn alone(decision: Decision) -> Self {
        let course = match decision.outcome {
            Outcome::Allow => Course::Proceed,
            Outcome::Ask => Course::Ask(decision.reason.clone()),
            Outcome::Deny => Course::Stop(wording::blocked(&decision.reason)),
        };
        Self { course, decision, ask: None }
    }

    /// What to show in place of a stopped event. A call that is asked about has nothing yet.
    pub fn replacement(&self) -> Option<&str> {
        match &self.course {
            Course::Stop(text) | Course::Withhold(text) => Some(text),
            Course::Proceed | Course::Remind(_) | Course::Ask(_) => None,
        }
    }

    /// What to tell the model along with an event that may go ahead.
    pub fn reminder(&self) -> Option<&str> {
        if let Course::Remind(text) = &self.course { Some(text) } else { None }
    }

    /// The id of the ask, if it is a question and not a denial.
    pub fn question(&self) -> Option<&str> {
        self.ask.as_deref().filter(|_| self.decision.outcome == Outcome::Ask)
    }

    pub(crate) fn proceed(decision: Decision) -> Self {
        Self { course: Course::Proceed, decision, ask: None }
    }
}
