//! A monitor stored in parts, so that an event costs the same however much is remembered.
//!
//! The head is small, and is read and written with every event. Records are read as they are needed.
//! Both hold real values, secrets too: whoever stores them must protect them. The records of a
//! new or restored monitor replace all that were stored for its conversation.

use std::sync::Arc;

use crate::monitor::snapshot;
pub use crate::table::{RecordKey as Key, Records};
use crate::{Monitor, Policy, RestoreError};

/// What to store, all or nothing.
pub struct Changes {
    /// The new head.
    pub head: Vec<u8>,
    /// The records to write, or with `None` to remove.
    pub records: Vec<(Key, Option<Vec<u8>>)>,
}

/// Continues a stored conversation. The policy may have been edited.
pub fn open(
    policy: &Policy,
    head: &[u8],
    records: Arc<dyn Records>,
) -> Result<Monitor, RestoreError> {
    snapshot::open(policy, head, Some(records))
}

/// The head, and the records that have changed since the monitor was opened or last asked.
pub fn changes(monitor: &mut Monitor) -> Changes {
    let mut records = Vec::new();
    let head = snapshot::head(monitor, &mut records);
    Changes { head, records }
}

/// Why the monitor denies every event: a record could not be read. Opening it again is a new try,
/// unless an event was recorded without that record.
pub fn failure(monitor: &Monitor) -> Option<&str> {
    monitor.progress.failure()
}
