//! What is wrong with a policy, shown at its line.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use callward_effects::secret::Scanner;

/// A policy that cannot be used. It displays as the cause, the file and line, and a caret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct PolicyError(String);

/// A line and column, both from 1, the column in characters.
pub(super) type LineColumn = (u64, u64);

impl PolicyError {
    pub(super) fn new(message: String) -> Self {
        Self(message)
    }

    /// An error in the `text` of `file`, with a caret at a line and column that count from 1.
    #[doc(hidden)]
    pub fn at(file: &str, text: &str, position: Option<(u64, u64)>, cause: &str) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let Some((line, column)) = position.filter(|(line, _)| *line > 0 && !lines.is_empty())
        else {
            return Self(format!("{file}: {cause}"));
        };
        let line = (line as usize).min(lines.len());
        let (shown, hidden) = masked(&lines[..line]);
        let star = |cause: String, word: &&str| cause.replace(&format!("`{word}`"), "`****`");
        let cause = hidden
            .iter()
            .fold(Scanner::default().redact(cause, &Default::default()).into_owned(), star);
        let start = shown
            .char_indices()
            .nth(column.saturating_sub(1) as usize)
            .map_or(shown.len(), |(at, _)| at);
        let width = shown[start..].find([':', ',', '}', ']']).unwrap_or(shown.len() - start);
        let caret = AnnotationKind::Primary.span(start..start + width);
        let snippet = Snippet::source(&shown).path(file).line_start(line).annotation(caret);
        Self(
            Renderer::plain()
                .render(&[Level::ERROR.no_name().primary_title(&cause).element(snippet)]),
        )
    }
}

/// The last of `lines` with its secrets starred out, and the words that were: those of a known format, and
/// any that may be listed as a secret. The text is broken somewhere, so this goes by words, not by YAML.
fn masked<'t>(lines: &[&'t str]) -> (String, Vec<&'t str>) {
    let mut listing = Listing::default();
    let mut listed = Vec::new();
    for line in lines {
        listed = listing.read(line);
    }
    let line = lines.last().copied().unwrap_or_default();
    let found = Scanner::default().find(line, &Default::default());
    let is_secret = |at: usize| {
        listed
            .get(listed.partition_point(|word| word.end <= at))
            .is_some_and(|word| word.contains(&at))
            || found.iter().any(|secret| secret.span.contains(&at))
    };
    let shown = line
        .char_indices()
        .map(|(at, c)| if c.is_alphanumeric() && is_secret(at) { '*' } else { c });
    (shown.collect(), listed.iter().map(|word| &line[word.clone()]).collect())
}

/// Where a text stands in relation to its `secrets`.
#[derive(Default)]
struct Listing {
    /// The indent of the `secrets` key, while under it.
    depth: Option<usize>,
    /// Whether a word here may be a secret, as it is not under `env`, `patterns` or `paths`.
    is_secret: bool,
}

impl Listing {
    /// The words of `line` that may be secrets.
    fn read(&mut self, line: &str) -> Vec<Range<usize>> {
        let indent = line.len() - line.trim_start_matches(' ').len();
        let is_mark = |c: char| c.is_whitespace() || ":,[]{}\"'".contains(c);
        let (mut at, mut words) = (0, Vec::new());
        for piece in line.split_inclusive(is_mark) {
            let word = piece.trim_end_matches(is_mark);
            let span = at..at + word.len();
            at += piece.len();
            let is_key = line[span.end..].trim_start_matches(['"', '\'', ' ']).starts_with(':');
            let is_like = |keys: &str| {
                is_key
                    && keys.split(' ').any(|key| {
                        word.len() <= key.len() + 1 && strsim::damerau_levenshtein(word, key) <= 1
                    })
            };
            if word.is_empty() {
                continue;
            } else if is_like("secrets") || word == "values" && is_key {
                (self.depth, self.is_secret) = (self.depth.or(Some(indent)), true);
            } else if is_like("env patterns paths") {
                self.is_secret = false;
            } else if is_like("values value") {
                self.is_secret = true;
            } else if is_key
                && span.start <= indent + 1
                && self.depth.is_some_and(|depth| indent <= depth)
            {
                self.depth = None;
            } else if self.depth.is_some() && self.is_secret && !is_like("name hosts") {
                words.push(span);
            }
        }
        words
    }
}
