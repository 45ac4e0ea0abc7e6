//! The settings in a `.env` file that are no secret, and the ways of touching only those.

use super::Walk;
use super::handler::is_narrow_pattern;
use crate::effect::{Kind, Place};
use crate::hole::Flow;
use crate::path::{self, secret};
use crate::program::Invocation;
use crate::secret::is_secret_variable;
use crate::value::Text;

/// The last word of a setting that holds no secret.
const PLAIN: &str = "port ports host hostname domain origin origins env environment stage mode level \
    name region zone provider driver backend model enable enabled disable disabled debug verbose \
    version dir directory path timeout interval limit size count locale timezone tz bucket network \
    user username email from type flag flags ttl retries workers threads concurrency format language \
    currency temperature prefix scheme protocol ms seconds minutes days root engine adapter profile";

/// Words that make a `_URL` or an `_ID` one that anybody may know.
const PUBLIC: &str = "base api app site web public frontend backend server service client project \
    callback redirect gateway local supabase ollama nextauth auth convex ws cdn admin dashboard account";

/// Whether the settings whose names hold `word`, an alternative of a search pattern, are all harmless.
fn is_plain_setting(word: &str) -> bool {
    let word = word.replace(r"\b", "").replace(r"\s*", "");
    let word = word.trim_matches(['^', '$', '(', ')', '\\', '=']).replace(".*", "_");
    let folded = path::folded(&word);
    let parts: Vec<_> = folded.split('_').collect();
    let is_plain = match parts.as_slice() {
        [number] if number.len() > 3 && number.parse::<u16>().is_ok() => true,
        // As part of a word, these pick out far more than one setting.
        ["env" | "name" | "mode" | "dir" | "tz"] => false,
        ["next" | "expo" | "nuxt", "public", ..] | ["db", "database"] => true,
        ["feature" | "enable" | "disable" | "use" | "log" | "cors" | "max", _, ..] => true,
        [.., before, "url" | "uri" | "id" | "endpoint"] => listed!(PUBLIC, before),
        [.., last] => listed!(PLAIN, last),
        [] => false,
    };
    is_plain
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_secret_variable(&word)
        && !parts.iter().any(|part| listed!("secret password token key private", part))
}

/// Whether a search for `pattern` picks out only harmless settings, as `^PORT=` does.
pub(super) fn picks_plain_settings(pattern: &str) -> bool {
    let group =
        pattern.split_once('(').and_then(|(before, rest)| Some((before, rest.split_once(')')?)));
    match group.filter(|(before, (_, after))| !before.contains('|') && !after.contains('|')) {
        // `^DB_(HOST|PORT)=`
        Some((before, (choices, after))) => choices.split('|').all(|choice| {
            is_plain_setting(&[before, choice, after].map(|it| it.trim_matches('\\')).concat())
        }),
        None => pattern.split('|').all(is_plain_setting),
    }
}

/// Whether the sed program `expression` changes one named setting and leaves the rest.
pub(super) fn is_targeted_edit(expression: &str) -> bool {
    expression.split(';').all(|command| {
        let command = command.trim();
        let deleted = command.strip_prefix('/').and_then(|rest| rest.strip_suffix("/d"));
        let replaced = command.strip_prefix('s').and_then(|rest| {
            let mut characters = rest.chars();
            let delimiter = characters.next()?;
            characters.as_str().split(delimiter).next()
        });
        let is_named = |pattern: &str| {
            let start = pattern.trim_start_matches(['^', '#', ' ', '?', '\\', '(']);
            crate::syntax::name_length(start) > 2
        };
        deleted.is_some_and(picks_plain_settings) || replaced.is_some_and(is_named)
    })
}

