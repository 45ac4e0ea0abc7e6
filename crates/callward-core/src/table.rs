//! Values by key, of which a conversation may hold any number at no cost to its events.
//!
//! A table of a few entries is stored in place, in the head of its monitor. A larger one moves to
//! records of its own, which are fetched one at a time as they are needed.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::short_map::ShortMap;

/// The most entries that are kept in place.
const MAX_IN_PLACE: usize = 8;
/// The same, while moving them would mean copying the bulk that another monitor shares.
const MAX_WHILE_SHARED: usize = 4096;

/// The fingerprint of what an entry is filed under.
pub(crate) type Key = u128;

pub(crate) fn key(value: impl AsRef<[u8]>) -> Key {
    Sha256::digest(value).first_chunk().map_or(0, |bytes| Key::from_be_bytes(*bytes))
}

/// The name of a record.
pub type RecordKey = [u8; 16];

/// The stored records of one conversation.
pub trait Records: Send + Sync {
    /// One record, if it exists.
    fn get(&self, key: &RecordKey) -> Result<Option<Vec<u8>>, String>;
    /// Every record. Only work on the whole state needs this.
    fn all(&self) -> Result<Vec<(RecordKey, Vec<u8>)>, String>;
}

/// Records, and the first failure to read one. A table takes such a record for absent, so the
/// monitor asks for the failure before it trusts or records what it has worked out.
pub(crate) struct Backing {
    records: Arc<dyn Records>,
    failure: OnceLock<String>,
}

impl Backing {
    pub(crate) fn new(records: Arc<dyn Records>) -> Self {
        Self { records, failure: OnceLock::new() }
    }

    pub(crate) fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    fn noting<T>(&self, read: Result<T, String>) -> Option<T> {
        read.map_err(|cause| self.failure.set(cause)).ok()
    }

    fn parse<T: DeserializeOwned>(&self, record: &[u8]) -> Option<T> {
        // The parser's message could quote a value.
        self.noting(serde_json::from_slice(record).map_err(|_| "a record is damaged".to_owned()))
    }
}

/// A record holds its table's number, its key and its value.
fn record_key(table: u64, entry: Key) -> RecordKey {
    key([&table.to_be_bytes()[..], &entry.to_be_bytes()].concat()).to_be_bytes()
}

/// A map that is cheap to clone at any size. Most of a monitor's are never used, and cost nothing.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent, bound(serialize = "V: Serialize", deserialize = "V: DeserializeOwned"))]
pub(crate) struct Table<V>(#[serde(serialize_with = "layers_or_blank")] Option<Box<Layers<V>>>);

fn layers_or_blank<V: Serialize, S: Serializer>(
    layers: &Option<Box<Layers<V>>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    layers.as_deref().unwrap_or(&Layers::default()).serialize(out)
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V> Table<V> {
    /// Whether it is known to have no entry without looking at any.
    pub(crate) fn is_blank(&self) -> bool {
        self.0.as_ref().is_none_or(|it| it.entries.is_empty() && it.is_in_place())
    }

    /// Has even a few entries stored as records, for they are large.
    pub(crate) fn keep_out_of_head(&mut self) {
        self.0.get_or_insert_default().bulk.get_or_insert_default();
    }
}

impl<V: Clone + DeserializeOwned> Table<V> {
    pub(crate) fn get(&self, key: Key) -> Option<Cow<'_, V>> {
        self.0.as_ref()?.get(key)
    }

    pub(crate) fn set(&mut self, key: Key, value: V) {
        self.0.get_or_insert_default().put(key, Some(value));
    }

    pub(crate) fn remove(&mut self, key: Key) {
        match &mut self.0 {
            Some(layers) if layers.is_in_place() => drop(layers.entries.remove(&key)),
            Some(layers) => layers.put(key, None),
            None => {}
        }
    }

    /// Lets `change` work on the entry at `key`, if there is one.
    pub(crate) fn update<T>(&mut self, key: Key, change: impl FnOnce(&mut V) -> T) -> Option<T> {
        if let Some(entry) = self.0.as_mut()?.entries.get_mut(&key) {
            return entry.as_mut().map(change);
        }
        let mut value = self.get(key)?.into_owned();
        let outcome = change(&mut value);
        self.set(key, value);
        Some(outcome)
    }

    /// Every entry. After [`Storable::gather`], that is; before it, only those in place.
    pub(crate) fn entries_in_place(&mut self) -> impl Iterator<Item = (Key, &mut V)> {
        let entries = self.0.iter_mut().flat_map(|layers| &mut layers.entries.0);
        entries.filter_map(|(key, entry)| Some((*key, entry.as_mut()?)))
    }
}

/// An entry of `None` hides one further down.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "V: DeserializeOwned"))]
struct Layers<V> {
    /// The latest entries, over those of `bulk`.
    #[serde(skip_serializing_if = "ShortMap::is_empty")]
    entries: ShortMap<Key, Option<V>>,
    /// The other entries in memory, over the records.
    #[serde(skip)]
    bulk: Option<Arc<HashMap<Key, Option<V>>>>,
    /// What tells its records from those of other tables, once it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u64>,
    #[serde(skip)]
    backing: Option<Arc<Backing>>,
    /// The keys whose records are out of date. Most tables have none, and this kind of set is then free.
    #[serde(skip)]
    changed: HashSet<Key, BuildHasherDefault<DefaultHasher>>,
}

impl<V> Default for Layers<V> {
    fn default() -> Self {
        let (entries, changed) = Default::default();
        Self { entries, bulk: None, number: None, backing: None, changed }
    }
}

impl<V> Layers<V> {
    fn is_in_place(&self) -> bool {
        self.bulk.is_none() && self.number.is_none()
    }
}

impl<V: Clone + DeserializeOwned> Layers<V> {
    fn get(&self, key: Key) -> Option<Cow<'_, V>> {
        if let Some(entry) = self.entries.get(&key).or_else(|| self.bulk.as_ref()?.get(&key)) {
            return entry.as_ref().map(Cow::Borrowed);
        }
        let (number, backing) = self.number.zip(self.backing.as_ref())?;
        let record = backing.noting(backing.records.get(&record_key(number, key)))??;
        backing.parse::<(u64, Key, V)>(&record).map(|(.., value)| Cow::Owned(value))
    }

    fn put(&mut self, key: Key, entry: Option<V>) {
        self.entries.insert(key, entry);
        self.make_room();
    }

    fn make_room(&mut self) {
        let is_shared = self.bulk.as_ref().is_some_and(|bulk| Arc::strong_count(bulk) > 1);
        if self.entries.0.len() > if is_shared { MAX_WHILE_SHARED } else { MAX_IN_PLACE } {
            self.move_to_bulk();
        }
    }

    fn move_to_bulk(&mut self) {
        let bulk = Arc::make_mut(self.bulk.get_or_insert_default());
        for (key, entry) in std::mem::take(&mut self.entries.0) {
            self.changed.extend(self.number.map(|_| key));
            match entry {
                None if self.backing.is_none() => bulk.remove(&key),
                entry => bulk.insert(key, entry),
            };
        }
    }
}

