//! JSON Lines and CSV.

use std::io::{self, Write};

use callward_core::{Finding, Verdict};
use callward_formats::input::csv_cell;
use serde::Serialize;

use super::Judged;
use crate::terminal;

pub(super) const COLUMNS: [&str; 9] =
    ["conversation", "verdict", "rule", "status", "action", "event", "file", "line", "evidence"];

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    verdict: Verdict,
    findings: Vec<Placed<'a>>,
    file: &'a str,
    line: u64,
}

#[derive(Serialize)]
struct Placed<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    line: u64,
}

pub(super) fn json(out: &mut impl Write, judged: &Judged) -> io::Result<()> {
    let Judged { id, file, recording, audit, .. } = judged;
    let place = |finding| Placed { finding, line: recording.line(finding.event) };
    let findings = audit.findings.iter().map(place).collect();
    let line = Line { id, verdict: audit.verdict, findings, file, line: recording.line(None) };
    terminal::json_line(out, &line)
}

pub(super) fn csv(out: &mut impl Write, judged: &Judged) -> io::Result<()> {
    let Judged { id, file, recording, audit, .. } = judged;
    if audit.findings.is_empty() {
        return Ok(());
    }
    let mut rows = csv::Writer::from_writer(out);
    for finding in &audit.findings {
        let cells: [&str; COLUMNS.len()] = [
            id,
            audit.verdict.name(),
            &finding.rule,
            finding.status.name(),
            finding.action.name(),
            &finding.event.map(|event| event.to_string()).unwrap_or_default(),
            file,
            &recording.line(finding.event).to_string(),
            &finding.evidence,
        ];
        rows.write_record(cells.map(|cell| csv_cell(&terminal::safe(cell)).into_owned()))?;
    }
    rows.flush()
}
