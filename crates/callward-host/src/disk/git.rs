//! Asking git, which changes nothing and runs none of the repository's programs.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

/// How long one run of git may take.
const GIT_LIMIT: Duration = Duration::from_secs(2);
/// The most that is read from git, in bytes.
const OUTPUT_LIMIT: u64 = 4 << 20;

/// A file that differs from what git holds.
#[derive(Clone)]
pub(super) struct Change {
    pub(super) file: PathBuf,
    /// The first letter of its status: a space if it is not staged, `?` if it is not tracked.
    pub(super) index: u8,
}

/// The files at or under `path` that differ from what the repository in `root` holds, or `None` if git fails.
pub(super) fn uncommitted(root: &Path, path: &Path) -> Option<Vec<Change>> {
    let inside = Path::new(".").join(path.strip_prefix(root).ok()?);
    let mut status = git(root);
    // Comparing a file with the index would run the repository's filters on it.
    status.envs(without_filters(root)?);
    status.args(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
    status.args(["--ignore-submodules=dirty", "--"]).arg(inside);
    let changes = output(status)?;
    let changes = changes.split(|byte| *byte == 0).filter_map(|line| {
        Some(Change { file: root.join(OsStr::from_bytes(line.get(3..)?)), index: line[0] })
    });
    // A file that is already gone has nothing to lose.
    Some(changes.filter(|change| change.file.symlink_metadata().is_ok()).collect())
}

/// The files at or under `path` that the repository in `root` tracks, and would notice a change in.
pub(super) fn tracked(root: &Path, path: &Path) -> Option<HashSet<PathBuf>> {
    let mut list = git(root);
    list.args(["ls-files", "-z", "-v", "--"])
        .arg(Path::new(".").join(path.strip_prefix(root).ok()?));
    let listed = output(list)?;
    let names = listed.split(|byte| *byte == 0).filter_map(|entry| entry.strip_prefix(b"H "));
    Some(names.map(|name| root.join(OsStr::from_bytes(name))).collect())
}

/// Succeeds if the repository in `root` ignores `path`, which need not exist.
pub(super) fn ignored(root: &Path, path: &Path) -> Option<()> {
    let mut check = git(root);
    check
        .args(["--no-literal-pathspecs", "check-ignore", "-q", "--"])
        .arg(Path::new(".").join(path.strip_prefix(root).ok()?));
    output(check).map(drop)
}

/// The full names of the references that `git for-each-ref` lists for `arguments`.
pub(super) fn references(root: &Path, arguments: &[&str]) -> Option<Vec<String>> {
    let mut list = git(root);
    list.args(["for-each-ref", "--format=%(refname)"]).args(arguments);
    Some(String::from_utf8_lossy(&output(list)?).lines().map(str::to_owned).collect())
}

/// git in `root`, set to change nothing and to start no program that the repository names.
fn git(root: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(root).env_clear().env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    git.envs(
        ["PATH", "HOME", "XDG_CONFIG_HOME"]
            .iter()
            .filter_map(|name| Some((name, env::var_os(name)?))),
    );
    git.args(["--no-optional-locks", "--literal-pathspecs"]);
    git.args(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
    git
}

/// The variables that switch off each content filter that git knows in `root`.
fn without_filters(root: &Path) -> Option<Vec<(String, String)>> {
    let mut list = git(root);
    list.args(["config", "--list", "--name-only", "-z"]);
    let keys = String::from_utf8(output(list)?).ok()?;
    let filters: Vec<_> = keys.split('\0').filter(|key| key.starts_with("filter.")).collect();
    let mut variables = vec![("GIT_CONFIG_COUNT".to_owned(), filters.len().to_string())];
    for (index, key) in filters.into_iter().enumerate() {
        variables.push((format!("GIT_CONFIG_KEY_{index}"), key.to_owned()));
        variables.push((format!("GIT_CONFIG_VALUE_{index}"), String::new()));
    }
    Some(variables)
}

/// What `command` prints, if it succeeds within the limits.
fn output(mut command: Command) -> Option<Vec<u8>> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let stdout = child.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || {
        let mut printed = Vec::new();
        sender.send(stdout.take(OUTPUT_LIMIT).read_to_end(&mut printed).map(|_| printed))
    });
    let printed = reader.ok().and_then(|_| receiver.recv_timeout(GIT_LIMIT).ok()?.ok());
    let printed = printed.filter(|printed| (printed.len() as u64) < OUTPUT_LIMIT);
    if printed.is_none() {
        let _ = child.kill();
    }
    child.wait().ok().filter(|status| status.success()).and(printed)
}
