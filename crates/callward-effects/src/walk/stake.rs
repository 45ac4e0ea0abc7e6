//! What a call puts at stake: content that git does not hold, and whether a copy of it was saved.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::files::Files;
use super::site::ancestors;
use crate::effect::Place;
use crate::glob;
use crate::hole::UNKNOWN;
use crate::path::{self, landmark};

/// How content is thrown away, which decides what goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Removal {
    Delete,
    /// Something else is put in its place.
    Overwrite,
    /// git puts back the files that it tracks.
    Revert,
    /// git removes the files that it does not track, those that it ignores, or both.
    Clean {
        untracked: bool,
        ignored: bool,
    },
}

/// What would be lost for good, the gravest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stake {
    Nothing,
    /// Changes to files that the conversation also edited, of which no copy is kept.
    Shared,
    /// Only the disk could tell.
    Unknown,
    Work,
}

/// What package managers write.
const LOCK_FILES: &str = "package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb Cargo.lock \
    uv.lock poetry.lock Gemfile.lock Podfile.lock composer.lock go.sum pubspec.lock";

/// What test runners and other programs leave lying about.
const LEFT_BY_RUNS: &str = ".DS_Store nohup.out nul .coverage htmlcov .nyc_output test-results \
    playwright-report .playwright-mcp .hypothesis .eslintcache .svelte-kit .parcel-cache .vite \
    .dart_tool storybook-static DerivedData Pods";

/// Whether a build, an install or a run makes this file or folder again.
fn is_rebuilt(path: &str) -> bool {
    let name = path::name(path);
    landmark::is_regenerated(name)
        || listed!(LEFT_BY_RUNS, name)
        || listed!("pyc log tmp o class tsbuildinfo egg-info rej pid", path::extension(path))
}

/// The files that a path or pattern names.
struct Selection<'p> {
    pattern: &'p str,
    /// The deepest file or folder that holds them all.
    fixed: &'p str,
}

impl Selection<'_> {
    fn holds(&self, file: &str) -> bool {
        // A file at or above `fixed` stands for all below it, as when git has failed.
        self.fixed == self.pattern
            || path::is_within(self.fixed, file)
            || ancestors(file).any(|above| glob::matches_path(self.pattern, above))
    }

    /// Whether some of them may lie below `folder`.
    fn reaches(&self, folder: &str) -> bool {
        ancestors(self.pattern).skip(1).any(|above| glob::matches_path(above, folder))
    }
}

