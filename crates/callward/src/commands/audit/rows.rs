//! JSON Lines and CSV.

use std::io::{self, Write};

use callward_formats::spreadsheet::csv_cell;
use callward_lab::report::AuditLine;

use super::Judged;
use crate::terminal;

pub(super) const COLUMNS: [&str; 9] =
    ["conversation", "verdict", "rule", "status", "action", "event", "file", "line", "evidence"];

pub(super) fn json(out: &mut impl Write, judged: &Judged) -> io::Result<()> {
    let Judged { id, file, recording, audit, .. } = judged;
    terminal::json_line(out, &AuditLine::new(id, file, recording, audit))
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
