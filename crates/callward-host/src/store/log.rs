//! The decision log: redacted JSON Lines, in a current file and the one before it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use callward_live::Entry;

use super::upkeep::{RETENTION, is_older};
use crate::{now_ms, private};

const VERSION: u32 = 1;
const CURRENT: &str = "log.jsonl";
const PREVIOUS: &str = "log.1.jsonl";
/// The size at which the current file replaces the previous one.
const FILE_LIMIT: u64 = 16 << 20;

pub(super) fn append(state: &Path, entry: Entry) -> Result<()> {
    let path = state.join(CURRENT);
    let mut line = Vec::with_capacity(512);
    serde_json::to_writer(&mut line, &signed(entry))?;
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
    Tail::new(state).more()
}

/// The log as it grows.
pub struct Tail {
    state: PathBuf,
    /// The file that was current at the last look, and what has been read of its unfinished last line.
    open: Option<(BufReader<File>, Vec<u8>)>,
}

impl Tail {
    /// One that has read nothing yet.
    pub fn new(state: &Path) -> Self {
        Self { state: state.to_owned(), open: None }
    }

    /// The entries since the last look, oldest first.
    pub fn more(&mut self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        let failure = format!("cannot read {}", self.state.join(CURRENT).display());
        self.gather(&mut entries).context(failure)?;
        Ok(entries)
    }

    fn gather(&mut self, entries: &mut Vec<Entry>) -> io::Result<()> {
        // The current file is opened first, so that one which is rotated meanwhile is read once.
        let (current, previous) = (self.file(CURRENT)?, self.file(PREVIOUS)?);
        let mut known = self
            .open
            .as_ref()
            .map(|(lines, _)| lines.get_ref().metadata())
            .transpose()?
            .map(|it| it.ino());
        let files = [previous, current];
        let read =
            files.iter().rposition(|file| file.as_ref().is_some_and(|(_, id)| Some(*id) == known));
        self.drain(entries)?;
        for (file, id) in files.into_iter().skip(read.map_or(0, |at| at + 1)).flatten() {
            if known.replace(id) != Some(id) {
                self.open = Some((BufReader::new(file), Vec::new()));
                self.drain(entries)?;
            }
        }
        Ok(())
    }

    fn file(&self, name: &str) -> io::Result<Option<(File, u64)>> {
        match File::open(self.state.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => file.and_then(|file| file.metadata().map(|it| Some((file, it.ino())))),
        }
    }

    fn drain(&mut self, entries: &mut Vec<Entry>) -> io::Result<()> {
        let Some((lines, line)) = &mut self.open else { return Ok(()) };
        let mut lines = io::Read::take(lines, 4 * FILE_LIMIT);
        while lines.read_until(b'\n', line)? > 0 {
            let entry = parse(line);
            if entry.is_some() || line.ends_with(b"\n") {
                entries.extend(entry);
                line.clear();
            }
        }
        Ok(())
    }
}

/// `entry` with the format's version, and the user and the machine that this process runs as and on.
pub fn signed(entry: Entry) -> Entry {
    let named = ["USER", "LOGNAME"].iter().find_map(|name| std::env::var(name).ok());
    let user = named.unwrap_or_else(|| format!("uid {}", rustix::process::getuid().as_raw()));
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    Entry { version: VERSION, user: Some(user), host: Some(host), ..entry }
}

/// The entry on a line, where it may follow the first part of one whose writer was killed.
fn parse(line: &[u8]) -> Option<Entry> {
    memchr::memmem::find_iter(line, br#"{"version":"#)
        .take(16)
        .find_map(|start| serde_json::from_slice::<Entry>(&line[start..]).ok())
        .filter(|entry| entry.version == VERSION)
}
