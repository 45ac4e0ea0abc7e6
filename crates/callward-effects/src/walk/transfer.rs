//! Moving data into and out of files.

use super::streams::Stream;
use super::written_script::Draft;
use super::{Change, Walk};
use crate::effect::{Class, Kind, Place};
use crate::hole::Flow;
use crate::memory::{Mark, Marks};
use crate::path::{self, landmark, secret};
use crate::value::Text;

impl Walk<'_> {
    pub(super) fn open(&mut self, written: &str, change: Change) -> Stream {
        let spelled = self.files.locate(written);
        match self.streams.at(&spelled) {
            Some(stream) => stream,
            None if self.log.exhausted || written.eq_ignore_ascii_case("nul") => Stream::Null,
            None => Stream::File(
                self.files.open(&mut self.log, spelled, change, self.variables.uncertain).into(),
            ),
        }
    }

    /// Reads a file as written, or with `-` standard input, and gives its content.
    pub(crate) fn read(&mut self, written: &str, recursive: bool) -> Text<'static> {
        if written == "-" || self.log.exhausted {
            return self.input();
        }
        let spelled = self.files.locate(written);
        if let Some(stream) = self.streams.at(&spelled) {
            return match stream {
                Stream::File(_) => Text::unknown(),
                stream => self.drain_stream(&stream),
            };
        }
        let followed = self.files.followed(&spelled);
        let path = followed.as_deref().unwrap_or(&spelled);
        let mut content = self.files.content(path);
        if recursive || crate::glob::is_pattern(path) {
            content.push(&self.files.contents_below(&mut self.log, path));
        }
        self.log.spend(content.cost());
        let flow = content.flow();
        let made_here =
            self.files.written.get(path).is_some_and(|file| file.replaced) && flow.is_empty();
        let secret = flow.contains(Flow::SECRET)
            || !made_here
                && (self.files.site.is_secret_at(path)
                    || followed.is_some() && self.files.site.is_secret_at(&spelled))
                && !self.is_shared_settings(path);
        let loaded = secret && self.shell.loading && path::name(path).contains("env");
        self.files.note_settings_read(path);
        let account = landmark::is_account_file(path);
        let effect = self.files.note_path(&mut self.log, Kind::Read, path);
        (effect.secret, effect.recursive) = (secret && !loaded, recursive);
        effect.class = if account { Class::Account } else { Class::None };
        if loaded {
            content = Text::secret(path::name(path));
        } else if secret {
            content.forget(|hole| hole.file().is_some());
            content = content + (Flow::SECRET | Flow::LOCAL);
        } else if !flow.contains(Flow::LOCAL) && content.has_hole() {
            content = content + Flow::LOCAL;
        }
        content
    }

    /// Reads all of a tree, as an archive or a copy does: that of a home directory holds its keys.
    pub(crate) fn read_all(&mut self, written: &str) -> Text<'static> {
        let (start, mut content) = (self.log.effects.len(), self.read(written, true));
        let path = self.files.locate(written);
        if path::is_within(&self.files.site.home, &path) && path != self.files.site.workspace {
            self.log.effects[start..].iter_mut().for_each(|effect| effect.secret = true);
            content = content + Flow::SECRET;
        }
        content
    }

    /// Writes `content` to a file as written, or with `-` to standard output.
    pub(crate) fn change(&mut self, written: &str, change: Change, content: &Text) {
        let stream = if written == "-" { self.streams.get(1) } else { self.open(written, change) };
        self.pour(&stream, content);
    }

    /// Copies or moves a file or tree, over whatever is at `target`.
    pub(crate) fn transfer(&mut self, source: &str, target: &str, moves: bool) {
        self.files.copy_over(&mut self.log, source, target);
        let start = self.log.effects.len();
        self.transfer_beside(source, target, moves);
        // A copy that is kept elsewhere lets the original be reverted for a while.
        if !moves && self.files.site.place(&self.files.locate(target)) == Place::Temp {
            let copied = self.files.locate(source);
            self.files.repository.copied.push(copied);
        }
        if self.files.installs(source, target) {
            let writes = self.log.effects[start..].iter_mut().filter(|it| it.kind == Kind::Write);
            writes.for_each(|write| write.destructive = false);
        }
    }

    /// The same, where what is at `target` is kept.
    pub(super) fn transfer_beside(&mut self, source: &str, target: &str, moves: bool) {
        let (from, start) = (self.files.locate(source), self.log.effects.len());
        let content = self.read_all(source);
        let stays = self.files.site.place(&from) == Place::Workspace
            && self.files.site.place(&self.files.locate(target)) == Place::Workspace;
        let sets_up = !moves && self.files.sets_up(&from, &self.files.locate(target));
        if sets_up {
            self.log.take_back(start);
        }
        if moves {
            // Renaming a secret shows nothing, and the new name inherits the mark.
            if stays && self.files.is_secret(target) {
                self.log.effects.truncate(start);
            }
            // One download or screenshot that is brought into the project is not lost.
            let is_brought = self.files.site.place(&self.files.locate(target)) == Place::Workspace
                && listed!("Downloads Desktop downloads desktop", path::name(path::split(&from).0))
                && !path::extension(&from).is_empty()
                && !crate::glob::is_pattern(&from);
            self.files.move_away(&mut self.log, source, stays || is_brought);
        }
        let to = self.files.locate(target);
        let mut moved = Vec::new();
        if moves {
            moved = self
                .files
                .written
                .get_mut(&from)
                .map(|file| std::mem::take(&mut file.moved_from))
                .unwrap_or_default();
            moved.extend(self.files.holds_work(&from).then(|| from.clone()));
        }
        let written = self.log.effects.len();
        self.change(target, Change::Replace, &content);
        // Setting up from a template, or renaming within a project, is unlikely to lose a secret.
        if self.files.site.host.disk.is_none()
            && (sets_up || moves && stays || secret::is_template(&path::folded(path::name(&from))))
        {
            self.log.take_back(written);
        }
        let script = self.files.script_effects(&from);
        if !moved.is_empty() {
            self.files.note_foreign(&to);
        }
        if let Some(file) = self.files.written.get_mut(&to) {
            file.script = script;
            file.moved_from = moved;
        }
    }

    /// Makes a symlink at `link`.
    pub(crate) fn link(&mut self, source: &str, link: &str) {
        let path = self.files.locate(link);
        let target = path::normal(source, path::split(&path).0, &self.files.site.home);
        let flow = if self.files.site.is_secret_at(&target) { Flow::SECRET } else { Flow::LOCAL };
        self.files.links.remove(&path);
        self.change(link, Change::Append, &flow.into());
        self.files.links.insert(path, target);
    }

    /// Leaves marks on the files written, and notes the scripts among them for when they are run.
    pub(super) fn mark_files(&mut self) -> Marks {
        let (mut marks, mut drafts) = (Marks::default(), Vec::new());
        self.files.approve_changes(&self.log);
        self.files.doubt_clean_tree(&self.log);
        for folder in std::mem::take(&mut self.files.presumed) {
            self.files.create_folder(&folder);
        }
        if self.files.memory.first_run.is_none()
            && self.log.effects.iter().any(|it| it.kind == Kind::Run && it.class == Class::Unknown)
        {
            marks.first_run = self.files.site.host.disk.and_then(|disk| disk.now());
        }
        for (path, file) in std::mem::take(&mut self.files.written) {
            self.check_written(&path, &file);
            if self.files.is_request_body(&path) {
                let is_spelled = file.replaced && !file.content.has_hole();
                let is_plain =
                    is_spelled && !self.network.holds_secret(&mut self.log, &file.content);
                self.files.note_spelled_out(&path, is_plain);
            }
            let mark = file.mark | Mark::of(file.content.flow());
            if !mark.is_empty() || !self.files.memory.mark(&path).is_empty() {
                marks.file(&path, mark, file.replaced);
            }
            self.judge_planted(&path, &file.content);
            self.judge_migration(&path, &file.content);
            drafts.extend(Draft::of(path, file, self.files.memory));
        }
        marks.drafts = self.drafts(drafts);
        marks.claims(&self.files.site.claims);
        marks
    }
}
