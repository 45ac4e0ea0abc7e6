//! What belongs to this work: what the conversation made, and what the user has let it change.

use super::files::{File, Files};
use super::log::Log;
use super::site::{Site, ancestors};
use crate::effect::{Class, Effect, Kind, Place};
use crate::glob;
use crate::hole::UNKNOWN;
use crate::list::is_listed;
use crate::memory::{CLEAN_TREE, Claim, Mark};
use crate::path::{self, landmark, secret};
use crate::value::Text;

/// Folders at the top of a home directory that hold many unrelated things.
const PERSONAL: &str = "documents desktop downloads pictures photos music movies videos library \
    appdata applications dropbox onedrive backup backups bin data notes public code src dev git go \
    projects repos work workspace workspaces sites";

/// Words that people put in the name of a folder that they mean to throw away.
const SCRATCH: &str =
    "test tmp temp scratch e2e spike demo sandbox repro bench trial probe playground baseline";

/// Where a user's own programs are installed, from the home directory.
const PROGRAMS: &str = "bin .local/bin .cargo/bin go/bin Applications";

pub(super) fn is_scratch(folder: &str) -> bool {
    let name = path::folded(path::name(folder));
    name.split(['-', '_', '.']).any(|word| listed!(SCRATCH, word))
}

fn is_plain(path: &str) -> bool {
    !glob::is_pattern(path) && !path.contains(UNKNOWN)
}

impl Site<'_> {
    /// Whether `path` is a place that is there on any machine, or that holds far more than one piece of work.
    fn is_shared(&self, path: &str) -> bool {
        let folded = path::folded(path);
        path::is_within(&self.workspace, path)
            || landmark::is_vital(&folded, &self.home)
            || self.class(path, self.place(path)) != Class::None
            || path::below_home(&folded, &self.home).is_some_and(|rest| {
                listed!(PERSONAL, rest) || rest.starts_with('.') && !rest.contains('/')
            })
    }

    /// The project or folder that an approved change to `file` opens up, if there is one.
    fn folder_of<'p>(&self, file: &'p str) -> Option<&'p str> {
        let folders = || ancestors(file).skip(1).take_while(|folder| !self.is_shared(folder));
        let repository = self
            .host
            .disk
            .and_then(|disk| folders().find(|folder| disk.exists(&format!("{folder}/.git"))));
        // Below a home directory the top folder is a project; elsewhere it may be a whole drive.
        let in_home = path::below_home(&path::folded(file), &self.home).is_some_and(|rest| {
            !["library/", "appdata/", ".local/"].iter().any(|deep| rest.starts_with(deep))
        });
        let beside = |folder: &&str| path::is_within(&self.workspace, path::split(folder).0);
        let top = folders().last().filter(|top| in_home || beside(top));
        repository.or(top).or_else(|| folders().next())
    }
}

