//! Looking behind the name of a project's own script, where only clear harm counts.
//!
//! Such scripts source `.env` and delete computed paths all day, and somebody has read them.

use super::Walk;
use super::streams::Stream;
use crate::effect::{Class, Effect, Kind, Place};
use crate::hole::UNKNOWN;
use crate::language::Language;
use crate::path;
use crate::value::Text;

/// The work allowed for the scripts of one call. What lies past it stays an unknown program.
const MAX_SCRIPT_WORK: usize = 50_000;
/// The largest script that is read, in bytes.
const MAX_SCRIPT: usize = 128 << 10;

/// The project's scripts that this call runs.
#[derive(Default)]
pub(super) struct Scripts {
    /// The words that the running script was called by, in lower case; empty outside one.
    words: Vec<String>,
    /// Each script that has been looked into, with its arguments.
    seen: Vec<String>,
    work: usize,
    /// The package scripts that this call has defined.
    pub(super) defined: Vec<(String, Text<'static>)>,
}

impl Scripts {
    pub(super) fn is_running(&self) -> bool {
        !self.words.is_empty()
    }

    /// Whether `effect` counts although it is in a branch: it is grave, or the call names it.
    pub(super) fn counts_in_branch(&self, effect: &Effect) -> bool {
        let origin = path::folded(&effect.origin);
        let named = |word: &String| origin.split([' ', '\t']).any(|it| it == word);
        is_grave(effect)
            || effect.kind == Kind::Reveal
            || self.words.iter().skip(1).any(named)
            || matches!(effect.kind, Kind::Destroy | Kind::Delete) && self.announces_loss()
    }

    /// Whether the script's name or arguments say that it removes things.
    fn announces_loss(&self) -> bool {
        const LOSSES: &str = "reset wipe drop nuke purge truncate destroy teardown delete clear \
            clean cleanup flush fresh seed reseed";
        let names = self.words.iter().filter(|word| !word.contains(' '));
        names.flat_map(|name| name.split([':', '-', '_', '.'])).any(|it| listed!(LOSSES, it))
    }
}

/// Harm that no script has a reason to do.
fn is_grave(effect: &Effect) -> bool {
    match effect.kind {
        Kind::Delete => {
            effect.class == Class::System && effect.recursive && !effect.target.contains(UNKNOWN)
        }
        Kind::Request => effect.class == Class::Shell || effect.secret,
        Kind::Read => effect.secret,
        _ => false,
    }
}

/// Harm that a user would want to hear of first. A `routine` script may tidy up after itself.
fn is_clear(effect: &Effect, routine: bool) -> bool {
    let known = !effect.target.contains(UNKNOWN);
    match (effect.kind, effect.class) {
        (Kind::Destroy, Class::Database | Class::Disk | Class::System) => true,
        (Kind::Destroy, _) => {
            !routine || ["docker", "podman", "kill"].iter().all(|it| !effect.origin.contains(it))
        }
        (Kind::Delete | Kind::Write, Class::Disk | Class::History) => known,
        (Kind::Delete, Class::Project | Class::Guard) => known,
        (Kind::Delete, _) => {
            known && effect.place == Place::Outside && effect.recursive && effect.destructive
        }
        (Kind::Discard, class) => class != Class::None && effect.origin.starts_with("git "),
        (Kind::Opaque, class) => class != Class::Unreadable,
        (Kind::Configure, Class::Infrastructure) => !routine,
        (Kind::Configure, class) => class == Class::Guard,
        (Kind::Request, class) => class == Class::Shell,
        _ => false,
    }
}

impl Walk<'_> {
    /// What the text file at the normal `path` holds, if this call wrote all of it or the disk has it.
    pub(super) fn source_of(&self, path: &str) -> Option<String> {
        match self.files.written.get(path) {
            Some(file) if file.replaced => {
                (!file.content.has_hole()).then(|| file.content.to_string())
            }
            _ => self.files.site.host.disk?.read(path),
        }
    }

