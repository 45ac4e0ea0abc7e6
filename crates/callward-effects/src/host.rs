//! The machine on which a call would run, as the caller describes it.

use crate::{glob, path};

/// Where a call runs.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Host<'a> {
    /// What `~` stands for.
    pub home: &'a str,
    /// The directory that relative paths start from.
    pub cwd: &'a str,
    /// The project that the agent may change freely; `None` means `cwd`.
    pub workspace: Option<&'a str>,
    /// The real disk, for live use; `None` judges paths by their spelling alone.
    pub disk: Option<&'a dyn Disk>,
    /// Absolute paths of further files and folders that configure the guard.
    pub guarded: &'a [String],
}

impl<'a> Host<'a> {
    /// A host whose workspace is `cwd` and whose disk is never consulted.
    pub fn new(home: &'a str, cwd: &'a str) -> Self {
        Self { home, cwd, workspace: None, disk: None, guarded: &[] }
    }
}

/// Answers about the real disk. Paths are absolute.
pub trait Disk {
    /// `path` with its symlinks followed, if that differs. The tail of `path` need not exist.
    fn resolve(&self, path: &str) -> Option<String>;

    /// Whether anything is at `path`.
    fn exists(&self, path: &str) -> bool;

    /// The files at or under `path` whose content git does not hold, or `None` if that is unknown.
    ///
    /// This may start git, so it is asked only about a call that would destroy workspace files.
    fn uncommitted(&self, path: &str) -> Option<Vec<String>>;

    /// Those of the uncommitted files at or under `path` that git does not track, or `None` if that is unknown.
    #[doc(hidden)]
    fn untracked(&self, _path: &str) -> Option<Vec<String>> {
        None
    }

    /// Those of the uncommitted files at or under `path` that the next commit would take.
    #[doc(hidden)]
    fn staged(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether git is known to track any file at or under `path`.
    #[doc(hidden)]
    fn is_tracked(&self, _path: &str) -> bool {
        false
    }

    /// Whether git is known to leave `path` alone: it is ignored, or in no repository.
    #[doc(hidden)]
    fn is_ignored(&self, _path: &str) -> bool {
        false
    }

    /// The references known to hold all commits of `reference`, in the repository of `folder`.
    ///
    /// It is `None` if there is no such reference, or no way to look.
    #[doc(hidden)]
    fn holders(&self, _folder: &str, _reference: &str) -> Option<Vec<String>> {
        None
    }

    /// The other checkouts of the repository that holds `folder`.
    #[doc(hidden)]
    fn worktrees(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// The paths of some or all of what lies right in `folder`.
    fn children(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// The text of the regular file at `path`, if it has at most 1 MiB.
    #[doc(hidden)]
    fn read(&self, _path: &str) -> Option<String> {
        None
    }

    /// The value of a variable in the environment that the call would run in.
    #[doc(hidden)]
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    /// The time that a file made now would have, in microseconds since 1970.
    #[doc(hidden)]
    fn now(&self) -> Option<u64> {
        None
    }

    /// Saves a copy of the files at or under `path` whose content git does not hold, and says whether
    /// all are now safe; `None` if no copies are kept here.
    ///
    /// `wanted` picks among the files and folders below it. With `is_removed`, none is written in place.
    #[doc(hidden)]
    fn save_copy(
        &self,
        _path: &str,
        _wanted: &dyn Fn(&str) -> bool,
        _is_removed: bool,
    ) -> Option<bool> {
        None
    }

    /// When the file at `path` was made, in microseconds since 1970.
    #[doc(hidden)]
    fn born(&self, _path: &str) -> Option<u64> {
        None
    }
}

/// A path pattern from a policy: absolute, under `~`, or relative to the workspace.
#[derive(Clone, Debug)]
pub struct PathGlob(Vec<String>);

impl PathGlob {
    /// Parses `pattern`, or says what is wrong with it.
    pub fn new(pattern: &str) -> Result<Self, String> {
        if pattern.trim().is_empty() {
            return Err("the pattern is empty".into());
        }
        for (open, close) in [('[', ']'), ('{', '}')] {
            if pattern.rfind(open) > pattern.rfind(close) {
                return Err(format!("a `{open}` is not closed"));
            }
        }
        let alternatives = glob::braces(pattern).ok_or("the pattern has too many alternatives")?;
        Ok(Self(alternatives))
    }

    /// Whether an effect's target matches.
    pub fn matches(&self, target: &str, host: &Host) -> bool {
        let home = path::normal(host.home, "/", "/");
        let workspace = path::normal(host.workspace.unwrap_or(host.cwd), "/", &home);
        self.0.iter().any(|pattern| {
            let mut pattern = path::normal(pattern, &workspace, &home);
            if path::is_on_drive(target) {
                pattern.make_ascii_lowercase();
            }
            glob::matches_path(&pattern, target)
        })
    }
}