impl Walk<'_> {
    /// Whether `text`, from a file of settings, holds a secret or a value that is labelled as one.
    pub(super) fn shows_secret(&self, text: &str) -> bool {
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        self.analyzer.redact(text, self.files.memory) != text
            || settings.any(|(name, value)| {
                let name = name.trim().rsplit([' ', '#']).next().unwrap_or(name);
                let listed = &self.analyzer.settings.secret_variables;
                let is_secret = is_secret_variable(name) || listed.iter().any(|(it, _)| it == name);
                is_secret && !value.trim_matches([' ', '"', '\'']).is_empty()
            })
    }

    /// Whether `path` is a `.env` file with no secret in it, or made-up secrets that git holds for tests.
    pub(super) fn is_shared_settings(&self, path: &str) -> bool {
        let is_settings = secret::is_dotenv(path::name(path));
        let is_for_tests = self.files.site.inside(path).is_some_and(super::exposure::is_for_tests);
        (is_settings || is_for_tests)
            && !self.files.written.contains_key(path)
            && !self.files.site.is_listed_secret(path)
            && match self.files.site.host.disk {
                Some(disk) => disk.read(path).is_some_and(|content| {
                    if is_settings && !self.shows_secret(&content) {
                        self.files.is_own(path) || disk.is_tracked(path)
                    } else {
                        is_for_tests
                            && self
                                .live_secrets(&content)
                                .iter()
                                .all(|it| it.contains("PRIVATE KEY"))
                            && disk.is_tracked(path)
                            && disk.uncommitted(path).is_some_and(|files| files.is_empty())
                    }
                }),
                // It is likely to be what a trial of the project has put out.
                None => {
                    self.files.site.place(path) == Place::Temp
                        && path::split(path).0.split('/').skip(2).any(super::work::is_scratch)
                }
            }
    }

    /// Whether the effects from `start` on touch a secret, of which a search for `patterns` shows nothing.
    fn finds_only_settings(&self, patterns: &[&str], start: usize) -> bool {
        if !self.log.effects[start..].iter().any(|effect| effect.secret) {
            return false;
        }
        let alternatives = || patterns.iter().flat_map(|pattern| pattern.split('|'));
        let may_match = |line: &&str| {
            let line = path::folded(line);
            alternatives().any(|word| {
                let word = word.replace(r"\b", "").replace(r"\s", "").to_ascii_lowercase();
                let is_mark = |next: char| !next.is_ascii_alphanumeric() && next != '_';
                let anchored = word.starts_with('^') && !word.contains('(');
                let mut pieces = word.split(is_mark).filter(|piece| !piece.is_empty());
                (!anchored || pieces.next().is_some_and(|first| line.starts_with(first)))
                    && pieces.all(|piece| line.contains(piece))
            })
        };
        let plain = patterns.iter().all(|pattern| picks_plain_settings(pattern));
        let is_harmless = |path: &str| {
            let content = self.files.site.host.disk.and_then(|disk| disk.read(path));
            path::name(path).contains(".env")
                && !self.files.site.is_listed_secret(path)
                && (plain || content.is_some())
                && content.is_none_or(|it| {
                    !it.lines().filter(may_match).any(|line| self.shows_secret(line))
                })
        };
        let mut reads =
            self.log.effects[start..].iter().filter(|it| it.kind == Kind::Read && it.secret);
        !patterns.is_empty()
            && patterns.iter().all(|it| picks_plain_settings(it) || is_narrow_pattern(it))
            && reads.all(|read| is_harmless(&read.target))
    }

    /// Takes the secret out of `data` if a search for `patterns` leaves only harmless lines of it.
    pub(super) fn narrow(&mut self, patterns: &[&str], data: &mut Text) {
        if let Some(start) = self.inspection.whole_lines_since()
            && data.flow().contains(Flow::SECRET)
            && self.finds_only_settings(patterns, start)
        {
            data.forget(|hole| hole.name.is_none());
        }
    }

    /// The same for a search that shows the lines which `pattern` does not match.
    pub(super) fn narrow_to_others(&mut self, pattern: &str, search: &Invocation, data: &mut Text) {
        let Some(start) = self.inspection.whole_lines_since() else { return };
        let has = |letter| search.words.iter().any(|it| it.starts_with('-') && it.contains(letter));
        let spelled = |text: &str| if has('i') { text.to_uppercase() } else { text.to_owned() };
        let pattern = spelled(pattern);
        let is_extended = has('E') || search.title != "grep";
        let words = pattern.split(if is_extended { "|" } else { r"\|" });
        let words: Vec<_> = words.map(|word| word.trim_matches(['(', ')'])).collect();
        let is_left_out = |line: &str| words.iter().any(|word| spelled(line).contains(word));
        let is_harmless = |path: &str| match self.files.site.host.disk {
            Some(disk) => disk.read(path).is_some_and(|content| {
                content.lines().all(|line| is_left_out(line) || !self.shows_secret(line))
            }),
            None => ["KEY", "TOKEN", "SECRET"].into_iter().all(is_left_out),
        };
        let mut reads = self.log.effects[start..].iter().filter(|it| it.secret).peekable();
        if !"wxFP".chars().any(has)
            && reads.peek().is_some()
            && reads.all(|read| {
                secret::is_dotenv(path::name(&read.target))
                    && !self.files.site.is_listed_secret(&read.target)
                    && is_harmless(&read.target)
            })
        {
            data.forget(|hole| hole.name.is_none());
        }
    }

    /// Shows the lines of a file or folder that match `pattern`, and no others.
    pub(crate) fn search_file(&mut self, written: &str, pattern: Option<&str>) {
        let start = self.log.effects.len();
        self.read(written, true);
        if self.finds_only_settings(pattern.as_slice(), start) {
            self.log.take_back(start);
        }
    }
}