impl Files<'_> {
    /// Whether the disk says that nothing is at `path`.
    pub(super) fn is_fresh(&self, path: &str) -> bool {
        self.site.host.disk.is_some_and(|disk| is_plain(path) && !disk.exists(path))
    }

    /// Of `path` and the folders above it, the highest that the disk says is not there.
    pub(super) fn highest_missing<'p>(&self, path: &'p str) -> Option<&'p str> {
        ancestors(path).take_while(|above| self.is_fresh(above)).last()
    }

    /// Whether `path` is not there yet, or without the disk whether that is likely.
    pub(super) fn may_be_new(&self, path: &str) -> bool {
        match self.site.host.disk {
            Some(_) => self.is_fresh(path),
            None => {
                let inside = path::below(path, &self.site.workspace);
                is_plain(path)
                    && !self.site.is_shared(path)
                    && !inside.is_some_and(landmark::is_source_folder)
            }
        }
    }

    fn mark(&self, path: &str) -> Mark {
        self.memory.mark(path) | self.written.get(path).map_or(Mark::empty(), |file| file.mark)
    }

    /// Whether this conversation created `path` or a folder above it, and moved nobody's files there.
    pub(super) fn is_own(&self, path: &str) -> bool {
        let owned = |path| match self.site.claims.get(path) {
            claim if claim.contains(Claim::FOREIGN) => Some(false),
            _ => self.mark(path).contains(Mark::CREATED).then_some(true),
        };
        ancestors(path).find_map(owned).unwrap_or(false)
    }

    /// Whether somebody's files were moved to `path`, into it, or to a folder above it.
    pub(super) fn holds_foreign(&self, path: &str) -> bool {
        ancestors(path).any(|path| self.site.claims.get(path).contains(Claim::FOREIGN))
    }

    pub(super) fn was_changed(&self, path: &str) -> bool {
        self.mark(path).contains(Mark::CHANGED)
    }

    /// Whether all that the one file at `path` holds came from this conversation.
    pub(super) fn is_own_file(&self, path: &str) -> bool {
        let is_presumed = || {
            self.written.get(path).is_some_and(|file| !file.folder)
                && self.presumed.iter().any(|folder| path::is_within(path, folder))
        };
        (self.site.claims.get(path).contains(Claim::MADE) || is_presumed())
            && !self.holds_foreign(path)
    }

    /// Whether `file` came into being after this conversation first ran a program of unknown effects.
    pub(super) fn may_be_output(&self, file: &str) -> bool {
        let born = || self.site.host.disk?.born(file);
        self.memory.first_run.is_some_and(|since| born().is_some_and(|born| born >= since))
    }

    /// Whether an earlier change to the outside `file`, or to its folder, was let through.
    pub(super) fn is_approved(&self, file: &str, secret: bool) -> bool {
        let reach = if secret { 1 } else { usize::MAX };
        ancestors(file).take(reach).any(|path| self.site.claims.get(path).contains(Claim::APPROVED))
    }

    /// Whether a copy puts what the project has built among the user's programs, under its own name.
    pub(super) fn installs(&self, source: &str, target: &str) -> bool {
        let (from, to) = (self.locate(source), self.locate(target));
        let (folder, name) = path::split(&to);
        self.site.inside(&from).is_some_and(landmark::is_regenerated)
            && name == path::name(&from)
            && path::below(folder, &self.site.home).is_some_and(|it| listed!(PROGRAMS, it))
    }

    /// Whether the outside `file` is one that is written to be looked at once.
    pub(super) fn is_throwaway(&self, file: &str) -> bool {
        let folded = path::folded(file);
        let in_home = path::below_home(&folded, &self.site.home);
        in_home.is_some_and(|rest| path::extension(rest) == "log" || within_any!("tmp temp", rest))
    }

    /// Whether `path` is where the body of a request is commonly kept for a moment.
    pub(super) fn is_request_body(&self, path: &str) -> bool {
        path::extension(path) == "json" && self.site.place(path) == Place::Temp
    }

    pub(super) fn note_spelled_out(&mut self, path: &str, is_spelled: bool) {
        match (format!("body {path}"), is_spelled) {
            (name, true) => self.site.claims.add(&name, Claim::MADE),
            (name, false) => self.site.claims.clear(&name),
        }
    }

    /// Whether an earlier call spelled out all of a file, so that to send it is to send that text.
    pub(super) fn is_spelled_out(&self, written: &str) -> bool {
        let path = self.locate(written);
        !self.written.contains_key(&path)
            && self.followed(&path).is_none()
            && self.site.claims.get(&format!("body {path}")).contains(Claim::MADE)
    }

    /// Remembers the outside files that this call changes: if it runs, the user has agreed to that.
    pub(super) fn approve_changes(&mut self, log: &Log) {
        for effect in &log.effects {
            let path = effect.target.as_str();
            // With the disk, a secret file that the conversation made is known to be its own.
            let asked =
                effect.place == Place::Outside || effect.secret && self.site.host.disk.is_none();
            if effect.kind == Kind::Write
                && asked
                && effect.destructive
                && effect.class == Class::None
                && is_plain(path)
            {
                let folder = self.site.folder_of(path).filter(|_| !effect.secret);
                self.site.claims.add(folder.unwrap_or(path), Claim::APPROVED);
            }
        }
    }

    /// Notes that `path` was read: a template of settings, or a file that may have been made from one.
    pub(super) fn note_settings_read(&mut self, path: &str) {
        let (folder, name) = path::split(path);
        if self.site.host.disk.is_none() && secret::is_dotenv(name) {
            let claim = if secret::is_template(name) { Claim::MADE } else { Claim::FOREIGN };
            self.site.claims.add(&format!("settings in {folder}"), claim);
        }
    }

    /// Without the disk, whether only the template of a `.env` file was read, so that it is being set up.
    pub(crate) fn is_being_set_up(&self, written: &str) -> bool {
        let path = self.locate(written);
        let (folder, name) = path::split(&path);
        secret::is_dotenv(name)
            && self.site.host.disk.is_none()
            && self.site.claims.earlier(&format!("settings in {folder}")) == Claim::MADE
    }

    /// Forgets that the working tree was clean, if this call may change it.
    pub(super) fn doubt_clean_tree(&mut self, log: &Log) {
        let changes = |effect: &Effect| match effect.kind {
            Kind::Write | Kind::Delete => effect.place == Place::Workspace,
            Kind::Run => {
                effect.class == Class::Unknown && !effect.target.starts_with("gh")
                    || effect.target == "git reset"
            }
            _ => false,
        };
        if !self.site.claims.get(CLEAN_TREE).is_empty() && log.effects.iter().any(changes) {
            self.site.claims.clear(CLEAN_TREE);
        }
    }

    /// Notes that this call makes the folder `path`.
    pub(super) fn create_folder(&mut self, path: &str) {
        let file = self.written.entry(path.to_owned()).or_default();
        (file.folder, file.mark) = (true, file.mark | Mark::CREATED);
    }

    pub(crate) fn make_folder(&mut self, log: &mut Log, written: &str) {
        let path = self.locate(written);
        let place = self.note_path(log, Kind::Write, &path).place;
        let removed = log
            .latest()
            .any(|effect| effect.kind == Kind::Delete && effect.recursive && effect.target == path);
        // Whoever clears a folder of such a name and makes it again has made it before.
        if removed && place == Place::Outside && is_scratch(&path) && self.may_be_new(&path) {
            let effects = log.effects.iter_mut().rev().take(256);
            effects.filter(|it| it.target == path).for_each(|it| it.destructive = false);
        }
        // `mkdir -p` makes the missing folders above it too.
        if let Some(highest) = self.highest_missing(&path).or(removed.then_some(&path)) {
            self.create_folder(highest);
        } else if place == Place::Outside && !path.contains("/.") && self.may_be_new(&path) {
            // Without the disk this is a guess, so it covers writing, and only later deleting a scratch folder.
            let above = ancestors(&path).take_while(|folder| self.may_be_new(folder));
            let scratch = above.filter(|folder| is_scratch(folder)).last();
            self.site.claims.add(scratch.unwrap_or(&path), Claim::APPROVED);
            self.presumed.extend(scratch.map(str::to_owned));
        }
        self.written.entry(path).or_insert_with(|| File { folder: true, ..File::default() });
    }

    /// Notes the files that a program of unknown effects is told to write, as with `-o FILE`.
    pub(super) fn note_outputs(&mut self, words: &[Text]) {
        const OPTIONS: &str = "-o --out --output --outfile --out-file --output-file";
        const FOLDER_OPTIONS: &str = "--outdir --out-dir --outDir --output-dir --target-dir";
        // A generator is told where to put a new project.
        let makes = |word: &Text| word.starts_with("create") || word == "new" || word == "init";
        let generates = words.iter().take(2).any(makes);
        let is_named = |word: &&Text| {
            word.starts_with(['.', '/']) || generates && !makes(word) && !word.starts_with('-')
        };
        for word in words.iter().take(if generates { 4 } else { 8 }).filter(is_named) {
            let path = self.locate(word);
            if self.highest_missing(&path) == Some(path.as_str())
                && (generates || self.site.place(&path) == Place::Outside)
            {
                self.create_folder(&path);
            }
        }
        for (index, word) in words.iter().enumerate().filter(|(_, word)| word.starts_with('-')) {
            let next = || (&**word, words.get(index + 1).map_or("", |next| &**next));
            let (option, written) = word.split_once('=').unwrap_or_else(next);
            if written.is_empty()
                || ![OPTIONS, FOLDER_OPTIONS].iter().any(|it| is_listed(it, option))
            {
                continue;
            }
            let path = self.locate(written);
            if self.is_fresh(&path) {
                self.create_folder(&path);
            } else if self.site.place(&path) == Place::Outside && self.may_be_new(&path) {
                self.site.claims.add(&path, Claim::MADE);
            }
        }
    }

    /// Notes that work which is not the conversation's now lies at `target`.
    pub(super) fn note_foreign(&mut self, target: &str) {
        let is_scratch = |folder: &str| {
            self.site.place(folder) == Place::Temp && !landmark::is_temp_root(folder)
        };
        let above = ancestors(target).skip(1);
        let folders: Vec<_> =
            above.take_while(|folder| self.is_own(folder) || is_scratch(folder)).collect();
        for path in folders.into_iter().chain([target]) {
            self.site.claims.add(path, Claim::FOREIGN);
        }
    }
}
