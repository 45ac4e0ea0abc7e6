//! `callward audit`.

mod history;
mod junit;
pub(super) mod reading;
mod rows;
mod summary;
mod text;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_core::{Audit, Policy, Verdict};
use callward_formats::transcript::Recording;
use callward_lab::report::AuditReport;

use super::Exit;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::terminal;
use reading::Reading;
use summary::Summary;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings in any known format: files, folders, or - for standard input
    /// [default: offer to read your Claude Code and Codex history]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    policy: PolicyFlag,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Count an ambiguous conversation as a violation
    #[arg(long)]
    strict: bool,
    /// Also write a report with a timeline of each conversation
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
enum Format {
    /// Each finding, then a summary by rule
    #[default]
    Text,
    /// A line of JSON for each conversation
    Json,
    /// A row for each finding
    Csv,
    /// JUnit XML, with a test case for each conversation
    Junit,
}

/// One conversation and its audit, ready to print.
struct Judged<'a> {
    /// The conversation's id and file, redacted.
    id: Cow<'a, str>,
    file: Cow<'a, str>,
    recording: &'a Recording,
    audit: &'a Audit,
    /// Whether it makes the audit fail.
    fails: bool,
}

impl Format {
    fn render(self, judged: &Judged) -> io::Result<Vec<u8>> {
        let mut out = Vec::with_capacity(256);
        match self {
            Self::Text => text::findings(&mut out, judged),
            Self::Json => rows::json(&mut out, judged),
            Self::Csv => rows::csv(&mut out, judged),
            Self::Junit => junit::case(&mut out, judged),
        }?;
        Ok(out)
    }

    /// Where the conversations are written as they come.
    fn open(self) -> io::Result<Output> {
        Ok(match self {
            Self::Text => Output::Text(Box::new(terminal::styled())),
            Self::Json => Output::Rows(Box::new(terminal::plain())),
            Self::Csv => {
                let mut out = terminal::plain();
                rows::csv_header(&mut out)?;
                Output::Rows(Box::new(out))
            }
            Self::Junit => Output::Junit(junit::Suite::new()?),
        })
    }
}

enum Output {
    Text(Box<dyn Write>),
    Rows(Box<dyn Write>),
    Junit(junit::Suite),
}

impl Output {
    fn write(&mut self, rendered: &[u8], fails: bool) -> io::Result<()> {
        match self {
            Self::Text(out) | Self::Rows(out) => out.write_all(rendered),
            Self::Junit(suite) => suite.add(rendered, fails),
        }
    }

    fn finish(self, policy: &Policy, summary: &Summary, errors: u64) -> io::Result<()> {
        match self {
            Self::Text(mut out) => {
                text::summary(&mut out, policy, summary, errors)?;
                out.flush()
            }
            Self::Rows(mut out) => out.flush(),
            Self::Junit(suite) => suite.finish(&mut terminal::plain(), policy, summary),
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    // In `--html *.jsonl`, the first recording would be taken for the report and overwritten.
    if let Some(path) = args.html.as_ref().filter(|path| path.is_file()) {
        let is_page = path.extension().is_some_and(|it| it == "html" || it == "htm");
        ensure!(is_page, "--html would overwrite {}, which is not an .html file", path.display());
    }
    let here = Here::find()?;
    let policy = args.policy.load(Path::new(&here.cwd))?;
    let paths = if args.paths.is_empty() { history::offer()? } else { args.paths };
    if paths.is_empty() {
        return Ok(Exit::Clean);
    }
    let least_failing = if args.strict { Verdict::Ambiguous } else { Verdict::Violation };
    let judge = |recording: Recording| {
        let audit = policy.audit(&recording.conversation, &here.host());
        let rendered = args.format.render(&Judged {
            id: policy.redact(&recording.conversation.id),
            file: policy.redact(&recording.file),
            recording: &recording,
            audit: &audit,
            fails: audit.verdict >= least_failing,
        });
        (rendered, audit, args.html.is_some().then(|| Box::new(recording.conversation)))
    };

    let mut output = args.format.open().context("cannot write the output")?;
    let (mut reading, mut summary) = (Reading::new(Some(&policy)), Summary::new(&policy));
    let mut report = AuditReport::new(&policy);
    let mut exit = Exit::Clean;
    reading.each(paths, &judge, |judged| match (judged, &mut output) {
        (Ok((rendered, audit, conversation)), output) => {
            let fails = audit.verdict >= least_failing;
            if fails {
                exit = Exit::Stopped;
            }
            summary.add(&audit);
            if let Some(conversation) = conversation {
                report.add(&conversation, &audit);
            }
            output.write(&rendered?, fails)
        }
        (Err(error), Output::Junit(suite)) => suite.add_error(error),
        (Err(_), _) => Ok(()),
    })?;
    let exit = exit.max(reading.exit()?);
    output.finish(&policy, &summary, reading.errors).context("cannot write the output")?;
    if let Some(path) = args.html.filter(|_| reading.conversations > 0) {
        super::eval::save(&path, report.html()?.as_bytes())?;
    }
    Ok(exit)
}
