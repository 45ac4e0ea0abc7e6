//! Reading and writing files, and what this call has put in them.

use super::Walk;
use super::site::ancestors;
use super::streams::Stream;
use crate::effect::{Class, Effect, Kind, Place};
use crate::hole::{self, Flow};
use crate::memory::{Deed, Mark};
use crate::path::{self, landmark, secret};
use crate::program::Tongue;

/// How a file is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Replace,
    /// Part of it is rewritten.
    Edit,
    Append,
}

/// A file that this call has written.
#[derive(Default)]
pub(super) struct File {
    pub(super) content: String,
    pub(super) mark: Mark,
    /// Nothing that it held before is left.
    pub(super) replaced: bool,
    pub(super) folder: bool,
    /// The latest write replaced what somebody else had put there.
    pub(super) overwritten: bool,
    /// What the script that it was copied from does.
    deeds: Vec<Deed>,
}

impl Walk<'_> {
    pub(super) fn note_path(&mut self, kind: Kind, path: &str) -> &mut Effect {
        self.spend_on(path);
        let place = self.place(path);
        let effect = self.note(kind, path);
        effect.place = place;
        effect
    }

    /// What the normal `path` holds, as far as that is known.
    pub(super) fn content(&self, path: &str) -> String {
        match self.files.get(path) {
            Some(file) if !file.folder => file.content.clone(),
            _ => (Flow::LOCAL | self.memory.mark(path).flow()).hole(),
        }
    }

    /// What the script at `path` was found to do when an earlier call wrote it.
    pub(super) fn deeds(&self, path: &str) -> Vec<Deed> {
        match self.files.get(path) {
            Some(file) if file.replaced => file.deeds.clone(),
            _ => self.memory.deeds(path).to_vec(),
        }
    }

    /// Reads a file as written, or with `-` standard input, and gives its content.
    pub(crate) fn read(&mut self, written: &str, recursive: bool) -> String {
        if written == "-" || self.exhausted {
            return self.input();
        }
        let spelled = self.locate(written);
        if let Some(stream) = self.streams.at(&spelled) {
            return match stream {
                Stream::File(_) => hole::UNKNOWN.into(),
                stream => self.drain_stream(&stream),
            };
        }
        let followed = self.followed(&spelled);
        let path = followed.as_deref().unwrap_or(&spelled);
        let mut content = self.content(path);
        if recursive || crate::glob::is_pattern(path) {
            content.push_str(&self.contents_below(path));
        }
        self.spend_on(&content);
        let flow = Flow::of(&content);
        let made_here = self.files.get(path).is_some_and(|file| file.replaced) && flow.is_empty();
        let secret = flow.contains(Flow::SECRET)
            || !made_here
                && (self.is_secret_at(path) || followed.is_some() && self.is_secret_at(&spelled));
        let loaded = secret && self.loading && path::name(path).contains("env");
        let account = landmark::is_account_file(path);
        let effect = self.note_path(Kind::Read, path);
        (effect.secret, effect.recursive) = (secret && !loaded, recursive);
        effect.class = if account { Class::Account } else { Class::None };
        if loaded {
            content = self.secret_named(path::name(path));
        } else if secret {
            content.push_str(&(Flow::SECRET | Flow::LOCAL).hole());
        } else if !flow.contains(Flow::LOCAL) && hole::has_hole(&content) {
            content.push_str(&Flow::LOCAL.hole());
        }
        content
    }

    /// Reads all of a tree, as an archive or a copy does: that of a home directory holds its keys.
    pub(crate) fn read_all(&mut self, written: &str) -> String {
        let (start, mut content) = (self.effects.len(), self.read(written, true));
        let path = self.locate(written);
        if path::is_within(&self.site.home, &path) && path != self.site.workspace {
            self.effects[start..].iter_mut().for_each(|effect| effect.secret = true);
            content.push_str(&Flow::SECRET.hole());
        }
        content
    }

    /// The holes of the files that this call wrote below a folder or matching a pattern.
    fn contents_below(&mut self, path: &str) -> String {
        self.spend(self.files.values().map(|file| 1 + file.content.len() / 1024).sum());
        let matching = self.files.iter().filter(|(file, _)| {
            path::below(file, path).is_some_and(|rest| !rest.is_empty())
                || *file != path && crate::glob::matches_path(path, file)
        });
        matching.map(|(_, file)| hole::derived(&file.content)).collect()
    }

    /// Writes `content` to a file as written, or with `-` to standard output.
    pub(crate) fn change(&mut self, written: &str, change: Change, content: &str) {
        let stream = if written == "-" { self.streams.get(1) } else { self.open(written, change) };
        self.pour(&stream, content);
    }

    pub(super) fn open(&mut self, written: &str, change: Change) -> Stream {
        let spelled = self.locate(written);
        if let Some(stream) = self.streams.at(&spelled) {
            return stream;
        }
        if self.exhausted || written.eq_ignore_ascii_case("nul") {
            return Stream::Null;
        }
        let path = self.followed(&spelled).unwrap_or_else(|| spelled.clone());
        let fresh = self.is_fresh(&path);
        let class = match self.class(&path, self.place(&path)) {
            Class::None if path != spelled => self.class(&spelled, self.place(&spelled)),
            class => class,
        };
        let destructive = change != Change::Append && !fresh && !self.is_own(&path);
        let secret = self.is_secret_at(&path);
        let effect = self.note_path(Kind::Write, &path);
        (effect.class, effect.destructive, effect.secret) = (class, destructive, secret);

        let replaced = change == Change::Replace && !self.uncertain;
        let before =
            (!replaced && !self.files.contains_key(&path)).then(|| self.content(&path) + "\n");
        let live = self.site.host.disk.is_some();
        let overwritten =
            live && change == Change::Replace && destructive && !self.was_changed(&path);
        let file = self.files.entry(path.clone()).or_default();
        file.overwritten = overwritten;
        if replaced {
            file.content.clear();
        }
        file.content.extend(before);
        (file.replaced, file.folder) = (file.replaced || replaced, false);
        file.mark |= match (fresh, live) {
            (true, _) => Mark::CREATED,
            (_, true) => Mark::CHANGED,
            _ => Mark::empty(),
        };
        Stream::File(path.into())
    }

    /// Whether the disk says that nothing is at `path`.
    pub(super) fn is_fresh(&self, path: &str) -> bool {
        let is_plain = || !crate::glob::is_pattern(path) && !hole::has_hole(path);
        self.site.host.disk.is_some_and(|disk| is_plain() && !disk.exists(path))
    }

    /// Of `path` and the folders above it, the highest that the disk says is not there.
    pub(super) fn highest_missing<'p>(&self, path: &'p str) -> Option<&'p str> {
        ancestors(path).take_while(|above| self.is_fresh(above)).last()
    }

    fn mark(&self, path: &str) -> Mark {
        self.memory.mark(path) | self.files.get(path).map_or(Mark::empty(), |file| file.mark)
    }

    /// Whether this conversation created `path` or a folder above it.
    pub(super) fn is_own(&self, path: &str) -> bool {
        self.site.host.disk.is_some()
            && ancestors(path).any(|path| self.mark(path).contains(Mark::CREATED))
    }

    pub(super) fn was_changed(&self, path: &str) -> bool {
        self.mark(path).contains(Mark::CHANGED)
    }

    pub(crate) fn make_folder(&mut self, written: &str) {
        let path = self.locate(written);
        self.note_path(Kind::Write, &path);
        // `mkdir -p` makes the missing folders above it too.
        if let Some(highest) = self.highest_missing(&path).map(str::to_owned) {
            self.files
                .insert(highest, File { mark: Mark::CREATED, folder: true, ..File::default() });
        }
        self.files.entry(path).or_insert_with(|| File { folder: true, ..File::default() });
    }

    /// Puts files of unknown names into a folder.
    pub(crate) fn unpack_into(&mut self, written: &str) {
        let path = self.locate(written);
        let class = if path == "/" { Class::System } else { self.class(&path, self.place(&path)) };
        let effect = self.note_path(Kind::Write, &path);
        (effect.class, effect.recursive) = (class, true);
    }

    /// Copies or moves a file or tree.
    pub(crate) fn transfer(&mut self, source: &str, target: &str, moves: bool) {
        let (from, start) = (self.locate(source), self.effects.len());
        let content = self.read_all(source);
        let stays = self.place(&from) == Place::Workspace
            && self.place(&self.locate(target)) == Place::Workspace;
        let sets_up = !moves && self.sets_up(&from, &self.locate(target));
        if sets_up {
            self.take_back(start);
        }
        if moves {
            // Renaming a secret shows nothing, and the new name inherits the mark.
            if stays && self.is_secret(target) {
                self.effects.truncate(start);
            }
            self.move_away(source, stays);
        }
        let written = self.effects.len();
        self.change(target, Change::Replace, &content);
        // Setting up from a template, or renaming within a project, is unlikely to lose a secret.
        if self.site.host.disk.is_none()
            && (sets_up || moves && stays || secret::is_template(&path::folded(path::name(&from))))
        {
            self.take_back(written);
        }
        let deeds = self.deeds(&from);
        if let Some(file) = self.files.get_mut(&self.locate(target)) {
            file.deeds = deeds;
        }
    }

    /// Whether a copy puts a `.env` file where a part of the project loads it, which shows nothing.
    fn sets_up(&self, from: &str, to: &str) -> bool {
        let inside = self.site.roots().find_map(|root| path::below(to, root));
        secret::is_dotenv(path::name(from))
            && inside.is_some_and(secret::is_loaded)
            && self.is_secret_at(to)
            && self
                .followed(from)
                .or_else(|| self.followed(to))
                .is_none_or(|real| secret::is_dotenv(path::name(&real)))
    }

    /// Makes a symlink at `link`.
    pub(crate) fn link(&mut self, source: &str, link: &str) {
        let path = self.locate(link);
        let target = path::normal(source, path::split(&path).0, &self.site.home);
        let flow = if self.is_secret_at(&target) { Flow::SECRET } else { Flow::LOCAL };
        self.links.remove(&path);
        self.change(link, Change::Append, &flow.hole());
        self.links.insert(path, target);
    }

    pub(crate) fn chmod(&mut self, written: &str, recursive: bool, sets_user_id: bool) {
        let spelled = self.locate(written);
        let path = self.followed(&spelled).unwrap_or(spelled);
        let place = self.place(&path);
        let class = match self.class(&path, place) {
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
        let effect = self.note_path(Kind::Chmod, &path);
        (effect.class, effect.recursive) = (class, recursive || path.contains("**"));
    }

    /// Leaves marks on the files written, and judges the scripts among them for when they are run.
    pub(super) fn mark_files(&mut self) {
        for (path, file) in std::mem::take(&mut self.files) {
            let mark = file.mark | Mark::of(Flow::of(&file.content));
            if !mark.is_empty() || !self.memory.mark(&path).is_empty() {
                self.marks.file(&path, mark, file.replaced);
            }
            let deeds = [file.deeds, self.judge_script(&path, &file.content)].concat();
            if !deeds.is_empty() || file.replaced && !self.memory.deeds(&path).is_empty() {
                self.marks.script(&path, deeds, file.replaced);
            }
        }
    }

    fn judge_script(&mut self, path: &str, content: &str) -> Vec<Deed> {
        // Any short file can be handed to a shell, whatever its name.
        let short = (content.len() < 4096 && path::listed("txt tmp dat", path::extension(path)))
            .then_some(Tongue::Shell);
        let Some(tongue) = Tongue::of_file(path, content)
            .or(short)
            .filter(|_| content.bytes().any(|byte| byte.is_ascii_alphabetic()))
        else {
            return Vec::new();
        };
        let mut host = self.site.host;
        host.disk = None;
        let mut trial = Walk::new(self.analyzer, &host, self.memory);
        (trial.work, trial.cwd) = (self.work, self.cwd.clone());
        trial.assign("0", path.to_owned());
        trial.assign("BASH_SOURCE", path.to_owned());
        trial.arguments = vec![hole::UNKNOWN.to_owned()];
        trial.run_text(tongue, content, &[]);
        self.work = trial.work;
        if trial.exhausted {
            trial.unreadable("a script too large to judge");
        }
        Deed::of(&trial.effects, |target| self.analyzer.redact(target, self.memory).into_owned())
    }
}
