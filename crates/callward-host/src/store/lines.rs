//! A locked, append-only file of lines, of which only the last matters.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::private;

/// The longest line, in bytes.
const LINE_LIMIT: usize = 24 << 20;
/// How much is searched for a line break at a time.
const BLOCK: usize = 4 << 10;
/// How long another process may hold a lock before we give up on it.
const PATIENCE: Duration = Duration::from_secs(10);

/// One file of lines. It is locked for as long as this lives.
pub(super) struct Lines {
    path: PathBuf,
    file: File,
    /// Where the last whole line ends.
    end: u64,
    /// Whether part of a line, from a writer that was killed, follows `end`.
    is_torn: bool,
}

impl Lines {
    /// Locks the file at `path`, creating it if need be.
    pub(super) fn create(path: PathBuf) -> Result<Self> {
        let locked = lock(|| private::create(&path, File::options().read(true).write(true)));
        Self::new(path, locked)
    }

    /// Locks the file at `path`, if there is one.
    pub(super) fn open(path: PathBuf) -> Result<Option<Self>> {
        match lock(|| File::options().read(true).write(true).open(&path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            locked => Self::new(path, locked).map(Some),
        }
    }

    /// Locks the file at `path` if nobody is using it.
    pub(super) fn if_idle(path: PathBuf) -> Option<Self> {
        let file = File::open(&path).ok().filter(|file| file.try_lock().is_ok())?;
        let size = file.metadata().ok().filter(|it| it.is_file() && it.nlink() > 0)?.len();
        Self::new(path, Ok((file, size))).ok()
    }

    fn new(path: PathBuf, locked: io::Result<(File, u64)>) -> Result<Self> {
        let (file, end) = locked.with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { path, file, end, is_torn: false })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The last whole line, which alone is brought into memory. Read it once, before appending.
    pub(super) fn last(&mut self) -> Result<Option<Vec<u8>>> {
        let (size, mut block, mut breaks) = (self.end, [0; BLOCK], Vec::new());
        let mut at = size;
        while at > 0 && breaks.len() < 2 {
            ensure!(size - at <= 3 * LINE_LIMIT as u64, "its last line is too long");
            let block = &mut block[..at.min(BLOCK as u64) as usize];
            at -= block.len() as u64;
            self.file.read_exact_at(block, at)?;
            // No writer leaves these, but a file system does where a power cut lost a write.
            ensure!(at + (block.len() as u64) < size || !block.ends_with(&[0]), "it ends in zeros");
            breaks.extend(memchr::memrchr_iter(b'\n', block).take(2).map(|it| at + it as u64));
        }
        self.end = breaks.first().map_or(0, |last| last + 1);
        self.is_torn = self.end < size;
        let Some(&last) = breaks.first() else { return Ok(None) };
        let start = breaks.get(1).map_or(0, |before| before + 1);
        let mut line = vec![0; (last - start) as usize];
        self.file.read_exact_at(&mut line, start)?;
        Ok(Some(line))
    }

    /// Makes `line` the last. On an error the one before stands.
    ///
    /// Replacing a file costs far more than appending to it, so it is cut back to this line only
    /// when it is over `room` bytes and holds several.
    pub(super) fn append(&mut self, mut line: String, room: u64) -> Result<()> {
        let limit = LINE_LIMIT >> 20;
        ensure!(line.len() <= LINE_LIMIT, "a conversation's state is limited to {limit} MiB");
        line.push('\n');
        self.write(line.as_bytes(), room)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&mut self, line: &[u8], room: u64) -> io::Result<()> {
        let length = line.len() as u64;
        if self.end > room.max(4 * length) {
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

    pub(super) fn remove(&self) -> Result<()> {
        fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

/// Opens and locks a file, and gives its size.
fn lock(open: impl Fn() -> io::Result<File>) -> io::Result<(File, u64)> {
    let (mut file, mut pause, mut since) = (open()?, Duration::from_micros(50), None);
    loop {
        match file.try_lock() {
            Ok(()) => match file.metadata()? {
                metadata if metadata.nlink() > 0 => return Ok((file, metadata.len())),
                // While we waited, the holder compacted or removed it.
                _ => file = open()?,
            },
            Err(fs::TryLockError::Error(error)) => return Err(error),
            Err(_) if since.get_or_insert_with(Instant::now).elapsed() > PATIENCE => {
                return Err(io::Error::other("another process has kept it locked for 10 seconds"));
            }
            Err(_) => {
                std::thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(2));
            }
        }
    }
}
