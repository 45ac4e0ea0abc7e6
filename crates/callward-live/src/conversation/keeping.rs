//! Beginning a conversation, and keeping it between events: in a store, or as a line of text.

use callward_core::{Audit, Monitor, Policy, RestoreError, State, parts};
use serde::Deserialize;

use super::{Conversation, Locked};
use crate::ask::Asks;
use crate::notes::Notes;
use crate::shelf::{Shelf, monitor_key};
use crate::{Commit, Error, Front, Head, Store, Stored};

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

    /// A saved monitor, with the conversation's asks and approvals under `asks` if it has any.
    pub fn save(&self) -> Result<String, Error> {
        let (saved, asks) = (self.monitor.save(), self.all_asks()?);
        Ok(match saved.strip_suffix('}').filter(|_| !asks.is_empty()) {
            Some(keys) => format!("{keys},\"asks\":{}}}", serde_json::to_string(&asks)?),
            None => saved,
        })
    }

    /// Continues, in memory, what [`save`](Self::save) or a monitor saved.
    pub fn restore(policy: &Policy, saved: &str, front: Front) -> Result<Self, RestoreError> {
        #[derive(Deserialize)]
        struct Beside {
            asks: Asks,
        }
        let monitor = Monitor::restore(policy, saved)?;
        // Without its asks, a call is only put to a person again.
        let asks = serde_json::from_str(saved).ok().map(|beside: Beside| beside.asks);
        Ok(Self { asks, ..Self::around(policy, monitor, front) })
    }

    /// Gives the verdict, and removes the conversation from its store.
    pub fn end(self) -> Result<Audit, Error> {
        let audit = self.monitor.finish();
        self.slot.map_or(Ok(()), |slot| slot.remove())?;
        Ok(audit)
    }

    /// Does `work`, and stores all that it changed in one step.
    pub(super) fn committing<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let done = work(self)?;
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
