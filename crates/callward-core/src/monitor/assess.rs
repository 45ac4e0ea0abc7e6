//! Judging one event, which changes nothing.

use callward_effects::Host;

use super::clause::MatchRole;
use super::progress::Progress;
use super::report::Breach;
use super::{cause, wording};
use crate::expression::Inputs;
use crate::fact::Fold;
use crate::fact_value::{FactUpdate, FactValue};
use crate::fault::Fault;
use crate::pattern::{Hit, Outline, Pattern, Subject};
use crate::policy::Compiled;
use crate::rule::{Clause, Duty, PatternSlot};
use crate::scope::Scope;
use crate::table::Key;
use crate::view::{EventKind, EventView};
use crate::watchers::Relevance;

/// What an event breaks, and what recording it would change.
#[derive(Default)]
pub(super) struct Assessment {
    pub(super) breaches: Vec<Breach>,
    pub(super) updates: Vec<FactUpdate>,
    /// The facts that it changes, and the time if that matters.
    pub(super) changed: Inputs,
    pub(super) entries: Vec<ClauseMatch>,
}

/// A match that a clause must remember.
pub(super) struct ClauseMatch {
    pub(super) clause: usize,
    pub(super) role: MatchRole,
    pub(super) key: Key,
    pub(super) provisional: bool,
    /// If the match starts an obligation, its `same` value.
    pub(super) obliges: Option<String>,
}

pub(super) fn assess(
    policy: &Compiled,
    progress: &Progress,
    view: &EventView,
    host: &Host,
) -> Assessment {
    let mut judge = Assessor { policy, progress, host, breaches: Vec::new(), entries: Vec::new() };
    let origins = Some((&progress.origins, &policy.descriptions));
    let before = Scope { origins, ..progress.scope(view) };
    let watchers = &policy.watchers[view.kind as usize];
    let outline = Outline::of(view, watchers.set.as_deref());
    let facts = watchers.facts.iter().filter(|(_, watched)| watched.overlaps(outline));
    let (updates, mut changed) = judge.facts(facts.map(|(index, _)| *index), before);
    changed |= if policy.reads.time { Inputs::TIME } else { Inputs::NONE };
    let scope = Scope { updates: &updates, ..before };
    for watcher in watchers.clauses.iter().filter(|it| it.outline.overlaps(outline)) {
        let clause_state = &progress.clauses[watcher.clause];
        let is_needed = match watcher.need {
            Relevance::WhileHeld => clause_state.may_hold(),
            Relevance::WhileOpen => !clause_state.open.is_empty(),
            Relevance::Always => true,
        };
        if (is_needed || watcher.when.overlaps(changed))
            && let Some(pattern) = policy.clauses[watcher.clause].pattern(watcher.part)
        {
            judge.clause(watcher.clause, watcher.part, pattern, scope);
        }
    }
    if view.kind == EventKind::Call && progress.has_faults {
        judge.broken_triggers(scope);
    }
    Assessment { breaches: judge.breaches, updates, changed, entries: judge.entries }
}

struct Assessor<'a> {
    policy: &'a Compiled,
    progress: &'a Progress,
    host: &'a Host<'a>,
    breaches: Vec<Breach>,
    entries: Vec<ClauseMatch>,
}

