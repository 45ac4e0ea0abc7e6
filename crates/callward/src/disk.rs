//! The real machine, as the effects of a live call are judged against it.

mod glance;

use std::env;
use std::path::Path;

use anyhow::Result;
use callward_core::{Host, Policy};

use crate::folders;
pub(crate) use glance::Glance;

/// What a live [`Host`] borrows. Its look at the disk serves one event.
pub(crate) struct Machine {
    home: String,
    workspace: String,
    guarded: Vec<String>,
    disk: Glance,
}

impl Machine {
    /// This machine, with callward's folders, its binary and the files of `policy` guarded.
    pub(crate) fn new(policy: &Policy, workspace: &Path) -> Result<Self> {
        let own = [folders::config()?, folders::state()?].into_iter().chain(env::current_exe());
        let files = policy.files().iter().filter_map(|file| std::path::absolute(file).ok());
        Ok(Self {
            home: folders::home()?.to_string_lossy().into_owned(),
            workspace: workspace.to_string_lossy().into_owned(),
            guarded: own.chain(files).map(|path| path.to_string_lossy().into_owned()).collect(),
            disk: Glance::default(),
        })
    }

    /// Guards one more file or folder.
    pub(crate) fn guard(&mut self, path: &Path) {
        self.guarded.push(path.to_string_lossy().into_owned());
    }

    /// The host of a call that runs in `cwd`.
    pub(crate) fn host<'a>(&'a self, cwd: &'a str) -> Host<'a> {
        let mut host = Host::new(&self.home, cwd);
        host.workspace = Some(&self.workspace);
        host.disk = Some(&self.disk);
        host.guarded = &self.guarded;
        host
    }
}
