//! A decision, laid out for a person.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use anstyle::Style;
use callward_core::{Action, Call, Objection, Outcome, Policy};
use callward_lab::eval::{clip, summary};
use serde_json::Value;

use super::{Answer, Tally};
use crate::terminal::{BAD, DOUBT, FAINT, GOOD, STRONG, safe};

/// The most characters shown of a call.
const CALL_WIDTH: usize = 160;

/// The column at which a call starts, after its decision.
const CALL_COLUMN: usize = 7;

/// The column at which a field's text starts, after its name.
const FIELD_COLUMN: usize = 12;

/// The width that prose is wrapped to. In a pipe a field stays on one line, for `grep`.
static WIDTH: LazyLock<usize> = LazyLock::new(|| {
    let columns = || std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    if io::stdout().is_terminal() { columns().unwrap_or(80).clamp(40, 110) } else { usize::MAX }
});

pub(super) fn answer(
    out: &mut impl Write,
    answer: &Answer,
    call: &Call,
    policy: &Policy,
) -> io::Result<()> {
    let decision = &answer.decision;
    let style = match decision.outcome {
        Outcome::Allow => GOOD,
        Outcome::Ask => DOUBT,
        Outcome::Deny => BAD,
    };
    let summary = summary(call, std::slice::from_ref(policy));
    let shown = safe(&clip(&summary, CALL_WIDTH)).into_owned();
    write!(
        out,
        "{style}{:CALL_COLUMN$}{style:#}{STRONG}{shown}{STRONG:#}",
        decision.outcome.name()
    )?;
    match &answer.id {
        Value::Null => writeln!(out)?,
        Value::String(id) => writeln!(out, "  {FAINT}({}){FAINT:#}", safe(id))?,
        id => writeln!(out, "  {FAINT}({}){FAINT:#}", safe(&id.to_string()))?,
    }
    if let Some(carets) = carets(&shown, &decision.objections) {
        writeln!(out, "{:CALL_COLUMN$}{style}{carets}{style:#}", "")?;
    }
    let objections = || decision.objections.iter().chain(&decision.warnings);
    for cause in objections() {
        objection(out, cause, decision.outcome)?;
    }
    if let Some(outcome) = answer.without_disk {
        let note = "What is on the disk decided this: by spelling alone, it would be";
        writeln!(out)?;
        prose(out, "note", Style::new(), &format!("{note} {}.", outcome.name()))?;
    }
    if let Some(effects) = &answer.effects {
        writeln!(out)?;
        if effects.is_empty() {
            field(out, "effects", FAINT, "none")?;
        }
        for (index, effect) in effects.iter().enumerate() {
            let name = if index == 0 { "effects" } else { "" };
            field(out, name, Style::new(), &effect.to_string())?;
        }
    }
    let is_block = objections().next().is_some() || answer.effects.is_some();
    if is_block && !answer.id.is_null() {
        writeln!(out)?;
    }
    Ok(())
}

/// Marks under the parts of `shown` that rules object to, where that helps and the columns are sure.
fn carets(shown: &str, objections: &[Objection]) -> Option<String> {
    if !shown.is_ascii() || shown.len() > *WIDTH - CALL_COLUMN {
        return None;
    }
    let mut marks = vec![' '; shown.len()];
    for objection in objections {
        let evidence = safe(&objection.evidence);
        let mut places = shown.match_indices(&*evidence);
        if let (Some((at, part)), None) = (places.next(), places.next()) {
            marks[at..at + part.len()].fill('^');
        }
    }
    let is_partial = marks.contains(&'^') && marks.contains(&' ');
    is_partial.then(|| String::from_iter(marks).trim_end().to_owned())
}

fn objection(out: &mut impl Write, objection: &Objection, outcome: Outcome) -> io::Result<()> {
    writeln!(out)?;
    let Objection { rule, action, .. } = objection;
    match (action, outcome) {
        (Action::Warn, _) => field(out, "warning", DOUBT, rule)?,
        (Action::Ask, Outcome::Deny) => field(out, "rule", STRONG, &format!("{rule} (ask)"))?,
        _ => field(out, "rule", STRONG, rule)?,
    }
    prose(out, "reason", Style::new(), &objection.because)?;
    let details = [("cause", Some(&objection.evidence)), ("target", objection.target.as_ref())];
    for (name, text) in details {
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            field(out, name, Style::new(), text)?;
        }
    }
    match &objection.instead {
        Some(instead) => prose(out, "instead", GOOD.effects(anstyle::Effects::new()), instead),
        None => Ok(()),
    }
}

fn field(out: &mut impl Write, name: &str, style: Style, text: &str) -> io::Result<()> {
    let width = FIELD_COLUMN - 2;
    writeln!(out, "  {FAINT}{name:width$}{FAINT:#}{style}{}{style:#}", safe(text))
}

/// A field whose text is wrapped between words.
fn prose(out: &mut impl Write, mut name: &str, style: Style, text: &str) -> io::Result<()> {
    let mut line = String::new();
    for word in text.split_whitespace() {
        if !line.is_empty() && FIELD_COLUMN + line.chars().count() + word.chars().count() > *WIDTH {
            field(out, std::mem::take(&mut name), style, line.trim_end())?;
            line.clear();
        }
        line.extend([word, " "]);
    }
    field(out, name, style, line.trim_end())
}

pub(super) fn tally(out: &mut impl Write, tally: &Tally) -> io::Result<()> {
    let Tally { allowed, asked, denied, unreadable } = tally;
    let total = allowed + asked + denied;
    let calls = if total == 1 { "call" } else { "calls" };
    write!(out, "{STRONG}{total} {calls}{STRONG:#}: {allowed} allow, {asked} ask, {denied} deny")?;
    if *unreadable > 0 {
        write!(out, "; {BAD}{unreadable} more could not be read{BAD:#}")?;
    }
    writeln!(out)
}
