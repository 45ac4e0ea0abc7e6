//! What one monitor in memory decides on as much of a case as a front can carry.

use std::collections::{BTreeSet, VecDeque};

use callward_core::{Event, Example, Monitor, Outcome, State, Verdict};

use super::cases::Case;

/// What a front's protocol can carry.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    /// The user's messages.
    pub(super) prompts: bool,
    /// The agent's.
    pub(super) replies: bool,
    /// The host's state and its changes.
    pub(super) state: bool,
    /// Of the calls that a person is asked about, every so-manyth is approved; with 0, none is.
    pub(super) approves_every: usize,
}

impl Abilities {
    pub(super) const ALL: Self =
        Self { prompts: true, replies: true, state: true, approves_every: 2 };
}

pub(super) struct Expected {
    pub(super) steps: Vec<ExpectedStep>,
    pub(super) verdict: Verdict,
}

#[derive(Debug)]
pub(super) struct ExpectedStep {
    pub(super) event: Event,
    pub(super) outcome: Outcome,
    pub(super) rules: BTreeSet<String>,
    /// Whether a person then approves the call. Its result comes next.
    pub(super) is_approved: bool,
}

impl ExpectedStep {
    /// Whether the event is part of the conversation from here on.
    pub(super) fn happens(&self) -> bool {
        self.outcome == Outcome::Allow
            || self.is_approved
            || !matches!(self.event, Event::ToolCall(_) | Event::AgentMessage { .. })
    }
}

impl Expected {
    pub(super) fn of(case: &Case, abilities: Abilities) -> Self {
        let state = if abilities.state { case.state.clone() } else { State::new() };
        let (mut monitor, host) = (Monitor::new(&case.policy, state), Example::host());
        let carried = case.events.iter().filter(|event| match event {
            Event::UserMessage { .. } => abilities.prompts,
            Event::AgentMessage { .. } => abilities.replies,
            Event::StateChange { .. } => abilities.state,
            _ => true,
        });
        let mut events: VecDeque<_> = carried.cloned().collect();
        let (mut steps, mut asks) = (Vec::new(), 0);
        while let Some(event) = events.pop_front() {
            let decision = monitor.step(&event, &host);
            let mut is_approved = false;
            if let (Event::ToolCall(call), false) = (&event, decision.is_allowed()) {
                let is_result =
                    |it: &Event| matches!(it, Event::ToolResult { id, .. } if *id == call.id);
                let result = events.remove(events.iter().position(is_result).unwrap()).unwrap();
                if decision.outcome == Outcome::Ask {
                    is_approved = usize::checked_rem(asks, abilities.approves_every) == Some(0);
                    asks += 1;
                }
                if is_approved {
                    monitor.approve(&event, &host);
                    events.push_front(result);
                }
            }
            let (outcome, rules) = (decision.outcome, decision.rules.into_iter().collect());
            steps.push(ExpectedStep { event, outcome, rules, is_approved });
        }
        Self { steps, verdict: monitor.finish().verdict }
    }

    /// Holds a front to each step. `front` sends the event, and approves it if the step says so.
    pub(super) fn check(&self, case: &Case, mut front: impl FnMut(&ExpectedStep) -> Observed) {
        for (index, step) in self.steps.iter().enumerate() {
            let observed = front(step);
            let agrees = match &observed {
                Observed::Decision(outcome, rules) => {
                    *outcome == step.outcome
                        && rules.iter().cloned().collect::<BTreeSet<_>>() == step.rules
                }
                Observed::Passed => step.outcome == Outcome::Allow,
                Observed::Stopped(text) => {
                    let ids = case.policy.rules().iter().map(|rule| rule.id().to_owned());
                    let named = ids.filter(|id| text.contains(&format!("{id}:")));
                    // A turn's end also names the rules whose deadline has come.
                    let named = named.filter(|id| !id.starts_with(super::cases::DUTY));
                    step.outcome != Outcome::Allow && named.collect::<BTreeSet<_>>() == step.rules
                }
            };
            let events: Vec<_> = self.steps[..=index].iter().map(|step| &step.event).collect();
            assert!(
                agrees,
                "seed {}: {observed:?}, but the monitor gives {:?} {:?}\n{}\n{}",
                case.seed,
                step.outcome,
                step.rules,
                case.document,
                serde_json::json!({"state": case.state, "events": events}),
            );
        }
    }
}

/// What a front made of an event, as far as its protocol shows.
#[derive(Debug)]
pub(super) enum Observed {
    Decision(Outcome, Vec<String>),
    Passed,
    /// With the words that say why.
    Stopped(String),
}
