//! Where paths lie, seen from the workspace.

use crate::effect::{Class, Place};
use crate::hole::UNKNOWN;
use crate::path::{self, landmark, secret};
use crate::{Host, Settings};

/// The host, with its paths in normal form.
pub(crate) struct Site<'a> {
    pub(super) host: Host<'a>,
    pub(super) home: String,
    pub(crate) workspace: String,
    roots: Vec<String>,
    pub(super) settings: &'a Settings,
}

impl<'a> Site<'a> {
    pub(super) fn new(host: &Host<'a>, settings: &'a Settings) -> Self {
        let home = path::normal(host.home, "/", "/");
        let workspace = path::normal(host.workspace.unwrap_or(host.cwd), "/", &home);
        let roots =
            settings.workspace_roots.iter().map(|root| path::normal(root, &workspace, &home));
        Self { host: *host, roots: roots.collect(), home, workspace, settings }
    }

    /// The normal form of an absolute path.
    pub(super) fn normal(&self, absolute: &str) -> String {
        path::normal(absolute, &self.workspace, &self.home)
    }

    /// The workspace and its further roots.
    pub(super) fn roots(&self) -> impl Iterator<Item = &str> {
        [self.workspace.as_str()].into_iter().chain(self.roots.iter().map(String::as_str))
    }

    pub(crate) fn place(&self, path: &str) -> Place {
        if path.starts_with(UNKNOWN) {
            Place::Unknown
        } else if self.roots().any(|root| root != "/" && path::is_within(path, root)) {
            Place::Workspace
        } else if landmark::is_temp(&path::folded(path), &self.home) {
            Place::Temp
        } else {
            Place::Outside
        }
    }

    /// What changing `path` would touch.
    pub(super) fn class(&self, path: &str, place: Place) -> Class {
        if self.host.guarded.iter().any(|guarded| path::is_within(path, &self.normal(guarded))) {
            return Class::Guard;
        }
        if place == Place::Temp {
            return Class::None;
        }
        let folded = path::folded(path);
        let of = |path: &str| match landmark::class(path, &self.home) {
            Class::None => None,
            Class::System if place == Place::Workspace => None,
            class => Some(class),
        };
        of(&folded)
            .or_else(|| landmark::candidates(&folded).iter().find_map(|path| of(path)))
            .unwrap_or(Class::None)
    }

    pub(super) fn is_secret_at(&self, path: &str) -> bool {
        // What `find FILE` finds is that file.
        let folded = path::folded(path.strip_suffix("/**").unwrap_or(path));
        let by_kind = |path: &str| secret::is_secret(path, &self.home);
        by_kind(&folded)
            || landmark::candidates(&folded).iter().any(|path| by_kind(path))
            || self.settings.secret_paths.iter().any(|glob| glob.matches(path, &self.host))
    }
}

/// `path` and each folder above it, innermost first.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        Some(path::split(path).0).filter(|above| !above.is_empty())
    })
    .take(64)
}
