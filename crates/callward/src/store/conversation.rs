//! One conversation, while its lock is held.

use anyhow::{Context, Result, ensure};
use callward_core::{Decision, Event, Host, Monitor, Policy, State};
use serde::{Deserialize, Serialize};

use super::log::{self, Entry};
use super::snapshots::Snapshots;
use super::{Store, approvals};

const VERSION: u32 = 1;
/// How many calls may await the user's answer at once; beyond it the oldest is forgotten.
const ASKED_LIMIT: usize = 64;

/// What a snapshot holds ahead of the monitor's own state.
#[derive(Default, Serialize, Deserialize)]
struct Notes {
    version: u32,
    /// The project that the conversation works in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    workspace: Option<String>,
    /// The ids of the calls that the agent is asking its user about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    asked: Vec<String>,
}

/// A locked conversation whose policy is not chosen yet.
pub(crate) struct Locked<'s> {
    store: &'s Store,
    id: &'s str,
    snapshots: Snapshots,
    notes: Notes,
}

impl<'s> Locked<'s> {
    pub(super) fn new(store: &'s Store, id: &'s str, snapshots: Snapshots) -> Result<Self> {
        let notes = match snapshots.latest() {
            Some(snapshot) => notes(snapshot).with_context(|| snapshots.unusable())?,
            None => Notes { version: VERSION, ..Notes::default() },
        };
        Ok(Self { store, id, snapshots, notes })
    }

    /// The project that the conversation was tied to.
    pub(crate) fn workspace(&self) -> Option<&str> {
        self.notes.workspace.as_deref()
    }

    /// Ties the conversation to a project, from its next event on.
    pub(crate) fn tie(&mut self, workspace: &str) {
        self.notes.workspace = Some(workspace.to_owned());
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

fn notes(snapshot: &str) -> Result<Notes> {
    let notes: Notes = serde_json::from_str(parts(snapshot).0)?;
    ensure!(notes.version == VERSION, "a newer callward wrote it, in version {}", notes.version);
    Ok(notes)
}

/// A locked conversation under a policy. Each change is on disk when its method returns.
pub(crate) struct Conversation<'s> {
    locked: Locked<'s>,
    policy: &'s Policy,
    monitor: Monitor,
}

impl Conversation<'_> {
    /// Judges an event, records and logs it, and spends the user's approval if it has one.
    pub(crate) fn step(&mut self, event: &Event, host: &Host) -> Result<Decision> {
        let store = self.locked.store;
        let decision = if store.shadow {
            self.monitor.record(event, host)
        } else {
            self.monitor.step(event, host)
        };
        let mut is_approved = false;
        if let Event::ToolCall(call) = event {
            self.locked.notes.asked.retain(|id| Some(id) != call.id.as_ref());
            if !decision.is_allowed() && !store.shadow {
                let id = approvals::id(self.locked.id, call, host, &decision);
                is_approved = approvals::spend(&store.folder, &id)?;
            }
        }
        if is_approved {
            self.monitor.approve(event, host);
        }
        // The log comes first: if it fails, the call is refused, and so must not have counted.
        self.log(event, host, &decision, is_approved)?;
        self.save()?;
        Ok(if store.shadow || is_approved { self.let_pass(decision) } else { decision })
    }

    /// Records and logs a stopped event that a person has approved.
    pub(crate) fn approve(&mut self, event: &Event, host: &Host) -> Result<()> {
        let decision = self.monitor.peek(event, host);
        self.monitor.approve(event, host);
        self.log(event, host, &decision, true)?;
        self.save()
    }

    /// Notes that the agent is asking its user about the call `id`.
    pub(crate) fn note_asked(&mut self, id: &str) -> Result<()> {
        let asked = &mut self.locked.notes.asked;
        asked.push(id.to_owned());
        asked.drain(..asked.len().saturating_sub(ASKED_LIMIT));
        self.save()
    }

    /// Whether the agent asked its user about the call `id`. It is true once.
    pub(crate) fn take_asked(&mut self, id: &str) -> bool {
        let asked = &mut self.locked.notes.asked;
        asked.iter().position(|asked| asked == id).map(|at| asked.remove(at)).is_some()
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// `decision` with its objections turned into warnings.
    fn let_pass(&self, decision: Decision) -> Decision {
        let mut passed = Decision::default();
        passed.warnings = decision.objections.into_iter().chain(decision.warnings).collect();
        passed.obligations = self.monitor.obligations();
        passed
    }

    fn log(&self, event: &Event, host: &Host, decision: &Decision, approved: bool) -> Result<()> {
        let Locked { store, id, .. } = self.locked;
        let is_remarkable = !decision.is_allowed() || !decision.warnings.is_empty();
        if !is_remarkable && !matches!(event, Event::ToolCall(_)) {
            return Ok(());
        }
        let entry = Entry {
            source: store.source.to_owned(),
            policy: self.policy.name().to_owned(),
            shadow: store.shadow,
            approved,
            ..Entry::new(id, event, host, decision, &self.monitor)
        };
        log::append(&store.folder, &entry)
    }

    fn save(&mut self) -> Result<()> {
        let notes = serde_json::to_string(&self.locked.notes)?;
        self.locked.snapshots.append(&format!("{notes}\t{}", self.monitor.save()))
    }
}
