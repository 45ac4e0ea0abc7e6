//! The policy in force and the store, as every connection of a long-running command shares them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Result, anyhow};
use callward_core::{Host, Policy};

use crate::disk::Machine;
use crate::folders::{self, Here};
use crate::lookup::PolicyFlag;
use crate::store::Store;

/// The flags that `serve` and `mcp` share.
#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    policy: PolicyFlag,
    /// Log what the policy objects to, but stop nothing
    #[arg(long)]
    shadow: bool,
}

/// Where the calls being judged run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// On this machine, so its symlinks and its git state count.
    Here,
    /// Perhaps on another, so paths are judged by their spelling.
    Anywhere,
}

pub(crate) struct Judge {
    flag: PolicyFlag,
    store: Store,
    cwd: String,
    place: Place,
    in_force: RwLock<Arc<InForce>>,
    is_stale: AtomicBool,
}

struct InForce {
    policy: Policy,
    machine: Machine,
}

impl InForce {
    fn load(flag: &PolicyFlag, cwd: &Path) -> Result<Arc<Self>> {
        let policy = flag.load(cwd)?;
        let machine = Machine::new(&policy, folders::project(cwd))?;
        Ok(Arc::new(Self { policy, machine }))
    }
}

impl Judge {
    /// Loads the policy. `source` names the command in the store and the log.
    pub(crate) fn new(flags: Flags, source: &'static str, place: Place) -> Result<Arc<Self>> {
        let cwd = Here::find()?.cwd;
        Ok(Arc::new(Self {
            in_force: RwLock::new(InForce::load(&flags.policy, Path::new(&cwd))?),
            store: Store::new(source, flags.shadow)?,
            flag: flags.policy,
            is_stale: AtomicBool::new(false),
            cwd,
            place,
        }))
    }

    /// Runs `work` under one version of the policy. A panic in it is an error like any other.
    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&Store, &Policy, &Host) -> Result<T>,
    ) -> Result<T> {
        let in_force = self.in_force();
        let mut host = in_force.machine.host(&self.cwd);
        if self.place == Place::Anywhere {
            (host.disk, host.workspace) = (None, None);
        }
        contain(|| work(&self.store, &in_force.policy, &host))
    }

    /// Loads the policy again. On an error, the one in force stays.
    pub(super) fn reload(&self) -> Result<()> {
        let loaded = contain(|| InForce::load(&self.flag, Path::new(&self.cwd))).map(|loaded| {
            *self.in_force.write().unwrap_or_else(PoisonError::into_inner) = loaded;
        });
        self.note_stale(loaded.is_err());
        loaded
    }

    /// The files of the policy in force.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.in_force().policy.files().iter().map(PathBuf::from).collect()
    }

    /// Whether the policy on disk could not be used, so that an older one is in force.
    pub(super) fn is_stale(&self) -> bool {
        self.is_stale.load(Ordering::Relaxed)
    }

    pub(super) fn note_stale(&self, is_stale: bool) {
        self.is_stale.store(is_stale, Ordering::Relaxed);
    }

    /// `text` without the secrets that the policy knows.
    pub(super) fn redact(&self, text: &str) -> String {
        self.in_force().policy.redact(text).into_owned()
    }

    fn in_force(&self) -> Arc<InForce> {
        self.in_force.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("internal error")))
}
