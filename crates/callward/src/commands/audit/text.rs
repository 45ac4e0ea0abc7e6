//! Findings, for people to read.

use std::collections::HashMap;
use std::io::{self, Write};

use callward_core::{Finding, Status};
use callward_lab::report::{day, time_of};
use jiff::Timestamp;

use super::Judged;
use super::summary::SAMPLES;
use crate::terminal::{BAD, DOUBT, FAINT, STRONG, safe};

/// A finding that may be shown under its rule.
pub(super) struct Sample {
    pub(super) finding: Finding,
    pub(super) time: Option<Timestamp>,
    conversation: String,
    place: String,
}

/// The first few findings of each rule in one conversation.
pub(super) fn samples(judged: &Judged) -> Vec<Sample> {
    let mut counts = HashMap::<&str, usize>::new();
    let findings = judged.audit.findings.iter().filter(|finding| {
        *counts.entry(&finding.rule).and_modify(|count| *count += 1).or_insert(1) <= SAMPLES
    });
    let sample = |finding: &Finding| Sample {
        finding: finding.clone(),
        time: time_of(&judged.recording.conversation, finding.event),
        conversation: judged.id.to_string(),
        place: place(judged, finding),
    };
    findings.map(sample).collect()
}

/// One of a rule's findings, with its status if they have several.
pub(super) fn sample(out: &mut impl Write, sample: &Sample, is_mixed: bool) -> io::Result<()> {
    let Sample { finding, time, conversation, place } = sample;
    let status = if is_mixed { format!("{}: ", finding.status.name()) } else { String::new() };
    writeln!(out, "  - {status}{STRONG}{}{STRONG:#}", safe(&finding.evidence))?;
    why(out, finding)?;
    let date = time.map(|time| day(time) + ", ").unwrap_or_default();
    // A coding agent names the file after the conversation.
    let name = if place.contains(conversation) { "" } else { &format!("{conversation} at ") };
    writeln!(out, "    {FAINT}{date}{}{}{FAINT:#}", safe(name), safe(place))
}

/// All the findings of one conversation, if it has any.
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
        why(out, finding)?;
    }
    writeln!(out)
}

fn why(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    let mut causes = finding.why.iter();
    causes.try_for_each(|cause| writeln!(out, "    {FAINT}{}{FAINT:#}", safe(&cause.to_string())))
}

/// The file, line and event of `finding`.
pub(super) fn place(judged: &Judged, finding: &Finding) -> String {
    let (file, line) = (&judged.file, judged.recording.line(finding.event));
    match finding.event {
        Some(event) => format!("{file}:{line}, event {event}"),
        None => format!("{file}:{line}, the end"),
    }
}
