//! One-time approvals: a file each, which using it removes.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use callward_core::{Action, Call, Decision, Host, Policy};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{digest, log, older_files, private};

const VERSION: u32 = 1;
/// How long an approval waits to be used.
const LIFETIME: Duration = Duration::from_secs(60 * 60);

#[derive(Serialize, Deserialize)]
struct Approval {
    version: u32,
    expires_ms: u64,
}

/// What `callward allow` calls this call, stopped by these rules in this conversation and folder.
pub(crate) fn id(conversation: &str, call: &Call, host: &Host, decision: &Decision) -> String {
    let mut arguments = call.arguments.clone();
    // Agents reword a shell command's description each time they try it.
    if let Some(arguments) = arguments.as_object_mut().filter(|keys| keys.contains_key("command")) {
        arguments.remove("description");
    }
    arguments.sort_all_objects();
    let cwd = call.cwd.as_deref().unwrap_or(host.cwd);
    digest(
        json!([conversation, call.tool, arguments, cwd, decision.rules]).to_string().as_bytes(),
        8,
    )
}

/// Whether the user may approve what `decision` stops: not if a locked rule denies it.
pub(crate) fn is_possible(policy: &Policy, decision: &Decision) -> bool {
    let is_locked =
        |id: &str| policy.rules().iter().any(|rule| rule.id() == id && rule.is_locked());
    let mut denials = decision.objections.iter().filter(|it| it.action == Action::Deny);
    !decision.is_allowed() && !denials.any(|objection| is_locked(&objection.rule))
}

/// The sentence that tells the user how to approve the call with this [`id`].
pub(crate) fn advice(id: &str) -> String {
    format!(
        "The user can approve this one call by running `callward allow {id}` in their own \
         terminal; then repeat it unchanged. The agent cannot run that command."
    )
}

fn folder(state: &Path) -> PathBuf {
    state.join("approvals")
}

/// Approves the call with this [`id`] for one use.
pub(crate) fn grant(state: &Path, id: &str) -> Result<()> {
    ensure!(id.bytes().all(|byte| byte.is_ascii_hexdigit()), "`{id}` is not the id of a call");
    let path = folder(state).join(id);
    let expires_ms = log::now_ms() + LIFETIME.as_secs() * 1000;
    let approval = serde_json::to_vec(&Approval { version: VERSION, expires_ms })?;
    private::replace(&path, &approval)
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(())
}

/// Uses up the approval of the call with this [`id`], and says whether there was one.
pub(super) fn spend(state: &Path, id: &str) -> Result<bool> {
    let path = folder(state).join(id);
    match fs::read(&path).and_then(|content| fs::remove_file(&path).map(|()| content)) {
        Ok(content) => Ok(serde_json::from_slice(&content).is_ok_and(|approval: Approval| {
            approval.version == VERSION && log::now_ms() < approval.expires_ms
        })),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot use {}", path.display())),
    }
}

pub(super) fn prune(state: &Path) {
    for path in older_files(&folder(state), LIFETIME) {
        let _ = fs::remove_file(path);
    }
}
