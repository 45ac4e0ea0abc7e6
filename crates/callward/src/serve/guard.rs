//! The policy in force and the store, as every connection of a long-running command shares them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Result, anyhow};
use callward_core::{Host, Policy};
use callward_host::disk::RealDisk;
use callward_host::store::FileStore;
use callward_host::{Machine, now_ms};
use callward_live::{Asking, Conversation, Error, Front, Locked, Store};

use crate::folders::{self, Here};
use crate::lookup::PolicyFlag;

/// The flags that `serve` and `mcp` share.
#[derive(clap::Args)]
pub(crate) struct GuardFlags {
    #[command(flatten)]
    policy: PolicyFlag,
    /// Log what the policy objects to, but stop nothing
    #[arg(long)]
    pub(crate) shadow: bool,
}

/// How events reach the guard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transport {
    Service,
    StdioProxy,
    HttpProxy,
}

pub(crate) struct Guard {
    flag: PolicyFlag,
    store: Arc<dyn Store>,
    front: Front,
    cwd: String,
    transport: Transport,
    in_force: RwLock<Arc<InForce>>,
    is_stale: AtomicBool,
}

/// The policy and the machine as they are for one event, and the way to its conversation.
pub(crate) struct Present<'a> {
    pub(crate) store: &'a dyn Store,
    pub(crate) policy: &'a Policy,
    pub(crate) host: Host<'a>,
    pub(crate) front: Front,
}

impl Present<'_> {
    /// The conversation `id`, which begins if it has not.
    pub(crate) fn open(&self, id: &str) -> Result<Conversation, Error> {
        Locked::open(self.store, id)?.resume(self.policy, self.front)
    }

    /// The conversation `id`, if it has begun.
    pub(crate) fn existing(&self, id: &str) -> Result<Option<Conversation>, Error> {
        let locked = Locked::existing(self.store, id)?;
        locked.map(|locked| locked.resume(self.policy, self.front)).transpose()
    }

    /// The conversation `id` as it is or as it would begin, to look at.
    pub(crate) fn view(&self, id: &str) -> Result<Conversation, Error> {
        Conversation::stored_or_new(self.store, id, self.policy, self.front)
    }
}

struct InForce {
    policy: Policy,
    machine: Machine,
}

impl InForce {
    fn load(flag: &PolicyFlag, cwd: &Path, transport: Transport) -> Result<Arc<Self>> {
        let policy = match transport {
            Transport::Service => flag.load(cwd)?,
            // Or a server that writes files would let the agent edit the policy, which is reloaded.
            Transport::StdioProxy | Transport::HttpProxy => flag.load_guarded(cwd)?,
        };
        let machine = Machine::new(&policy, folders::project(cwd))?;
        Ok(Arc::new(Self { policy, machine }))
    }
}

impl Guard {
    /// Loads the policy. Without a `store`, conversations are kept in files.
    pub(crate) fn new(
        flags: GuardFlags,
        transport: Transport,
        store: Option<Arc<dyn Store>>,
    ) -> Result<Arc<Self>> {
        let (source, asking) = match transport {
            Transport::Service => ("serve", Asking::ById),
            Transport::StdioProxy | Transport::HttpProxy => ("mcp", Asking::InTerminal),
        };
        let cwd = Here::find()?.cwd;
        Ok(Arc::new(Self {
            in_force: RwLock::new(InForce::load(&flags.policy, Path::new(&cwd), transport)?),
            store: match store {
                Some(store) => store,
                None => Arc::new(FileStore::new(source)?),
            },
            front: Front { asking, shadow: flags.shadow, clock: now_ms },
            flag: flags.policy,
            is_stale: AtomicBool::new(false),
            cwd,
            transport,
        }))
    }

    /// Runs `work` under one version of the policy. A panic in it is an error like any other.
    pub(crate) fn with<T, E: From<anyhow::Error>>(
        &self,
        work: impl FnOnce(&Present) -> Result<T, E>,
    ) -> Result<T, E> {
        let in_force = self.in_force();
        let disk = RealDisk::default();
        let mut host = in_force.machine.host(&self.cwd);
        if self.transport == Transport::StdioProxy {
            host.disk = Some(&disk);
        } else {
            // The call may run on another machine, so only its spelling counts.
            (host.disk, host.workspace) = (None, None);
        }
        contain(|| {
            work(&Present {
                store: &*self.store,
                policy: &in_force.policy,
                host,
                front: self.front,
            })
        })
    }

    /// Loads the policy again. On an error, the one in force stays.
    pub(super) fn reload(&self) -> Result<()> {
        let loaded = contain(|| InForce::load(&self.flag, Path::new(&self.cwd), self.transport));
        let loaded = loaded.map(|loaded| {
            *self.in_force.write().unwrap_or_else(PoisonError::into_inner) = loaded;
        });
        self.note_stale(loaded.is_err());
        loaded
    }

    /// Where a policy is looked for, whether or not one is there.
    pub(super) fn starting_points(&self) -> Result<Vec<PathBuf>> {
        Ok(match &self.flag.policy {
            Some(name) if self.transport == Transport::Service => vec![name.into()],
            Some(name) => vec![name.into(), callward_host::lookup::system_file()],
            None => callward_host::lookup::places(Path::new(&self.cwd))?,
        })
    }

    /// The files of the policy in force.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.in_force().policy.files().iter().map(PathBuf::from).collect()
    }

    /// The same text for guards whose policy comes from the same packs and files.
    pub(crate) fn policy_source(&self) -> String {
        let real = |file: PathBuf| file.canonicalize().unwrap_or(file).display().to_string();
        let files: Vec<_> = self.files().into_iter().map(real).collect();
        if files.is_empty() { self.in_force().policy.name().to_owned() } else { files.join("\0") }
    }

    /// Whether the policy on disk could not be used, so that an older one is in force.
    pub(super) fn is_stale(&self) -> bool {
        self.is_stale.load(Ordering::Relaxed)
    }

    pub(super) fn note_stale(&self, is_stale: bool) {
        self.is_stale.store(is_stale, Ordering::Relaxed);
    }

    /// `text` without the secrets that the policy knows.
    pub(crate) fn redact(&self, text: &str) -> String {
        self.in_force().policy.redact(text).into_owned()
    }

    fn in_force(&self) -> Arc<InForce> {
        self.in_force.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn contain<T, E: From<anyhow::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("internal error").into()))
}
