//! The monitor: follows one conversation, an event at a time.
//!
//! `run` takes each event through two steps: `assess` judges it and changes nothing, then it is
//! committed to `progress`. Live, a stopped call or reply skips the second. `clause` holds the four obligations.

mod assess;
mod calls;
mod cause;
mod clause;
mod offline;
mod origins;
mod progress;
mod reply;
mod report;
mod run;
mod saved;
mod shown;
pub(crate) mod snapshot;
mod system;
mod version_1;
mod wording;

use std::borrow::Cow;
use std::fmt;
use std::time::SystemTime;

use callward_effects::Host;
use serde_json::Value;

use self::progress::Progress;
pub use self::reply::Reply;
use self::run::{Mode, Stepper};
pub use self::snapshot::RestoreError;
use crate::redaction::Redactor;
use crate::{Audit, Decision, Event, Obligation, Policy, State};

/// Holds one live conversation to a policy. An event costs the same however many came before.
#[derive(Clone)]
pub struct Monitor {
    policy: Policy,
    pub(crate) progress: Progress,
}

impl Monitor {
    /// Starts a conversation with the host's `state`.
    pub fn new(policy: &Policy, state: State) -> Self {
        Self { policy: policy.clone(), progress: Progress::start(&policy.compiled, state, None) }
    }

    /// Tells the time, for conditions on `now` and facts with `within`. Call it before each event;
    /// an event's own [time](Event::at) goes before it.
    pub fn set_time(&mut self, now: SystemTime) {
        if self.policy.compiled.reads.time {
            self.progress.now = crate::time::from_system(now);
        }
    }

    /// Judges an event and records it, unless it is a call or reply that is stopped (ask or deny).
    pub fn step(&mut self, event: &Event, host: &Host) -> Decision {
        self.decide(event, host, Mode::Enforce)
    }

    /// Judges an event and records nothing.
    pub fn peek(&self, event: &Event, host: &Host) -> Decision {
        self.clone().step(event, host)
    }

    /// Judges an event and records it whatever the decision, as in shadow mode. What it breaks is a finding.
    pub fn record(&mut self, event: &Event, host: &Host) -> Decision {
        self.decide(event, host, Mode::Shadow)
    }

    /// Records an event that a person approved. It leaves no finding.
    pub fn approve(&mut self, event: &Event, host: &Host) {
        let before = self.progress.tick;
        Stepper::new(&self.policy.compiled, &mut self.progress, Mode::Approved).event(event, host);
        self.progress.note_loss(before);
    }

    fn decide(&mut self, event: &Event, host: &Host, mode: Mode) -> Decision {
        let (policy, before) = (&*self.policy.compiled, self.progress.tick);
        let breaches = Stepper::new(policy, &mut self.progress, mode).event(event, host);
        let decision = Decision {
            obligations: self.obligations(),
            ..report::decision(policy, breaches, matches!(event, Event::ToolResult { .. }))
        };
        self.progress.note_loss(before);
        self.progress.failure().map_or(decision, report::unreadable)
    }

    /// What must still happen.
    pub fn obligations(&self) -> Vec<Obligation> {
        report::obligations(&self.policy.compiled, &self.progress)
    }

    /// The current state. After [`restore`](Self::restore), its secrets are redacted.
    pub fn state(&self) -> &State {
        &self.progress.state
    }

    /// The verdict if the conversation ended now, with each rule's first finding of each status.
    pub fn finish(&self) -> Audit {
        report::audit(&self.policy.compiled, &self.progress, self.progress.findings.clone())
    }

    /// `text` without secrets, those that this conversation has shown included.
    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.redactor().text(text)
    }

    /// Redacts every string in `value`.
    pub fn redact_json(&self, value: &mut Value) {
        self.redactor().json(value);
    }

    fn redactor(&self) -> Redactor<'_> {
        Redactor::new(&self.policy.compiled.analyzer, &self.progress.memory)
    }

    /// The monitor as one line of versioned JSON. It holds fingerprints of secrets, never a secret.
    pub fn save(&self) -> String {
        saved::save(&self.policy.compiled, self.progress.clone())
    }

    /// Continues a saved conversation. The policy may have been edited: facts go by their name,
    /// and clauses by what they say.
    pub fn restore(policy: &Policy, saved: &str) -> Result<Self, RestoreError> {
        snapshot::open(policy, saved.as_bytes(), None)
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Monitor")
            .field("policy", &self.policy)
            .field("events", &self.progress.tick)
            .finish()
    }
}
