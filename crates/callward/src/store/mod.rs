//! What live enforcement keeps on disk: conversation state, the decision log and approvals.
//!
//! Any number of threads and processes may share a store. Nothing is synced: what a process was
//! told survives its being killed, but not the machine losing power.

pub(crate) mod approvals;
mod conversation;
pub(crate) mod log;
mod notes;
mod private;
mod snapshots;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use callward_core::{Audit, Decision, Event, Host, Monitor, Policy, State};
use sha2::{Digest, Sha256};

pub(crate) use conversation::{Conversation, Locked};
use snapshots::Snapshots;

use crate::folders;

/// The longest conversation id, in bytes.
pub(crate) const ID_LIMIT: usize = 1024;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// How long an idle conversation, or a full log file, is kept.
const RETENTION: Duration = DAY.saturating_mul(30);

/// The conversations of one source, and the log and approvals that all sources share.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    folder: PathBuf,
    source: String,
    shadow: bool,
}

impl Store {
    /// The user's store, untouched until it is used.
    ///
    /// `source` (an agent's name, `mcp` or `serve`) shows in the log and keeps conversation ids
    /// apart. With `shadow`, objections are logged and come back as warnings, and nothing is stopped.
    pub(crate) fn new(source: &str, shadow: bool) -> Result<Self> {
        Ok(Self { folder: folders::state()?, source: source.to_owned(), shadow })
    }

    /// Judges an event, and records, logs and spends nothing.
    pub(crate) fn peek(
        &self,
        id: &str,
        policy: &Policy,
        event: &Event,
        host: &Host,
    ) -> Result<Decision> {
        let monitor = self.read(id, policy)?.unwrap_or_else(|| Monitor::new(policy, State::new()));
        let decision = monitor.peek(event, host);
        Ok(if self.shadow { conversation::shadowed(decision) } else { decision })
    }

    /// A copy of a conversation's monitor, if it has begun.
    pub(crate) fn read(&self, id: &str, policy: &Policy) -> Result<Option<Monitor>> {
        self.lock_existing(id)?.map_or(Ok(None), |locked| locked.monitor(policy))
    }

    /// Gives the verdict on a conversation, if it has begun, and forgets it.
    pub(crate) fn end(&self, id: &str, policy: &Policy) -> Result<Option<Audit>> {
        let Some(locked) = self.lock_existing(id)? else { return Ok(None) };
        let audit = locked.monitor(policy)?.map(|monitor| monitor.finish());
        locked.remove()?;
        Ok(audit)
    }

    /// Waits for sole use of a conversation, which lasts until the result is dropped.
    pub(crate) fn lock<'s>(&'s self, id: &'s str) -> Result<Locked<'s>> {
        let snapshots = Snapshots::create(self.path(id)?)?;
        if snapshots.latest().is_none() {
            self.prune();
        }
        Locked::new(self, id, snapshots)
    }

    fn lock_existing<'s>(&'s self, id: &'s str) -> Result<Option<Locked<'s>>> {
        Snapshots::open(self.path(id)?)?.map(|found| Locked::new(self, id, found)).transpose()
    }

    fn conversations(&self) -> PathBuf {
        self.folder.join("conversations").join(&self.source)
    }

    fn path(&self, id: &str) -> Result<PathBuf> {
        ensure!(id.len() <= ID_LIMIT, "a conversation id is limited to {ID_LIMIT} bytes");
        // Capitals are not plain, as some file systems ignore case.
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        Ok(if (1..=100).contains(&id.len()) && id.bytes().all(is_plain) {
            self.conversations().join(id)
        } else {
            self.conversations().join(format!("={}", digest(id.as_bytes(), 16)))
        })
    }

    /// Removes what is past its age, at most once a day. What cannot be removed waits for next time.
    fn prune(&self) {
        let marker = self.conversations().join(".pruned");
        if (marker.exists() && !is_older(&marker, DAY)) || private::replace(&marker, b"").is_err() {
            return;
        }
        for path in older_files(&self.conversations(), RETENTION) {
            Snapshots::remove_if(path, |path| is_older(path, RETENTION));
        }
        approvals::prune(&self.folder);
        log::prune(&self.folder);
    }
}

/// Tries a write to the user's store, and gives its folder.
pub(crate) fn check_writable() -> Result<PathBuf> {
    let folder = folders::state()?;
    let probe = folder.join(".probe");
    let written = private::replace(&probe, b"probe").and_then(|_| fs::remove_file(&probe));
    written.with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(folder)
}

/// The first `bytes` bytes of the SHA-256 of `content`, in hexadecimal.
pub(crate) fn digest(content: &[u8], bytes: usize) -> String {
    Sha256::digest(content).iter().take(bytes).map(|byte| format!("{byte:02x}")).collect()
}

fn is_older(path: &Path, age: Duration) -> bool {
    let changed = fs::metadata(path).and_then(|metadata| metadata.modified());
    changed.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

fn older_files(folder: &Path, age: Duration) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(move |path| is_older(path, age))
}
