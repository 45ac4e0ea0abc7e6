//! Proxies that share a conversation for as long as any of them runs.
//!
//! Each member holds a shared lock on the group's file, so a file that nobody holds is of a group
//! that has ended, however its members died.

use std::fs::{self, File};
use std::io::{self, ErrorKind::NotFound};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use callward_host::{digest, folders, private};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct ProxyGroup {
    version: u32,
    conversation: String,
    /// A digest of where the members' policy comes from.
    policy: String,
}

/// A place in a group, until it is dropped.
pub(crate) struct Membership {
    pub(crate) conversation: String,
    _lock: File,
}

/// Joins the group `name`, or founds it with the conversation `fresh`.
pub(crate) fn join(name: &str, policy: &str, fresh: String) -> Result<Membership> {
    let folder = folders::state()?.join("groups");
    let ours =
        ProxyGroup { version: VERSION, conversation: fresh, policy: digest(policy.as_bytes(), 16) };
    let path = folder.join(digest(name.as_bytes(), 16)).with_extension("json");
    let (lock, group) =
        enter(&folder, &path, &ours).with_context(|| format!("cannot use {}", path.display()))?;
    ensure!(group.version == VERSION, "another version of callward runs this group of proxies");
    // Each would pass over the events that the other's rules must count.
    ensure!(
        group.policy == ours.policy,
        "proxies that share a conversation must have the same policy: give each the same --policy"
    );
    Ok(Membership { conversation: group.conversation, _lock: lock })
}

fn enter(folder: &Path, path: &Path, ours: &ProxyGroup) -> io::Result<(File, ProxyGroup)> {
    let door = private::create(&folder.join("lock"), File::options().write(true))?;
    door.lock()?;
    for other in fs::read_dir(folder)? {
        let other = other?.path();
        if File::open(&other).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(other)?;
        }
    }
    let file = match File::open(path) {
        Err(error) if error.kind() == NotFound => {
            private::replace(path, &serde_json::to_vec(ours)?)?;
            File::open(path)?
        }
        file => file?,
    };
    file.lock_shared()?;
    let group = serde_json::from_reader(io::BufReader::new(&file))?;
    Ok((file, group))
}
