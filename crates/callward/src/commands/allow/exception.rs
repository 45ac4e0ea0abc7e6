//! The narrowest exceptions that let a logged call pass, and the file that they belong in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use callward_core::{Call, Disk, Event, Policy, State};
use callward_formats::policy::with_item;
use callward_host::disk::{self, RealDisk};
use callward_host::store::FileStore;
use callward_host::{Machine, lookup, now_ms};
use callward_live::{Asking, Conversation, Entry, Exception, Front};

use super::scope::{self, Reach};
use crate::lookup::PolicyFlag;
use crate::{folders, trust, users_file};

/// The longest policy file that is edited, in bytes.
const FILE_LIMIT: u64 = 1 << 20;
/// The most exceptions that one call may need.
const EXCEPTION_LIMIT: usize = 12;
/// The user's policy when there is no file.
const DEFAULT_POLICY: &str = "version: 1\nextends: balanced\n";

/// Adds exceptions until the call passes, and gives the file and the exceptions.
/// If it cannot be made to pass, the file is left as it was.
pub(super) fn add(
    entry: &Entry,
    id: &str,
    reach: Option<&Reach>,
) -> Result<(PathBuf, Vec<String>)> {
    let is_whole = !entry.clipped && !entry.arguments.to_string().contains("[redacted");
    ensure!(
        is_whole,
        "the log does not hold the whole call, as it is long or has a secret in it: approve it once, or edit the policy"
    );
    let trial = Trial::new(entry)?;
    let file = trial.file()?;
    let original = users_file::read(&file, FILE_LIMIT)?;
    let text = original.clone().unwrap_or_else(|| trial.beginning(&file));
    let added = trial.amend(&file, text, id, reach);
    if added.is_err() && users_file::read(&file, FILE_LIMIT)? != original {
        match &original {
            Some(text) => trial.write(&file, text)?,
            None => fs::remove_file(&file)?,
        }
    }
    let added = added.with_context(|| format!("{} is unchanged", file.display()))?;
    Ok((file, added))
}

/// Fails if a rule that stopped the call is locked, and so takes no exception.
pub(super) fn refuse_locked(entry: &Entry) -> Result<()> {
    let workspace = Path::new(entry.workspace.as_ref().unwrap_or(&entry.cwd));
    // The hook passes over such an exception anyway, so this is only to say so.
    let found = PolicyFlag::default().find_guarded(workspace).ok();
    let found = found.filter(|it| it.policy.name() == entry.policy);
    let named = PolicyFlag { policy: Some(entry.policy.clone()) };
    let Some(found) = found.or_else(|| named.find_guarded(workspace).ok()) else { return Ok(()) };
    let mut locked = found.policy.rules().iter().filter(|rule| rule.is_locked());
    match locked.find(|rule| entry.rules().any(|id| id == rule.id())) {
        Some(rule) => {
            bail!("`{}` is locked and takes no exception: approve the call once", rule.id())
        }
        None => Ok(()),
    }
}

/// Whether `file` is in a repository that holds it, or would with the next `git add`.
fn is_shared(file: &Path) -> Result<bool> {
    let (file, home) = (disk::real_path(file), disk::real_path(&folders::home()?));
    // A repository of the whole home folder is its owner's.
    let is_in_project = disk::repository(&file).is_some_and(|root| !home.starts_with(root));
    Ok(is_in_project && !RealDisk::default().is_ignored(&file.to_string_lossy()))
}

/// A logged call, to be judged again where it was stopped.
struct Trial<'e> {
    entry: &'e Entry,
    call: Call,
    workspace: &'e Path,
    flag: PolicyFlag,
    /// Whether the project's policy was trusted before any edit.
    is_trusted: bool,
}

impl<'e> Trial<'e> {
    fn new(entry: &'e Entry) -> Result<Self> {
        let workspace = Path::new(entry.workspace.as_ref().unwrap_or(&entry.cwd));
        let mut flag = PolicyFlag::default();
        let lookup::Found { policy: found, is_trusted, .. } = lookup::find(None, workspace)?;
        // The user's file may be newer than the call.
        let was_found = found.name() == entry.policy || entry.policy == "balanced";
        if !was_found {
            let name = &entry.policy;
            ensure!(
                Policy::packs().all(|pack| pack != name),
                "the built-in pack `{name}` judged this call, and cannot be edited: \
                 write a policy that extends it, and give that to --policy"
            );
            flag.policy = Some(Path::new(&entry.cwd).join(name).to_string_lossy().into_owned());
        }
        let call = Call::new(entry.tool.clone().unwrap_or_default(), entry.arguments.clone());
        Ok(Self { entry, call, workspace, flag, is_trusted })
    }

