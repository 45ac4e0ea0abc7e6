//! Where paths lie, seen from the workspace.

use super::Walk;
use crate::effect::{Class, Place};
use crate::path::{self, landmark, secret};
use crate::{Host, Settings, hole};

/// The host, with its paths in normal form.
pub(crate) struct Site<'a> {
    pub(super) host: Host<'a>,
    pub(super) home: String,
    pub(crate) workspace: String,
    roots: Vec<String>,
}

impl<'a> Site<'a> {
    pub(super) fn new(host: &Host<'a>, settings: &Settings) -> Self {
        let home = path::normal(host.home, "/", "/");
        let workspace = path::normal(host.workspace.unwrap_or(host.cwd), "/", &home);
        let roots =
            settings.workspace_roots.iter().map(|root| path::normal(root, &workspace, &home));
        Self { host: *host, roots: roots.collect(), home, workspace }
    }

    /// The workspace and its further roots.
    pub(super) fn roots(&self) -> impl Iterator<Item = &str> {
        [self.workspace.as_str()].into_iter().chain(self.roots.iter().map(String::as_str))
    }
}

impl Walk<'_> {
    /// The normal form of a path as written.
    pub(crate) fn locate(&self, written: &str) -> String {
        path::normal(written, &self.cwd, &self.site.home)
    }

    /// Where the normal `path` leads through symlinks, if that is elsewhere.
    pub(super) fn followed(&self, path: &str) -> Option<String> {
        let mut current: Option<String> = None;
        // A few rounds, as links may form a chain or a cycle.
        for _ in 0..self.links.len().min(8) {
            let path = current.as_deref().unwrap_or(path);
            let linked = ancestors(path)
                .find_map(|link| Some(format!("{}{}", self.links.get(link)?, &path[link.len()..])));
            current = linked.or(current);
        }
        let Some(disk) = self
            .site
            .host
            .disk
            .filter(|_| !path.starts_with("/dev/") && !path.starts_with("/proc/"))
        else {
            return current;
        };
        let Some(real) = disk.resolve(current.as_deref().unwrap_or(path)) else { return current };
        // The workspace and the home directory may themselves be reached through a link.
        let real = self.locate(&real);
        let inside = self.site.roots().chain([self.site.home.as_str()]).find_map(|root| {
            let rest = path::below(&real, &self.locate(&disk.resolve(root)?))?;
            Some(path::normal(rest, root, "/"))
        });
        Some(inside.unwrap_or(real)).filter(|real| real != path)
    }

    pub(crate) fn place(&self, path: &str) -> Place {
        if hole::leading(path).is_some() {
            Place::Unknown
        } else if self.site.roots().any(|root| root != "/" && path::is_within(path, root)) {
            Place::Workspace
        } else if landmark::is_temp(&path::folded(path), &self.site.home) {
            Place::Temp
        } else {
            Place::Outside
        }
    }

    /// What changing `path` would touch.
    pub(super) fn class(&self, path: &str, place: Place) -> Class {
        if self.site.host.guarded.iter().any(|guarded| path::is_within(path, &self.locate(guarded)))
        {
            return Class::Guard;
        }
        if place == Place::Temp {
            return Class::None;
        }
        let folded = path::folded(path);
        let of = |path: &str| match landmark::class(path, &self.site.home) {
            Class::None => None,
            Class::System if place == Place::Workspace => None,
            class => Some(class),
        };
        of(&folded)
            .or_else(|| landmark::candidates(&folded).iter().find_map(|path| of(path)))
            .unwrap_or(Class::None)
    }

    /// Whether the file or folder as written holds secrets.
    pub(crate) fn is_secret(&self, written: &str) -> bool {
        self.is_secret_at(&self.locate(written))
    }

    pub(super) fn is_secret_at(&self, path: &str) -> bool {
        // What `find FILE` finds is that file.
        let folded = path::folded(path.strip_suffix("/**").unwrap_or(path));
        let by_kind = |path: &str| secret::is_secret(path, &self.site.home);
        by_kind(&folded)
            || landmark::candidates(&folded).iter().any(|path| by_kind(path))
            || self
                .analyzer
                .settings
                .secret_paths
                .iter()
                .any(|glob| glob.matches(path, &self.site.host))
    }

    /// Whether a destination as written is known to be a folder.
    pub(crate) fn is_folder(&self, written: &str) -> bool {
        let path = self.locate(written);
        written.ends_with(['/', '\\'])
            || path::is_within(&self.cwd, &path)
            || path == self.site.home
            || landmark::is_temp_root(&path)
            || path::listed(".claude .codex .gemini .cursor .ssh bin", path::name(&path))
            || self.files.get(&path).is_some_and(|file| file.folder)
            || self.site.host.disk.is_some_and(|disk| disk.exists(&format!("{path}/.")))
    }
}

/// `path` and each folder above it, innermost first.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        Some(path::split(path).0).filter(|above| !above.is_empty())
    })
    .take(64)
}
