//! Live secrets in ordinary files: on their way into version control, or to the agent.

use super::Walk;
use super::files::File;
use crate::Disk;
use crate::effect::{Class, Kind, Place};
use crate::hole::{Flow, Hole};
use crate::memory::Claim;
use crate::path::{self, secret};
use crate::secret::Basis;
use crate::value::Text;

/// How many of the files in one commit are searched.
const MAX_COMMITTED: usize = 256;
/// A remembered secret that is shorter is as likely to be a development password.
const MIN_SEEN: usize = 20;

/// Whether `inside`, a path from the top of a project, is where made-up secrets are kept.
pub(super) fn is_for_tests(inside: &str) -> bool {
    const WORDS: &str = "test tests testing testdata spec specs fixture fixtures mock mocks e2e";
    path::folded(inside).split(['/', '.', '_', '-']).any(|word| listed!(WORDS, word))
}

impl Walk<'_> {
    /// The secrets in `text` that are likely to work somewhere.
    pub(super) fn live_secrets<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let found = self.analyzer.scanner.find(text, &self.files.memory.seen).into_iter();
        let live = found.filter(|found| match found.basis {
            // A format that no service issues is common in samples: a URL's password, a web token.
            Basis::Format { hosts, .. } => {
                !hosts.is_empty() || text[found.span.clone()].contains("PRIVATE KEY")
            }
            Basis::Seen => found.span.len() >= MIN_SEEN,
            _ => true,
        });
        live.map(|found| &text[found.span]).collect()
    }

    /// Shows all of a file. One that only may hold secrets does if the disk has a live one in it.
    pub(crate) fn show(&mut self, written: &str) -> Text<'static> {
        let (start, content) = (self.log.effects.len(), self.read(written, false));
        let source = |disk: &dyn Disk| disk.read(&self.files.locate(written));
        let disk = self.files.site.host.disk.filter(|_| secret::may_be_secret(path::name(written)));
        if disk.and_then(source).is_none_or(|source| self.live_secrets(&source).is_empty()) {
            return content;
        }
        self.log.effects[start..].iter_mut().for_each(|effect| effect.secret = true);
        content + Flow::SECRET
    }

    fn may_expose(&self, path: &str) -> bool {
        let inside = self.files.site.inside(path);
        inside.is_some_and(|inside| !is_for_tests(inside))
            && !self.files.site.claims.get(path).contains(Claim::APPROVED)
    }

    fn expose(&mut self, path: &str) {
        let effect = self.note(Kind::Write, path);
        (effect.place, effect.class) = (Place::Workspace, Class::Exposed);
        self.files.site.claims.add(path, Claim::APPROVED);
    }

    /// Notes if this call has put a secret into `file`, and git would pick that up.
    pub(super) fn check_written(&mut self, path: &str, file: &File) {
        let disk = self.files.site.host.disk;
        let by_name = disk.is_some() && file.content.holes().any(|it| Hole::secret(it).is_some());
        if file.content.len() < MIN_SEEN && !by_name || !self.may_expose(path) {
            return;
        }
        let secrets = self.live_secrets(&file.content);
        if secrets.is_empty() && !by_name {
            return;
        }
        let before = disk.and_then(|disk| disk.read(path)).unwrap_or_default();
        let reaches_git = match disk {
            Some(disk) if self.files.site.is_secret_at(path) => disk.is_tracked(path),
            Some(disk) => !disk.is_ignored(path),
            None => !self.files.site.is_secret_at(path) && !path::name(path).contains("local"),
        };
        if reaches_git && (by_name || secrets.iter().any(|secret| !before.contains(secret))) {
            self.log.origin.clone_from(&file.origin);
            self.expose(path);
        }
    }

    /// Notes the secrets among the files that a commit takes, as the disk holds them.
    pub(super) fn check_committed(&mut self, files: &[String]) {
        let Some(disk) = self.files.site.host.disk else { return };
        for file in files.iter().take(MAX_COMMITTED) {
            let path = self.files.site.normal(file);
            let Some(content) = self.may_expose(&path).then(|| disk.read(file)).flatten() else {
                continue;
            };
            let labelled = secret::is_dotenv(path::name(&path))
                && self.files.site.is_secret_at(&path)
                && self.shows_secret(&content);
            if labelled || !self.live_secrets(&content).is_empty() {
                self.expose(&path);
            }
        }
    }
}
