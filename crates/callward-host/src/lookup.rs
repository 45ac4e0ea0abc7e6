//! Which policy is in force.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use anyhow::Result;
use callward_core::{Policy, PolicyError, Sources};
use callward_formats::policy::{Files, load};

use crate::folders;
use crate::trust::{Reading, Record};

/// The names of the user's and of a project's policy. The first that exists counts.
pub(crate) const FILE_NAMES: [&str; 2] = ["callward.yaml", "callward.yml"];
const DEFAULT_PACK: &str = "balanced";

/// The policy in force, and how the project's file stands.
pub struct Found {
    /// The policy.
    pub policy: Policy,
    /// Whether the project has a policy that the user trusts as it is now.
    pub is_trusted: bool,
    /// What the user should hear about the files, a sentence each.
    pub notices: Vec<String>,
}

/// The pack or file `name`, or else the user's policy with that of the project around `cwd`.
pub fn find(name: Option<&str>, cwd: &Path) -> Result<Found> {
    let alone =
        |name: &str| Ok(Found { policy: load(name)?, is_trusted: false, notices: Vec::new() });
    if let Some(name) = name {
        return alone(name);
    }
    let project = folders::project(cwd);
    let own = file_in(project);
    if !exists(&own) {
        return alone(users()?.as_deref().unwrap_or(DEFAULT_PACK));
    }
    let (second, mut notices) = (project.join(FILE_NAMES[1]), Vec::new());
    if own != second && exists(&second) {
        notices.push(format!("{} is not read, as {} is there", second.display(), FILE_NAMES[0]));
    }
    let own = own.to_string_lossy();
    if let Some(record) = Record::of(project)? {
        let reading = Reading::of(&own);
        let policy = trusted(&own, &reading)?;
        if record.covers(reading.digest(), policy.is_ok()) {
            return Ok(Found { policy: policy?, is_trusted: true, notices });
        }
        notices.push(format!(
            "{own}, or a file that it extends, has changed since you trusted it: it can only \
             tighten your policy until you run `callward trust` again"
        ));
    }
    let policy = Policy::layered(users()?.as_deref().unwrap_or(DEFAULT_PACK), &own, false, &Files)?;
    Ok(Found { policy, is_trusted: false, notices })
}

/// The policy that would be in force if the project's file `own` were trusted.
pub(crate) fn trusted(own: &str, sources: &dyn Sources) -> Result<Result<Policy, PolicyError>> {
    Ok(match users()? {
        None => Policy::load(own, sources),
        Some(user) => Policy::layered(&user, own, true, sources),
    })
}

/// Where the user's own policy is, or would be.
pub fn user_file() -> Result<PathBuf> {
    Ok(file_in(&folders::config()?))
}

/// Where the policy in `folder` is, or would be.
pub fn file_in(folder: &Path) -> PathBuf {
    let mut files = FILE_NAMES.iter().map(|name| folder.join(name));
    files.find(|file| exists(file)).unwrap_or_else(|| folder.join(FILE_NAMES[0]))
}

/// Every path at which a policy for `cwd` is looked for.
pub fn places(cwd: &Path) -> Result<Vec<PathBuf>> {
    let folders = [folders::config()?, folders::project(cwd).to_owned()];
    Ok(folders.iter().flat_map(|folder| FILE_NAMES.map(|name| folder.join(name))).collect())
}

fn users() -> Result<Option<String>> {
    let file = user_file()?;
    Ok(exists(&file).then(|| file.to_string_lossy().into_owned()))
}

/// A broken link or a file that cannot be looked at exists: loading it must fail, not fall back.
fn exists(file: &Path) -> bool {
    !file.symlink_metadata().is_err_and(|error| matches!(error.kind(), NotFound | NotADirectory))
}
