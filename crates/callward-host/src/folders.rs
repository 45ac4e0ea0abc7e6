//! The user's home, the working directory, and where callward keeps its own files.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use callward_core::Host;

use crate::lookup::FILE_NAMES;

/// The home and working directories of this process.
pub struct Here {
    /// What `~` stands for.
    pub home: String,
    /// The working directory.
    pub cwd: String,
}

impl Here {
    /// Asks the system.
    pub fn find() -> Result<Self> {
        let cwd = env::current_dir().context("cannot find the working directory")?;
        Ok(Self {
            home: home()?.to_string_lossy().into_owned(),
            cwd: cwd.to_string_lossy().into_owned(),
        })
    }

    /// A host that judges paths by their spelling alone.
    pub fn host(&self) -> Host<'_> {
        Host::new(&self.home, &self.cwd)
    }
}

/// The home directory.
pub fn home() -> Result<PathBuf> {
    env::home_dir().context("cannot find the home directory: set HOME")
}

/// The folder of the administrator's policy. Nothing that a user can set moves it.
pub fn system() -> &'static Path {
    let is_macos = cfg!(target_os = "macos");
    Path::new(if is_macos { "/Library/Application Support/callward" } else { "/etc/callward" })
}

/// The folder of the user's policy.
pub fn config() -> Result<PathBuf> {
    xdg("XDG_CONFIG_HOME", ".config")
}

/// The folder of conversation state and the decision log.
pub fn state() -> Result<PathBuf> {
    xdg("XDG_STATE_HOME", ".local/state")
}

fn xdg(variable: &str, default: &str) -> Result<PathBuf> {
    // The XDG specification says to ignore a relative path.
    let base = match env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute()) {
        Some(base) => base,
        None => home()?.join(default),
    };
    Ok(base.join("callward"))
}

/// The project that holds `cwd`: the nearest folder below the home directory with a `.git` or a policy.
pub fn project(cwd: &Path) -> &Path {
    let home = env::home_dir();
    cwd.ancestors()
        .take_while(|folder| Some(*folder) != home.as_deref() && folder.parent().is_some())
        .find(|folder| [".git"].iter().chain(&FILE_NAMES).any(|name| folder.join(name).exists()))
        .unwrap_or(cwd)
}
