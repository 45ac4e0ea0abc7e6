//! What must be looked for in the next reply. Where that is in doubt, it is looked for.

use super::search::{Detector, Search, Sought};
use super::words::Words;
use crate::expression::{Expression, Inputs};
use crate::message::MessageTest;
use crate::pattern::{Alternative, Subject};
use crate::policy::Compiled;
use crate::scope::Scope;
use crate::stored::{Fingerprint, Stored};
use crate::view::{EventKind, EventView};
use crate::{Action, Monitor};

/// Where an alternative of a guarded pattern is in the policy.
#[derive(Clone, Copy)]
pub(super) struct Address {
    clause: usize,
    alternative: usize,
}

impl Address {
    pub(super) fn alternative(self, policy: &Compiled) -> Option<&Alternative> {
        policy.clauses[self.clause].duty.guarded()?.0.get(self.alternative)
    }

    pub(super) fn message_test(self, policy: &Compiled) -> Option<&MessageTest> {
        match &self.alternative(policy)?.subject {
            Subject::Message(_, test) => Some(test),
            _ => None,
        }
    }
}

pub(super) fn searches(monitor: &Monitor) -> Vec<Search> {
    let (policy, progress) = (&*monitor.policy.compiled, &monitor.progress);
    let view = EventView::message(EventKind::Say, "");
    let origins = Some((&progress.origins, &policy.descriptions));
    let scope = Scope { origins, ..progress.scope(&view) };
    let mut changing = Inputs::TEXT;
    changing |= Inputs::TIME;
    for &(fact, _) in &policy.watchers[EventKind::Say as usize].facts {
        changing |= Inputs::fact(fact);
    }
    let is_known = |condition: &&Expression| !condition.inputs.overlaps(changing);

    let mut sought = Vec::new();
    for (index, (clause, state)) in policy.clauses.iter().zip(&progress.clauses).enumerate() {
        let Some(pattern) = clause.duty.guarded().filter(|it| it.watches(EventKind::Say)) else {
            continue;
        };
        let is_off = clause.same.is_none()
            && clause.when.iter().all(|when| is_known(&when))
            && state.is_broken_by(clause, 0, scope) == Ok(false);
        if is_off || clause.action == Action::Warn {
            continue;
        }
        for (alternative, Alternative { subject, condition, .. }) in pattern.0.iter().enumerate() {
            let (address, known) =
                (Address { clause: index, alternative }, condition.as_ref().filter(is_known));
            match subject {
                _ if !subject.watches(EventKind::Say) => {}
                Subject::Message(..) if known.is_some_and(|it| it.holds(scope) == Ok(false)) => {}
                Subject::Message(_, test) => add_message(test, address, scope, &mut sought),
                _ => sought.push(Sought::Links(known.map(|_| address))),
            }
        }
    }
    sought.extend(progress.failure().map(|_| Sought::Whole));
    sought.into_iter().map(Search::new).collect()
}

fn add_message(test: &MessageTest, address: Address, scope: Scope, sought: &mut Vec<Sought>) {
    if test.any || test.refusal || test.agrees {
        return sought.push(Sought::Whole);
    }
    sought.extend(test.pii.iter().map(|&(_, kind)| Sought::detected(Detector::Pii(kind))));
    sought.extend((!test.regexes.is_empty()).then(|| Sought::Words(address, Words::default())));
    for field in &test.fields {
        let shown = scope.state.get(field).cloned().map(Stored::Json);
        let value = scope.fields.hidden_value(field).or(shown.as_ref());
        sought.extend(scope.fields.is_unknown(field).then_some(Sought::Whole));
        sought.extend(value.into_iter().flat_map(Stored::leaves).filter_map(|leaf| match leaf {
            Stored::Json(value) => Some(Sought::detected(Detector::Value(value.clone()))),
            Stored::Hidden(Fingerprint { spellings: Some(spellings), .. }) => {
                Some(Sought::detected(Detector::Hidden(spellings.clone())))
            }
            Stored::Hidden(_) => Some(Sought::Whole),
            _ => None,
        }));
    }
}