    /// Gives `file` this text. The user's own edit does not cost the project its trust.
    fn write(&self, file: &Path, text: &str) -> Result<()> {
        users_file::replace(file, text)?;
        if self.is_trusted { trust::grant(self.workspace) } else { Ok(()) }
    }

    /// What a new `file` starts with.
    fn beginning(&self, file: &Path) -> String {
        if self.is_personal(file) {
            let project = serde_json::Value::from(self.workspace.to_string_lossy());
            format!("# Your own exceptions in {project}.\nversion: 1\n")
        } else {
            DEFAULT_POLICY.to_owned()
        }
    }

    fn is_personal(&self, file: &Path) -> bool {
        lookup::personal_file(self.workspace).is_ok_and(|personal| personal == file)
    }

    /// The project's file, which reaches least far, where it has the right; otherwise the user's.
    /// A project's file that others share is left alone, for the user's own exceptions in that project.
    fn file(&self) -> Result<PathBuf> {
        if let Some(named) = &self.flag.policy {
            ensure!(
                !named.ends_with(".json"),
                "{named} is an imported policy, and has no exceptions"
            );
            let real = disk::real_path(Path::new(named));
            let is_users = real == disk::real_path(&lookup::user_file()?);
            let is_systems = real.starts_with(disk::real_path(folders::system()));
            ensure!(
                is_users || !(is_systems || is_shared(&real)?),
                "{named} is shared with others, so takes no personal exception: edit it, or give \
                 --policy a file of your own that extends it"
            );
            return Ok(named.into());
        }
        let (user, project) = (lookup::user_file()?, lookup::file_in(self.workspace));
        if !project.exists() {
            return Ok(user);
        }
        if is_shared(&project)? {
            return lookup::personal_file(self.workspace);
        }
        let name = if user.exists() { user.to_string_lossy() } else { "balanced".into() };
        let users = lookup::find_for_agent(Some(&name), self.workspace)?.policy;
        let is_users = |id| users.rules().iter().any(|rule| rule.id() == id);
        let has_right = self.is_trusted || !self.entry.rules().any(is_users);
        Ok(if has_right { project } else { user })
    }

    /// Each edit is judged by loading the policy as the hook does, so the two cannot disagree.
    fn amend(
        &self,
        file: &Path,
        mut text: String,
        id: &str,
        reach: Option<&Reach>,
    ) -> Result<Vec<String>> {
        let mut added = Vec::new();
        let mut last = None;
        while added.len() <= EXCEPTION_LIMIT {
            let policy = self.flag.find_guarded(self.workspace)?.policy;
            let machine = Machine::new(&policy, self.workspace)?;
            let host = machine.host(&self.entry.cwd);
            let front = Front { asking: Asking::InTerminal, shadow: false, clock: now_ms };
            let conversation = match FileStore::lock_logged(self.entry)? {
                Some(locked) => locked.resume(&policy, front)?,
                None => Conversation::new(&policy, State::new(), front),
            };
            let decision = conversation.monitor().peek(&Event::ToolCall(self.call.clone()), &host);
            let Some(objection) = decision.objections.first() else {
                ensure!(!added.is_empty(), "the policy allows this call now");
                return Ok(added);
            };
            let is_projects = self.flag.policy.is_none()
                && (file.starts_with(self.workspace) || self.is_personal(file));
            let project = is_projects.then_some(self.workspace);
            let scope = match reach {
                Some(reach) => reach.scope(objection, &self.call.tool, project)?,
                None => scope::narrowest(
                    objection,
                    &self.call,
                    &policy.effects(&self.call, &host),
                    project,
                ),
            };
            let exception = Exception { rule: objection.rule.clone(), scope };
            if last.replace(exception.clone()).is_some_and(|last| last == exception) {
                bail!("an exception there does not lift `{}`", objection.rule);
            }
            let number =
                if added.is_empty() { String::new() } else { format!("-{}", added.len() + 1) };
            let exception = exception.item(&format!("allowed-{id}{number}"));
            text = with_item(&text, &["exceptions"], &exception).ok_or_else(|| {
                anyhow!("its layout is unusual; add this under `exceptions` yourself: {exception}")
            })?;
            self.write(file, &text)?;
            added.push(exception);
        }
        bail!("the call needs more than {EXCEPTION_LIMIT} exceptions")
    }
}
