//! The reports and other results that a command writes to a file.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Writes `content` to `path`, making its folder if need be.
pub(crate) fn save(path: &Path, content: &[u8]) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses an `--html` file that is not a page: in `--html *.jsonl`, it is the first of the inputs.
pub(crate) fn check_page(path: Option<&Path>) -> Result<()> {
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(()) };
    let is_page = path.extension().is_some_and(|it| it == "html" || it == "htm");
    ensure!(is_page, "--html would overwrite {}, which is not an .html file", path.display());
    Ok(())
}
