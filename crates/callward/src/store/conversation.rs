//! One conversation, while its lock is held.

use anyhow::{Context, Result};
use callward_core::{
    Action, Call, Decision, Event, Host, Monitor, Obligation, Outcome, Policy, State,
};

use super::log::{self, Entry};
use super::notes::Notes;
use super::snapshots::Snapshots;
use super::{Store, approvals};

/// A locked conversation whose policy is not chosen yet.
pub(crate) struct Locked<'s> {
    store: &'s Store,
    id: &'s str,
    snapshots: Snapshots,
    pub(crate) notes: Notes,
}

impl<'s> Locked<'s> {
    pub(super) fn new(store: &'s Store, id: &'s str, snapshots: Snapshots) -> Result<Self> {
        let notes = match snapshots.latest() {
            Some(snapshot) => {
                Notes::parse(parts(snapshot).0).with_context(|| snapshots.unusable())?
            }
            None => Notes::default(),
        };
        Ok(Self { store, id, snapshots, notes })
    }

    /// Continues the conversation under `policy`, or begins it with no state.
    pub(crate) fn resume(self, policy: &'s Policy) -> Result<Conversation<'s>> {
        let monitor = self.monitor(policy)?.unwrap_or_else(|| Monitor::new(policy, State::new()));
        Ok(Conversation { locked: self, policy, monitor })
    }

    /// Begins the conversation with `state`. If it has begun already, gives false and changes nothing.
    pub(crate) fn begin(self, policy: &'s Policy, state: State) -> Result<bool> {
        if self.snapshots.latest().is_some() {
            return Ok(false);
        }
        Conversation { locked: self, policy, monitor: Monitor::new(policy, state) }.save()?;
        Ok(true)
    }

    pub(super) fn monitor(&self, policy: &Policy) -> Result<Option<Monitor>> {
        let restore = |snapshot| Monitor::restore(policy, parts(snapshot).1);
        self.snapshots.latest().map(restore).transpose().with_context(|| self.snapshots.unusable())
    }

    pub(super) fn remove(self) -> Result<()> {
        self.snapshots.remove()
    }
}

/// A snapshot is two JSON values with a tab between them, so that each is parsed once.
fn parts(snapshot: &str) -> (&str, &str) {
    snapshot.split_once('\t').unwrap_or((snapshot, ""))
}

/// A locked conversation under a policy. Each event is on disk when its method returns.
pub(crate) struct Conversation<'s> {
    locked: Locked<'s>,
    policy: &'s Policy,
    monitor: Monitor,
}

