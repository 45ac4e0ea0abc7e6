//! Taking one event through the monitor.

use std::collections::BTreeMap;

use callward_effects::{Analysis, Host};
use serde_json::Value;

use super::assess::{Assessment, assess};
use super::calls::{Counted, Unanswered};
use super::progress::Progress;
use super::report::{self, Breach};
use super::system::assess_call;
use crate::expression::{Inputs, are_equal};
use crate::fact_value::FactUpdate;
use crate::fault::Fault;
use crate::names::{ToolName, unknown};
use crate::policy::Compiled;
use crate::stored::Stored;
use crate::view::{EventKind, EventView};
use crate::{Action, Call, Event, Finding, State, Status};

/// What becomes of an event once it is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// A call or reply that is stopped never happened.
    Enforce,
    /// It happened, and each rule keeps its first finding.
    Shadow,
    /// It happened with a person's approval, so is no finding.
    Approved,
    /// It happened, and every finding is kept.
    Audit,
}

pub(super) struct Stepper<'a> {
    policy: &'a Compiled,
    progress: &'a mut Progress,
    mode: Mode,
    /// The state fields and facts that have changed since the triggers were last looked at.
    changed: Inputs,
}

impl<'a> Stepper<'a> {
    pub(super) fn new(policy: &'a Compiled, progress: &'a mut Progress, mode: Mode) -> Self {
        Self { policy, progress, mode, changed: Inputs::NONE }
    }

    /// Judges and records an event, and gives what the event itself breaks.
    pub(super) fn event(&mut self, event: &Event, host: &Host) -> Vec<Breach> {
        self.progress.read_time(self.policy, event.time());
        match event {
            Event::UserMessage { text, .. } => self.user_message(text, host),
            Event::AgentMessage { text, .. } => self.agent_message(text, host),
            Event::ToolCall(call) => self.call(call, host),
            Event::ToolResult { id, result, error, beside, .. } => {
                self.result(id, result, beside, *error, host)
            }
            Event::StateChange { changes, reset, .. } => {
                self.report_unknown_facts(reset);
                self.reset_facts(|fact| reset.contains(&fact.name));
                self.change_state(changes);
                self.progress.read_origins(self.policy, |origins, _| origins.read_state(changes));
                self.happen(&EventView::change(Some(changes)), host)
            }
            Event::OutsideText { source, text, lure, .. } => {
                self.progress.read_origins(self.policy, |origins, arrival| {
                    origins.read_outside(source, text, *lure, arrival)
                });
                self.happen(&EventView::change(None), host)
            }
        }
    }

    fn user_message(&mut self, text: &str, host: &Host) -> Vec<Breach> {
        self.close_turn();
        self.progress
            .read_origins(self.policy, |it, arrival| it.read_user(text, host.home, arrival));
        let breaches = self.happen(&EventView::message(EventKind::User, text), host);
        let (clauses, now, acted) = (&self.policy.clauses, self.progress.tick, self.progress.acted);
        self.progress.update_clauses(
            self.policy.groups.renewed.iter().copied(),
            |index, clause_state, scope| clause_state.renew(&clauses[index], scope, now, acted),
        );
        breaches
    }

    fn agent_message(&mut self, text: &str, host: &Host) -> Vec<Breach> {
        let acts = self.progress.judge_reply(self.policy, text);
        let view = EventView::message(EventKind::Say, text).with_acts(&acts);
        let mut assessment = self.assess(&view, host);
        if self.goes_ahead(&assessment) {
            self.progress.read_origins(self.policy, |origins, _| origins.read_reply(text));
            self.commit(&mut assessment, true);
        }
        assessment.breaches
    }

    fn call(&mut self, call: &Call, host: &Host) -> Vec<Breach> {
        let host = call.host(host);
        let (assessment, Analysis { effects, marks }, judged) =
            assess_call(self.policy, self.progress, call, &host);
        let mut assessment = self.excused(assessment);
        if !self.goes_ahead(&assessment) {
            return assessment.breaches;
        }
        let tick = self.progress.tick + 1;
        let provisional = assessment.updates.iter().filter(|it| it.value.depends_on(tick));
        let folded: Vec<_> = provisional.filter_map(|it| Some((it.index, it.key?))).collect();
        let counted = self.commit(&mut assessment, true);
        self.progress.memory.absorb(marks);
        let is_approved = self.mode == Mode::Approved;
        let result = self.progress.read_origins(self.policy, |origins, _| {
            if is_approved {
                origins.approve(&judged.acts);
            }
            origins.note_call(&judged, &call.arguments, &effects)
        });
        let is_awaited = self.policy.awaited.contains_tool(ToolName::new(&call.tool));
        let is_provisional = !counted.is_empty()
            || !folded.is_empty()
            || self.progress.facts.iter().any(|held| held.value.depends_on(tick));
        // A call that reuses a waiting call's id is kept too, or its result would go to that one.
        if is_awaited
            || is_provisional
            || self.policy.reads.origins
            || self.progress.calls.has(&call.id)
        {
            let args = if is_awaited { self.late_arguments(&call.arguments) } else { Value::Null };
            let waiting = Unanswered {
                tick,
                id: call.id.clone(),
                tool: call.tool.clone(),
                args,
                counted,
                result,
                folded,
                ..Unanswered::default()
            };
            if let Some(forgotten) = self.progress.calls.add(waiting, is_provisional) {
                self.progress.settle(&forgotten, false);
            }
        }
        assessment.breaches
    }

