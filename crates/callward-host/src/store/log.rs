//! The decision log: redacted JSON Lines, in a current file and the one before it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result};
pub use callward_live::Entry;

use super::upkeep::{RETENTION, is_older};
use crate::{now_ms, private};

/// The version of the entries that are written and read.
pub const VERSION: u32 = 1;
const CURRENT: &str = "log.jsonl";
const PREVIOUS: &str = "log.1.jsonl";
/// The size at which the current file replaces the previous one.
const FILE_LIMIT: u64 = 16 << 20;

pub(super) fn append(state: &Path, entry: Entry) -> Result<()> {
    let path = state.join(CURRENT);
    let mut line = Vec::with_capacity(512);
    serde_json::to_writer(&mut line, &Entry { version: VERSION, ..entry })?;
    line.push(b'\n');
    let write = || {
        // One write to a file in append mode needs no lock.
        let mut file = private::create(&path, File::options().append(true))?;
        file.write_all(&line)?;
        if file.stream_position()? > FILE_LIMIT { rotate(state, &file) } else { Ok(()) }
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Makes `file` the previous file, unless another writer has done so.
fn rotate(state: &Path, file: &File) -> io::Result<()> {
    let path = state.join(CURRENT);
    file.lock()?;
    let ours = file.metadata()?.ino();
    if fs::metadata(&path).is_ok_and(|current| current.ino() == ours) {
        fs::rename(path, state.join(PREVIOUS))?;
    }
    Ok(())
}

pub(super) fn prune(state: &Path) {
    if let Ok(file) = File::open(state.join(CURRENT))
        && let Some(Ok(line)) = BufReader::new(&file).split(b'\n').next()
        && let Some(first) = parse(&line)
        && now_ms().saturating_sub(first.time_ms) > RETENTION.as_secs() * 1000
    {
        let _ = rotate(state, &file);
    }
    if is_older(&state.join(PREVIOUS), RETENTION) {
        let _ = fs::remove_file(state.join(PREVIOUS));
    }
}

/// Every entry, oldest first. What a killed writer left unfinished is passed over.
pub fn read(state: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for path in [PREVIOUS, CURRENT].map(|name| state.join(name)) {
        let failure = || format!("cannot read {}", path.display());
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            opened => opened.with_context(failure)?,
        };
        for line in BufReader::new(io::Read::take(file, 4 * FILE_LIMIT)).split(b'\n') {
            entries.extend(parse(&line.with_context(failure)?));
        }
    }
    Ok(entries)
}

/// The entry on a line, where it may follow the first part of one whose writer was killed.
fn parse(line: &[u8]) -> Option<Entry> {
    memchr::memmem::find_iter(line, br#"{"version":"#)
        .take(16)
        .find_map(|start| serde_json::from_slice::<Entry>(&line[start..]).ok())
        .filter(|entry| entry.version == VERSION)
}
