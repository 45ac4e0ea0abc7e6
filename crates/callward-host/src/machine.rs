//! The real machine, as the effects of a live call are judged against it.

use std::env;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use callward_core::{Host, Policy};

use crate::copies::Saved;
use crate::disk::RealDisk;
use crate::folders;

/// What a live [`Host`] borrows. Its look at the disk serves one event.
pub struct Machine {
    home: String,
    workspace: String,
    guarded: Vec<String>,
    disk: RealDisk,
}

impl Machine {
    /// This machine, with callward's folders, its binary and the files of `policy` guarded.
    pub fn new(policy: &Policy, workspace: &Path) -> Result<Self> {
        let own = [folders::system().to_owned(), folders::config()?, folders::state()?];
        let own = own.into_iter().chain(env::current_exe());
        let files = policy.files().iter().filter_map(|file| std::path::absolute(file).ok());
        Ok(Self {
            home: folders::home()?.to_string_lossy().into_owned(),
            workspace: workspace.to_string_lossy().into_owned(),
            guarded: own.chain(files).map(|path| path.to_string_lossy().into_owned()).collect(),
            disk: RealDisk::default(),
        })
    }

    /// Has copies saved of what the event's call would destroy.
    pub fn save_copies(&mut self) {
        self.disk.saving = Some(Mutex::default());
    }

    /// Keeps those copies, as the call may now run. `call` describes it, redacted.
    pub fn keep_copies(&self, call: impl FnOnce() -> String) -> Result<Option<Saved>> {
        let Some(saving) = &self.disk.saving else { return Ok(None) };
        let saving = std::mem::take(&mut *saving.lock().unwrap_or_else(PoisonError::into_inner));
        saving.keep(&self.workspace, call, false)
    }

    /// Guards one more file or folder.
    pub fn guard(&mut self, path: &Path) {
        self.guarded.push(path.to_string_lossy().into_owned());
    }

    /// The host of a call that runs in `cwd`.
    pub fn host<'a>(&'a self, cwd: &'a str) -> Host<'a> {
        let mut host = Host::new(&self.home, cwd);
        host.workspace = Some(&self.workspace);
        host.disk = Some(&self.disk);
        host.guarded = &self.guarded;
        host
    }
}
