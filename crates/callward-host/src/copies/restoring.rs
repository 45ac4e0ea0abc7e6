//! Putting saved files back.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};

use super::saving::modified_ms;
use super::{Saved, SavedFile};
use crate::disk::real_path;

/// How the place of a saved file stands now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The file is as it was saved.
    Intact,
    /// It is gone, or as the call left it.
    Lost,
    /// Something other than the call has changed it since.
    Changed,
}

impl Saved {
    /// How the place of `file`, one of the manifest's, stands now.
    pub fn standing(&self, file: &SavedFile, number: usize) -> Standing {
        let path = file.path();
        let now = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Standing::Lost,
            Err(_) => return Standing::Changed,
            Ok(now) => now,
        };
        let is_intact = match &file.link {
            Some(link) => fs::read_link(&path).is_ok_and(|target| target == link.path()),
            None => fs::metadata(self.folder.join(number.to_string())).is_ok_and(|copy| {
                let is_linked = (now.dev(), now.ino()) == (copy.dev(), copy.ino());
                is_linked
                    || (now.len() == copy.len()
                        && modified_ms(&now) == file.modified_ms
                        && self.has_same_content(&path, number))
            }),
        };
        // A file that is moved here keeps its time of modification, but not its time of change.
        let changed_ms =
            now.ctime().saturating_mul(1000).saturating_add(now.ctime_nsec() / 1_000_000);
        let is_later =
            self.finished_ms().is_some_and(|finished| changed_ms.unsigned_abs() > finished);
        match is_intact {
            true => Standing::Intact,
            false if is_later || now.is_dir() => Standing::Changed,
            false => Standing::Lost,
        }
    }

    fn has_same_content(&self, path: &Path, number: usize) -> bool {
        let copy = fs::read(self.folder.join(number.to_string()));
        path.is_file() && fs::read(path).is_ok_and(|now| copy.is_ok_and(|copy| copy == now))
    }

    /// Puts `file` back, in one step, with its permissions and time.
    pub fn restore(&self, file: &SavedFile, number: usize) -> Result<()> {
        let path = file.path();
        let put = || -> Result<()> {
            let folder = path.parent().context("it has no folder")?;
            ensure!(real_path(folder) == folder, "its folder now leads somewhere else");
            fs::create_dir_all(folder)?;
            let drafts = tempfile::Builder::new();
            if let Some(link) = &file.link {
                drafts.make_in(folder, |draft| symlink(link.path(), draft))?.persist(&path)?;
                return Ok(());
            }
            let mut draft = drafts.tempfile_in(folder)?;
            io::copy(&mut File::open(self.folder.join(number.to_string()))?, draft.as_file_mut())?;
            draft.as_file().set_permissions(Permissions::from_mode(file.mode))?;
            draft.as_file().set_modified(UNIX_EPOCH + Duration::from_millis(file.modified_ms))?;
            draft.persist(&path)?;
            Ok(())
        };
        put().with_context(|| format!("cannot put back {}", path.display()))
    }
}
