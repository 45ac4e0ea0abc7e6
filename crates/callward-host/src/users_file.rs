//! Editing a file that belongs to the user: all at once, through its symlink, with its permissions.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use callward_formats::input;
use tempfile::NamedTempFile;

use crate::disk;

/// The file's text, or `None` if there is no such file.
pub fn read(path: &Path, limit: u64) -> Result<Option<String>> {
    if !path.try_exists().with_context(|| format!("cannot read {}", path.display()))? {
        return Ok(None);
    }
    ensure!(path.is_file(), "{} is not a regular file", path.display());
    Ok(Some(input::read_text(path, limit)?))
}

/// Gives the file this text. On an error it is as it was.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || -> Result<()> {
        let real = disk::real_path(&std::path::absolute(path)?);
        let folder = real.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut draft = NamedTempFile::new_in(folder)?;
        if let Ok(metadata) = fs::metadata(&real) {
            ensure!(!metadata.permissions().readonly(), "it is read-only");
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(real)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
