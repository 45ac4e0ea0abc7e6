//! The real disk: symlinks, and what git holds.

mod git;
mod links;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use callward_core::Disk;

pub use links::real_path;

use crate::copies::Saving;

/// After this many paths, git is asked about a whole repository, which is slower once.
const SINGLE_PATHS: usize = 3;
/// Once git has taken this long it is asked no more, which keeps the hook within its deadline.
const GIT_BUDGET: Duration = Duration::from_secs(2);

/// The disk of this machine.
///
/// The default one keeps git's answers, so that a call on a thousand files starts git only a few
/// times. They go stale, so make one for each event.
pub struct RealDisk {
    asked: Option<Mutex<Asked>>,
    /// The copies for this event, if any are to be saved.
    pub(crate) saving: Option<Mutex<Saving>>,
}

#[derive(Default)]
struct Asked {
    /// Each path that git was asked about, and the uncommitted files there unless git failed.
    statuses: Vec<Status>,
    spent: Duration,
}

struct Status {
    repository: PathBuf,
    path: PathBuf,
    uncommitted: Option<Vec<PathBuf>>,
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

    /// The files at or under `path` that git can give back. If it cannot say, there are none.
    fn held_by_git(&self, path: &str) -> HashSet<PathBuf> {
        let held = || {
            let uncommitted: HashSet<_> = self.uncommitted(path)?.into_iter().collect();
            let root = repository(Path::new(path)).filter(|_| !uncommitted.contains(path))?;
            let mut tracked = git::tracked(root, Path::new(path))?;
            tracked.retain(|file| !uncommitted.contains(&text(file)));
            Some(tracked)
        };
        held().unwrap_or_default()
    }
}

impl Asked {
    fn uncommitted(&mut self, root: &Path, path: &Path) -> Option<Vec<String>> {
        let covers = |status: &&Status| status.repository == root && path.starts_with(&status.path);
        if !self.statuses.iter().any(|status| covers(&status)) && self.spent < GIT_BUDGET {
            let asked = if self.statuses.len() < SINGLE_PATHS { path } else { root };
            let start = Instant::now();
            let uncommitted = git::uncommitted(root, asked);
            self.statuses.push(Status { repository: root.into(), path: asked.into(), uncommitted });
            self.spent += start.elapsed();
        }
        let files = self.statuses.iter().find(covers)?.uncommitted.as_ref()?;
        Some(files.iter().filter(|file| file.starts_with(path)).map(|file| text(file)).collect())
    }
}

impl Disk for RealDisk {
    fn resolve(&self, path: &str) -> Option<String> {
        let resolved = real_path(Path::new(path));
        (resolved != Path::new(path)).then(|| text(&resolved))
    }

    fn exists(&self, path: &str) -> bool {
        Path::new(path).symlink_metadata().is_ok()
    }

    /// Where git fails, is too slow or has too much to say, `path` itself counts as uncommitted.
    fn uncommitted(&self, path: &str) -> Option<Vec<String>> {
        let root = repository(Path::new(path))?;
        let ask = |asked: &mut Asked| asked.uncommitted(root, Path::new(path));
        let listed = match &self.asked {
            Some(asked) => ask(&mut asked.lock().unwrap_or_else(PoisonError::into_inner)),
            None => ask(&mut Asked::default()),
        };
        listed.or_else(|| Some(self.exists(path).then(|| path.to_owned()).into_iter().collect()))
    }

    fn save_copy(&self, path: &str, wanted: &dyn Fn(&str) -> bool, is_removed: bool) -> bool {
        self.saving.as_ref().is_some_and(|saving| {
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
pub fn in_main_checkout(path: &Path) -> Option<PathBuf> {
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

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
