//! Judging one event, which changes nothing.

use callward_effects::Host;

use super::clause::MatchRole;
use super::progress::Progress;
use super::report::Breach;
use super::wording;
use crate::expression::Inputs;
use crate::fact_value::FactValue;
use crate::fault::Fault;
use crate::pattern::{Hit, Pattern};
use crate::policy::Compiled;
use crate::rule::{Clause, Duty, PatternSlot};
use crate::scope::Scope;
use crate::table::{Key, key};
use crate::view::{EventKind, EventView};
use crate::watchers::Relevance;

/// What an event breaks, and what recording it would change.
#[derive(Default)]
pub(super) struct Assessment {
    pub(super) breaches: Vec<Breach>,
    /// All facts, if the event changes any.
    pub(super) facts: Option<Vec<FactValue>>,
    /// Those that it changes.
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
    let (facts, changed) = judge.facts(before);
    let scope = Scope { facts: facts.as_deref().unwrap_or(before.facts), ..before };
    for watcher in &policy.watchers[view.kind as usize].clauses {
        let clause_state = &progress.clauses[watcher.clause];
        let is_needed = match watcher.need {
            Relevance::WhileHeld => clause_state.may_hold(),
            Relevance::WhileOpen => !clause_state.open.is_empty(),
            Relevance::Always => true,
        };
        if (is_needed || watcher.when.overlaps(changed))
            && let Some(pattern) = policy.clauses[watcher.clause].pattern(watcher.part)
            && pattern.may_match(view)
        {
            judge.clause(watcher.clause, watcher.part, pattern, scope);
        }
    }
    if view.kind == EventKind::Call && progress.has_faults {
        judge.broken_triggers(scope);
    }
    Assessment { breaches: judge.breaches, facts, changed, entries: judge.entries }
}

struct Assessor<'a> {
    policy: &'a Compiled,
    progress: &'a Progress,
    host: &'a Host<'a>,
    breaches: Vec<Breach>,
    entries: Vec<ClauseMatch>,
}

impl Assessor<'_> {
    fn facts(&mut self, scope: Scope) -> (Option<Vec<FactValue>>, Inputs) {
        let (mut facts, mut changed) = (None, Inputs::NONE);
        for &index in &self.policy.watchers[scope.view.kind as usize].facts {
            let fact = &self.policy.facts[index];
            match fact.advance(&scope.facts[index], scope, self.progress.tick + 1) {
                Ok(None) => {}
                Ok(Some(held)) => {
                    facts.get_or_insert_with(|| scope.facts.to_vec())[index] = held;
                    changed |= Inputs::fact(index);
                }
                Err(fault) => {
                    let fault = Fault::Failed(format!("facts.{}: {fault}", fact.name));
                    for (at, clause) in self.policy.clauses.iter().enumerate() {
                        if self.policy.rules[clause.rule].facts.contains(&index) {
                            self.breach(at, scope, &Hit::default(), Some(&fault));
                        }
                    }
                }
            }
        }
        (facts, changed)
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
        let key = match keyed(clause, scope) {
            Ok((key, _)) => key,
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
        let (key, label) = match keyed(clause, scope) {
            Ok(keyed) => keyed,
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
        let obliges =
            may_oblige && clause.when.as_ref().is_none_or(|when| when.holds(scope) == Ok(true));
        self.entries.push(ClauseMatch { obliges: obliges.then_some(label), ..entry });
    }

    /// While nobody can tell whether an obligation has started, no call goes through.
    fn broken_triggers(&mut self, scope: Scope) {
        for (index, (clause, clause_state)) in
            self.policy.clauses.iter().zip(&self.progress.clauses).enumerate()
        {
            if clause_state.fault.is_some() && clause.duty.deadline().is_some() {
                self.breach(index, scope, &Hit::default(), clause_state.fault.as_ref());
            }
        }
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
        self.breaches.push(Breach {
            clause,
            is_clear: fault.is_none(),
            evidence: wording::evidence(scope.view, hit, fault, &redactor),
            target: target.filter(|it| !it.is_empty()).map(|it| redactor.text(it).into_owned()),
            trace: hit.act.and_then(|act| act.trace.clone()),
        });
    }
}

/// The event's key under `clause`, and the value behind it.
fn keyed(clause: &Clause, scope: Scope) -> Result<(Key, String), Fault> {
    clause
        .same
        .as_ref()
        .map_or(Ok((0, String::new())), |same| same.key(scope).map(|value| (key(&value), value)))
}
