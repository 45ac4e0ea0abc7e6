//! Writing to a terminal: users' text stays text, and a failed write is an error.

pub(crate) mod table;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const DOUBT: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

/// The `--format` flag of a command that prints for people or for programs.
#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// JSON alone
    Json,
}

/// Standard output for people: styles are dropped unless it is a terminal. Flush it when done.
pub(crate) fn styled() -> impl Write {
    BufWriter::new(anstream::stdout().lock())
}

/// Standard output for programs: bytes pass unchanged. Flush it when done.
pub(crate) fn plain() -> impl Write {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Writes `value` as one line of JSON.
pub(crate) fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// `text` on one line, with control and direction characters spelled out.
pub(crate) fn safe(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unsafe(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// Reports a problem on standard error.
pub(crate) fn complain(problem: impl Display) {
    let problem = problem.to_string();
    let redacted =
        callward_effects::secret::Scanner::default().redact(&problem, &Default::default());
    let lines: Vec<_> = redacted.lines().map(safe).collect();
    // With standard error gone too, the exit status is all that is left to tell.
    let _ = writeln!(io::stderr(), "callward: {}", lines.join("\n"));
}

/// A count of `unit`s done, out of `total` if that is known. It shows only on a terminal.
pub(crate) fn progress(unit: &str, total: Option<u64>) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit} ({{eta}})"),
        ),
        None => (ProgressBar::new_spinner(), format!("{{spinner}} {{human_pos}} {unit}")),
    };
    bar.with_style(
        ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_spinner()),
    )
}
