//! A conversation's records: the monitor's, and beside them the live layer's own.

use std::collections::BTreeMap;
use std::sync::Arc;

use callward_core::parts;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Error, Key, Records};

const MONITOR: u8 = 0;
const OWN: u8 = 1;

fn key(owner: u8, name: &[u8]) -> Key {
    std::array::from_fn(|at| at.checked_sub(1).map_or(owner, |at| name[at]))
}

pub(crate) fn monitor_key(name: &parts::Key) -> Key {
    key(MONITOR, name)
}

/// The monitor's share of a conversation's records.
pub(crate) struct MonitorRecords(pub(crate) Arc<dyn Records>);

impl parts::Records for MonitorRecords {
    fn get(&self, name: &parts::Key) -> Result<Option<Vec<u8>>, String> {
        self.0.get(&monitor_key(name)).map_err(|error| error.to_string())
    }

    fn all(&self) -> Result<Vec<(parts::Key, Vec<u8>)>, String> {
        let records = self.0.all().map_err(|error| error.to_string())?.into_iter();
        let monitors = records.filter(|(key, _)| key[0] == MONITOR);
        Ok(monitors.map(|([_, name @ ..], record)| (name, record)).collect())
    }
}

/// The live layer's records, as JSON: what few events need, and so is kept out of the notes.
#[derive(Clone, Default)]
pub(crate) struct Shelf {
    stored: Option<Arc<dyn Records>>,
    /// What is not committed yet, which with no store is everything.
    changed: BTreeMap<Key, Vec<u8>>,
}

impl Shelf {
    pub(crate) fn over(stored: Arc<dyn Records>) -> Self {
        Self { stored: Some(stored), changed: BTreeMap::new() }
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        let key = key(OWN, &Sha256::digest(name));
        let record = match (self.changed.get(&key), &self.stored) {
            (None, Some(stored)) => stored.get(&key)?,
            (changed, _) => changed.cloned(),
        };
        Ok(record.map(|record| serde_json::from_slice(&record)).transpose()?)
    }

    pub(crate) fn set(&mut self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        self.changed.insert(key(OWN, &Sha256::digest(name)), serde_json::to_vec(value)?);
        Ok(())
    }

    pub(crate) fn take_changes(&mut self) -> impl Iterator<Item = (Key, Option<Vec<u8>>)> + use<> {
        std::mem::take(&mut self.changed).into_iter().map(|(key, record)| (key, Some(record)))
    }
}
