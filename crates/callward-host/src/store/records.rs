//! A conversation's records, spread over small files so that an event reads and writes only a few.
//!
//! A change first rides in the conversation's own line, where it is stored in one step with the rest
//! of its event. Only then does it go to its file, which can be done again if the writer is killed.

use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use anyhow::{Context, Result};
use callward_live::{Error, Key, Records};

use super::lines::Lines;
use super::seal::Seal;
use super::unusable;

const BUCKETS: usize = 1024;
/// Recent changes go to their files when they come to this many bytes.
const RECENT_LIMIT: usize = 2 << 10;
/// The size past which a bucket's file is cut back.
const ROOM: u64 = 16 << 10;

type Bucket = BTreeMap<Key, Vec<u8>>;
/// What a conversation's line holds of its records: the changes that may not be in their files yet,
/// and a bit for each bucket that has a file, so that the loss of one is noticed.
pub(super) type Index = (BTreeMap<Key, Option<Vec<u8>>>, Vec<u8>);

pub(super) struct FileRecords {
    /// The conversation's own file.
    owner: PathBuf,
    pub(super) seal: Seal,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    recent: BTreeMap<Key, Option<Vec<u8>>>,
    filed: Vec<u8>,
    read: BTreeMap<usize, Bucket>,
}

fn bucket_of(key: &Key) -> usize {
    crc32fast::hash(key) as usize % BUCKETS
}

/// The folder of the records of the conversation in `owner`.
pub(super) fn folder(owner: &Path) -> PathBuf {
    owner.with_added_extension("records")
}

/// Removes the records of the conversation in `owner`.
pub(super) fn remove(owner: &Path) -> Result<()> {
    match fs::remove_dir_all(folder(owner)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(error).context(format!("cannot remove {}", folder(owner).display()))
        }
        _ => Ok(()),
    }
}

impl FileRecords {
    pub(super) fn new(owner: PathBuf, seal: Seal, (recent, filed): Index) -> Self {
        Self { owner, seal, known: Mutex::new(Known { recent, filed, ..Known::default() }) }
    }

    /// Takes in an event's changes, and gives what the conversation's line must now hold.
    pub(super) fn change(&self, changes: Vec<(Key, Option<Vec<u8>>)>) -> Index {
        let mut known = self.known();
        known.recent.extend(changes);
        (known.recent.clone(), known.filed.clone())
    }

    /// Moves the recent changes, which must be stored already, to their files if they are many.
    pub(super) fn file_recent(&self) -> Result<bool> {
        let mut known = self.known();
        let sizes =
            known.recent.iter().map(|(key, it)| key.len() + it.as_ref().map_or(0, Vec::len));
        if sizes.sum::<usize>() < RECENT_LIMIT {
            return Ok(false);
        }
        let mut touched = BTreeSet::new();
        for (key, record) in known.recent.clone() {
            let bucket = self.bucket(&mut known, bucket_of(&key))?;
            match record {
                Some(record) => bucket.insert(key, record),
                None => bucket.remove(&key),
            };
            touched.insert(bucket_of(&key));
        }
        known.filed.resize(BUCKETS / 8, 0);
        for number in touched {
            let line = self.seal.close(borsh::to_vec(&*self.bucket(&mut known, number)?)?)?;
            let mut lines = Lines::create(self.file(number))?;
            lines.last()?;
            lines.append(line, ROOM)?;
            known.filed[number / 8] |= 1 << (number % 8);
        }
        known.recent.clear();
        Ok(true)
    }

    fn bucket<'k>(&self, known: &'k mut Known, number: usize) -> Result<&'k mut Bucket> {
        let is_filed =
            known.filed.get(number / 8).is_some_and(|bits| bits >> (number % 8) & 1 == 1);
        Ok(match known.read.entry(number) {
            Occupied(read) => read.into_mut(),
            Vacant(unread) if is_filed => {
                let file = self.file(number);
                let read = || -> Result<Bucket> {
                    let mut lines = Lines::open(file.clone())?.context("it is missing")?;
                    Ok(borsh::from_slice(&self.seal.open(&lines.last()?.context("it is empty")?)?)?)
                };
                unread.insert(read().with_context(|| file.display().to_string())?)
            }
            Vacant(unread) => unread.insert(Bucket::new()),
        })
    }

    fn file(&self, number: usize) -> PathBuf {
        folder(&self.owner).join(format!("{number:03x}"))
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unusable(&self, error: anyhow::Error) -> Error {
        unusable(&self.owner, &format!("{error:#}"))
    }
}

impl Records for FileRecords {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, Error> {
        let mut known = self.known();
        if let Some(recent) = known.recent.get(key) {
            return Ok(recent.clone());
        }
        let bucket = self.bucket(&mut known, bucket_of(key)).map_err(|it| self.unusable(it))?;
        Ok(bucket.get(key).cloned())
    }

    fn all(&self) -> Result<Vec<(Key, Vec<u8>)>, Error> {
        let (mut known, mut all) = (self.known(), BTreeMap::new());
        for number in 0..known.filed.len() * 8 {
            let bucket = self.bucket(&mut known, number).map_err(|it| self.unusable(it))?;
            all.extend(bucket.iter().map(|(key, record)| (*key, Some(record.clone()))));
        }
        all.extend(known.recent.clone());
        Ok(all.into_iter().filter_map(|(key, record)| Some((key, record?))).collect())
    }
}
