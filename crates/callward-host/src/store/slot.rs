//! One conversation's files, while they are locked.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use callward_core::Sources;
use callward_formats::policy::Files;
use callward_live::{Commit, Entry, Error, Head, Records, Slot, Stored, digest};

use super::lines::Lines;
use super::records::{self, FileRecords, Index};
use super::seal::Seal;
use super::{failure, log, unusable, version_1};
use crate::private;

/// The size past which a conversation's file is cut back.
const ROOM: u64 = 512 << 10;

pub(super) struct FileSlot {
    state: PathBuf,
    source: String,
    lines: Lines,
    stored: Option<Stored>,
    records: Arc<FileRecords>,
    /// The mark that this slot made, until the event that it expects is stored.
    mark: Option<File>,
}

/// The empty file that stands while an event that cannot be sent again is not yet stored. It takes
/// no room, so it can be made on a disk that is too full for the event.
pub(super) fn loss_mark(conversation: &Path) -> PathBuf {
    conversation.with_added_extension("lost")
}

/// Makes the mark anew, so that whoever holds the lock does not take it for their own.
pub(super) fn mark_loss(conversation: &Path) -> Result<File> {
    let mark = loss_mark(conversation);
    let _ = fs::remove_file(&mark);
    let made = private::create(&mark, File::options().write(true));
    made.with_context(|| format!("cannot write {}", mark.display()))
}

/// Removes all of a conversation.
pub(super) fn remove(lines: &Lines) -> Result<()> {
    let _ = fs::remove_file(loss_mark(lines.path()));
    records::remove(lines.path())?;
    lines.remove()
}

/// Moves a conversation out of the way, where it stays until it is pruned.
pub(super) fn set_aside(lines: &Lines) -> Result<()> {
    let (path, aside) = (lines.path(), lines.path().with_added_extension("damaged"));
    records::remove(&aside)?;
    fs::rename(path, &aside).with_context(|| format!("cannot move {}", path.display()))?;
    // Few conversations have either.
    let _ = fs::rename(records::folder(path), records::folder(&aside));
    let _ = fs::remove_file(loss_mark(path));
    Ok(())
}

impl FileSlot {
    pub(super) fn read(state: &Path, source: &str, key: &[u8], mut lines: Lines) -> Result<Self> {
        let path = lines.path().to_owned();
        let seal = Seal::new(key, &path.file_name().unwrap_or_default().to_string_lossy())?;
        let (stored, index) = match lines.last()? {
            None => {
                ensure!(!records::folder(&path).exists(), "it is empty, though it has had events");
                (None, Index::default())
            }
            Some(line) if version_1::is_line(&line) => {
                (Some(version_1::stored(line)?), Index::default())
            }
            // A killed writer leaves no line break, so a whole line that fails is real damage, and
            // going back to the one before would forget an event.
            Some(line) => {
                let (notes, is_whole, head, index) = borsh::from_slice(&seal.open(&line)?)?;
                let head =
                    if is_whole { Head::Whole(String::from_utf8(head)?) } else { Head::Part(head) };
                (Some(Stored { notes, head }), index)
            }
        };
        let records = Arc::new(FileRecords::new(path, seal, index));
        let (state, source) = (state.to_owned(), source.to_owned());
        Ok(Self { state, source, lines, stored, records, mark: None })
    }

    pub(super) fn is_new(&self) -> bool {
        self.stored.is_none()
    }

    fn append(&mut self, Stored { notes, head }: &Stored, index: Index) -> Result<()> {
        let (is_whole, head) = match head {
            Head::Part(head) => (false, head.as_slice()),
            Head::Whole(saved) => (true, saved.as_bytes()),
        };
        let line = self.records.seal.close(borsh::to_vec(&(notes, is_whole, head, index))?)?;
        self.lines.append(line, ROOM)
    }

    fn store(&mut self, Commit { stored, records }: Commit) -> Result<()> {
        self.append(&stored, self.records.change(records))?;
        // The event is stored now. If its records cannot be moved, they stay in its line for the next to try.
        if self.records.file_recent().is_ok_and(|moved| moved) {
            let _ = self.append(&stored, self.records.change(Vec::new()));
        }
        if self.mark.take().is_some_and(|mark| mark.metadata().is_ok_and(|it| it.nlink() > 0)) {
            let mark = loss_mark(self.lines.path());
            fs::remove_file(&mark).with_context(|| format!("cannot remove {}", mark.display()))?;
        }
        Ok(())
    }
}

impl Slot for FileSlot {
    fn stored(&mut self) -> Option<Stored> {
        self.stored.take()
    }

    fn records(&self) -> Arc<dyn Records> {
        self.records.clone()
    }

    fn commit(&mut self, commit: Commit) -> Result<(), Error> {
        self.store(commit).map_err(failure)
    }

    fn expect_commit(&mut self) -> Result<(), Error> {
        self.mark = Some(mark_loss(self.lines.path()).map_err(failure)?);
        Ok(())
    }

    fn log(&mut self, mut entry: Entry) -> Result<(), Error> {
        let name = self.lines.path().file_name().unwrap_or_default().to_string_lossy();
        let is_renamed = name != super::name(&entry.conversation);
        entry.stored_as = is_renamed.then(|| digest(name.as_bytes(), 16));
        entry.source.clone_from(&self.source);
        log::append(&self.state, entry).map_err(failure)
    }

    fn take_approval(&mut self, id: &str) -> Result<bool, Error> {
        version_1::spend_approval(&self.state, id).map_err(failure)
    }

    fn sources(&self) -> &dyn Sources {
        &Files
    }

    fn unusable(&self, cause: &str) -> Error {
        unusable(self.lines.path(), cause)
    }

    fn remove(self: Box<Self>) -> Result<(), Error> {
        remove(&self.lines).map_err(failure)
    }
}
