//! The projects whose policy may loosen the user's: one small file each, named for the project's path.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{folders, output, store};

const VERSION: u64 = 1;

fn record(project: &Path) -> Result<PathBuf> {
    let project =
        project.canonicalize().with_context(|| format!("cannot find {}", project.display()))?;
    let name = store::digest(project.as_os_str().as_encoded_bytes(), 16);
    Ok(folders::config()?.join("trusted").join(name).with_extension("json"))
}

pub(crate) fn is_trusted(project: &Path) -> Result<bool> {
    Ok(record(project)?.exists())
}

pub(crate) fn grant(project: &Path) -> Result<()> {
    let record = record(project)?;
    let content = serde_json::json!({"version": VERSION, "project": project.to_string_lossy()});
    output::save(&record, format!("{content}\n").as_bytes())
}

pub(crate) fn revoke(project: &Path) -> Result<()> {
    let record = record(project)?;
    match fs::remove_file(&record) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(error).context(format!("cannot remove {}", record.display()))
        }
        _ => Ok(()),
    }
}
