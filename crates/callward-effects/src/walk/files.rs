//! What is at a path, and what this call has put there.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::handler::Repository;
use super::log::Log;
use super::site::{Site, ancestors};
use super::stake::Removal;
use crate::Disk;
use crate::effect::{Class, Effect, Kind, Place};
use crate::hole::{Flow, Hole};
use crate::memory::{Claim, Mark, Memory};
use crate::path::{self, landmark, secret};
use crate::value::Text;
use crate::written_script::ScriptEffect;

/// How a file is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Replace,
    /// A part that the call names is rewritten.
    Edit,
    /// It is rewritten in place, and any of it may go.
    Rewrite,
    Append,
}

/// A file that this call has written.
#[derive(Default)]
pub(super) struct File {
    pub(super) content: Text<'static>,
    pub(super) mark: Mark,
    /// Nothing that it held before is left.
    pub(super) replaced: bool,
    pub(super) folder: bool,
    /// The latest write replaced what somebody else had put there.
    pub(super) overwritten: bool,
    /// What the script that it was copied from does.
    pub(super) script: Vec<ScriptEffect>,
    /// Where the work in it was before this call moved it.
    pub(super) moved_from: Vec<String>,
    /// The latest command that wrote to it.
    pub(super) origin: String,
}

/// The files as this call sees them: the disk, what earlier calls did, and what it has done so far.
pub(crate) struct Files<'a> {
    pub(crate) site: Site<'a>,
    pub(super) memory: &'a Memory,
    /// This machine's disk, even while a command runs on another.
    pub(super) local_disk: Option<&'a dyn Disk>,
    pub(super) cwd: Rc<str>,
    pub(super) written: BTreeMap<String, File>,
    /// The symlinks made so far, each with its target.
    pub(super) links: BTreeMap<String, String>,
    /// The folders made so far that only a guess says were new.
    pub(super) presumed: Vec<String>,
    pub(super) repository: Repository,
    /// The folders that a download has been unpacked into.
    pub(super) unpacked: Vec<String>,
}

impl<'a> Files<'a> {
    pub(super) fn new(site: Site<'a>, memory: &'a Memory) -> Self {
        let cwd = path::normal(site.host.cwd, "/", &site.home).into();
        Self {
            local_disk: site.host.disk,
            site,
            memory,
            cwd,
            written: BTreeMap::new(),
            links: BTreeMap::new(),
            presumed: Vec::new(),
            unpacked: Vec::new(),
            repository: Repository::default(),
        }
    }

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

    /// Whether the file or folder as written holds secrets.
    pub(crate) fn is_secret(&self, written: &str) -> bool {
        self.site.is_secret_at(&self.locate(written))
    }

    /// Whether a destination as written is known to be a folder.
    pub(crate) fn is_folder(&self, written: &str) -> bool {
        let path = self.locate(written);
        written.ends_with(['/', '\\'])
            || path::is_within(&self.cwd, &path)
            || path == self.site.home
            || landmark::is_temp_root(&path)
            || listed!(".claude .codex .gemini .cursor .ssh bin", path::name(&path))
            || self.written.get(&path).is_some_and(|file| file.folder)
            || self.site.host.disk.is_some_and(|disk| disk.exists(&format!("{path}/.")))
    }

