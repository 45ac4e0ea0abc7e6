//! A locked, append-only file of checksummed lines, of which only the last matters.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::private;

/// The longest snapshot, in bytes.
const SNAPSHOT_LIMIT: usize = 16 << 20;
/// A file is cut back to its last snapshot when it is over this size and holds several.
/// Replacing a file costs far more than appending to it.
const COMPACT_AT: u64 = 512 << 10;
/// How much is searched for a line break at a time.
const BLOCK: usize = 4 << 10;

/// One file of snapshots. It is locked for as long as this lives.
pub(super) struct Snapshots {
    path: PathBuf,
    file: File,
    /// Where the last whole line ends.
    end: u64,
    /// Whether part of a line, from a writer that was killed, follows `end`.
    is_torn: bool,
    latest: Option<String>,
}

impl Snapshots {
    /// Locks the file at `path`, creating it if need be.
    pub(super) fn create(path: PathBuf) -> Result<Self> {
        let locked = lock(|| private::create(&path, File::options().read(true).write(true)));
        Self::read(path, locked)
    }

    /// Locks the file at `path`, if there is one.
    pub(super) fn open(path: PathBuf) -> Result<Option<Self>> {
        match lock(|| File::open(&path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            locked => Self::read(path, locked).map(Some),
        }
    }

    /// Removes the file at `path` if nobody is using it and `is_stale` holds under its lock.
    pub(super) fn remove_if(path: PathBuf, is_stale: impl Fn(&Path) -> bool) {
        if let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
            && is_stale(&path)
        {
            let _ = fs::remove_file(path);
        }
    }

    fn read(path: PathBuf, locked: io::Result<(File, u64)>) -> Result<Self> {
        let (file, size) = locked.with_context(|| format!("cannot open {}", path.display()))?;
        let (end, latest) = last_snapshot(&file, size).with_context(|| unusable(&path))?;
        Ok(Self { path, file, end, is_torn: end < size, latest })
    }

    /// The last snapshot as of opening.
    pub(super) fn latest(&self) -> Option<&str> {
        self.latest.as_deref()
    }

    /// What to tell the user when the last snapshot cannot be used.
    pub(super) fn unusable(&self) -> String {
        unusable(&self.path)
    }

    /// Makes `parts`, which have no line break, the last snapshot. On an error the one before stands.
    pub(super) fn append(&mut self, parts: &[&str]) -> Result<()> {
        let limit = SNAPSHOT_LIMIT >> 20;
        ensure!(
            parts.iter().map(|part| part.len()).sum::<usize>() <= SNAPSHOT_LIMIT,
            "a conversation's state is limited to {limit} MiB"
        );
        let line = [&[&*checksum(parts)], parts, &["\n"]].concat().concat();
        self.write(line.as_bytes()).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&mut self, line: &[u8]) -> io::Result<()> {
        let length = line.len() as u64;
        if self.end > COMPACT_AT.max(8 * length) {
            self.file = private::replace(&self.path, line)?;
            self.end = length;
        } else {
            if std::mem::replace(&mut self.is_torn, true) {
                self.file.set_len(self.end)?;
            }
            self.file.write_all_at(line, self.end)?;
            self.end += length;
        }
        self.is_torn = false;
        Ok(())
    }

    pub(super) fn remove(self) -> Result<()> {
        fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

fn unusable(path: &Path) -> String {
    format!("cannot use {} (delete it to start this conversation's state afresh)", path.display())
}

/// Opens and locks a file, and gives its size.
fn lock(open: impl Fn() -> io::Result<File>) -> io::Result<(File, u64)> {
    loop {
        let file = open()?;
        match file.lock() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            locked => locked?,
        }
        let metadata = file.metadata()?;
        // While we waited, the holder may have compacted or removed it.
        if metadata.nlink() > 0 {
            return Ok((file, metadata.len()));
        }
    }
}

/// Where the last whole line ends, and its snapshot. Only that line is brought into memory.
fn last_snapshot(file: &File, size: u64) -> Result<(u64, Option<String>)> {
    let (mut block, mut at, mut breaks) = ([0; BLOCK], size, Vec::new());
    while at > 0 && breaks.len() < 2 {
        ensure!(size - at <= 3 * SNAPSHOT_LIMIT as u64, "its last line is too long");
        let block = &mut block[..at.min(BLOCK as u64) as usize];
        at -= block.len() as u64;
        file.read_exact_at(block, at)?;
        breaks.extend(memchr::memrchr_iter(b'\n', block).take(2).map(|found| at + found as u64));
    }
    let Some(&last) = breaks.first() else { return Ok((0, None)) };
    let start = breaks.get(1).map_or(0, |before| before + 1);
    let mut line = vec![0; (last - start) as usize];
    file.read_exact_at(&mut line, start)?;
    // A killed writer leaves no line break, so a whole line that fails is real damage, and going
    // back to the one before would forget an event.
    Ok((last + 1, Some(verified(line).context("its checksum is wrong")?)))
}

fn verified(line: Vec<u8>) -> Option<String> {
    let mut snapshot = String::from_utf8(line).ok()?;
    let stated: String = snapshot.drain(..=snapshot.find(' ')?).collect();
    (stated == checksum(&[&snapshot])).then_some(snapshot)
}

/// How the line of a snapshot in these parts begins.
fn checksum(parts: &[&str]) -> String {
    let mut crc = crc32fast::Hasher::new();
    parts.iter().for_each(|part| crc.update(part.as_bytes()));
    format!("{:08x} ", crc.finalize())
}
