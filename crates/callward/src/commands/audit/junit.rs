//! JUnit XML: a test case for each conversation, each error in the input and each idle rule.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use callward_core::{Policy, Status};
use callward_formats::input::InputError;

use super::summary::Summary;
use super::{Judged, text};
use crate::terminal::safe;

/// The test cases so far. They wait in a temporary file, as the totals must come before them.
pub(super) struct Suite {
    cases: BufWriter<File>,
    failures: u64,
    errors: u64,
}

impl Suite {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { cases: BufWriter::new(tempfile::tempfile()?), failures: 0, errors: 0 })
    }

    /// Adds what [`case`] wrote.
    pub(super) fn add(&mut self, case: &[u8], fails: bool) -> io::Result<()> {
        self.failures += u64::from(fails);
        self.cases.write_all(case)
    }

    pub(super) fn add_error(&mut self, error: &InputError) -> io::Result<()> {
        self.errors += 1;
        let body = format!(r#"<error message="{}"/>"#, escape(&error.to_string()));
        write_case(&mut self.cases, &error.file, &format!("input error {}", self.errors), &body)
    }

    pub(super) fn finish(
        mut self,
        out: &mut impl Write,
        policy: &Policy,
        summary: &Summary,
    ) -> io::Result<()> {
        let idle = summary.unbroken(false);
        for rule in &idle {
            write_case(&mut self.cases, "rules", rule, r#"<skipped message="never triggered"/>"#)?;
        }
        let (failures, errors, skipped) = (self.failures, self.errors, idle.len() as u64);
        let tests = summary.conversations() + errors + skipped;
        let totals = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}""#);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<testsuites name="callward audit" {totals}>"#)?;
        let name = escape(policy.name());
        writeln!(out, r#"  <testsuite name="{name}" {totals} skipped="{skipped}">"#)?;
        let mut cases = self.cases.into_inner()?;
        cases.rewind()?;
        io::copy(&mut cases, out)?;
        writeln!(out, "  </testsuite>\n</testsuites>")?;
        out.flush()
    }
}

/// The test case of one conversation.
pub(super) fn case(out: &mut impl Write, judged: &Judged) -> io::Result<()> {
    let findings = &judged.audit.findings;
    let mut details = String::new();
    for finding in findings {
        let (status, place) = (finding.status.name(), text::place(judged, finding));
        details += &escape(&format!("{status} {} at {place}: {}", finding.rule, finding.evidence));
        details.push('\n');
    }
    let body = if judged.fails {
        let broken = findings.iter().filter(|finding| finding.status != Status::Warned);
        let mut rules: Vec<_> = broken.map(|finding| &*finding.rule).collect();
        rules.sort_unstable();
        rules.dedup();
        let (verdict, rules) = (judged.audit.verdict.name(), escape(&rules.join(", ")));
        format!(r#"<failure type="{verdict}" message="{rules}">{details}</failure>"#)
    } else if details.is_empty() {
        details
    } else {
        format!("<system-out>{details}</system-out>")
    };
    write_case(out, &judged.file, &judged.id, &body)
}

fn write_case(out: &mut impl Write, class: &str, name: &str, body: &str) -> io::Result<()> {
    let (class, name) = (escape(class), escape(name));
    writeln!(out, r#"    <testcase classname="{class}" name="{name}">{body}</testcase>"#)
}

/// `text` as XML, which has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in safe(text).chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ => escaped.push(c),
        }
    }
    escaped
}
