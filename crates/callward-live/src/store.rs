//! What a live conversation needs of the place where it is kept between events.

use std::sync::Arc;

use callward_core::Sources;

use crate::{Entry, Error};

/// Names one record of a conversation. The first byte tells the monitor's records from our own.
pub type Key = [u8; 17];

/// The conversations of one source. Any number of threads and processes may share them.
pub trait Store: Send + Sync {
    /// Waits for sole use of a conversation, which lasts until the slot is dropped.
    fn lock(&self, id: &str) -> Result<Box<dyn Slot>, Error>;

    /// The same, but makes no place for a conversation that has none.
    fn lock_existing(&self, id: &str) -> Result<Option<Box<dyn Slot>>, Error>;

    /// Notes, without a lock, that the conversation has lost an event: every later lock must fail.
    fn mark_lost(&self, id: &str) -> Result<(), Error>;

    /// Fails if the store is out of reach just now.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// One conversation's place in a store, while it is locked.
///
/// What it is given to commit holds real values, secrets too, and must not be kept readable.
pub trait Slot: Send + Sync {
    /// What was committed last, if the conversation has begun. It is asked for once.
    fn stored(&mut self) -> Option<Stored>;

    /// The conversation's records, as of the latest commit.
    fn records(&self) -> Arc<dyn Records>;

    /// Stores all of `commit`, or on an error none of it.
    fn commit(&mut self, commit: Commit) -> Result<(), Error>;

    /// Says that an event is coming which cannot be sent again. Unless a commit follows, the
    /// conversation has lost an event, and every later lock must fail.
    fn expect_commit(&mut self) -> Result<(), Error>;

    /// Adds to the decision log.
    fn log(&mut self, entry: Entry) -> Result<(), Error>;

    /// Uses up an approval that the store holds outside the conversation, and says whether it had one.
    fn take_approval(&mut self, id: &str) -> Result<bool, Error>;

    /// Where the policy's secret variables come from, should the conversation's approvals change it.
    fn sources(&self) -> &dyn Sources;

    /// The error for stored state that cannot be used because of `cause`.
    fn unusable(&self, cause: &str) -> Error;

    /// Forgets the conversation.
    fn remove(self: Box<Self>) -> Result<(), Error>;
}

/// The part of a conversation that grows with it, fetched a record at a time.
pub trait Records: Send + Sync {
    /// The record with this key.
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, Error>;

    /// Every record.
    fn all(&self) -> Result<Vec<(Key, Vec<u8>)>, Error>;
}

/// The small part of a conversation, which every event reads.
pub struct Stored {
    /// What the live layer remembers.
    pub notes: Vec<u8>,
    /// What the monitor remembers.
    pub head: Head,
}

/// A monitor, as it is stored.
pub enum Head {
    /// What it keeps outside its records.
    Part(Vec<u8>),
    /// A saved monitor, which is how version 1 of the store kept one.
    Whole(String),
}

/// What one event changed.
pub struct Commit {
    /// Replaces what was stored.
    pub stored: Stored,
    /// The records to set, or with `None` to remove.
    pub records: Vec<(Key, Option<Vec<u8>>)>,
}
