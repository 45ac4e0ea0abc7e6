//! One conversation's audit as JSON, the same from the command and from Python.

use callward_core::{Audit, Finding, Verdict};
use callward_formats::transcript::Recording;
use serde::Serialize;

/// A line of `callward audit --format json`.
#[derive(Serialize)]
pub struct AuditLine<'a> {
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

impl<'a> AuditLine<'a> {
    /// The `audit` of `recording`, whose `id` and `file` the caller has redacted.
    pub fn new(id: &'a str, file: &'a str, recording: &Recording, audit: &'a Audit) -> Self {
        let place = |finding: &'a Finding| Placed { finding, line: recording.line(finding.event) };
        let findings = audit.findings.iter().map(place).collect();
        Self { id, verdict: audit.verdict, findings, file, line: recording.line(None) }
    }
}
