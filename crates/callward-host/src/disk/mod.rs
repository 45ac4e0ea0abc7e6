//! The real disk: symlinks, and what git holds.

mod answers;
mod git;
mod links;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, fs, io};

use callward_core::Disk;

pub use links::real_path;

use self::answers::Answers;
use self::git::Change;
use crate::copies::Saving;

/// The largest file that is read, in bytes.
const READ_LIMIT: u64 = 1 << 20;
/// The clock that dates files lags a little behind the one that programs read.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(2);

/// The disk of this machine.
///
/// The default one keeps git's answers, so that a call on a thousand files starts git only a few
/// times. They go stale, so make one for each event.
pub struct RealDisk {
    asked: Option<Mutex<Answers>>,
    /// The copies for this event, if any are to be saved.
    pub(crate) saving: Option<Mutex<Saving>>,
}

impl Default for RealDisk {
    fn default() -> Self {
        Self { asked: Some(Mutex::default()), saving: None }
    }
}

impl RealDisk {
    /// One that keeps no answer, and so can serve any number of events.
    pub const fn lasting() -> Self {
        Self { asked: None, saving: None }
    }

    fn answers<T>(&self, ask: impl FnOnce(&mut Answers) -> T) -> T {
        match &self.asked {
            Some(answers) => ask(&mut answers.lock().unwrap_or_else(PoisonError::into_inner)),
            None => ask(&mut Answers::default()),
        }
    }

    /// The changed files at or under `path` that `keep` picks, unless git cannot say.
    fn changed(&self, path: &str, keep: fn(&Change) -> bool) -> Option<Vec<String>> {
        let root = repository(Path::new(path))?;
        let changes = self.answers(|git| git.changes(root, Path::new(path)))?;
        Some(changes.into_iter().filter(keep).map(|change| text(&change.file)).collect())
    }

    /// The files at or under `path` that git can give back. If it cannot say, there are none.
    fn held_by_git(&self, path: &str) -> HashSet<PathBuf> {
        let held = || {
            let uncommitted: HashSet<_> = self.uncommitted(path)?.into_iter().collect();
            let root = repository(Path::new(path)).filter(|_| !uncommitted.contains(path))?;
            let mut tracked = self.answers(|git| git.tracked(root, Path::new(path)))?;
            tracked.retain(|file| !uncommitted.contains(&text(file)));
            Some(tracked)
        };
        held().unwrap_or_default()
    }
}

impl Disk for RealDisk {
    fn resolve(&self, path: &str) -> Option<String> {
        let resolved = real_path(Path::new(path));
        (resolved != Path::new(path)).then(|| text(&resolved))
    }

    /// What cannot be looked at may well be there.
    fn children(&self, folder: &str) -> Vec<String> {
        let entries = Path::new(folder).read_dir().into_iter().flatten().flatten().take(1024);
        entries.map(|entry| format!("{folder}/{}", entry.file_name().to_string_lossy())).collect()
    }

    fn exists(&self, path: &str) -> bool {
        !Path::new(path)
            .symlink_metadata()
            .is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied)
    }

    /// Where git fails, is too slow or has too much to say, `path` itself counts as uncommitted.
    fn uncommitted(&self, path: &str) -> Option<Vec<String>> {
        repository(Path::new(path))?;
        let itself = || Some(self.exists(path).then(|| path.to_owned()).into_iter().collect());
        self.changed(path, |_| true).or_else(itself)
    }

    fn untracked(&self, path: &str) -> Option<Vec<String>> {
        self.changed(path, |change| change.index == b'?')
    }

    fn staged(&self, path: &str) -> Vec<String> {
        self.changed(path, |change| !b" ?".contains(&change.index)).unwrap_or_default()
    }

    fn is_tracked(&self, path: &str) -> bool {
        let path = Path::new(path);
        let tracked = repository(path).and_then(|root| self.answers(|git| git.tracked(root, path)));
        tracked.is_some_and(|files| !files.is_empty())
    }

    fn is_ignored(&self, path: &str) -> bool {
        let path = Path::new(path);
        repository(path).is_none_or(|root| {
            self.answers(|answers| answers.ask(|| git::ignored(root, path))).is_some()
        })
    }

    /// Where git fails, nothing is known to hold the reference.
    fn holders(&self, folder: &str, reference: &str) -> Option<Vec<String>> {
        let root = repository(Path::new(folder))?;
        let listed = |arguments: &[&str]| {
            self.answers(|answers| answers.ask(|| git::references(root, arguments)))
        };
        if listed(&[reference]).is_some_and(|found| !found.iter().any(|it| it == reference)) {
            return None;
        }
        Some(
            listed(&["--contains", reference, "refs/heads", "refs/remotes", "refs/tags"])
                .unwrap_or_default(),
        )
    }

    fn worktrees(&self, folder: &str) -> Vec<String> {
        let Some(root) = repository(Path::new(folder)).and_then(|root| root.canonicalize().ok())
        else {
            return Vec::new();
        };
        let main = in_main_checkout(&root).unwrap_or(root.clone());
        let common = Some(main.join(".git")).filter(|it| it.is_dir()).unwrap_or(main.clone());
        let entries =
            fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten().take(256);
        let linked = entries.filter_map(|entry| {
            let link = entry.path().join(pointer(&entry.path().join("gitdir"))?);
            link.parent()?
                .canonicalize()
                .ok()
                .filter(|top| in_main_checkout(top).as_ref() == Some(&main))
        });
        linked.chain([main.clone()]).filter(|top| *top != root).map(|top| text(&top)).collect()
    }

    fn read(&self, path: &str) -> Option<String> {
        crate::users_file::read(Path::new(path), READ_LIMIT).ok()?
    }

    fn variable(&self, name: &str) -> Option<String> {
        env::var(name).ok()
    }

    fn now(&self) -> Option<u64> {
        microseconds(SystemTime::now() - FILE_CLOCK_LAG)
    }

    fn born(&self, path: &str) -> Option<u64> {
        microseconds(Path::new(path).symlink_metadata().ok()?.created().ok()?)
    }

    fn save_copy(
        &self,
        path: &str,
        wanted: &dyn Fn(&str) -> bool,
        is_removed: bool,
    ) -> Option<bool> {
        self.saving.as_ref().map(|saving| {
            let mut saving = saving.lock().unwrap_or_else(PoisonError::into_inner);
            let held = |real: &Path| self.held_by_git(&text(real));
            saving.save(Path::new(path), wanted, held, is_removed).is_ok()
        })
    }
}

/// The top folder of the git repository that holds the absolute `path`.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Where the real path `path` would be in its repository's main checkout, if it is in a linked worktree.
pub(crate) fn in_main_checkout(path: &Path) -> Option<PathBuf> {
    let root = repository(path)?;
    let link = root.join(".git");
    let own = root.join(pointer(&link)?.strip_prefix("gitdir: ")?).canonicalize().ok()?;
    // Any folder can name a repository, so the repository must name the folder too.
    let named = own.join(pointer(&own.join("gitdir"))?).canonicalize().ok()?;
    let common = own.parent()?.parent()?;
    let main = if common.ends_with(".git") { common.parent()? } else { common };
    let inside = path.strip_prefix(root).ok().filter(|_| named == link)?;
    Some(main.components().chain(inside.components()).collect())
}

/// The one line of a file in which git names a path.
fn pointer(file: &Path) -> Option<String> {
    let line = crate::users_file::read(file, 8 << 10).ok()??;
    Some(line.trim_end().to_owned())
}

fn microseconds(time: SystemTime) -> Option<u64> {
    time.duration_since(UNIX_EPOCH).ok()?.as_micros().try_into().ok()
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
