//! Where paths lie, seen from the workspace.

use std::cell::OnceCell;

use crate::effect::{Class, Place};
use crate::hole::UNKNOWN;
use crate::memory::{Claim, Claims, Memory};
use crate::path::{self, landmark, secret};
use crate::{Host, Settings};

/// The host, with its paths in normal form.
pub(crate) struct Site<'a> {
    pub(crate) host: Host<'a>,
    pub(super) home: String,
    pub(crate) workspace: String,
    roots: Vec<String>,
    pub(super) settings: &'a Settings,
    pub(super) claims: Claims<'a>,
    /// The project's other checkouts, as the disk lists them.
    worktrees: OnceCell<Vec<String>>,
    /// Whether the workspace lies below a folder such as `testdata`.
    among_samples: OnceCell<bool>,
}

impl<'a> Site<'a> {
    pub(super) fn new(host: &Host<'a>, settings: &'a Settings, memory: &'a Memory) -> Self {
        let home = path::normal(host.home, "/", "/");
        let workspace = path::normal(host.workspace.unwrap_or(host.cwd), "/", &home);
        let roots =
            settings.workspace_roots.iter().map(|root| path::normal(root, &workspace, &home));
        Self {
            host: *host,
            roots: roots.collect(),
            home,
            workspace,
            settings,
            claims: Claims::new(memory),
            worktrees: OnceCell::new(),
            among_samples: OnceCell::new(),
        }
    }

    /// The normal form of an absolute path.
    pub(super) fn normal(&self, absolute: &str) -> String {
        path::normal(absolute, &self.workspace, &self.home)
    }

    /// The workspace and its further roots.
    pub(super) fn roots(&self) -> impl Iterator<Item = &str> {
        [self.workspace.as_str()].into_iter().chain(self.roots.iter().map(String::as_str))
    }

    /// The workspace, further root or worktree of the project that holds `path`.
    pub(super) fn root<'p>(&self, path: &'p str) -> Option<&'p str> {
        let holding =
            |root: &str| (root != "/" && path::is_within(path, root)).then(|| &path[..root.len()]);
        self.roots().find_map(holding).or_else(|| {
            let made = |folder: &&str| self.claims.get(folder).contains(Claim::WORKTREE);
            ancestors(path).find(made).or_else(|| match self.host.disk {
                Some(disk) => {
                    let listed = || {
                        disk.worktrees(&self.workspace).iter().map(|it| self.normal(it)).collect()
                    };
                    // A home directory that is itself a repository is still no project.
                    let mut others = self
                        .worktrees
                        .get_or_init(listed)
                        .iter()
                        .filter(|it| !path::is_within(&self.home, it));
                    others.find_map(|root| holding(root))
                }
                None => self.likely_worktree(path),
            })
        })
    }

    /// `path` from the top of its [root](Self::root).
    pub(super) fn inside<'p>(&self, path: &'p str) -> Option<&'p str> {
        path::below(path, self.root(path)?)
    }

    /// Without the disk, the checkout that holds `path` by the usual layouts of worktrees.
    fn likely_worktree<'p>(&self, path: &'p str) -> Option<&'p str> {
        let is_named = |folder: &str| path::name(folder).ends_with("worktrees");
        // The project itself, if the workspace is in its `.worktrees` or `.claude/worktrees`.
        let nest = ancestors(&self.workspace).find(|folder| is_named(folder));
        let main = nest
            .and_then(|nest| nest.rsplit_once("/."))
            .map(|(main, _)| main)
            .filter(|main| !path::is_within(&self.home, main));
        if let Some(main) = main.filter(|main| path::is_within(path, main)) {
            return Some(&path[..main.len()]);
        }
        let project = path::name(main.unwrap_or(&self.workspace));
        ancestors(path).skip(1).find(|folder| {
            let above = path::split(folder).0;
            let is_ours = Some(above) == nest
                || above.contains(project)
                || path::name(folder).contains(project);
            is_ours
                && (is_named(above)
                    || is_named(path::split(above).0) && path::name(above) == project)
                && path::name(folder) != project
                && !crate::glob::is_pattern(folder)
        })
    }

    pub(crate) fn place(&self, path: &str) -> Place {
        if path.starts_with(UNKNOWN) {
            Place::Unknown
        } else if self.root(path).is_some() {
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
            || self.is_listed_secret(path)
            || path::below(path.strip_suffix("/**").unwrap_or(path), &self.workspace).is_some_and(
                |inside| {
                    // The folders above a project say nothing about the files in it.
                    let among_samples =
                        || !by_kind(&path::folded(&format!("{}/.env", self.workspace)));
                    let inside = || path::folded(&format!("/project/{inside}")).into_owned();
                    *self.among_samples.get_or_init(among_samples)
                        && (by_kind(&inside())
                            || landmark::candidates(&inside()).iter().any(|it| by_kind(it)))
                },
            )
    }

    /// Whether the policy names `path` as secret.
    pub(super) fn is_listed_secret(&self, path: &str) -> bool {
        self.settings.secret_paths.iter().any(|glob| glob.matches(path, &self.host))
    }
}

/// `path` and each folder above it, innermost first.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        Some(path::split(path).0).filter(|above| !above.is_empty())
    })
    .take(64)
}