/// What saving and opening a monitor does to each of its tables, whatever they hold.
pub(crate) trait Storable {
    /// Readies a table that has just been read. False if it has records and there is no `backing`.
    fn open(&mut self, backing: Option<&Arc<Backing>>) -> bool;

    /// Adds the records that are out of date. `tables` counts the tables that have records.
    fn take_changes(&mut self, tables: &mut u64, records: &mut Vec<(RecordKey, Option<Vec<u8>>)>);

    /// Brings every entry into place, so that the table serialises whole.
    fn gather(&mut self);
}

impl<V: Clone + Serialize + DeserializeOwned> Storable for Table<V> {
    fn open(&mut self, backing: Option<&Arc<Backing>>) -> bool {
        let Some(layers) = &mut self.0 else { return true };
        layers.backing = layers.number.and(backing.cloned());
        layers.make_room();
        layers.number.is_none() || backing.is_some()
    }

    fn take_changes(&mut self, tables: &mut u64, records: &mut Vec<(RecordKey, Option<Vec<u8>>)>) {
        let Some(layers) = self.0.as_deref_mut().filter(|it| !it.is_in_place()) else { return };
        if !layers.entries.is_empty() {
            layers.move_to_bulk();
        }
        let Some(bulk) = &layers.bulk else { return };
        let number = *layers.number.get_or_insert_with(|| {
            layers.changed = bulk.keys().copied().collect();
            *tables += 1;
            *tables
        });
        for key in std::mem::take(&mut layers.changed) {
            let value = bulk.get(&key).and_then(Option::as_ref);
            // These types always serialise; if that ever changed, the empty record would be refused.
            let record = value.map(|it| serde_json::to_vec(&(number, key, it)).unwrap_or_default());
            records.push((record_key(number, key), record));
        }
    }

    fn gather(&mut self) {
        let Some(layers) = self.0.as_deref_mut() else { return };
        let Layers { entries, bulk, number, backing, .. } = std::mem::take(layers);
        let mut all = BTreeMap::new();
        if let Some((number, backing)) = number.zip(backing) {
            let start = format!("[{number},");
            let records = backing.noting(backing.records.all()).unwrap_or_default();
            let own = records.iter().filter(|(_, record)| record.starts_with(start.as_bytes()));
            let own = own.filter_map(|(_, record)| backing.parse::<(u64, Key, V)>(record));
            all.extend(own.map(|(_, key, value)| (key, Some(value))));
        }
        all.extend(bulk.map(Arc::unwrap_or_clone).into_iter().flatten().chain(entries.0));
        all.retain(|_, entry| entry.is_some());
        layers.entries = all.into();
    }
}
