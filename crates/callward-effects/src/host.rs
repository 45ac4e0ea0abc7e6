//! The machine on which a call would run, as the caller describes it.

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
}

/// A path pattern from a policy: absolute, under `~`, or relative to the workspace.
#[derive(Clone, Debug)]
pub struct PathGlob;

impl PathGlob {
    /// Parses `pattern`, or says what is wrong with it.
    pub fn new(_pattern: &str) -> Result<Self, String> {
        todo!()
    }

    /// Whether an effect's target matches.
    pub fn matches(&self, _target: &str, _host: &Host) -> bool {
        todo!()
    }
}
