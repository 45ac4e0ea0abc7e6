//! A monitor in parts, for a store.

use std::sync::Arc;

use callward_core::{Monitor, Policy, RestoreError};

pub(crate) type Key = [u8; 16];

#[allow(dead_code)]
pub(crate) trait Records: Send + Sync {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, String>;
    fn all(&self) -> Result<Vec<(Key, Vec<u8>)>, String>;
}

pub(crate) struct Changes {
    pub(crate) head: Vec<u8>,
    pub(crate) records: Vec<(Key, Option<Vec<u8>>)>,
}

pub(crate) fn open(
    policy: &Policy,
    head: &[u8],
    _: Arc<dyn Records>,
) -> Result<Monitor, RestoreError> {
    Monitor::restore(policy, &String::from_utf8_lossy(head))
}

pub(crate) fn changes(monitor: &mut Monitor) -> Changes {
    Changes { head: monitor.save().into_bytes(), records: Vec::new() }
}
