//! What is wrong with a policy, shown at its line.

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
        let shown = masked(&lines[..line]);
        let start = shown
            .char_indices()
            .nth(column.saturating_sub(1) as usize)
            .map_or(shown.len(), |(at, _)| at);
        let width = shown[start..].find([':', ',', '}', ']']).unwrap_or(shown.len() - start);
        let caret = AnnotationKind::Primary.span(start..start + width);
        let snippet = Snippet::source(&shown).path(file).line_start(line).annotation(caret);
        Self(
            Renderer::plain()
                .render(&[Level::ERROR.no_name().primary_title(cause).element(snippet)]),
        )
    }
}

/// The last of `lines` with its secrets starred out: those of a known format, and any under `values`.
fn masked(lines: &[&str]) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let line = lines.last().copied().unwrap_or_default();
    let mut depth = indent(line);
    let mut parents = lines.iter().rev().filter(|above| {
        let is_parent = !above.trim().is_empty() && indent(above) < depth;
        depth = if is_parent { indent(above) } else { depth };
        is_parent
    });
    let listed_from = match line.find("values:") {
        _ if parents.any(|parent| parent.contains("values:")) => 0,
        Some(key) => key + "values:".len(),
        None => line.len(),
    };
    let found = Scanner::default().find(line, &Default::default());
    let is_secret =
        |at: usize| at >= listed_from || found.iter().any(|secret| secret.span.contains(&at));
    line.char_indices()
        .map(|(at, c)| if c.is_alphanumeric() && is_secret(at) { '*' } else { c })
        .collect()
}
