//! All that the monitor remembers of one conversation.

use std::sync::Arc;

use callward_effects::{Analysis, Host, Memory};
use serde::{Deserialize, Serialize};

use super::calls::{Calls, Unanswered};
use super::clause::ClauseState;
use crate::expression::Inputs;
use crate::fact_value::FactState;
use crate::ledger::Tick;
use crate::origin::Origins;
use crate::policy::Compiled;
use crate::redaction::Redactor;
use crate::scope::{FieldNotes, Scope};
use crate::table::{Backing, Storable};
use crate::time::{Seconds, parse_event_time};
use crate::view::EventView;
use crate::{Call, Finding, State};

/// Facts and clauses are not serialised with it: `snapshot` stores them by name and by content.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The latest event that was recorded.
    #[serde(rename = "events")]
    pub(super) tick: Tick,
    /// The agent's latest call or message.
    pub(super) acted: Option<Tick>,
    pub(super) state: State,
    #[serde(default)]
    pub(super) fields: FieldNotes,
    /// The latest time that the host or an event gave, if the policy reads it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) now: Option<Seconds>,
    /// In an audit whose policy reads it, the state at the end.
    #[serde(skip)]
    pub(super) final_state: Option<State>,
    /// One for each of the policy's facts.
    #[serde(skip)]
    pub(super) facts: Vec<FactState>,
    /// One for each of the policy's clauses.
    #[serde(skip)]
    pub(super) clauses: Vec<ClauseState>,
    /// Whether any of `clauses` has a fault.
    #[serde(skip)]
    pub(super) has_faults: bool,
    pub(super) calls: Calls,
    pub(super) memory: Memory,
    #[serde(default, skip_serializing_if = "Origins::is_blank")]
    pub(super) origins: Origins,
    pub(super) findings: Vec<Finding>,
    /// How many tables have been given records.
    #[serde(default)]
    pub(super) numbered_tables: u64,
    #[serde(skip)]
    pub(super) backing: Option<Arc<Backing>>,
    /// Why a record could not be read for an event that was recorded all the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) lost: Option<String>,
}

impl Progress {
    pub(super) fn start(policy: &Compiled, state: State, final_state: Option<State>) -> Self {
        let facts = policy.facts.iter().map(|fact| fact.start()).collect();
        let clauses = policy.clauses.iter().map(|_| ClauseState::default()).collect();
        let mut progress = Self { state, final_state, facts, clauses, ..Self::default() };
        if policy.reads.origins {
            progress.origins.read_state(&progress.state);
        }
        progress.look(policy, 0..policy.clauses.len());
        progress
    }

    /// Every table that it holds.
    pub(super) fn tables(&mut self) -> Vec<&mut dyn Storable> {
        let mut tables: Vec<&mut dyn Storable> = self.origins.tables().into();
        for ClauseState { tracks, open, .. } in &mut self.clauses {
            tables.extend([tracks as &mut dyn Storable, &mut open.links]);
        }
        tables.extend(self.facts.iter_mut().map(|fact| &mut fact.keyed as &mut dyn Storable));
        tables
    }

    /// Why what it remembers cannot be trusted.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.lost.as_deref().or_else(|| self.backing.as_ref()?.failure())
    }

    /// Notes for good that a record could not be read, if an event has been recorded `since` without it.
    pub(super) fn note_loss(&mut self, since: Tick) {
        if self.tick != since {
            self.lost = self.failure().map(str::to_owned);
        }
    }

    pub(super) fn scope<'a>(&'a self, view: &'a EventView) -> Scope<'a> {
        Scope {
            view,
            effect: None,
            item: None,
            act: None,
            origins: None,
            state: &self.state,
            fields: &self.fields,
            final_state: self.final_state.as_ref(),
            facts: &self.facts,
            updates: &[],
            now: self.now,
        }
    }

    /// Takes the time from an event or recording that gives one.
    pub(super) fn read_time(&mut self, policy: &Compiled, time: Option<&str>) {
        if let Some(time) = time.filter(|_| policy.reads.time) {
            self.now = parse_event_time(time);
        }
    }

    /// What `call` would do at this point, if any rule asks.
    pub(super) fn analyze(&self, policy: &Compiled, call: &Call, host: &Host) -> Analysis {
        if policy.needs_effects {
            policy.analyzer.analyze(&call.tool, &call.arguments, host, &self.memory)
        } else {
            Analysis::default()
        }
    }

    /// What makes evidence safe to show.
    pub(super) fn redactor<'a>(&'a self, policy: &'a Compiled) -> Redactor<'a> {
        let states = [&self.state].into_iter().chain(&self.final_state);
        Redactor::showing(&policy.analyzer, &policy.private, &self.memory, states)
            .knowing(&policy.private, &self.fields)
    }

    /// Lets `update` change the state of each of the `chosen` clauses, given the scope between events.
    pub(super) fn update_clauses(
        &mut self,
        chosen: impl IntoIterator<Item = usize>,
        mut update: impl FnMut(usize, &mut ClauseState, Scope),
    ) {
        let (mut clauses, between) = (std::mem::take(&mut self.clauses), EventView::change(None));
        let scope = self.scope(&between);
        chosen.into_iter().for_each(|index| update(index, &mut clauses[index], scope));
        self.clauses = clauses;
    }

    /// Evaluates the `when` of each of the `chosen` clauses again.
    pub(super) fn look(&mut self, policy: &Compiled, chosen: impl IntoIterator<Item = usize>) {
        let (now, acted, mut may_have_faults) = (self.tick, self.acted, self.has_faults);
        self.update_clauses(chosen, |index, clause_state, scope| {
            let clause = &policy.clauses[index];
            let holds = clause.when.as_ref().map_or(Ok(true), |when| when.holds(scope));
            may_have_faults |= holds.is_err();
            clause_state.look(clause, holds, now, acted);
        });
        self.has_faults = may_have_faults && self.clauses.iter().any(|it| it.fault.is_some());
    }

    /// Evaluates every `when`, as the policy may have been edited. Time alone starts an obligation only with an event.
    pub(super) fn look_after_opening(&mut self, policy: &Compiled) {
        let timed: Vec<_> = policy.groups.reading(Inputs::TIME).collect();
        self.update_clauses(timed.iter().copied(), |index, clause_state, scope| {
            clause_state.fault =
                policy.clauses[index].when.as_ref().and_then(|when| when.holds(scope).err());
        });
        self.has_faults = !timed.is_empty();
        self.look(
            policy,
            (0..policy.clauses.len()).filter(|index| timed.binary_search(index).is_err()),
        );
    }

    /// Keeps all that `call` counted toward, or takes it back if it failed. Gives the facts that this changes.
    pub(super) fn settle(&mut self, call: &Unanswered, failed: bool) -> Inputs {
        let mut changed = Inputs::NONE;
        for (index, held) in self.facts.iter_mut().enumerate() {
            if held.value.settle(call.tick, failed) && failed {
                changed |= Inputs::fact(index);
            }
        }
        for &(index, key) in &call.folded {
            self.facts[index].settle_key(key, call.tick, failed);
            changed |= if failed { Inputs::fact(index) } else { Inputs::NONE };
        }
        for &(clause, key) in &call.counted {
            self.clauses[clause].settle(key, call.tick, failed);
        }
        changed
    }
}
