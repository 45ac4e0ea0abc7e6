//! Copying what one call would destroy, while the call is being judged.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{MANIFEST, Manifest, Name, Saved, SavedFile, VERSION, root};
use crate::disk::real_path;
use crate::{digest, now_ms, private};

/// The most that is saved for one call: files, bytes copied, and bytes with what is only linked.
const FILES_LIMIT: usize = 5000;
const COPIED_LIMIT: u64 = 128 << 20;
const BYTES_LIMIT: u64 = 1 << 30;
/// The most files and folders that are looked at for one path.
const ENTRIES_LIMIT: usize = 50_000;
/// How long saving may take for one call, which keeps the hook within its deadline.
const TIME_LIMIT: Duration = Duration::from_millis(1500);
/// A file of this size that is only to be unlinked is kept by a hard link. A smaller one is copied,
/// which also keeps it if the call fails and the file is changed later.
const LINK_FROM: u64 = 4 << 20;

/// The copies for one call. They are removed again unless they are [kept](Self::keep).
#[derive(Default)]
pub struct Saving {
    draft: Option<TempDir>,
    files: Vec<SavedFile>,
    /// The paths that are saved, and of those the ones that are only linked.
    paths: HashSet<PathBuf>,
    linked: HashSet<PathBuf>,
    bytes: u64,
    copied: u64,
    spent: Duration,
}

pub(super) fn modified_ms(metadata: &Metadata) -> u64 {
    let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.unwrap_or_default().as_millis() as u64
}

impl Saving {
    /// Saves the files at or under `path` that are `wanted`, less those that are `held` elsewhere.
    ///
    /// With `is_removed`, they will be unlinked and not written to. An error means that some are not saved.
    pub fn save(
        &mut self,
        path: &Path,
        wanted: &dyn Fn(&str) -> bool,
        held: impl FnOnce(&Path) -> HashSet<PathBuf>,
        is_removed: bool,
    ) -> Result<()> {
        let started = Instant::now();
        let deadline = started + TIME_LIMIT.saturating_sub(self.spent);
        let in_real_folder = |(folder, name)| real_path(folder).join::<&OsStr>(name);
        let real = path.parent().zip(path.file_name()).map_or(path.into(), in_real_folder);
        let saved = found(path, &real, wanted, deadline).and_then(|mut files| {
            if !files.is_empty() {
                let held = held(&real);
                files.retain(|(file, _)| !held.contains(file));
            }
            self.copy_all(files, is_removed, deadline)
        });
        self.spent += started.elapsed();
        saved
    }

    fn copy_all(
        &mut self,
        mut files: Vec<(PathBuf, Metadata)>,
        is_removed: bool,
        deadline: Instant,
    ) -> Result<()> {
        // A link does not keep what is then written over.
        ensure!(
            is_removed || files.iter().all(|(file, _)| !self.linked.contains(file)),
            "only a link is saved"
        );
        files.retain(|(file, _)| !self.paths.contains(file));
        let bytes: u64 = files.iter().map(|(_, metadata)| metadata.len()).sum();
        ensure!(
            self.files.len() + files.len() <= FILES_LIMIT,
            "there are over {FILES_LIMIT} files"
        );
        ensure!(self.bytes + bytes <= BYTES_LIMIT, "the files are too large");
        for (file, metadata) in files {
            ensure!(Instant::now() < deadline, "it takes too long");
            self.copy(&file, &metadata, is_removed)
                .with_context(|| format!("cannot save {}", file.display()))?;
        }
        Ok(())
    }

    fn copy(&mut self, file: &Path, metadata: &Metadata, is_removed: bool) -> Result<()> {
        let number = self.files.len().to_string();
        let copy = self.draft()?.join(number);
        let link = metadata.is_symlink().then(|| fs::read_link(file)).transpose()?;
        if link.is_none() {
            if is_removed && metadata.len() >= LINK_FROM && fs::hard_link(file, &copy).is_ok() {
                self.linked.insert(file.to_owned());
            } else {
                ensure!(self.copied + metadata.len() <= COPIED_LIMIT, "it is too large");
                // This shares blocks, at no cost, where the file system can.
                self.copied += fs::copy(file, &copy)?;
                fs::set_permissions(&copy, Permissions::from_mode(0o600))?;
            }
        }
        self.bytes += metadata.len();
        self.paths.insert(file.to_owned());
        self.files.push(SavedFile {
            path: Name::of(file),
            mode: metadata.mode() & 0o777,
            modified_ms: modified_ms(metadata),
            link: link.as_deref().map(Name::of),
        });
        Ok(())
    }

    fn draft(&mut self) -> Result<&Path> {
        let draft = match self.draft.take() {
            Some(draft) => draft,
            None => {
                let root = root()?;
                private::create_folder(&root)?;
                tempfile::Builder::new()
                    .permissions(Permissions::from_mode(0o700))
                    .tempdir_in(root)?
            }
        };
        Ok(self.draft.insert(draft).path())
    }

    /// Keeps the copies, if there are any, as those of `call` in `workspace`.
    pub fn keep(
        self,
        workspace: &str,
        call: impl FnOnce() -> String,
        is_undo: bool,
    ) -> Result<Option<Saved>> {
        let Some(draft) = self.draft.filter(|_| !self.files.is_empty()) else { return Ok(None) };
        let manifest = Manifest {
            version: VERSION,
            workspace: workspace.into(),
            call: call(),
            is_undo,
            files: self.files,
        };
        let (time_ms, bytes) = (now_ms(), self.bytes);
        let id = digest(draft.path().as_os_str().as_encoded_bytes(), 4);
        let folder = root()?.join(format!("{time_ms}-{bytes}-{id}"));
        private::replace(&draft.path().join(MANIFEST), &serde_json::to_vec(&manifest)?)
            .and_then(|_| fs::rename(draft.path(), &folder))
            .with_context(|| format!("cannot write {}", folder.display()))?;
        super::prune();
        Ok(Some(Saved { id, time_ms, bytes, folder }))
    }
}

/// The wanted files and symlinks at or under `real`, which the call spells as `path`.
fn found(
    path: &Path,
    real: &Path,
    wanted: &dyn Fn(&str) -> bool,
    deadline: Instant,
) -> Result<Vec<(PathBuf, Metadata)>> {
    let mut files = Vec::new();
    if real.symlink_metadata().is_err_and(|error| {
        matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory)
    }) {
        return Ok(files);
    }
    let is_wanted = |file: &Path| {
        let spelled = path.join(file.strip_prefix(real).unwrap_or(file));
        wanted(&spelled.to_string_lossy())
    };
    let entries = WalkDir::new(real).follow_root_links(false).into_iter();
    for (count, entry) in
        entries.filter_entry(|it| it.depth() == 0 || is_wanted(it.path())).enumerate()
    {
        ensure!(count < ENTRIES_LIMIT && Instant::now() < deadline, "there are too many files");
        let entry = entry?;
        // Sockets and devices have no content to keep.
        if entry.file_type().is_file() || entry.file_type().is_symlink() {
            let metadata = entry.path().symlink_metadata()?;
            files.push((entry.into_path(), metadata));
        }
    }
    Ok(files)
}
