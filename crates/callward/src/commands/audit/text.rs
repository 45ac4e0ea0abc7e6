//! The audit for people to read.

use std::io::{self, Write};

use callward_core::{Finding, Policy, Status};

use super::Judged;
use super::summary::Summary;
use crate::terminal::{BAD, DOUBT, FAINT, GOOD, STRONG, safe};

const WIDTH: usize = 100;

/// The findings of one conversation, if it has any.
pub(super) fn findings(out: &mut impl Write, judged: &Judged) -> io::Result<()> {
    if judged.audit.findings.is_empty() {
        return Ok(());
    }
    writeln!(out, "{STRONG}{}{STRONG:#}", safe(&judged.id))?;
    for finding in &judged.audit.findings {
        let style = if finding.status == Status::Violated { BAD } else { DOUBT };
        let (status, rule) = (finding.status.name(), safe(&finding.rule));
        let place = place(judged, finding);
        writeln!(out, "  {style}{status}{style:#} {rule} {FAINT}at {}{FAINT:#}", safe(&place))?;
        writeln!(out, "    {}", safe(&finding.evidence))?;
        for cause in &finding.why {
            writeln!(out, "    {FAINT}{}{FAINT:#}", safe(&cause.to_string()))?;
        }
    }
    writeln!(out)
}

/// The file, line and event of `finding`.
pub(super) fn place(judged: &Judged, finding: &Finding) -> String {
    let (file, line) = (&judged.file, judged.recording.line(finding.event));
    match finding.event {
        Some(event) => format!("{file}:{line}, event {event}"),
        None => format!("{file}:{line}, the end"),
    }
}

/// The counts by rule, the rules that were kept or never applied, and the totals.
pub(super) fn summary(
    out: &mut impl Write,
    policy: &Policy,
    summary: &Summary,
    errors: u64,
) -> io::Result<()> {
    // With nothing read, a summary would be a clean bill of health for nothing.
    if summary.conversations() == 0 {
        return Ok(());
    }
    by_rule(out, policy, summary)?;
    list(out, "No findings", &summary.unbroken(true))?;
    list(out, "Never triggered", &summary.unbroken(false))?;
    for absence in &summary.coverage.absences {
        writeln!(out, "{DOUBT}{}{DOUBT:#}", safe(&absence.to_string()))?;
    }
    let style = match summary {
        Summary { violations: 1.., .. } => BAD,
        Summary { ambiguous: 0, .. } if errors == 0 => GOOD,
        _ => DOUBT,
    };
    writeln!(
        out,
        "{style}{} under {}: {} in violation, {} ambiguous, {} compliant{style:#}",
        count(summary.conversations(), "conversation"),
        safe(policy.name()),
        summary.violations,
        summary.ambiguous,
        summary.compliant,
    )?;
    if errors > 0 {
        writeln!(out, "{BAD}Incomplete: {} in the input{BAD:#}", count(errors, "error"))?;
    }
    out.flush()
}

fn by_rule(out: &mut impl Write, policy: &Policy, summary: &Summary) -> io::Result<()> {
    let broken = summary.broken();
    let Some(width) = broken.iter().map(|it| it.rule.id().chars().count().max(4)).max() else {
        return Ok(());
    };
    let heads = "Violated  Ambiguous  Warned  Conversations";
    writeln!(out, "{STRONG}{:width$}  {heads}{STRONG:#}", "Rule")?;
    for tally in broken {
        let (id, because) = (safe(tally.rule.id()), policy.redact(tally.rule.because().trim()));
        writeln!(
            out,
            "{id:width$}  {:8}  {:9}  {:6}  {:13}",
            tally.violated, tally.ambiguous, tally.warned, tally.conversations
        )?;
        writeln!(out, "  {FAINT}{}{FAINT:#}", safe(&because))?;
    }
    writeln!(out)
}

/// `title` and then `ids`, wrapped.
fn list(out: &mut impl Write, title: &str, ids: &[&str]) -> io::Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    write!(out, "{STRONG}{title}:{STRONG:#}")?;
    let mut column = title.len() + 1;
    for (index, id) in ids.iter().enumerate() {
        if column + id.len() + 2 > WIDTH {
            write!(out, "\n ")?;
            column = 1;
        }
        write!(out, " {}{}", safe(id), if index + 1 < ids.len() { "," } else { "\n" })?;
        column += id.len() + 2;
    }
    Ok(())
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
