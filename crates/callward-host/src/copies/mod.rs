//! Copies of what a call was about to destroy, for `callward undo`.
//!
//! Each call has a folder of numbered files and a manifest. The folder's name gives its time and
//! size, so that keeping the whole within bounds reads no manifest.

mod restoring;
mod saving;

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use restoring::Standing;
pub use saving::Saving;

use crate::{digest, folders, now_ms, private};

const VERSION: u32 = 1;
const MANIFEST: &str = "manifest.json";
/// Holds the time at which the call's result came.
const FINISHED: &str = "finished";
/// How long copies are kept, in milliseconds.
const LIFETIME_MS: u64 = 7 * 24 * 60 * 60 * 1000;
/// The most that is kept in all, in bytes and in calls. The oldest go first.
const BYTES_LIMIT: u64 = 2 << 30;
const CALLS_LIMIT: usize = 1000;

/// The copies that were saved for one call.
pub struct Saved {
    /// What `callward undo` calls it.
    pub id: String,
    /// When they were saved, in milliseconds since 1970.
    pub time_ms: u64,
    /// Their size.
    pub bytes: u64,
    folder: PathBuf,
}

/// What a call was, and what was saved for it.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// The project that the call was made in.
    pub workspace: String,
    /// The call on one line, redacted.
    pub call: String,
    /// Whether it is what an `undo` replaced.
    pub is_undo: bool,
    /// The copy of each is named for its place in this list.
    pub files: Vec<SavedFile>,
}

/// One saved file or symlink.
#[derive(Serialize, Deserialize)]
pub struct SavedFile {
    path: Name,
    mode: u32,
    modified_ms: u64,
    /// Where it leads, if it is a symlink. That has no copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<Name>,
}

/// A path: text, or bytes where it is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Name {
    Text(String),
    Bytes(Vec<u8>),
}

impl Name {
    fn of(path: &Path) -> Self {
        path.to_str().map_or_else(
            || Self::Bytes(path.as_os_str().as_bytes().into()),
            |it| Self::Text(it.into()),
        )
    }

    fn path(&self) -> PathBuf {
        match self {
            Self::Text(text) => text.into(),
            Self::Bytes(bytes) => OsString::from_vec(bytes.clone()).into(),
        }
    }
}

impl SavedFile {
    /// Where it was.
    pub fn path(&self) -> PathBuf {
        self.path.path()
    }
}

impl Saved {
    fn named(folder: PathBuf) -> Option<Self> {
        let mut parts = folder.file_name()?.to_str()?.split('-');
        let (time_ms, bytes) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self { id: parts.next()?.to_owned(), time_ms, bytes, folder })
    }

    /// Reads what was saved.
    pub fn manifest(&self) -> Result<Manifest> {
        let path = self.folder.join(MANIFEST);
        let read = || -> Result<Manifest> {
            let manifest: Manifest = serde_json::from_slice(&fs::read(&path)?)?;
            ensure!(manifest.version == VERSION, "a newer callward wrote it");
            Ok(manifest)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn finished_ms(&self) -> Option<u64> {
        serde_json::from_slice(&fs::read(self.folder.join(FINISHED)).ok()?).ok()
    }

    /// Notes that the call with this name is about to run, so that its result can [`finish`] it.
    pub fn start(&self, call: &str) -> Result<()> {
        let mark = running_mark(call)?;
        let name = self.folder.file_name().unwrap_or_default();
        private::replace(&mark, name.as_bytes())
            .map(drop)
            .with_context(|| format!("cannot write {}", mark.display()))
    }

    /// Notes that whatever changes the files from now on is not the call.
    pub fn finish(&self) -> Result<()> {
        let path = self.folder.join(FINISHED);
        private::replace(&path, now_ms().to_string().as_bytes())
            .map(drop)
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Notes that the call with this name has ended, if anything was saved for it.
pub fn finish(call: &str) -> Result<()> {
    let mark = running_mark(call)?;
    let name = match fs::read(&mark).and_then(|name| fs::remove_file(&mark).map(|()| name)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        name => name.with_context(|| format!("cannot use {}", mark.display()))?,
    };
    let saved =
        Saved::named(root()?.join(OsString::from_vec(name))).filter(|it| it.folder.exists());
    saved.map_or(Ok(()), |saved| saved.finish())
}

fn root() -> Result<PathBuf> {
    Ok(folders::state()?.join("saved"))
}

fn running_mark(call: &str) -> Result<PathBuf> {
    Ok(root()?.join(format!("running.{}", digest(call.as_bytes(), 8))))
}

/// All that is saved, newest first. What is past the bounds is removed on the way.
pub fn list() -> Result<Vec<Saved>> {
    let root = root()?;
    let entries = match fs::read_dir(&root) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", root.display()))?,
    };
    let (mut all, now_ms) = (Vec::new(), now_ms());
    for entry in entries.flatten() {
        match Saved::named(entry.path()) {
            Some(saved) => all.push(saved),
            // The mark of a call that had no result, or the draft of a hook that was killed.
            None if entry
                .metadata()
                .is_ok_and(|it| saving::modified_ms(&it) + LIFETIME_MS / 7 < now_ms) =>
            {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
            None => {}
        }
    }
    all.sort_by_key(|saved| std::cmp::Reverse(saved.time_ms));
    let mut total = 0;
    let fits = |saved: &&Saved| {
        total += saved.bytes;
        total <= BYTES_LIMIT && now_ms.saturating_sub(saved.time_ms) < LIFETIME_MS
    };
    let kept = all.iter().take(CALLS_LIMIT).take_while(fits).count();
    for old in all.drain(kept..) {
        // What cannot be removed waits for next time.
        let _ = fs::remove_dir_all(old.folder);
    }
    Ok(all)
}

/// Removes the copies that are past their age.
pub(crate) fn prune() {
    let _ = list();
}
