//! Which policy is in force.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use anyhow::Result;
use callward_core::Policy;
use callward_formats::policy::{Files, load};

use crate::{folders, terminal, trust};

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
    /// The policy that the flag names, or else the one in force in `cwd`. What it ignores is reported.
    pub(crate) fn load(&self, cwd: &Path) -> Result<Policy> {
        let policy = self.find(cwd)?;
        for ignored in policy.ignored() {
            terminal::complain(format_args!(
                "{ignored} is ignored until you run `callward trust` in this project"
            ));
        }
        Ok(policy)
    }

    /// The same, silently, for a coding agent: it is kept from changing its guard whatever the policy.
    pub(crate) fn load_guarded(&self, cwd: &Path) -> Result<Policy> {
        Ok(self.find(cwd)?.guarded(&Files)?)
    }

    fn find(&self, cwd: &Path) -> Result<Policy> {
        if let Some(name) = &self.policy {
            return Ok(load(name)?);
        }
        let project = folders::project(cwd);
        let (user, own) = (existing(&user_file()?), existing(&project.join(FILE_NAME)));
        let Some(own) = own else { return Ok(load(user.as_deref().unwrap_or(DEFAULT_PACK))?) };
        Ok(match (user, trust::is_trusted(project)?) {
            (None, true) => load(&own)?,
            (user, trusted) => {
                Policy::layered(user.as_deref().unwrap_or(DEFAULT_PACK), &own, trusted, &Files)?
            }
        })
    }
}

/// Where the user's own policy is, or would be.
pub(crate) fn user_file() -> Result<PathBuf> {
    Ok(folders::config()?.join(FILE_NAME))
}

/// A broken link or a file that cannot be looked at exists: loading it must fail, not fall back.
fn existing(file: &Path) -> Option<String> {
    let is_absent = file
        .symlink_metadata()
        .is_err_and(|error| matches!(error.kind(), NotFound | NotADirectory));
    (!is_absent).then(|| file.to_string_lossy().into_owned())
}