impl Assessor<'_> {
    fn facts(
        &mut self,
        chosen: impl Iterator<Item = usize>,
        scope: Scope,
    ) -> (Vec<FactUpdate>, Inputs) {
        let (policy, tick) = (self.policy, self.progress.tick + 1);
        let (mut updates, mut changed) = (Vec::new(), Inputs::NONE);
        for index in chosen {
            policy.facts[index].advance(&scope.facts[index], scope, tick, |key, value| {
                if let Some(value) =
                    value.map_or_else(|fault| self.unfolded(index, key, scope, &fault), Some)
                {
                    updates.push(FactUpdate { index, key, value });
                    changed |= Inputs::fact(index);
                }
            });
        }
        (updates, changed)
    }

    /// What a fact becomes when it cannot fold in the event.
    ///
    /// A call or reply is stopped by the rules that count on the fact. Any other event has happened, and is
    /// nobody's breach: the fact is unknown, and stops whatever comes to depend on it.
    fn unfolded(
        &mut self,
        index: usize,
        key: Option<Key>,
        scope: Scope,
        fault: &Fault,
    ) -> Option<FactValue> {
        let fact = &self.policy.facts[index];
        if matches!(scope.view.kind, EventKind::Call | EventKind::Say) {
            let fault = Fault::Failed(format!("facts.{}: {fault}", fact.name));
            for (at, clause) in self.policy.clauses.iter().enumerate() {
                if self.policy.rules[clause.rule].facts.contains(&index) {
                    self.breach(at, scope, &Hit::default(), Some(&fault));
                }
            }
            return None;
        }
        let is_unaffected = match (&*scope.fact(index, key), &fact.fold) {
            (FactValue::Flag(ledger), _) => ledger.settled_tick().is_some(),
            // An event without the key is no record of anything.
            (_, Fold::Remember(_)) => fact.by.is_some() && key.is_none() && fault.is_lack(),
            (held, _) => matches!(held, FactValue::Unknown(..)),
        };
        let cause = || self.progress.redactor(self.policy).excerpt(&fault.to_string());
        (!is_unaffected).then(|| FactValue::Unknown(self.progress.tick + 1, cause()))
    }

    fn clause(&mut self, index: usize, part: PatternSlot, pattern: &Pattern, scope: Scope) {
        pattern.each_hit(scope, |hit| {
            let scope = hit.narrow(scope);
            match part {
                PatternSlot::Guarded => self.guarded(index, scope, &hit),
                PatternSlot::Trigger => self.remembered(index, MatchRole::Trigger, scope, &hit),
                PatternSlot::Required => self.remembered(index, MatchRole::Required, scope, &hit),
            }
        });
    }

    /// The event matches a `forbid` or `before` pattern.
    fn guarded(&mut self, index: usize, scope: Scope, hit: &Hit) {
        let clause = &self.policy.clauses[index];
        if self.policy.rules[clause.rule].is_lifted(scope, self.host) {
            return;
        }
        let key = match key_under(clause, scope) {
            Ok(key) => key,
            Err(fault) => return self.breach(index, scope, hit, Some(&fault)),
        };
        match self.progress.clauses[index].is_broken_by(clause, key, scope) {
            Ok(false) => {}
            Ok(true) => self.breach(index, scope, hit, hit.fault.as_ref()),
            Err(fault) => self.breach(index, scope, hit, Some(&fault)),
        }
        if let Duty::Order { fresh: true, .. } = clause.duty {
            self.entries.push(ClauseMatch {
                clause: index,
                role: MatchRole::Use,
                key,
                provisional: hit.provisional,
                obliges: None,
            });
        }
    }

    /// The event matches an `after` or `require` pattern.
    fn remembered(&mut self, index: usize, role: MatchRole, scope: Scope, hit: &Hit) {
        let clause = &self.policy.clauses[index];
        let may_oblige = role == MatchRole::Trigger && clause.duty.deadline().is_some();
        if may_oblige && self.policy.rules[clause.rule].is_lifted(scope, self.host) {
            return;
        }
        let key = match key_under(clause, scope) {
            Ok(key) => key,
            Err(fault) => return self.breach(index, scope, hit, Some(&fault)),
        };
        let entry =
            ClauseMatch { clause: index, role, key, provisional: hit.provisional, obliges: None };
        if let Some(fault) = &hit.fault {
            self.breach(index, scope, hit, Some(fault));
            self.entries.extend(
                (role == MatchRole::Trigger)
                    .then_some(ClauseMatch { role: MatchRole::DoubtfulTrigger, ..entry }),
            );
            return;
        }
        let label =
            || clause.same.as_ref().and_then(|same| same.label(scope).ok()).unwrap_or_default();
        let obliges =
            may_oblige && clause.when.as_ref().is_none_or(|when| when.holds(scope) == Ok(true));
        self.entries.push(ClauseMatch { obliges: obliges.then(label), ..entry });
    }

    /// While nobody can tell whether an obligation has started, no call goes through.
    fn broken_triggers(&mut self, scope: Scope) {
        for (index, (clause, clause_state)) in
            self.policy.clauses.iter().zip(&self.progress.clauses).enumerate()
        {
            // A trigger that only lacked the time has it now.
            let is_broken = || {
                clause.when.as_ref().is_some_and(|when| {
                    !when.inputs.overlaps(Inputs::TIME) || when.holds(scope).is_err()
                })
            };
            if clause_state.fault.is_some()
                && clause.duty.deadline().is_some()
                && is_broken()
                && !self.may_mend(clause, scope)
            {
                self.breach(index, scope, &Hit::default(), clause_state.fault.as_ref());
            }
        }
    }

    /// Whether the call's result could give a value to a fact that `clause` needs and that is unknown.
    fn may_mend(&self, clause: &Clause, scope: Scope) -> bool {
        let is_source = |subject: &Subject| {
            subject.watches(EventKind::Result)
                && matches!(subject, Subject::Tool { names, .. } if names.contains_tool(scope.view.tool))
        };
        self.policy.rules[clause.rule].facts.iter().any(|&index| {
            let fact = &self.policy.facts[index];
            matches!(
                (&scope.facts[index].value, &fact.fold),
                (FactValue::Unknown(..), Fold::Flag | Fold::Remember(_))
            ) && fact.over.0.iter().any(|it| is_source(&it.subject))
        })
    }

    /// Notes that the event breaks a clause or, given a fault, that it may.
    fn breach(&mut self, clause: usize, scope: Scope, hit: &Hit, fault: Option<&Fault>) {
        let rule_of = |index: usize| self.policy.clauses[index].rule;
        let gravity = |index: usize, is_clear: bool| (self.policy.clauses[index].action, is_clear);
        // One breach a rule: the gravest, and of those the first.
        if let Some(at) =
            self.breaches.iter().position(|known| rule_of(known.clause) == rule_of(clause))
        {
            if gravity(self.breaches[at].clause, self.breaches[at].is_clear)
                >= gravity(clause, fault.is_none())
            {
                return;
            }
            self.breaches.remove(at);
        }
        let redactor = self.progress.redactor(self.policy);
        let target = hit.effect.map(|it| &it.target).or(hit.act.map(|it| &it.target));
        let (broken, facts) = (&self.policy.clauses[clause], &self.policy.facts[..]);
        // A fact may hold a part of the very result that is withheld.
        let known = if scope.view.kind == EventKind::Result {
            Scope { updates: &[], ..scope }
        } else {
            scope
        };
        let key = || key_under(broken, scope).ok();
        let trigger =
            broken.after.as_ref().and_then(|_| self.progress.clauses[clause].triggered_at(key()?));
        self.breaches.push(Breach {
            clause,
            texts: wording::filled(broken, known, facts, &redactor),
            why: cause::causes(
                trigger,
                [broken.when.as_ref(), hit.condition],
                scope,
                facts,
                &redactor,
            ),
            is_clear: fault.is_none(),
            evidence: wording::evidence(scope.view, hit, fault, &redactor),
            target: target.filter(|it| !it.is_empty()).map(|it| redactor.text(it).into_owned()),
            trace: hit.act.and_then(|act| act.trace.clone()),
        });
    }
}

fn key_under(clause: &Clause, scope: Scope) -> Result<Key, Fault> {
    clause.same.as_ref().map_or(Ok(0), |same| same.key(scope))
}