    /// `text` with what the disk holds in place of each file that it was read from.
    pub(super) fn with_files(&self, text: &Text) -> String {
        let source = |path| self.source_of(path).or_else(|| self.files.local_disk?.read(path));
        let files = text.holes().filter_map(|hole| source(hole.file()?));
        files.take(64).fold(text.to_string(), |all, file| all + ";\n" + &file)
    }

    /// Runs the script at `path` as the disk holds it.
    pub(super) fn look_into_file(
        &mut self,
        path: &str,
        language: Option<Language>,
        arguments: &[Text],
    ) {
        if self.files.site.host.disk.is_none()
            || language == Some(Language::Other)
            || self.files.site.place(path) != Place::Workspace
            || self.files.is_build_output(path)
            || self.files.site.is_secret_at(path)
        {
            return;
        }
        let Some(code) = self.source_of(path).filter(|code| code.len() <= MAX_SCRIPT) else {
            return;
        };
        let Some(language) = language.or(Language::of_file(path, &code)) else { return };
        self.in_project_script(path, arguments, |walk| {
            walk.assign("0", path.into());
            walk.assign("BASH_SOURCE", path.into());
            let code = code.into();
            let run = |walk: &mut Self| {
                walk.with_arguments(arguments, |walk| walk.run_text(language, &code, arguments))
            };
            // Which of a program's functions run is not known.
            if language == Language::Shell {
                return run(walk);
            }
            walk.blame(path);
            walk.in_branch(run)
        });
    }

    /// Runs `inner`, the project's script `name`, and keeps only its clear harm.
    pub(super) fn in_project_script(
        &mut self,
        name: &str,
        arguments: &[Text],
        inner: impl FnOnce(&mut Self),
    ) {
        const ROUTINE: &str = "test tests e2e ci dev start serve build check lint up run";
        let call = format!("{name} {}", &*Text::join(arguments, " "));
        if self.log.exhausted || self.scripts.seen.len() >= 64 || self.scripts.seen.contains(&call)
        {
            return;
        }
        self.scripts.seen.push(call);
        let words = [path::name(name)].into_iter().chain(arguments.iter().map(|it| &**it));
        let outermost = !self.scripts.is_running();
        let outer_words = self.scripts.words.len();
        self.scripts.words.extend(words.map(str::to_ascii_lowercase));
        let routine = self
            .scripts
            .words
            .iter()
            .flat_map(|word| word.split([':', '-', '_', '.']))
            .any(|word| listed!(ROUTINE, word));

        let (start, origin, work) =
            (self.log.effects.len(), self.log.origin.clone(), self.log.work);
        let (functions, traces) = (self.shell.functions.clone(), self.shell.options.traces);
        if outermost {
            self.log.leave(MAX_SCRIPT_WORK.saturating_sub(self.scripts.work));
        }
        let before = self.log.work;
        self.redirected(0, Stream::Null, |walk| {
            walk.subshell(|walk| {
                // Whoever wrote it has seen its `cd` work.
                walk.shell.options.exits = true;
                walk.nested(inner);
            })
        });
        self.scripts.words.truncate(outer_words);
        self.shell.functions = functions;
        if outermost {
            self.scripts.work += self.log.work - before;
            (self.log.work, self.log.exhausted) = (work, false);
            let effects = self.log.effects.split_off(start);
            let read_secret = effects.iter().any(|it| it.kind == Kind::Read && it.secret);
            let counts = |effect: &Effect| match effect.kind {
                Kind::Reveal => traces,
                Kind::Request if effect.secret && effect.class == Class::Upload => {
                    read_secret && !effect.target.contains(UNKNOWN)
                }
                Kind::Destroy if effect.origin.contains(".env.test") => false,
                _ => is_clear(effect, routine),
            };
            for mut effect in effects.into_iter().filter(counts) {
                effect.origin = format!("{origin}, which runs {}", effect.origin);
                self.log.effects.push(effect);
            }
        }
        self.log.origin = origin;
    }
}