    /// Those of `arguments` that the policy reads when the result arrives.
    fn late_arguments(&self, arguments: &Value) -> Value {
        if self.policy.reads.all_late_args {
            return arguments.clone();
        }
        let read = self
            .policy
            .reads
            .late_args
            .iter()
            .filter_map(|name| Some((name, arguments.get(name)?.clone())));
        Some(read.collect::<Value>())
            .filter(|_| !self.policy.reads.late_args.is_empty())
            .unwrap_or_default()
    }

    fn result(
        &mut self,
        id: &Option<String>,
        result: &Value,
        beside: &str,
        error: bool,
        host: &Host,
    ) -> Vec<Breach> {
        let call = self.progress.calls.answer(id).unwrap_or_default();
        let mut view = EventView::result(&call.tool, &call.args, result, beside, error);
        view.hidden_args = call.hidden.as_deref();
        view.error = error || self.is_failure(&view);
        self.changed |= self.progress.settle(&call, view.error);
        if self.policy.needs_effects || self.mode != Mode::Audit {
            self.policy.analyzer.observe(result, &mut self.progress.memory);
            if !beside.is_empty() {
                self.policy.analyzer.observe(&beside.into(), &mut self.progress.memory);
            }
        }
        view.lure =
            self.progress.read_result(self.policy, &call, (result, beside), view.error, host.home);
        if self.policy.state_from.is_empty() {
            return self.happen(&view, host);
        }
        let (mut changes, mut hidden) = (State::new(), Vec::new());
        for (field, value) in self.state_from(&view) {
            hidden.extend(value.has_hidden().then(|| (Stored::Json(field.into()), value.clone())));
            changes.insert(field.to_owned(), value.into_shown());
        }
        self.change_state(&changes);
        view.hides_changes = !hidden.is_empty();
        self.progress.fields.hidden.extend(hidden);
        view.changes = Some(&changes);
        self.happen(&view, host)
    }

    /// Whether the policy takes a result for a failure, although the tool does not call it one.
    fn is_failure(&mut self, view: &EventView) -> bool {
        self.policy.failed_when.iter().any(|condition| {
            match condition.holds(self.progress.scope(view)) {
                Ok(is_failure) => is_failure,
                Err(fault) => {
                    if !fault.is_lack() {
                        self.doubt(
                            "settings.failed_when".to_owned(),
                            &format!("cannot be evaluated: {fault}"),
                        );
                    }
                    false
                }
            }
        })
    }

