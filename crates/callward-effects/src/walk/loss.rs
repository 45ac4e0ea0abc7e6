//! Deleting, overwriting and reverting: what would be lost, and whether it could be brought back.

use super::files::Files;
use super::log::Log;
use super::stake::{Removal, Stake};
use crate::effect::{Class, Kind, Place};
use crate::glob;
use crate::hole::UNKNOWN;
use crate::memory::{CLEAN_TREE, Claim};
use crate::path::{self, landmark, secret};

/// `path` without the patterns at its end that match everything, and whether there were any.
fn whole(mut path: &str) -> (&str, bool) {
    let mut stripped = false;
    loop {
        let (folder, name) = path::split(path);
        // `!(keep)` spares only what it names.
        let everything = name.starts_with("!(")
            || name.contains('*')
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
        let unnamed = self
            .site
            .inside(tree)
            .is_some_and(|rest| !rest.is_empty() && rest.trim_start_matches(UNKNOWN).is_empty());
        if unnamed {
            place = Place::Unknown;
        }
        if destroys {
            self.lose_moved(log, tree);
        }
        let own = self.is_own(tree) || !(recursive && destroys) && self.is_own_file(tree);
        let destructive =
            !own && !self.is_fresh(tree) && (recursive || !landmark::is_left_by_process(tree));
        // A repository that this conversation cloned has no history of its own.
        if class == Class::History && place == Place::Workspace && own {
            class = Class::None;
        }
        let is_checkout = self.site.root(tree) == Some(tree)
            && tree != self.site.workspace
            && !self.site.roots().any(|root| root == tree);
        if destroys && destructive {
            match (place, class) {
                (Place::Workspace, Class::None | Class::Source) => {
                    class = match self.stake(&path, Removal::Delete) {
                        Stake::Nothing => Class::None,
                        Stake::Unknown if is_checkout => Class::Uncommitted,
                        Stake::Unknown => class,
                        Stake::Shared | Stake::Work => Class::Uncommitted,
                    }
                }
                (Place::Temp, Class::None)
                    if self.holds_foreign(tree)
                        && self.save(&path, Removal::Delete) == Some(false) =>
                {
                    class = Class::Uncommitted
                }
                (Place::Outside, Class::None) => _ = self.save(&path, Removal::Delete),
                _ => {}
            }
        }
        if destroys && own && place != Place::Temp && !self.is_build_output(tree) {
            self.save(&path, Removal::Delete);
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
            && self.site.class(tree, place) != Class::Guard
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
                if place == Place::Workspace
                    && !self.is_own(tree)
                    && self.is_main_source(path, tree, recursive) =>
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
        let Some(inside) = self.site.inside(tree) else {
            return false;
        };
        let (top, rest) = inside.split_once('/').unwrap_or((inside, ""));
        let main = landmark::is_source_folder(top) || self.site.workspace == self.site.home;
        let all_code = path::name(path).strip_prefix("*.").is_some_and(secret::is_code);
        recursive && (main && rest.is_empty() || top == "**" && rest == "src")
            || all_code && (top == "**" || main && rest.starts_with("**"))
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

    pub(super) fn discard(&self, log: &mut Log, path: &str) {
        if self.site.place(path) == Place::Workspace
            && self.stake(path, Removal::Overwrite) == Stake::Work
        {
            self.note_lost(log, path);
        }
    }

    /// Whether git's files here are known to have no changes, which the disk may not show yet.
    fn is_tidy(&self) -> bool {
        let was_clean = || {
            let claims = &self.site.claims;
            (claims.earlier(CLEAN_TREE) & claims.get(CLEAN_TREE)).contains(Claim::MADE)
        };
        self.repository.tidied.as_deref() == Some(&*self.cwd)
            || self.site.host.disk.is_none() && self.written.is_empty() && was_clean()
    }

    pub(super) fn note_lost(&self, log: &mut Log, path: &str) {
        let effect = self.note_path(log, Kind::Discard, path);
        (effect.class, effect.destructive) = (Class::Uncommitted, true);
    }

    /// Throws away the work that this call has moved to `tree` or below it.
    pub(super) fn lose_moved(&self, log: &mut Log, tree: &str) {
        let below =
            self.written.range(tree.to_owned()..).take_while(|(path, _)| path.starts_with(tree));
        for (_, file) in below.filter(|(path, _)| path::is_within(path, tree)) {
            if !log.spend(1) {
                return;
            }
            file.moved_from.iter().for_each(|source| self.discard(log, source));
        }
    }

    /// Removes a worktree with whatever is uncommitted in it.
    pub(super) fn remove_worktree(&mut self, log: &mut Log, written: &str) {
        let path = self.locate(written);
        let lost = self.site.place(&path) != Place::Temp
            && match self.stake(&path, Removal::Delete) {
                _ if self.is_own(&path) => false,
                Stake::Nothing => false,
                // An agent makes these for its own helpers.
                Stake::Unknown => {
                    !path.contains("/.claude/worktrees/")
                        || glob::is_pattern(&path)
                        || path.contains(UNKNOWN)
                }
                Stake::Shared | Stake::Work => true,
            };
        if lost {
            self.note_lost(log, &path);
        }
    }

    /// Has git put back or clean out the files of a pathspec.
    pub(super) fn revert(&mut self, log: &mut Log, pathspec: &str, mut removal: Removal) {
        let from_top = pathspec.strip_prefix(":/").or(pathspec.strip_prefix(":(top)"));
        let excludes = [":!", ":^", ":(exclude"].iter().any(|magic| pathspec.starts_with(magic));
        // What has just been added is tracked, although the disk does not say so yet.
        if removal == Removal::Revert && !self.repository.added.is_empty() {
            removal = Removal::Overwrite;
        }
        let own_top = || {
            super::site::ancestors(&self.cwd).find(|it| {
                self.site.claims.get(it).contains(Claim::WORKTREE)
                    || self.site.host.disk.is_some_and(|disk| disk.exists(&format!("{it}/.git")))
            })
        };
        let top = own_top().or(self.site.root(&self.cwd));
        let path = match from_top.zip(top) {
            Some((rest, top)) => path::normal(rest, top, &self.site.home),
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
            _ if self.is_own(tree) => {
                self.stake(tree, removal);
                false
            }
            _ if matches!(removal, Removal::Revert) && self.is_tidy() => false,
            _ => match self.stake(if wholesale { tree } else { &named }, removal) {
                Stake::Nothing => false,
                Stake::Shared | Stake::Unknown => wholesale,
                Stake::Work => true,
            },
        };
        if lost || wholesale {
            let effect = self.note_path(log, Kind::Discard, tree);
            (effect.class, effect.destructive) =
                (if lost { Class::Uncommitted } else { Class::None }, lost);
        }
    }
}
