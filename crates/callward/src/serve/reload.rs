//! Putting an edited policy in force without a restart.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::block_in_place;
use tokio::time::timeout;

use super::Guard;
use crate::terminal;

const INTERVAL: Duration = Duration::from_millis(250);

/// Reloads the policy when its files change, and at SIGHUP.
pub(super) fn watch(guard: Arc<Guard>) -> Result<()> {
    let mut hangup = signal(SignalKind::hangup())?;
    let starts = guard.starting_points()?;
    let loaded = stamps(&starts, &guard);
    let mut watcher = Watcher { guard, starts, seen: loaded.clone(), loaded, complaint: None };
    tokio::spawn(async move {
        loop {
            let is_forced = timeout(INTERVAL, hangup.recv()).await.is_ok();
            block_in_place(|| watcher.look(is_forced));
        }
    });
    Ok(())
}

/// A file's identity, size and time of change, or `None` if it is missing.
type FileStamp = (PathBuf, Option<(u64, u64, i64, i64)>);

/// The stamps of `starts`, then of the files in force.
fn stamps(starts: &[PathBuf], guard: &Guard) -> Vec<FileStamp> {
    let stamp = |file: fs::Metadata| (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
    let files = starts.iter().cloned().chain(guard.files());
    files.map(|file| (file.clone(), fs::metadata(file).ok().map(stamp))).collect()
}

struct Watcher {
    guard: Arc<Guard>,
    starts: Vec<PathBuf>,
    /// The files as they were just before the policy in force was read.
    loaded: Vec<FileStamp>,
    /// The files at the last look.
    seen: Vec<FileStamp>,
    complaint: Option<String>,
}

impl Watcher {
    fn look(&mut self, is_forced: bool) {
        let now = stamps(&self.starts, &self.guard);
        // Half of a file that is being written may be a valid, and looser, policy.
        let has_settled = now == self.seen;
        self.seen.clone_from(&now);
        if !is_forced && (!has_settled || (now == self.loaded && self.complaint.is_none())) {
            return;
        }
        // Without the file, the lookup would quietly fall back on a default.
        let mut starts = self.loaded.iter().zip(&now).take(self.starts.len());
        let gone = starts.find(|((_, before), (_, after))| before.is_some() && after.is_none());
        let reloaded = match gone.filter(|_| !is_forced) {
            Some(((file, _), _)) => {
                self.guard.note_stale(true);
                Err(anyhow!("{} is gone", file.display()))
            }
            None => self.guard.reload(),
        };
        match reloaded {
            Ok(()) => {
                (self.loaded, self.complaint) = (now, None);
                terminal::complain("reloaded the policy");
            }
            Err(error) => {
                let cause = self.guard.redact(&format!("{error:#}"));
                if is_forced || self.complaint.as_ref() != Some(&cause) {
                    terminal::complain(format_args!("the old policy stays in force: {cause}"));
                }
                self.complaint = Some(cause);
            }
        }
    }
}