    /// The state fields to which a result gives a new value.
    fn state_from(&mut self, view: &EventView) -> BTreeMap<&'a str, Stored> {
        let mut changes = BTreeMap::new();
        for from in &self.policy.state_from {
            let (scope, field) = (self.progress.scope(view), from.field.as_str());
            let is_known = |value: &Stored| match scope.fields.hidden_value(field) {
                _ if scope.fields.is_unknown(field) => false,
                Some(known) => are_equal(known, value),
                None => scope
                    .state
                    .get(field)
                    .is_some_and(|it| are_equal(&Stored::Json(it.clone()), value)),
            };
            let hit = from.on.first(scope);
            match hit.and_then(|hit| hit.map(|_| from.value.stored(scope)).transpose()) {
                Ok(value) => changes.extend(value.filter(|it| !is_known(it)).map(|it| (field, it))),
                Err(fault) if fault.is_lack() => {}
                Err(fault) => {
                    if fault == Fault::Hidden && !scope.fields.is_unknown(field) {
                        self.progress.fields.unknown.push(field.to_owned());
                        self.changed |= Inputs::field(field);
                    }
                    self.doubt(
                        format!("state_from.{field}"),
                        &format!("cannot be evaluated: {fault}"),
                    );
                }
            }
        }
        changes
    }

    /// The host believes that it has reset these, and would not otherwise learn that it has not.
    fn report_unknown_facts(&mut self, reset: &[String]) {
        let known = || self.policy.facts.iter().map(|fact| fact.name.as_str());
        if let Some(name) = reset.iter().find(|name| known().all(|known| known != *name)) {
            let finding = self.finding("reset".to_owned(), &unknown("fact", name, known()));
            self.find(Finding { status: Status::Warned, action: Action::Warn, ..finding });
        }
    }

    /// Notes that a part of the policy that is no rule could not be applied to this event.
    fn doubt(&mut self, part: String, cause: &str) {
        self.find(self.finding(part, cause));
    }

    fn finding(&self, part: String, cause: &str) -> Finding {
        Finding {
            rule: part,
            status: Status::Ambiguous,
            event: Some(self.progress.tick),
            action: Action::Deny,
            evidence: self.progress.redactor(self.policy).excerpt(cause),
            why: Vec::new(),
            trace: None,
        }
    }

    fn change_state(&mut self, changes: &State) {
        self.progress
            .state
            .extend(changes.iter().map(|(field, value)| (field.clone(), value.clone())));
        for field in changes.keys() {
            self.progress.fields.set(field, self.progress.tick + 1);
            self.changed |= Inputs::field(field);
        }
    }

    fn reset_facts(&mut self, is_chosen: impl Fn(&crate::fact::Fact) -> bool) {
        let facts = self.policy.facts.iter().zip(&mut self.progress.facts).enumerate();
        for (index, (fact, held)) in facts {
            if is_chosen(fact) && (held.value.set_at().is_some() || !held.keyed.is_blank()) {
                *held = fact.start();
                self.changed |= Inputs::fact(index);
            }
        }
    }

    /// Judges the obligations that fall due with the turn, and starts the next turn's facts afresh.
    fn close_turn(&mut self) {
        let (policy, acted, between) = (self.policy, self.progress.acted, EventView::change(None));
        for &index in &policy.groups.due_by_turn {
            if self.progress.clauses[index].open.is_empty() {
                continue;
            }
            let clause = &policy.clauses[index];
            let lapses = self.progress.clauses[index].lapses_at_turn(
                clause,
                acted,
                self.progress.scope(&between),
            );
            for finding in
                report::lapsed(policy, self.progress, clause, lapses, Some(self.progress.tick))
            {
                self.find(finding);
            }
            self.progress.clauses[index].close_turn(acted);
        }
        self.reset_facts(|fact| fact.per_turn);
        if self.changed != Inputs::NONE {
            self.progress.update_clauses(
                policy.groups.reading(self.changed),
                |index, clause_state, scope| clause_state.release(&policy.clauses[index], scope),
            );
        }
    }

    /// Judges and records an event that cannot be stopped.
    fn happen(&mut self, view: &EventView, host: &Host) -> Vec<Breach> {
        let mut assessment = self.assess(view, host);
        self.commit(&mut assessment, false);
        assessment.breaches
    }

    fn assess(&self, view: &EventView, host: &Host) -> Assessment {
        self.excused(assess(self.policy, self.progress, view, host))
    }

    fn excused(&self, mut assessment: Assessment) -> Assessment {
        if self.mode != Mode::Audit {
            report::drop_excused(self.policy, self.progress, &mut assessment.breaches);
        }
        assessment
    }

    fn goes_ahead(&self, assessment: &Assessment) -> bool {
        let only_warns =
            |breach: &Breach| self.policy.clauses[breach.clause].action == Action::Warn;
        match self.mode {
            Mode::Enforce if self.progress.failure().is_some() => false,
            Mode::Enforce => assessment.breaches.iter().all(only_warns),
            Mode::Shadow | Mode::Approved | Mode::Audit => true,
        }
    }

    /// Records an assessed event, and gives the clauses in which it counts provisionally.
    fn commit(&mut self, assessment: &mut Assessment, is_act: bool) -> Counted {
        if self.mode != Mode::Approved {
            for breach in &assessment.breaches {
                self.find(breach.finding(self.policy, Some(self.progress.tick)));
            }
        }
        let progress = &mut *self.progress;
        progress.tick += 1;
        progress.acted = if is_act { Some(progress.tick) } else { progress.acted };
        for FactUpdate { index, key, value } in std::mem::take(&mut assessment.updates) {
            progress.facts[index].set(key, value);
        }
        self.changed |= assessment.changed;
        let mut counted = Counted::new();
        for entry in std::mem::take(&mut assessment.entries) {
            let clause_state = &mut progress.clauses[entry.clause];
            if let Some(label) = entry.obliges {
                clause_state.oblige(entry.key, label, progress.tick, progress.acted);
            }
            clause_state.enter(entry.key, entry.role, progress.tick, entry.provisional);
            counted.extend(entry.provisional.then_some((entry.clause, entry.key)));
        }
        self.look();
        counted
    }

    fn look(&mut self) {
        if self.changed != Inputs::NONE {
            self.progress
                .look(self.policy, self.policy.groups.reading(std::mem::take(&mut self.changed)));
        }
    }

    fn find(&mut self, finding: Finding) {
        let is_repeat =
            |known: &Finding| known.rule == finding.rule && known.status == finding.status;
        if self.mode == Mode::Audit || !self.progress.findings.iter().any(is_repeat) {
            self.progress.findings.push(finding);
        }
    }
}
