//! The real disk: symlinks, and what git holds.

use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use callward_core::Disk;

/// How long one run of git may take.
const GIT_LIMIT: Duration = Duration::from_secs(2);
/// The most that is read from git, in bytes.
const OUTPUT_LIMIT: u64 = 4 << 20;
/// The most symlinks that one path may pass through, as on Linux.
const LINK_LIMIT: usize = 40;

/// The disk of this machine.
pub struct RealDisk;

impl Disk for RealDisk {
    fn resolve(&self, path: &str) -> Option<String> {
        let resolved = real_path(Path::new(path));
        (resolved != Path::new(path)).then(|| text(&resolved))
    }

    fn exists(&self, path: &str) -> bool {
        fs::symlink_metadata(path).is_ok()
    }

    fn uncommitted(&self, path: &str) -> Option<Vec<String>> {
        let path = Path::new(path);
        let root = repository(path)?;
        let inside = Path::new(".").join(path.strip_prefix(root).ok()?);
        let mut status = git(root);
        // Comparing a file with the index would run the repository's filters on it.
        status.envs(without_filters(root)?);
        status.args(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
        status.args(["--ignore-submodules=dirty", "--"]).arg(inside);
        let changes = output(status)?;
        // A file that is already gone has nothing to lose.
        let files = changes.split_terminator('\0').filter_map(|change| change.get(3..));
        Some(files.map(|file| text(&root.join(file))).filter(|file| self.exists(file)).collect())
    }
}

/// The top folder of the git repository that holds the absolute `path`.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The absolute `path` with every symlink followed, even one that leads nowhere yet.
pub fn real_path(path: &Path) -> PathBuf {
    follow(PathBuf::new(), path, &mut { LINK_LIMIT })
}

fn follow(mut base: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
    for part in path.components() {
        match part {
            Component::ParentDir => drop(base.pop()),
            Component::Normal(name) => {
                base.push(name);
                if *links_left > 0
                    && let Ok(target) = fs::read_link(&base)
                {
                    *links_left -= 1;
                    base.pop();
                    base = follow(base, &target, links_left);
                }
            }
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => base.push(part),
        }
    }
    base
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
    let keys = output(list)?;
    let filters: Vec<_> = keys.split('\0').filter(|key| key.starts_with("filter.")).collect();
    let mut variables = vec![("GIT_CONFIG_COUNT".to_owned(), filters.len().to_string())];
    for (index, key) in filters.into_iter().enumerate() {
        variables.push((format!("GIT_CONFIG_KEY_{index}"), key.to_owned()));
        variables.push((format!("GIT_CONFIG_VALUE_{index}"), String::new()));
    }
    Some(variables)
}

/// What `command` prints, if it succeeds within the limits.
fn output(mut command: Command) -> Option<String> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let stdout = child.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || {
        let mut printed = String::new();
        sender.send(stdout.take(OUTPUT_LIMIT).read_to_string(&mut printed).map(|_| printed))
    });
    let printed = reader.ok().and_then(|_| receiver.recv_timeout(GIT_LIMIT).ok()?.ok());
    let printed = printed.filter(|printed| (printed.len() as u64) < OUTPUT_LIMIT);
    if printed.is_none() {
        let _ = child.kill();
    }
    child.wait().ok().filter(|status| status.success()).and(printed)
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
