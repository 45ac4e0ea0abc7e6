//! Where the calls of a library's user are taken to run.

use std::io;
use std::path::{Path, PathBuf};

use callward_core::{Host, Policy};

use crate::disk::RealDisk;

static LASTING: RealDisk = RealDisk::lasting();

/// What a [`Host`] borrows.
#[derive(Clone)]
pub struct Place {
    /// The home directory.
    pub home: String,
    /// The workspace, which is the working directory too.
    pub workspace: String,
    /// Whether the real disk is consulted.
    pub disk: bool,
}

impl Place {
    /// The workspace `cwd` and the home directory `home`; by default, those of this process.
    pub fn new(cwd: Option<PathBuf>, home: Option<PathBuf>, disk: bool) -> io::Result<Self> {
        let home = home.or_else(std::env::home_dir);
        let home =
            home.ok_or_else(|| io::Error::other("cannot find the home directory: set HOME"))?;
        let workspace = match cwd {
            // The disk answers with real paths, which would all lie outside a linked workspace.
            Some(cwd) if disk => cwd.canonicalize().or_else(|_| std::path::absolute(cwd))?,
            Some(cwd) => absolute(cwd)?,
            None => std::env::current_dir()?,
        };
        let text = |path: &Path| path.to_string_lossy().into_owned();
        Ok(Self { home: text(&absolute(home)?), workspace: text(&workspace), disk })
    }

    /// The host. On the real disk, the files of `policy` count among the guard's own.
    pub fn host<'a>(&'a self, policy: &'a Policy) -> Host<'a> {
        let mut host = Host::new(&self.home, &self.workspace);
        if self.disk {
            host.workspace = Some(&self.workspace);
            host.disk = Some(&LASTING);
            host.guarded = policy.files();
        }
        host
    }
}

/// A path of another system, such as `C:\work` on Linux, is left as it is.
fn absolute(path: PathBuf) -> io::Result<PathBuf> {
    match path.as_os_str().as_encoded_bytes() {
        [b'/' | b'\\' | b'~', ..] | [_, b':', ..] => Ok(path),
        _ => std::path::absolute(path),
    }
}
