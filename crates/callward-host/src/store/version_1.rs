//! What version 1 of the store wrote, which is still read: plain lines, and a file for each approval.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use callward_live::{Head, Stored};
use serde::Deserialize;

use crate::now_ms;

/// The length of the checksum, in hexadecimal, with which a line begins.
const CHECKSUM: usize = 8;

pub(super) fn is_line(line: &[u8]) -> bool {
    line.get(CHECKSUM..).is_some_and(|rest| rest.starts_with(b" {"))
}

pub(super) fn stored(line: Vec<u8>) -> Result<Stored> {
    let line = String::from_utf8(line)?;
    let (stated, snapshot) = line.split_once(' ').unwrap_or_default();
    ensure!(
        stated == format!("{:08x}", crc32fast::hash(snapshot.as_bytes())),
        "its checksum is wrong"
    );
    let (notes, monitor) = snapshot.split_once('\t').unwrap_or((snapshot, ""));
    Ok(Stored { notes: notes.into(), head: Head::Whole(monitor.to_owned()) })
}

pub(super) fn approvals(state: &Path) -> PathBuf {
    state.join("approvals")
}

/// Uses up the approval of the call with this id, and says whether there was one.
pub(super) fn spend_approval(state: &Path, id: &str) -> Result<bool> {
    #[derive(Deserialize)]
    struct Approval {
        version: u32,
        expires_ms: u64,
    }
    let path = approvals(state).join(id);
    match fs::read(&path).and_then(|content| fs::remove_file(&path).map(|()| content)) {
        Ok(content) => Ok(serde_json::from_slice(&content).is_ok_and(|approval: Approval| {
            approval.version == 1 && now_ms() < approval.expires_ms
        })),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot use {}", path.display())),
    }
}
