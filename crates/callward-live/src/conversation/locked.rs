//! A stored conversation whose policy is not chosen yet.

use std::sync::Arc;

use callward_core::{Monitor, Policy, State, parts};

use super::Conversation;
use crate::ask::Asks;
use crate::notes::Notes;
use crate::shelf::{MonitorRecords, Shelf};
use crate::{Ask, Commit, Error, Exception, Front, Head, Slot, Store, Stored, exception};

/// A stored conversation, locked for as long as this lives.
pub struct Locked {
    id: String,
    slot: Box<dyn Slot>,
    head: Option<Head>,
    notes: Notes,
}

impl Locked {
    /// Waits for sole use of the conversation `id`.
    pub fn open(store: &dyn Store, id: &str) -> Result<Self, Error> {
        Self::in_slot(id, store.lock(id)?)
    }

    /// The same, for an event that has happened and will not be sent again, such as a tool's result.
    /// If it is then not stored, the conversation is an error until the user clears that.
    pub fn open_expecting(store: &dyn Store, id: &str) -> Result<Self, Error> {
        let mut locked = Self::open(store, id).inspect_err(|_| drop(store.mark_lost(id)))?;
        locked.slot.expect_commit()?;
        Ok(locked)
    }

    /// Waits for sole use of the conversation `id`, if it has begun.
    pub fn existing(store: &dyn Store, id: &str) -> Result<Option<Self>, Error> {
        let locked = store.lock_existing(id)?.map(|slot| Self::in_slot(id, slot)).transpose()?;
        Ok(locked.filter(|locked| locked.head.is_some()))
    }

    /// The conversation `id` in a slot that is locked already.
    pub fn in_slot(id: &str, mut slot: Box<dyn Slot>) -> Result<Self, Error> {
        let (notes, head) = match slot.stored() {
            None => (Notes::default(), None),
            Some(Stored { notes, head }) => {
                (Notes::parse(&notes).map_err(|cause| slot.unusable(&cause))?, Some(head))
            }
        };
        Ok(Self { id: id.to_owned(), slot, head, notes })
    }

    /// The project that the conversation is tied to.
    pub fn workspace(&self) -> Option<&str> {
        self.notes.workspace.as_deref()
    }

    /// Ties it to a project, from the next event that is stored.
    pub fn tie_to(&mut self, workspace: String) {
        self.notes.workspace = Some(workspace);
    }

    /// As [`Conversation::asks`].
    pub fn asks(&self) -> Result<Vec<Ask>, Error> {
        Ok(Asks::on(&Shelf::over(self.slot.records()))?.open)
    }

    /// As [`Conversation::approve`], for an id from the log: the conversation need not list it still.
    pub fn approve(self, id: &str, by: &str, now_ms: u64) -> Result<(), Error> {
        let mut shelf = Shelf::over(self.slot.records());
        let mut asks = Asks::on(&shelf)?;
        asks.approve(id, by.to_owned(), now_ms);
        shelf.set(Asks::NAME, &asks)?;
        self.commit(shelf)
    }

    /// Lifts rules for the rest of the conversation, and closes the ask with this id.
    pub fn except(mut self, id: &str, exceptions: Vec<Exception>) -> Result<(), Error> {
        let mut shelf = Shelf::over(self.slot.records());
        let mut asks = Asks::on(&shelf)?;
        asks.close(id);
        shelf.set(Asks::NAME, &asks)?;
        self.notes.exceptions.retain(|known| !exceptions.contains(known));
        self.notes.exceptions.extend(exceptions);
        self.commit(shelf)
    }

    /// Stores the notes and the shelf. The monitor's state stays as it is, whatever its policy.
    fn commit(mut self, mut shelf: Shelf) -> Result<(), Error> {
        let stored = Stored {
            notes: serde_json::to_vec(&self.notes)?,
            head: self.head.ok_or(Error::NoSuchAsk)?,
        };
        self.slot.commit(Commit { stored, records: shelf.take_changes().collect() })
    }

    /// Continues the conversation under `policy`, or begins it with no state.
    pub fn resume(self, policy: &Policy, front: Front) -> Result<Conversation, Error> {
        let policy = exception::applied(policy, &self.notes.exceptions, self.slot.sources());
        let policy = &policy.map_err(|error| self.slot.unusable(&error.to_string()))?;
        let records = Arc::new(MonitorRecords(self.slot.records()));
        let monitor = match &self.head {
            None => Ok(Monitor::new(policy, State::new())),
            Some(Head::Part(head)) => parts::open(policy, head, records),
            Some(Head::Whole(saved)) => Monitor::restore(policy, saved),
        };
        let monitor = monitor.map_err(|error| self.slot.unusable(&error.to_string()))?;
        Ok(self.with(policy, monitor, front))
    }

    /// Begins the conversation with `state`. If it has begun already, gives `None` and changes nothing.
    pub fn begin(
        self,
        policy: &Policy,
        state: State,
        front: Front,
    ) -> Result<Option<Conversation>, Error> {
        if self.head.is_some() {
            return Ok(None);
        }
        let mut conversation = self.with(policy, Monitor::new(policy, state), front);
        conversation.committing(|_| Ok(()))?;
        Ok(Some(conversation))
    }

    fn with(self, policy: &Policy, monitor: Monitor, front: Front) -> Conversation {
        Conversation {
            id: self.id,
            notes: self.notes,
            shelf: Shelf::over(self.slot.records()),
            slot: Some(self.slot),
            ..Conversation::around(policy, monitor, front)
        }
    }
}
