//! Looking after a store: removing what is old, and finding and clearing what is broken.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use callward_core::Policy;
use callward_live::{Asking, Front, Locked, Slot};

use super::lines::Lines;
use super::slot::{self, FileSlot, loss_mark};
use super::{log, seal, version_1};
use crate::{folders, now_ms, private};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// How long an idle conversation, or a full log file, is kept.
pub(super) const RETENTION: Duration = DAY.saturating_mul(30);

/// Removes what is past its age, at most once a day. What cannot be removed waits for next time.
pub(super) fn prune(state: &Path, conversations: &Path) {
    let marker = conversations.join(".pruned");
    // A marker from the future, left by a wrong clock, has no age and so does not count.
    if age(&marker).is_some_and(|age| age < DAY) || private::replace(&marker, b"").is_err() {
        return;
    }
    // A mark goes with its conversation, and not before.
    let is_mark = |path: &PathBuf| path.extension().is_some_and(|it| it == "lost");
    let old = entries(conversations).filter(|path| is_older(path, RETENTION) && !is_mark(path));
    for lines in old.filter_map(Lines::if_idle).filter(|it| is_older(it.path(), RETENTION)) {
        let _ = slot::remove(&lines);
    }
    for path in entries(&version_1::approvals(state)).filter(|path| is_older(path, DAY)) {
        let _ = fs::remove_file(path);
    }
    log::prune(state);
    crate::copies::prune();
}

fn age(path: &Path) -> Option<Duration> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()?.elapsed().ok()
}

pub(super) fn is_older(path: &Path, limit: Duration) -> bool {
    age(path).is_some_and(|age| age > limit)
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Tries a write to the user's store and a read of its key, and gives its folder.
pub fn check_writable() -> Result<PathBuf> {
    let folder = folders::state()?;
    let probe = folder.join(".probe");
    let written = private::replace(&probe, b"probe").and_then(|_| fs::remove_file(&probe));
    written.with_context(|| format!("cannot write to {}", folder.display()))?;
    seal::store_key(&folder)?;
    Ok(folder)
}

/// A conversation in which every event is refused.
pub struct Broken {
    /// Its file.
    pub path: PathBuf,
    /// Why its state cannot be read, or `None` if it can, and lacks only an event that was lost.
    pub damage: Option<String>,
}

/// The broken conversations of every source, other than those in use just now.
///
/// With `clear`, a damaged one is set aside and begins afresh, and one that lost an event goes on without it.
pub fn broken(clear: bool) -> Result<Vec<Broken>> {
    let state = folders::state()?;
    let (key, policy) = (seal::store_key(&state)?, Policy::pack("permissive")?);
    let front = Front { asking: Asking::InTerminal, shadow: false, clock: now_ms };
    let files = entries(&state.join("conversations")).flat_map(|source| entries(&source));
    let is_conversation =
        |path: &PathBuf| path.file_name().is_some_and(|it| !it.as_encoded_bytes().contains(&b'.'));
    let mut found = Vec::new();
    for path in files.filter(is_conversation) {
        let Some(lines) = Lines::if_idle(path.clone()) else { continue };
        let is_lost = loss_mark(&path).exists();
        let open = || -> Result<()> {
            let slot = FileSlot::read(&state, "", &key, lines)?;
            slot.records().all()?;
            Locked::in_slot("", Box::new(slot))?.resume(&policy, front)?;
            Ok(())
        };
        let damage = open().err().map(|error| format!("{error:#}"));
        if clear && damage.is_some() {
            Lines::open(path.clone())?.map_or(Ok(()), |lines| slot::set_aside(&lines))?;
        } else if clear && is_lost {
            fs::remove_file(loss_mark(&path))?;
        }
        if damage.is_some() || is_lost {
            found.push(Broken { path, damage });
        }
    }
    Ok(found)
}