    pub(super) fn note_path<'l>(&self, log: &'l mut Log, kind: Kind, path: &str) -> &'l mut Effect {
        log.spend_on(path);
        let place = self.site.place(path);
        let effect = log.note(kind, path);
        effect.place = place;
        effect
    }

    /// What the normal `path` holds, as far as that is known.
    pub(super) fn content(&self, path: &str) -> Text<'static> {
        match self.written.get(path) {
            Some(file) if !file.folder => file.content.clone(),
            _ if self.is_unpacked_script(path) => Flow::DOWNLOADED.into(),
            _ => match self.memory.mark(path).flow() {
                flow if flow.is_empty() && self.site.host.disk.is_some() => {
                    Hole::of_file(path).into()
                }
                flow => (Flow::LOCAL | flow).into(),
            },
        }
    }

    /// Whether `path` is a script that comes from an archive which this call has downloaded.
    fn is_unpacked_script(&self, path: &str) -> bool {
        self.unpacked.iter().any(|folder| path::is_within(path, folder))
            && listed!("sh bash py", path::extension(path))
            && self.site.host.disk.is_none_or(|disk| !disk.exists(path))
    }

    /// What the script at `path` was found to do when an earlier call wrote it.
    pub(super) fn script_effects(&self, path: &str) -> Vec<ScriptEffect> {
        match self.written.get(path) {
            Some(file) if file.replaced => file.script.clone(),
            _ => self.memory.scripts.effects(path),
        }
    }

    /// The holes of the files that this call wrote below a folder or matching a pattern.
    pub(super) fn contents_below(&self, log: &mut Log, path: &str) -> Text<'static> {
        log.spend(self.written.values().map(|file| 1 + file.content.len() / 1024).sum());
        let matching = self.written.iter().filter(|(file, _)| {
            path::below(file, path).is_some_and(|rest| !rest.is_empty())
                || *file != path && crate::glob::matches_path(path, file)
        });
        Text::join(matching.map(|(_, file)| file.content.derived()), "")
    }

    /// Opens the normal path `spelled` for writing, and gives the file that this leads to.
    pub(super) fn open(
        &mut self,
        log: &mut Log,
        spelled: String,
        change: Change,
        uncertain: bool,
    ) -> String {
        let path = self.followed(&spelled).unwrap_or_else(|| spelled.clone());
        let fresh = self.is_fresh(&path);
        let place = self.site.place(&path);
        let class = match self.site.class(&path, place) {
            Class::None if path != spelled => self.site.class(&spelled, self.site.place(&spelled)),
            class => class,
        };
        let secret = self.site.is_secret_at(&path);
        let foreign =
            change != Change::Append && !fresh && !self.is_own(&path) && !self.is_own_file(&path);
        let targeted = change == Change::Edit
            && secret
            && place == Place::Workspace
            && secret::is_dotenv(path::name(&path));
        let is_guess = self.site.host.disk.is_none();
        let is_allowed = match place {
            Place::Outside if is_guess && !secret && self.is_throwaway(&path) => true,
            Place::Outside => self.is_approved(&path, secret),
            _ => is_guess && secret && self.is_approved(&path, true),
        };
        let destructive = foreign && !targeted && !is_allowed;
        let effect = self.note_path(log, Kind::Write, &path);
        (effect.class, effect.destructive, effect.secret) = (class, destructive, secret);

        if change == Change::Replace {
            self.lose_moved(log, &path);
        }
        let may_lose = change == Change::Replace || secret || place == Place::Outside;
        if foreign
            && may_lose
            && place != Place::Temp
            && !self.is_build_output(&path)
            && !self.is_folder(&path)
            && self.save(&path, Removal::Overwrite) == Some(false)
        {
            self.note_lost(log, &path);
        }
        let replaced = change == Change::Replace && !uncertain;
        if replaced
            && place == Place::Outside
            && !secret
            && (self.site.host.disk.is_some()
                || !path::extension(&path).is_empty()
                || self.may_be_new(&path))
        {
            self.site.claims.add(&path, Claim::MADE);
        }
        if let Some(folder) =
            self.highest_missing(path::split(&path).0).filter(|it| fresh && !it.is_empty())
        {
            self.create_folder(folder);
        }
        let before =
            (!replaced && !self.written.contains_key(&path)).then(|| self.content(&path) + "\n");
        let live = self.site.host.disk.is_some();
        let overwritten =
            live && change == Change::Replace && destructive && !self.was_changed(&path);
        let file = self.written.entry(path.clone()).or_default();
        file.overwritten = overwritten;
        file.origin.clone_from(&log.origin);
        if replaced {
            file.content = Text::default();
        }
        file.content.push(&before.unwrap_or_default());
        (file.replaced, file.folder) = (file.replaced || replaced, false);
        file.mark |= match (fresh, live) {
            (true, _) => Mark::CREATED,
            (_, true) => Mark::CHANGED,
            _ => Mark::empty(),
        };
        path
    }

    /// Puts files of unknown names into a folder.
    pub(crate) fn unpack_into(&mut self, log: &mut Log, written: &str) {
        let path = self.locate(written);
        let class = if path == "/" {
            Class::System
        } else {
            self.site.class(&path, self.site.place(&path))
        };
        let effect = self.note_path(log, Kind::Write, &path);
        (effect.class, effect.recursive) = (class, true);
        // What it replaces there is unknown, so this is only a precaution.
        match self.site.inside(&path) {
            Some("") => self.save_changes_in(&path),
            Some(_) if !self.is_build_output(&path) => _ = self.save(&path, Removal::Overwrite),
            _ => {}
        }
        if let Some(folder) = self.highest_missing(&path) {
            self.create_folder(folder);
        }
    }

    /// Whether a copy puts a `.env` file where a part of the project loads it, which shows nothing.
    pub(super) fn sets_up(&self, from: &str, to: &str) -> bool {
        secret::is_dotenv(path::name(from))
            && self.site.inside(to).is_some_and(|to| {
                secret::is_loaded(to) || self.site.inside(from) == Some(in_checkout(to))
            })
            && self.site.is_secret_at(to)
            && self
                .followed(from)
                .or_else(|| self.followed(to))
                .is_none_or(|real| secret::is_dotenv(path::name(&real)))
    }

    pub(crate) fn chmod(
        &mut self,
        log: &mut Log,
        written: &str,
        recursive: bool,
        sets_user_id: bool,
    ) {
        let spelled = self.locate(written);
        let path = self.followed(&spelled).unwrap_or(spelled);
        let place = self.site.place(&path);
        let class = match self.site.class(&path, place) {
            _ if sets_user_id => Class::Privilege,
            Class::None
                if place == Place::Outside
                    && landmark::is_vital(&path::folded(&path), &self.site.home) =>
            {
                Class::System
            }
            Class::Guard
                if path::is_within(path::split(&path).0, &self.site.workspace)
                    && path.contains("/hooks/") =>
            {
                Class::None
            }
            class => class,
        };
        let effect = self.note_path(log, Kind::Chmod, &path);
        (effect.class, effect.recursive) = (class, recursive || path.contains("**"));
    }
}

/// `inside`, a path from the top of a project, from the top of the worktree there that holds it.
fn in_checkout(inside: &str) -> &str {
    let nested = inside.split_once("worktrees/").and_then(|(_, rest)| rest.split_once('/'));
    nested.map_or(inside, |(_, rest)| rest)
}
