//! The narrowest exceptions that let a logged call pass, and the file that they belong in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use callward_core::{Call, Event, Policy, State};
use callward_formats::policy::with_item;
use callward_host::store::FileStore;
use callward_host::{Machine, lookup, now_ms};
use callward_live::{Asking, Conversation, Entry, Exception, Front};

use super::scope::{self, Reach};
use crate::lookup::PolicyFlag;
use crate::trust;
use crate::users_file;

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
    let text = original.clone().unwrap_or_else(|| DEFAULT_POLICY.to_owned());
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

    /// The project's file, which reaches least far, where it has the right; otherwise the user's.
    fn file(&self) -> Result<PathBuf> {
        if let Some(named) = &self.flag.policy {
            ensure!(
                !named.ends_with(".json"),
                "{named} is an imported policy, and has no exceptions"
            );
            return Ok(named.into());
        }
        let (user, project) = (lookup::user_file()?, lookup::file_in(self.workspace));
        if !project.exists() {
            return Ok(user);
        }
        let name = if user.exists() { user.to_string_lossy() } else { "balanced".into() };
        let users = callward_formats::policy::load(&name)?;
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
            let is_projects = file.starts_with(self.workspace) && self.flag.policy.is_none();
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
