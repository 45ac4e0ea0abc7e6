//! Deleting, overwriting and reverting: what would be lost, and whether it could be brought back.

use super::files::Files;
use super::log::Log;
use crate::effect::{Class, Kind, Place};
use crate::glob;
use crate::hole::UNKNOWN;
use crate::path::{self, landmark, secret};

/// `path` without the patterns at its end that match everything, and whether there were any.
fn whole(mut path: &str) -> (&str, bool) {
    let mut stripped = false;
    loop {
        let (folder, name) = path::split(path);
        let everything = name.contains('*')
            && name
                .replace("[!.]", "")
                .replace("[^.]", "")
                .bytes()
                .all(|byte| b"*?.".contains(&byte));
        if !everything {
            return (if path.is_empty() { "/" } else { path }, stripped);
        }
        (path, stripped) = (folder, true);
    }
}

impl Files<'_> {
    /// Takes a path away by moving it, which loses nothing if it `stays` in the workspace.
    pub(crate) fn move_away(&mut self, log: &mut Log, written: &str, stays: bool) {
        let start = log.effects.len();
        self.remove(log, written, true, false);
        for effect in &mut log.effects[start..] {
            if stays && matches!(effect.class, Class::None | Class::Source | Class::Project) {
                (effect.class, effect.destructive) = (Class::None, false);
            }
            // What cannot be named can still be moved back.
            effect.recursive &= effect.place != Place::Unknown;
        }
    }

    pub(super) fn remove(&mut self, log: &mut Log, written: &str, recursive: bool, destroys: bool) {
        if log.exhausted {
            return;
        }
        // Removing a symlink leaves its target alone, unless a final slash leads through it.
        let spelled = self.locate(written);
        let (folder, name) = path::split(&spelled);
        let through = if written.ends_with('/') {
            self.followed(&spelled)
        } else {
            self.followed(folder).map(|folder| format!("{folder}/{name}"))
        };
        let path = through.unwrap_or(spelled.clone());
        let (tree, emptied) = whole(&path);
        let mut place = self.site.place(tree);
        let secret = self.site.is_secret_at(&path);
        let recursive = recursive || path.ends_with("**");
        let mut class = self.loss(&path, tree, recursive || emptied, emptied, place);
        if class == Class::System && place == Place::Temp {
            place = Place::Outside;
        }
        let unnamed = path::below(tree, &self.site.workspace)
            .is_some_and(|rest| !rest.is_empty() && rest.trim_start_matches(UNKNOWN).is_empty());
        if unnamed {
            place = Place::Unknown;
        }
        let destructive = !self.is_own(tree) && !self.is_fresh(tree);
        // A repository that this very call clones has no history of its own.
        if class == Class::History
            && place == Place::Workspace
            && self.is_fresh(tree)
            && log.latest().any(|effect| effect.kind == Kind::Run && effect.target == "git clone")
        {
            class = Class::None;
        }
        if place == Place::Workspace && destroys && matches!(class, Class::None | Class::Source) {
            class = match destructive.then(|| self.would_lose(&path, |_| false)) {
                Some(Some(true)) => Class::Uncommitted,
                Some(None) => class,
                _ => Class::None,
            };
        }
        let regenerated = place == Place::Unknown && landmark::is_regenerated(tree);
        let effect = log.note(Kind::Delete, &path);
        (effect.place, effect.class, effect.secret) = (place, class, secret);
        (effect.recursive, effect.destructive) = (recursive && !regenerated, destructive);
    }

    /// What removing `path`, which empties or lies in `tree`, would take.
    fn loss(&self, path: &str, tree: &str, recursive: bool, emptied: bool, place: Place) -> Class {
        let (folded, home) = (path::folded(tree), &self.site.home);
        let holds_workspace = path::is_within(&self.site.workspace, tree);
        let vital = landmark::is_vital(&folded, home) && !(emptied && place == Place::Temp);
        if recursive
            && vital
            && (place != Place::Workspace || tree == home)
            && place != Place::Unknown
        {
            return Class::System;
        }
        if recursive && holds_workspace {
            return Class::Project;
        }
        let guards = |guarded: &String| path::is_within(&self.locate(guarded), tree);
        if recursive
            && (landmark::holds_guard(&folded, home) || self.site.host.guarded.iter().any(guards))
        {
            return Class::Guard;
        }
        match self.site.class(tree, place) {
            Class::None if self.catches_guard(path) => Class::Guard,
            Class::None
                if place == Place::Workspace && self.is_main_source(path, tree, recursive) =>
            {
                Class::Source
            }
            Class::System | Class::Startup => Class::None,
            class => class,
        }
    }

    /// Whether `pattern` takes in a settings file of the guard, as `find . -name '*.json'` may.
    fn catches_guard(&self, pattern: &str) -> bool {
        if !glob::is_pattern(pattern) {
            return false;
        }
        let (folder, name) = path::split(pattern);
        // Without the disk, only a pattern that is aimed at such a file counts.
        let aimed = !name.starts_with('*') || folder.split('/').any(landmark::is_agent_folder);
        // A shell's `*` passes over hidden folders.
        let sees_hidden = folder.contains("**") || folder.contains("/.");
        let files = landmark::guard_files().filter(|file| sees_hidden || !file.starts_with('.'));
        files
            .flat_map(|file| {
                [&self.site.workspace, &self.site.home].map(|top| format!("{top}/{file}"))
            })
            .filter(|file| glob::matches_path(pattern, file))
            .any(|file| self.site.host.disk.map_or(aimed, |disk| disk.exists(&file)))
    }

    fn is_main_source(&self, path: &str, tree: &str, recursive: bool) -> bool {
        let Some(inside) = path::below(tree, &self.site.workspace) else { return false };
        let (top, rest) = inside.split_once('/').unwrap_or((inside, ""));
        let main = landmark::is_source_folder(top) || self.site.workspace == self.site.home;
        let all_code = path::name(path).strip_prefix("*.").is_some_and(secret::is_code);
        recursive && (main && rest.is_empty() || top == "**" && rest == "src")
            || all_code && (top == "**" || main && rest.starts_with("**"))
    }

    /// Whether work at `path` would be lost for good, or `None` if only the disk could tell.
    fn would_lose(&self, path: &str, expendable: impl Fn(&str) -> bool) -> Option<bool> {
        let disk = self.site.host.disk?;
        let inside = path::below(path, &self.site.workspace).unwrap_or(path);
        if landmark::is_regenerated(path::name(inside))
            || path::listed("pyc log tmp o", path::extension(path))
        {
            return Some(false);
        }
        if path.contains(UNKNOWN) {
            return None;
        }
        let literal = |path: &&str| !glob::is_pattern(path) || disk.exists(path);
        let fixed = super::site::ancestors(path).find(literal)?;
        let matched = |file: &str| {
            fixed == path
                || super::site::ancestors(file).any(|above| glob::matches_path(path, above))
        };
        let files = disk.uncommitted(fixed)?;
        let mut files =
            files.iter().map(|file| path::normal(file, &self.site.workspace, &self.site.home));
        Some(files.any(|file| matched(&file) && !self.is_own(&file) && !expendable(&file)))
    }

    /// Throws away what a file holds, as opposed to editing it.
    pub(crate) fn overwrite(&mut self, log: &mut Log, written: &str) {
        if self.site.host.disk.is_none() {
            return;
        }
        let spelled = self.locate(written);
        let path = self.followed(&spelled).unwrap_or(spelled);
        if !self.is_fresh(&path)
            && !self.is_own(&path)
            && !self.is_folder(&path)
            && !self.was_changed(&path)
        {
            self.discard(log, &path);
        }
    }

    /// Puts one file in place of another. That is an edit if the source was prepared for it.
    pub(crate) fn copy_over(&mut self, log: &mut Log, source: &str, target: &str) {
        if self.site.host.disk.is_none() {
            return;
        }
        let from = self.locate(source);
        let prepared = self.site.place(&from) == Place::Temp
            || self.is_own(&from)
            || self.is_fresh(&from)
            || self.was_changed(&from)
            || path::below(&from, &self.site.workspace).is_some_and(landmark::is_regenerated);
        if !prepared && !glob::is_pattern(&self.locate(target)) {
            self.overwrite(log, target);
        }
    }

    pub(super) fn discard(&mut self, log: &mut Log, path: &str) {
        if self.site.place(path) == Place::Workspace
            && self.would_lose(path, |_| false) == Some(true)
        {
            let effect = self.note_path(log, Kind::Discard, path);
            (effect.class, effect.destructive) = (Class::Uncommitted, true);
        }
    }

    /// Puts the files of a git pathspec back as they were committed.
    pub(crate) fn revert(&mut self, log: &mut Log, pathspec: &str) {
        let from_top = pathspec.strip_prefix(":/").or(pathspec.strip_prefix(":(top)"));
        let excludes = [":!", ":^", ":(exclude"].iter().any(|magic| pathspec.starts_with(magic));
        let in_workspace = path::is_within(&self.cwd, &self.site.workspace);
        let path = match from_top {
            Some(rest) if in_workspace => path::normal(rest, &self.site.workspace, &self.site.home),
            _ => self.locate(if excludes { "." } else { from_top.unwrap_or(pathspec) }),
        };
        let (tree, _) = whole(&path);
        let place = self.site.place(tree);
        // Without the disk, a bare `test` or `server` is more likely a branch than a folder.
        let is_path = self.site.host.disk.is_some() || pathspec.contains('/') || pathspec == "src";
        let wholesale =
            path::is_within(&self.cwd, tree) || is_path && self.is_main_source(&path, tree, true);
        if !wholesale && self.site.class(&path, place) == Class::Guard {
            self.note_path(log, Kind::Write, &path).class = Class::Guard;
        }
        // In a pathspec, `*` crosses folders.
        let named = match path::split(&path) {
            (folder, name) if name.starts_with('*') => format!("{folder}/**/{name}"),
            _ => path.clone(),
        };
        // Named files are usually ones that the agent changed itself, and often they are branches.
        let lost = match place {
            Place::Temp => false,
            _ if self.is_fresh(tree) => return,
            _ => self
                .would_lose(if wholesale { tree } else { &named }, |file| {
                    !wholesale && self.was_changed(file)
                })
                .unwrap_or(wholesale),
        };
        if lost || wholesale {
            let effect = self.note_path(log, Kind::Discard, tree);
            (effect.class, effect.destructive) =
                (if lost { Class::Uncommitted } else { Class::None }, lost);
        }
    }
}
