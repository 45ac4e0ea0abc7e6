//! Which policy is in force.

use std::path::{Path, PathBuf};

use anyhow::Result;
use callward_core::Policy;
use callward_formats::policy::{Files, load};

use crate::{folders, trust};

/// The name of the user's and of a project's policy.
pub(crate) const FILE_NAME: &str = "callward.yaml";
const DEFAULT_PACK: &str = "balanced";

/// The `--policy` flag.
#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct PolicyFlag {
    /// A pack's name, a YAML policy, a Round 6 configuration or a PI-Bench rules.json
    /// [default: your callward.yaml, or else balanced, and then the project's]
    #[arg(long, short, value_name = "POLICY")]
    pub(crate) policy: Option<String>,
}

impl PolicyFlag {
    /// The policy that the flag names, or else the one in force in `cwd`.
    pub(crate) fn load(&self, cwd: &Path) -> Result<Policy> {
        if let Some(name) = &self.policy {
            return Ok(load(name)?);
        }
        let Some(project) = project_file(cwd) else { return Ok(load(&user_policy()?)?) };
        let (user, project) = (user_policy()?, project.to_string_lossy());
        if trust::is_trusted(&project)? {
            return Ok(Policy::layered(&user, &project, true, &Files)?);
        }
        Ok(Policy::layered(&user, &project, false, &Files)?)
    }

    /// The same for a coding agent, which must be kept from changing its guard whatever the policy.
    pub(crate) fn load_guarded(&self, cwd: &Path) -> Result<Policy> {
        Ok(self.load(cwd)?.guarded(&Files)?)
    }
}

/// Where the user's own policy is, or would be.
pub(crate) fn user_file() -> Result<PathBuf> {
    Ok(folders::config()?.join(FILE_NAME))
}

/// The user's file, or else the default pack.
pub(crate) fn user_policy() -> Result<String> {
    let file = user_file()?;
    Ok(if is_there(&file) { file.to_string_lossy().into_owned() } else { DEFAULT_PACK.to_owned() })
}

/// The policy of the project that holds `cwd`, if it has one.
pub(crate) fn project_file(cwd: &Path) -> Option<PathBuf> {
    Some(folders::project(cwd).join(FILE_NAME)).filter(|file| is_there(file))
}

/// A broken link or a file that cannot be looked at is there: loading it must fail, not fall back.
fn is_there(file: &Path) -> bool {
    use std::io::ErrorKind::{NotADirectory, NotFound};
    file.symlink_metadata().map_or_else(|error| !matches!(error.kind(), NotFound | NotADirectory), |_| true)
}
