//! Which of a policy's patterns an event has to be matched against.

use crate::expression::Inputs;
use crate::fact::Fact;
use crate::moment::Sort;
use crate::pattern::Pattern;
use crate::rule::{Clause, Duty, Part};

/// The patterns that one sort of event can match.
pub(crate) struct Watchers {
    /// By the index of their fact.
    pub(crate) facts: Vec<usize>,
    pub(crate) clauses: Vec<Watcher>,
}

/// One pattern of a clause.
pub(crate) struct Watcher {
    pub(crate) clause: usize,
    pub(crate) part: Part,
    pub(crate) need: Need,
    /// What the clause's `when` reads.
    pub(crate) when: Inputs,
}

/// When a match matters, if the event leaves the clause's `when` as it was.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    Always,
    /// While `when` holds.
    WhileHeld,
    /// While an obligation is open, as none is met by what came before it.
    WhileOpen,
}

impl Watchers {
    pub(crate) fn of(sort: Sort, facts: &[Fact], clauses: &[Clause]) -> Self {
        let watcher = |index: usize, part| {
            let clause = &clauses[index];
            let pattern = clause.pattern(part).filter(|pattern| pattern.watches(sort))?;
            let when = clause.when.as_ref().map_or(Inputs::NONE, |when| when.inputs);
            Some(Watcher { clause: index, part, need: need(clause, part, pattern, sort), when })
        };
        Self {
            facts: (0..facts.len()).filter(|index| facts[*index].over.watches(sort)).collect(),
            clauses: (0..clauses.len())
                .flat_map(|index| Part::ALL.map(|part| watcher(index, part)))
                .flatten()
                .collect(),
        }
    }
}

/// A `same` or a `where` that cannot be evaluated is reported even if the match would not matter.
fn need(clause: &Clause, part: Part, pattern: &Pattern, sort: Sort) -> Need {
    let may_trigger = clause.after.as_ref().is_some_and(|after| after.watches(sort));
    match (&clause.duty, part) {
        _ if clause.same.is_some() => Need::Always,
        (Duty::Forbid(_) | Duty::Order { fresh: false, .. }, Part::Guarded) => Need::WhileHeld,
        (Duty::Require { .. }, Part::Required) if !may_trigger && !pattern.has_conditions() => {
            Need::WhileOpen
        }
        _ => Need::Always,
    }
}