impl Conversation<'_> {
    /// Judges an event, records and logs it, and spends the user's approval if it has one.
    pub(crate) fn step(&mut self, event: &Event, host: &Host) -> Result<Decision> {
        self.judge(event, host, &[])
    }

    /// Steps a call that repeats the call `earlier`, so that the two count and are approved as one.
    pub(crate) fn step_in_place_of(
        &mut self,
        earlier: &str,
        event: &Event,
        host: &Host,
    ) -> Result<Decision> {
        let id = Some(earlier.to_owned());
        self.monitor.approve(&Event::result(id, "".into(), true), host);
        let approved = self.locked.notes.approved.take_if(|(id, _)| id == earlier);
        self.judge(event, host, &approved.unwrap_or_default().1)
    }

    fn judge(&mut self, event: &Event, host: &Host, lifted: &[String]) -> Result<Decision> {
        let store = self.locked.store;
        let decision = if store.shadow {
            self.monitor.record(event, host)
        } else {
            self.doubt(event, host).unwrap_or_else(|| self.monitor.step(event, host))
        };
        let mut is_approved = false;
        if let Event::ToolCall(call) = event
            && approvals::is_possible(self.policy, &decision)
            && !store.shadow
        {
            let id = approvals::id(self.locked.id, call, host, &decision);
            let is_lifted =
                !lifted.is_empty() && decision.rules.iter().all(|rule| lifted.contains(rule));
            is_approved = is_lifted || approvals::spend(&store.folder, &id)?;
            if is_approved {
                self.monitor.approve(event, host);
                self.locked.notes.approved = call.id.clone().map(|id| (id, decision.rules.clone()));
            }
        }
        // The log comes first: if it fails, the call is refused, and so must not have counted.
        self.log(event, host, &decision, is_approved)?;
        self.save()?;
        Ok(match (store.shadow, is_approved) {
            (true, _) => shadowed(decision),
            (_, true) => self.approved(decision),
            _ => decision,
        })
    }

    /// The question for the user, if a call breaks a further rule only should undecided calls run.
    ///
    /// No agent reports a rejection, so those can neither be counted nor be left out of a limit.
    fn doubt(&self, event: &Event, host: &Host) -> Option<Decision> {
        let undecided = &self.locked.notes.undecided;
        if undecided.is_empty() || !matches!(event, Event::ToolCall(_)) {
            return None;
        }
        let (mut supposed, mut by_spelling) = (self.monitor.clone(), *host);
        by_spelling.disk = None;
        for call in undecided {
            supposed.approve(call, &by_spelling);
        }
        let (now, mut then) = (self.monitor.peek(event, host), supposed.step(event, host));
        if now.outcome == Outcome::Deny || then.rules.iter().all(|rule| now.rules.contains(rule)) {
            return None;
        }
        then.outcome = Outcome::Ask;
        then.reason += "\nThis counts calls that the user was asked about in this turn, and that \
            have no result yet. Approve it only if those were rejected.";
        Some(then)
    }

    /// Notes that the agent is asking its user about `call`.
    pub(crate) fn ask(&mut self, mut call: Call) -> Result<()> {
        call.arguments = log::kept_arguments(&call, &self.monitor).0;
        self.locked.notes.ask(call);
        self.save()
    }

    /// Records and logs a stopped event that a person has approved.
    pub(crate) fn approve(&mut self, event: &Event, host: &Host) -> Result<Decision> {
        let decision = self.monitor.peek(event, host);
        self.monitor.approve(event, host);
        self.log(event, host, &decision, true)?;
        self.save()?;
        Ok(self.approved(decision))
    }

    /// What is left of `decision` once its event is approved and recorded.
    fn approved(&self, decision: Decision) -> Decision {
        let mut passed = Decision::default();
        passed.warnings = decision.warnings;
        passed.obligations = self.monitor.obligations();
        passed
    }

    /// Logs and gives the obligations that should hold back the end of a turn.
    pub(crate) fn end_turn(&mut self, host: &Host) -> Result<Vec<Obligation>> {
        let mut obligations = self.monitor.obligations();
        obligations.retain(|obligation| obligation.action != Action::Warn);
        if !obligations.is_empty() {
            let obligations = obligations.clone();
            let entry =
                Entry { decision: Outcome::Deny, obligations, ..self.entry("turn_end", host) };
            log::append(&self.locked.store.folder, &entry)?;
        }
        self.save()?;
        Ok(obligations)
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// The notes. A change to them is stored with the next event, or by [`Self::save`].
    pub(crate) fn notes(&mut self) -> &mut Notes {
        &mut self.locked.notes
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        let notes = serde_json::to_string(&self.locked.notes)?;
        self.locked.snapshots.append(&[&notes, "\t", &self.monitor.save()])
    }

    fn log(&self, event: &Event, host: &Host, decision: &Decision, approved: bool) -> Result<()> {
        let mut entry = match event {
            Event::ToolCall(call) => {
                let mut host = *host;
                host.cwd = call.cwd.as_deref().unwrap_or(host.cwd);
                let mut entry = self.entry(event.name(), &host).with_call(call, &self.monitor);
                entry.id = approvals::is_possible(self.policy, decision)
                    .then(|| approvals::id(self.locked.id, call, &host, decision));
                entry
            }
            _ if decision.is_allowed() && decision.warnings.is_empty() => return Ok(()),
            _ => self.entry(event.name(), host),
        };
        entry.decision = decision.outcome;
        entry.objections.clone_from(&decision.objections);
        entry.warnings.clone_from(&decision.warnings);
        entry.approved = approved;
        log::append(&self.locked.store.folder, &entry)
    }

    fn entry(&self, event: &str, host: &Host) -> Entry {
        let redacted = |text| self.monitor.redact(text).into_owned();
        Entry {
            source: self.locked.store.source.clone(),
            conversation: redacted(self.locked.id),
            policy: self.policy.name().to_owned(),
            event: event.to_owned(),
            cwd: redacted(host.cwd),
            workspace: host.workspace.filter(|workspace| *workspace != host.cwd).map(redacted),
            shadow: self.locked.store.shadow,
            ..Entry::now()
        }
    }
}

/// `decision` with its objections turned into warnings.
pub(super) fn shadowed(decision: Decision) -> Decision {
    let mut passed = Decision::default();
    passed.warnings = decision.objections.into_iter().chain(decision.warnings).collect();
    passed.obligations = decision.obligations;
    passed
}
