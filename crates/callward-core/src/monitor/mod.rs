//! The monitor: follows one conversation, an event at a time.
//!
//! `run` takes each event through two steps: `assess` judges it and changes nothing, then it is
//! committed to `progress`. Live, a stopped call or reply skips the second. `clause` holds the four obligations.

mod assess;
mod calls;
mod clause;
mod offline;
mod progress;
mod report;
mod run;
mod saved;
mod shown;
mod wording;

use std::borrow::Cow;
use std::fmt;

use callward_effects::Host;
use serde_json::Value;

use self::progress::Progress;
use self::run::{Mode, Stepper};
pub use self::saved::RestoreError;
use crate::redaction::Redactor;
use crate::{Audit, Decision, Event, Obligation, Policy, State};

/// Holds one live conversation to a policy. An event costs the same however many came before.
#[derive(Clone)]
pub struct Monitor {
    policy: Policy,
    progress: Progress,
}

impl Monitor {
    /// Starts a conversation with the host's `state`.
    pub fn new(policy: &Policy, state: State) -> Self {
        Self { policy: policy.clone(), progress: Progress::start(&policy.compiled, state, None) }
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
        Stepper::new(&self.policy.compiled, &mut self.progress, Mode::Approved).event(event, host);
    }

    fn decide(&mut self, event: &Event, host: &Host, mode: Mode) -> Decision {
        let breaches =
            Stepper::new(&self.policy.compiled, &mut self.progress, mode).event(event, host);
        Decision {
            obligations: self.obligations(),
            ..report::decision(
                &self.policy.compiled,
                breaches,
                matches!(event, Event::ToolResult { .. }),
            )
        }
    }

    /// What must still happen.
    pub fn obligations(&self) -> Vec<Obligation> {
        report::obligations(&self.policy.compiled, &self.progress)
    }

    /// The current state.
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
        saved::save(&self.policy.compiled, &self.progress)
    }

    /// Continues a saved conversation. The policy may have been edited: rules and facts go by name.
    pub fn restore(policy: &Policy, saved: &str) -> Result<Self, RestoreError> {
        Ok(Self { policy: policy.clone(), progress: saved::restore(&policy.compiled, saved)? })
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
