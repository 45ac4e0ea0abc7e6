//! Assessing a call, which the system's locked rules see with the system's settings alone.

use callward_effects::{Analysis, Effect, Host};

use super::assess::{Assessment, assess};
use super::progress::Progress;
use crate::Call;
use crate::origin::Judged;
use crate::policy::{Compiled, SystemView};
use crate::view::EventView;

/// What `call` breaks, what it does, and what its acts are.
pub(super) fn assess_call(
    policy: &Compiled,
    progress: &Progress,
    call: &Call,
    host: &Host,
) -> (Assessment, Analysis, Judged) {
    let assessed = |effects: &[Effect], judged: &Judged| {
        let view = EventView::call(&call.tool, &call.arguments, effects, host);
        assess(policy, progress, &view.with_acts(&judged.acts), host)
    };
    let own = progress.analyze(policy, call, host);
    let Some(view) = policy.system_view.as_ref().filter(|_| policy.needs_effects) else {
        let judged = progress.judge_call(policy, call, &own.effects);
        return (assessed(&own.effects, &judged), own, judged);
    };
    let system = view.analyzer.analyze(&call.tool, &call.arguments, host, &progress.memory);
    let followed = if view.has_origins { &system.effects } else { &own.effects };
    let judged = progress.judge_call(policy, call, followed);
    let assessment =
        merged(policy, view, assessed(&own.effects, &judged), assessed(&system.effects, &judged));
    // A tool that a later file has described anew must not hide what it wrote.
    let mut rest = own.effects.iter();
    let is_kept = |it: &Effect| rest.any(|own| own.kind == it.kind && own.target == it.target);
    let is_whole = system.effects.iter().all(is_kept);
    let marks = if is_whole { own.marks } else { system.marks };
    let effects = if view.has_origins { system.effects } else { own.effects };
    (assessment, Analysis { effects, marks }, judged)
}

/// A locked rule is broken if it is under either view, and remembers only what the system's shows.
fn merged(
    policy: &Compiled,
    view: &SystemView,
    mut own: Assessment,
    system: Assessment,
) -> Assessment {
    own.updates.retain(|update| update.index >= view.facts);
    own.updates.extend(system.updates.into_iter().filter(|update| update.index < view.facts));
    own.entries.retain(|entry| !view.clauses[entry.clause]);
    own.entries.extend(system.entries.into_iter().filter(|entry| view.clauses[entry.clause]));
    own.changed |= system.changed;
    for breach in system.breaches.into_iter().filter(|breach| view.clauses[breach.clause]) {
        let clause = &policy.clauses[breach.clause];
        match own.breaches.iter_mut().find(|it| policy.clauses[it.clause].rule == clause.rule) {
            Some(known) if policy.clauses[known.clause].action < clause.action => *known = breach,
            Some(_) => {}
            None => own.breaches.push(breach),
        }
    }
    own
}
