//! Beginning a conversation, and keeping it between events: in a store, or as a line of text.

use callward_core::{Audit, Monitor, Policy, RestoreError, State, parts};
use serde::{Deserialize, Serialize};

use super::{Conversation, Locked};
use crate::ask::Asks;
use crate::notes::Notes;
use crate::shelf::{Shelf, monitor_key};
use crate::{Commit, Error, Front, Head, Store, Stored};

/// What a saved conversation has beside the keys of a saved monitor.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Beside {
    #[serde(skip_serializing_if = "Asks::is_empty")]
    asks: Asks,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    told: Vec<String>,
}

impl Conversation {
    /// Begins a conversation that is kept in memory alone, and logged nowhere.
    pub fn new(policy: &Policy, state: State, front: Front) -> Self {
        Self::around(policy, Monitor::new(policy, state), front)
    }

    /// The conversation `id` to read or [`peek`](Self::peek) at: as it is stored, or else as it would begin.
    pub fn stored_or_new(
        store: &dyn Store,
        id: &str,
        policy: &Policy,
        front: Front,
    ) -> Result<Self, Error> {
        match Locked::existing(store, id)? {
            Some(locked) => locked.resume(policy, front),
            None => Ok(Self { id: id.to_owned(), ..Self::new(policy, State::new(), front) }),
        }
    }

    pub(super) fn around(policy: &Policy, monitor: Monitor, front: Front) -> Self {
        Self {
            id: String::new(),
            front,
            policy: policy.clone(),
            monitor,
            notes: Notes::default(),
            asks: None,
            shelf: Shelf::default(),
            slot: None,
        }
    }

    /// A saved monitor, with the keys `asks` and `told` if there is anything to put under them.
    pub fn save(&self) -> Result<String, Error> {
        let beside = Beside { asks: self.all_asks()?, told: self.notes.told.clone() };
        let (saved, beside) = (self.monitor.save(), serde_json::to_string(&beside)?);
        Ok(match saved.strip_suffix('}').zip(beside.strip_prefix("{\"")) {
            Some((keys, more)) => format!("{keys},\"{more}"),
            None => saved,
        })
    }

    /// Continues, in memory, what [`save`](Self::save) or a monitor saved.
    pub fn restore(policy: &Policy, saved: &str, front: Front) -> Result<Self, RestoreError> {
        let mut restored = Self::around(policy, Monitor::restore(policy, saved)?, front);
        // Without these, a call is only put to a person again, and the model only reminded again.
        let Beside { asks, told } = serde_json::from_str(saved).unwrap_or_default();
        (restored.asks, restored.notes.told) = (Some(asks), told);
        Ok(restored)
    }

    /// Gives the verdict, and removes the conversation from its store.
    pub fn end(self) -> Result<Audit, Error> {
        let audit = self.monitor.finish();
        self.check_records()?;
        self.slot.map_or(Ok(()), |slot| slot.remove())?;
        Ok(audit)
    }

    /// Fails if the monitor could not read a record, and so has worked from half of what it knew.
    pub(super) fn check_records(&self) -> Result<(), Error> {
        match (parts::failure(&self.monitor), &self.slot) {
            (None, _) => Ok(()),
            (Some(cause), Some(slot)) => Err(slot.unusable(cause)),
            (Some(cause), None) => Err(Error::Store(cause.to_owned())),
        }
    }

    /// Does `work`, and stores all that it changed in one step.
    pub(super) fn committing<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let done = work(self)?;
        self.check_records()?;
        if let Some(slot) = &mut self.slot {
            if let Some(asks) = self.asks.take() {
                self.shelf.set(Asks::NAME, &asks)?;
            }
            let parts::Changes { head, records } = parts::changes(&mut self.monitor);
            let records = records.into_iter().map(|(name, record)| (monitor_key(&name), record));
            let records = records.chain(self.shelf.take_changes()).collect();
            let stored = Stored { notes: serde_json::to_vec(&self.notes)?, head: Head::Part(head) };
            slot.commit(Commit { stored, records })?;
        }
        Ok(done)
    }
}
