//! The file store: conversations and the decision log, under the user's state folder.
//!
//! Any number of threads and processes may share it. Nothing is synced: what a process was told
//! survives its being killed, but not the machine losing power.

mod lines;
pub mod log;
mod records;
mod seal;
mod slot;
mod upkeep;
mod version_1;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_live::{Entry, Error, Locked, Slot, Store, digest};

use lines::Lines;
pub use seal::{Seal, key_in_environment};
use slot::FileSlot;
pub use upkeep::{Broken, broken, check_writable};

use crate::folders;

/// The longest conversation id, in bytes.
pub const ID_LIMIT: usize = 1024;

/// The conversations of one source, and the log that all sources share.
#[derive(Clone, Debug)]
pub struct FileStore {
    state: PathBuf,
    source: String,
}

impl FileStore {
    /// The user's store, untouched until it is used.
    ///
    /// `source` (an agent's name, `mcp` or `serve`) shows in the log and keeps conversation ids apart.
    pub fn new(source: &str) -> Result<Self> {
        Ok(Self { state: folders::state()?, source: source.to_owned() })
    }

    /// Locks the conversation that a log entry came from, if it is still there.
    pub fn lock_logged(entry: &Entry) -> Result<Option<Locked>> {
        ensure!(is_plain(&entry.source), "the log entry names no source");
        let store = Self::new(&entry.source)?;
        let path = match &entry.stored_as {
            None => Some(store.path(&entry.conversation)?),
            Some(wanted) => upkeep::entries(&store.conversations()).find(|path| {
                digest(path.file_name().unwrap_or_default().as_encoded_bytes(), 16) == *wanted
            }),
        };
        let Some(lines) = path.map(Lines::open).transpose()?.flatten() else { return Ok(None) };
        Ok(Some(Locked::in_slot(&entry.conversation, store.slot(lines)?)?))
    }

    fn conversations(&self) -> PathBuf {
        self.state.join("conversations").join(&self.source)
    }

    fn path(&self, id: &str) -> Result<PathBuf> {
        ensure!(id.len() <= ID_LIMIT, "a conversation id is limited to {ID_LIMIT} bytes");
        Ok(self.conversations().join(name(id)))
    }

    fn slot(&self, lines: Lines) -> Result<Box<dyn Slot>, Error> {
        let path = lines.path().to_owned();
        let is_lost = slot::loss_mark(&path).try_exists();
        if is_lost.with_context(|| format!("cannot read {}", path.display())).map_err(failure)? {
            return Err(unusable(&path, "an event that had happened could not be stored in it"));
        }
        let key = seal::store_key(&self.state).map_err(failure)?;
        let slot = FileSlot::read(&self.state, &self.source, &key, lines);
        let slot = slot.map_err(|error| unusable(&path, &format!("{error:#}")))?;
        if slot.is_new() {
            upkeep::prune(&self.state, &self.conversations());
        }
        Ok(Box::new(slot))
    }
}

impl Store for FileStore {
    fn lock(&self, id: &str) -> Result<Box<dyn Slot>, Error> {
        self.slot(self.path(id).and_then(Lines::create).map_err(failure)?)
    }

    fn lock_existing(&self, id: &str) -> Result<Option<Box<dyn Slot>>, Error> {
        let lines = self.path(id).and_then(Lines::open).map_err(failure)?;
        lines.map(|lines| self.slot(lines)).transpose()
    }

    fn mark_lost(&self, id: &str) -> Result<(), Error> {
        self.path(id).and_then(|path| slot::mark_loss(&path)).map(drop).map_err(failure)
    }
}

/// The name of the file of the conversation `id`.
fn name(id: &str) -> String {
    if is_plain(id) { id.to_owned() } else { format!("={}", digest(id.as_bytes(), 16)) }
}

/// Capitals are not plain, as some file systems ignore case.
fn is_plain(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

fn failure(error: anyhow::Error) -> Error {
    Error::Store(format!("{error:#}"))
}

fn unusable(conversation: &Path, cause: &str) -> Error {
    let path = conversation.display();
    Error::Store(format!("cannot use {path} (`callward doctor --clear` clears this): {cause}"))
}
