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
const COMPACT_AT: u64 = 128 << 10;
/// How much of a file's end is read first.
const FIRST_READ: u64 = 4 << 10;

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

    /// Makes `snapshot`, which has no line break, the last one. On an error the one before stands.
    pub(super) fn append(&mut self, snapshot: &str) -> Result<()> {
        let limit = SNAPSHOT_LIMIT >> 20;
        ensure!(
            snapshot.len() <= SNAPSHOT_LIMIT,
            "a conversation's state is limited to {limit} MiB"
        );
        let line = format!("{:08x} {snapshot}\n", crc32fast::hash(snapshot.as_bytes()));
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

/// Where the last whole line ends, and its snapshot. It reads no more than it must.
fn last_snapshot(file: &File, size: u64) -> Result<(u64, Option<String>)> {
    let mut window = FIRST_READ;
    loop {
        let start = size.saturating_sub(window);
        let mut tail = vec![0; (size - start) as usize];
        file.read_exact_at(&mut tail, start)?;
        let mut breaks = memchr::memrchr_iter(b'\n', &tail);
        let (last, before) = (breaks.next(), breaks.next());
        if before.is_some() || start == 0 {
            let Some(last) = last else { return Ok((0, None)) };
            // A killed writer leaves no line break, so a whole line that fails is real damage, and
            // going back to the one before would forget an event.
            let line = &tail[before.map_or(0, |at| at + 1)..last];
            let snapshot = verified(line).context("its checksum is wrong")?;
            return Ok((start + last as u64 + 1, Some(snapshot.to_owned())));
        }
        ensure!(window <= 3 * SNAPSHOT_LIMIT as u64, "its last line is too long");
        window *= 4;
    }
}

fn verified(line: &[u8]) -> Option<&str> {
    let (checksum, snapshot) = str::from_utf8(line).ok()?.split_once(' ')?;
    (u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(snapshot.as_bytes())))
        .then_some(snapshot)
}
