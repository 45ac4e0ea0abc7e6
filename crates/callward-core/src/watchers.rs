//! Which of a policy's patterns and clauses an event has to be held against.

use std::sync::Arc;

use crate::Deadline;
use crate::expression::Inputs;
use crate::fact::Fact;
use crate::pattern::{Outline, Pattern};
use crate::regex_set::RegexSet;
use crate::rule::{Clause, Duty, PatternSlot};
use crate::view::EventKind;

/// The patterns that one kind of event can match.
pub(crate) struct WatchList {
    /// By the index of their fact.
    pub(crate) facts: Vec<(usize, Outline)>,
    pub(crate) clauses: Vec<WatchedPattern>,
    /// The speaker's expressions, if a fact holds every message against them anyway.
    pub(crate) set: Option<Arc<RegexSet>>,
}

/// One pattern of a clause.
pub(crate) struct WatchedPattern {
    pub(crate) clause: usize,
    pub(crate) part: PatternSlot,
    pub(crate) outline: Outline,
    pub(crate) need: Relevance,
    /// What the clause's `when` reads.
    pub(crate) when: Inputs,
}

/// When a match matters, if the event leaves the clause's `when` as it was.
#[derive(Clone, Copy)]
pub(crate) enum Relevance {
    Always,
    /// While `when` holds.
    WhileHeld,
    /// While an obligation is open, as none is met by what came before it.
    WhileOpen,
}

/// The clauses that the monitor goes through between events, by their index.
pub(crate) struct ClauseGroups {
    /// Those with a `when`, and what that reads.
    triggered: Vec<(usize, Inputs)>,
    /// Those that fall due at the end of a turn.
    pub(crate) due_by_turn: Vec<usize>,
    /// Those that start anew with every turn.
    pub(crate) renewed: Vec<usize>,
}

impl ClauseGroups {
    pub(crate) fn of(clauses: &[Clause]) -> Self {
        let all = || clauses.iter().enumerate();
        let having = |test: fn(&Duty) -> bool| {
            all().filter(|(_, clause)| test(&clause.duty)).map(|(index, _)| index).collect()
        };
        Self {
            triggered: all()
                .filter_map(|(index, clause)| Some((index, clause.when.as_ref()?.inputs)))
                .collect(),
            due_by_turn: having(|duty| duty.deadline() == Some(Deadline::Turn)),
            renewed: having(|duty| matches!(duty, Duty::Require { every_turn: true, .. })),
        }
    }

    /// The clauses whose `when` reads something that has `changed`.
    pub(crate) fn reading(&self, changed: Inputs) -> impl Iterator<Item = usize> {
        self.triggered
            .iter()
            .filter(move |(_, inputs)| inputs.overlaps(changed))
            .map(|(index, _)| *index)
    }
}

impl WatchList {
    pub(crate) fn of(kind: EventKind, facts: &[Fact], clauses: &[Clause]) -> Self {
        let watcher = |index: usize, part| {
            let clause = &clauses[index];
            let pattern = clause.pattern(part).filter(|pattern| pattern.watches(kind))?;
            let when = clause.when.as_ref().map_or(Inputs::NONE, |when| when.inputs);
            Some(WatchedPattern {
                clause: index,
                part,
                outline: pattern.outline(kind),
                need: need(clause, part, pattern, kind),
                when,
            })
        };
        Self {
            facts: (0..facts.len())
                .filter(|index| facts[*index].over.watches(kind))
                .map(|index| (index, facts[index].over.outline(kind)))
                .collect(),
            clauses: (0..clauses.len())
                .flat_map(|index| PatternSlot::ALL.map(|part| watcher(index, part)))
                .flatten()
                .collect(),
            set: facts.iter().find_map(|fact| fact.over.set(kind)).cloned(),
        }
    }
}

/// A `same` or a `where` that cannot be evaluated is reported even if the match would not matter.
fn need(clause: &Clause, part: PatternSlot, pattern: &Pattern, kind: EventKind) -> Relevance {
    let may_trigger = clause.after.as_ref().is_some_and(|after| after.watches(kind));
    match (&clause.duty, part) {
        // Only an act changes no state, and so leaves a `when` as it was unless it changes a fact.
        _ if !matches!(kind, EventKind::Call | EventKind::Say) => Relevance::Always,
        _ if clause.same.is_some() => Relevance::Always,
        (Duty::Forbid(_) | Duty::Order { fresh: false, .. }, PatternSlot::Guarded) => {
            Relevance::WhileHeld
        }
        (Duty::Require { .. }, PatternSlot::Required)
            if !may_trigger && !pattern.has_conditions() =>
        {
            Relevance::WhileOpen
        }
        _ => Relevance::Always,
    }
}
