//! Putting an edited policy in force without a restart.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::block_in_place;
use tokio::time::timeout;

use super::Judge;
use crate::terminal;

const INTERVAL: Duration = Duration::from_millis(250);

/// Reloads the policy when its files change, and at SIGHUP.
pub(super) fn watch(judge: Arc<Judge>) -> io::Result<()> {
    let mut hangup = signal(SignalKind::hangup())?;
    let loaded = stamps(judge.files());
    let mut watcher = Watcher { judge, seen: loaded.clone(), loaded, complaint: None };
    tokio::spawn(async move {
        loop {
            let is_forced = timeout(INTERVAL, hangup.recv()).await.is_ok();
            block_in_place(|| watcher.look(is_forced));
        }
    });
    Ok(())
}

/// A file's identity, size and time of change, or `None` if it is missing.
type Stamp = (PathBuf, Option<(u64, u64, i64, i64)>);

fn stamps(files: Vec<PathBuf>) -> Vec<Stamp> {
    let stamp = |file: fs::Metadata| (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
    files.into_iter().map(|file| (file.clone(), fs::metadata(file).ok().map(stamp))).collect()
}

struct Watcher {
    judge: Arc<Judge>,
    /// The files as they were just before the policy in force was read.
    loaded: Vec<Stamp>,
    /// The files at the last look.
    seen: Vec<Stamp>,
    complaint: Option<String>,
}

impl Watcher {
    fn look(&mut self, is_forced: bool) {
        let now = stamps(self.judge.files());
        // Half of a file that is being written may be a valid, and looser, policy.
        let has_settled = now == self.seen;
        self.seen.clone_from(&now);
        if !is_forced && (!has_settled || (now == self.loaded && self.complaint.is_none())) {
            return;
        }
        // Without the file, the lookup would quietly fall back on a default.
        let reloaded = match now.iter().find(|(_, stamp)| stamp.is_none() && !is_forced) {
            Some((file, _)) => {
                self.judge.note_stale(true);
                Err(anyhow!("{} is gone", file.display()))
            }
            None => self.judge.reload(),
        };
        match reloaded {
            Ok(()) => {
                (self.loaded, self.complaint) = (now, None);
                terminal::complain("reloaded the policy");
            }
            Err(error) => {
                let cause = self.judge.redact(&format!("{error:#}"));
                if is_forced || self.complaint.as_ref() != Some(&cause) {
                    terminal::complain(format_args!("the old policy stays in force: {cause}"));
                }
                self.complaint = Some(cause);
            }
        }
    }
}
