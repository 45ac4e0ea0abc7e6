//! The policy in force and the store, as every connection of a long-running command shares them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Result, anyhow};
use callward_core::{Host, Policy};
use callward_formats::policy::Files;
use callward_host::Machine;
use callward_host::disk::RealDisk;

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

/// How events reach the judge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Front {
    Service,
    StdioProxy,
    HttpProxy,
}

pub(crate) struct Judge {
    flag: PolicyFlag,
    store: Store,
    cwd: String,
    front: Front,
    in_force: RwLock<Arc<InForce>>,
    is_stale: AtomicBool,
}

struct InForce {
    policy: Policy,
    machine: Machine,
}

impl InForce {
    fn load(flag: &PolicyFlag, cwd: &Path, front: Front) -> Result<Arc<Self>> {
        let mut policy = flag.load(cwd)?;
        if front != Front::Service {
            // Or a server that writes files would let the agent edit the policy, which is reloaded.
            policy = policy.guarded(&Files)?;
        }
        let machine = Machine::new(&policy, folders::project(cwd))?;
        Ok(Arc::new(Self { policy, machine }))
    }
}

impl Judge {
    /// Loads the policy.
    pub(crate) fn new(flags: Flags, front: Front) -> Result<Arc<Self>> {
        let source = if front == Front::Service { "serve" } else { "mcp" };
        let cwd = Here::find()?.cwd;
        Ok(Arc::new(Self {
            in_force: RwLock::new(InForce::load(&flags.policy, Path::new(&cwd), front)?),
            store: Store::new(source, flags.shadow)?,
            flag: flags.policy,
            is_stale: AtomicBool::new(false),
            cwd,
            front,
        }))
    }

    /// Runs `work` under one version of the policy. A panic in it is an error like any other.
    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&Store, &Policy, &Host) -> Result<T>,
    ) -> Result<T> {
        let in_force = self.in_force();
        let disk = RealDisk::default();
        let mut host = in_force.machine.host(&self.cwd);
        if self.front == Front::StdioProxy {
            host.disk = Some(&disk);
        } else {
            // The call may run on another machine, so only its spelling counts.
            (host.disk, host.workspace) = (None, None);
        }
        contain(|| work(&self.store, &in_force.policy, &host))
    }

    /// Loads the policy again. On an error, the one in force stays.
    pub(super) fn reload(&self) -> Result<()> {
        let loaded = contain(|| InForce::load(&self.flag, Path::new(&self.cwd), self.front));
        let loaded = loaded.map(|loaded| {
            *self.in_force.write().unwrap_or_else(PoisonError::into_inner) = loaded;
        });
        self.note_stale(loaded.is_err());
        loaded
    }

    /// Where a policy is looked for, whether or not one is there.
    pub(super) fn starting_points(&self) -> Result<Vec<PathBuf>> {
        Ok(match &self.flag.policy {
            Some(name) => vec![name.into()],
            None => callward_host::lookup::places(Path::new(&self.cwd))?,
        })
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
