//! Which policy is in force.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use anyhow::Result;
use callward_core::{Layers, Policy, PolicyError, Sources};
use callward_formats::policy::{Files, load};

use crate::folders;
use crate::trust::{self, Reading, Record};

/// The names of a policy in its folder. The first that exists counts.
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

/// The pack or file `name` alone, or else the policies of the system, the user and the project around `cwd`.
pub fn find(name: Option<&str>, cwd: &Path) -> Result<Found> {
    match name {
        Some(name) => Ok(Found { policy: load(name)?, is_trusted: false, notices: Vec::new() }),
        None => find_for_agent(None, cwd),
    }
}

/// The same, except that the system's policy lies under `name` too.
pub fn find_for_agent(name: Option<&str>, cwd: &Path) -> Result<Found> {
    let (system, users) = (system(), if name.is_some() { None } else { users()? });
    let user = name.or(users.as_deref()).unwrap_or(DEFAULT_PACK);
    let below = Layers { system: system.as_deref(), user, ..Layers::default() };
    let project = name.is_none().then(|| folders::project(cwd));
    let Some((project, own)) = project.zip(project.and_then(existing_in)) else {
        return Ok(Found { policy: below.load(&Files)?, is_trusted: false, notices: Vec::new() });
    };
    let (second, mut notices) = (project.join(FILE_NAMES[1]), Vec::new());
    if own != second && exists(&second) {
        notices.push(format!("{} is not read, as {} is there", second.display(), FILE_NAMES[0]));
    }
    let own = own.to_string_lossy();
    let personal = Some(personal_file(project)?).filter(|file| exists(file)).map(text);
    let personal = personal.as_deref();
    if let Some(record) = Record::of(project)? {
        let reading = Reading::of(&own);
        let policy = trusted(&own, personal, &reading)?;
        if record.covers(reading.digest(), policy.is_ok()) {
            return Ok(Found { policy: policy?, is_trusted: true, notices });
        }
        notices.push(format!(
            "{own}, or a file that it extends, has changed since you trusted it: it can only \
             tighten your policy until you run `callward trust` again"
        ));
    }
    let policy = Layers { project: Some(&*own), personal, ..below }.load(&Files)?;
    Ok(Found { policy, is_trusted: false, notices })
}

/// The policy that would be in force if the project's file `own` were trusted.
pub(crate) fn trusted(
    own: &str,
    personal: Option<&str>,
    sources: &dyn Sources,
) -> Result<Result<Policy, PolicyError>> {
    let (system, user) = (system(), users()?);
    let layers = Layers {
        system: system.as_deref(),
        user: user.as_deref().unwrap_or(own),
        project: user.is_some().then_some(own),
        is_project_trusted: true,
        personal,
    };
    Ok(layers.load(sources))
}

/// The administrator's policy, if there is one.
pub fn system() -> Option<String> {
    existing_in(folders::system()).map(text)
}

/// Where the administrator's policy is, or would be.
pub fn system_file() -> PathBuf {
    file_in(folders::system())
}

/// Where the user's own exceptions in `project` are, or would be. Its worktrees share them.
pub fn personal_file(project: &Path) -> Result<PathBuf> {
    let name = trust::shared_name(project)?;
    Ok(folders::config()?.join("exceptions").join(name).with_extension("yaml"))
}

/// Where the user's own policy is, or would be.
pub fn user_file() -> Result<PathBuf> {
    Ok(file_in(&folders::config()?))
}

/// Where the policy in `folder` is, or would be.
pub fn file_in(folder: &Path) -> PathBuf {
    existing_in(folder).unwrap_or_else(|| folder.join(FILE_NAMES[0]))
}

fn existing_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| exists(file))
}

/// Every path at which a policy for `cwd` is looked for.
pub fn places(cwd: &Path) -> Result<Vec<PathBuf>> {
    let folders =
        [folders::system().to_owned(), folders::config()?, folders::project(cwd).to_owned()];
    Ok(folders.iter().flat_map(|folder| FILE_NAMES.map(|name| folder.join(name))).collect())
}

fn users() -> Result<Option<String>> {
    Ok(existing_in(&folders::config()?).map(text))
}

fn text(file: PathBuf) -> String {
    file.to_string_lossy().into_owned()
}

/// A broken link or a file that cannot be looked at exists: loading it must fail, not fall back.
fn exists(file: &Path) -> bool {
    !file.symlink_metadata().is_err_and(|error| matches!(error.kind(), NotFound | NotADirectory))
}