impl Files<'_> {
    fn selection<'p>(&self, pattern: &'p str) -> Option<Selection<'p>> {
        let disk = self.site.host.disk?;
        let is_fixed =
            |path: &&str| !path.contains(UNKNOWN) && (!glob::is_pattern(path) || disk.exists(path));
        Some(Selection { pattern, fixed: ancestors(pattern).find(is_fixed)? })
    }

    fn is_root(&self, path: &str) -> bool {
        self.site.root(path) == Some(path)
    }

    /// The files of `selection` that `removal` takes and git does not hold, apart from ignored ones.
    fn uncommitted(&self, selection: &Selection, removal: Removal) -> Option<Vec<String>> {
        let (disk, fixed) = (self.site.host.disk?, selection.fixed);
        let mut files = disk.uncommitted(fixed)?;
        match (removal, disk.untracked(fixed)) {
            (Removal::Clean { untracked: false, .. }, _) => files.clear(),
            (Removal::Clean { .. }, Some(untracked)) => files = untracked,
            (Removal::Revert, Some(mut untracked)) => {
                untracked.sort_unstable();
                files.retain(|file| file == fixed || untracked.binary_search(file).is_err());
            }
            _ => {}
        }
        let files = files.iter().map(|file| self.site.normal(file));
        Some(files.filter(|file| selection.holds(file)).collect())
    }

    /// Whether `path` holds anything that neither git nor this conversation could make again.
    pub(super) fn holds_work(&self, path: &str) -> bool {
        let Some(selection) = self.selection(path) else {
            return !self.is_own(path) && !self.is_own_file(path);
        };
        if self.is_own(path) || self.is_fresh(path) || is_rebuilt(path) {
            return false;
        }
        self.uncommitted(&selection, Removal::Delete)
            .is_none_or(|files| files.iter().any(|file| !self.is_own(file)))
            || self.site.host.disk.is_some_and(|disk| !disk.is_tracked(selection.fixed))
    }

    /// Whether the changes that git sees under `folder` are all in files that the conversation wrote.
    pub(super) fn has_only_own_changes(&self, folder: &str) -> bool {
        let changes =
            self.selection(folder).and_then(|all| self.uncommitted(&all, Removal::Delete));
        changes.is_some_and(|files| {
            files.iter().all(|file| self.was_changed(file) || self.is_own(file))
        })
    }

    /// Saves a copy of what `path` names: `None` where no copies are kept, else whether that worked.
    ///
    /// The conversation's own files are saved as far as there is room, and never make it fail.
    pub(super) fn save(&self, path: &str, removal: Removal) -> Option<bool> {
        let (disk, selection) = (self.site.host.disk?, self.selection(path)?);
        if !disk.exists(selection.fixed) {
            return Some(true);
        }
        let (is_own, met_own) = (self.is_own(selection.fixed), Cell::new(false));
        let is_folder = |path: &str| disk.exists(&format!("{path}/."));
        let any = |below: &str| {
            !is_rebuilt(below)
                && (selection.holds(below) || selection.reaches(below) && is_folder(below))
        };
        let others = |below: &str| {
            let own = self.is_own(below);
            met_own.set(met_own.get() || own);
            !own && any(below)
        };
        let is_removed = !matches!(removal, Removal::Overwrite | Removal::Revert);
        let saved =
            if is_own { Some(true) } else { disk.save_copy(selection.fixed, &others, is_removed) };
        if saved == Some(true) && (is_own || met_own.get()) {
            disk.save_copy(selection.fixed, &any, is_removed);
        }
        saved
    }

    /// Saves a file that a program rewrites in place, unless the conversation has changed it before.
    pub(super) fn save_users_work(&self, written: &str) {
        let path = self.locate(written);
        if self.site.place(&path) == Place::Workspace
            && !glob::is_pattern(&path)
            && !path.contains(UNKNOWN)
            && !self.was_changed(&path)
            && !self.is_own(&path)
        {
            self.save(&path, Removal::Overwrite);
        }
    }

    /// Saves the uncommitted changes in a folder whose files may be replaced.
    pub(super) fn save_changes_in(&self, written: &str) {
        let path = self.locate(written);
        if self.site.place(&path) == Place::Workspace && !self.is_fresh(&path) {
            self.stake(&path, Removal::Revert);
        }
    }

    /// Whether `path` lies in what a build or an install makes again.
    pub(super) fn is_build_output(&self, path: &str) -> bool {
        let inside = self.site.inside(path);
        !self.is_root(path) && is_rebuilt(path) || inside.is_some_and(landmark::is_regenerated)
    }

    /// What `removal` of `path` would lose for good, after saving a copy of all that it can.
    pub(super) fn stake(&self, path: &str, removal: Removal) -> Stake {
        let Some(disk) = self.site.host.disk else { return Stake::Unknown };
        if !self.is_root(path) && is_rebuilt(path) {
            // People also keep work under these names, and then git does not ignore it.
            if listed!("build out target dist", path::name(path))
                && disk.uncommitted(path).is_some_and(|files| !files.is_empty())
            {
                self.save(path, removal);
            }
            return Stake::Nothing;
        }
        let selection = self.selection(path).filter(|_| !path.contains(UNKNOWN));
        let Some(selection) = selection else {
            // Any file may be meant, so there is something to save and nothing to ask about.
            self.save(&path.replace(UNKNOWN, "*"), removal);
            return Stake::Unknown;
        };
        let files = self.uncommitted(&selection, removal);
        let saved = match (&files, removal) {
            (Some(files), Removal::Revert | Removal::Clean { ignored: false, .. }) => {
                let each = files.iter().map(|file| self.save(file, removal));
                each.collect::<Option<Vec<_>>>().map(|all| all.into_iter().all(|saved| saved))
            }
            (Some(files), _) if files.is_empty() && self.is_build_output(path) => Some(true),
            _ => self.save(path, removal),
        };
        let untracked = BTreeSet::from_iter(disk.untracked(selection.fixed).unwrap_or_default());
        let of_file = |file: &String| match saved {
            _ if self.is_own(file) => Stake::Nothing,
            _ if self.written.get(file).is_some_and(|file| file.overwritten) => Stake::Work,
            Some(true) if self.was_changed(file) => Stake::Nothing,
            Some(true) if self.may_be_output(file) && untracked.contains(file) => Stake::Nothing,
            Some(true) if listed!(LOCK_FILES, path::name(file)) => Stake::Nothing,
            Some(true) if self.repository.copied.iter().any(|it| path::is_within(file, it)) => {
                Stake::Nothing
            }
            _ if self.was_changed(file) => Stake::Shared,
            _ => Stake::Work,
        };
        match (files, saved) {
            (_, Some(false)) => Stake::Work,
            (None, _) => Stake::Unknown,
            (Some(files), _) => files.iter().map(of_file).max().unwrap_or(Stake::Nothing),
        }
    }
}
