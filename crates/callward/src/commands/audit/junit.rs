//! JUnit XML: a test case for each conversation, each error in the input and each idle rule.

use std::fs::File;
use std::io::{self, Seek, Write};

use callward_core::{Policy, Status};
use callward_formats::input::InputError;

use super::summary::Summary;
use super::{Judged, text};
use crate::terminal::safe;

/// Writes the whole document around `cases`, which waited in a file as the totals come first.
pub(super) fn document(
    out: &mut impl Write,
    mut cases: &File,
    policy: &Policy,
    summary: &Summary,
    errors: u64,
) -> io::Result<()> {
    let idle = summary.unbroken(false);
    let (failures, skipped) = (summary.failures, idle.len() as u64);
    let tests = summary.conversations() + errors + skipped;
    let totals = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}""#);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="callward audit" {totals}>"#)?;
    let name = escape(policy.name());
    writeln!(out, r#"  <testsuite name="{name}" {totals} skipped="{skipped}">"#)?;
    cases.rewind()?;
    io::copy(&mut cases, out)?;
    for rule in idle {
        write_case(out, "rules", rule.id, r#"<skipped message="never triggered"/>"#)?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")?;
    out.flush()
}

/// The test case of an error in the input.
pub(super) fn error(error: &InputError) -> io::Result<Vec<u8>> {
    let name = error.line.map_or("the file".to_owned(), |line| format!("line {line}"));
    let body = format!(r#"<error message="{}"/>"#, escape(&error.cause));
    let mut case = Vec::new();
    write_case(&mut case, &error.file, &name, &body).map(|()| case)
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
