//! `callward audit`.

mod digest;
mod history;
mod junit;
pub(super) mod reading;
mod rows;
mod summary;
mod text;

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, ensure};
use callward_core::{Audit, Conversation, Verdict, event_time};
use callward_formats::input;
use callward_formats::transcript::Recording;
use callward_lab::census::Census;
use callward_lab::report::{AuditReport, Overview, count};

use super::Exit;
use super::since::Since;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::{output, terminal};
use digest::Digest;
use reading::{CANNOT_WRITE, Reading};
use summary::Summary;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings in any known format: files, folders, or - for standard input
    /// [default: offer to read your coding agents' history]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    policy: PolicyFlag,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Only conversations that were active since then: an age such as 7d, or a date such as 2030-05-15
    #[arg(long, value_name = "WHEN", value_parser = Since::parse)]
    since: Option<Since>,
    /// As text, list every finding and every rule
    #[arg(long)]
    all: bool,
    /// Count an ambiguous conversation as a violation
    #[arg(long)]
    strict: bool,
    /// The workspace of recordings that name none; it need not exist [default: the current folder]
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// The time of recordings that give none, for rules on time: such as 2030-05-15T15:00:00Z
    #[arg(long, value_name = "TIME", value_parser = time)]
    now: Option<String>,
    /// Also write a report with a timeline of each conversation
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub(super) fn time(text: &str) -> Result<String, &'static str> {
    event_time(text).map(|_| text.to_owned()).ok_or("give a time such as 2030-05-15T15:00:00Z")
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
enum Format {
    /// What would have been stopped, by rule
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

/// What the text and the page need of a conversation, besides its audit.
struct Extras {
    overview: Overview,
    samples: Vec<text::Sample>,
    has_workspace: bool,
    conversation: Option<Conversation>,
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
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    output::check_page(args.html.as_deref())?;
    let mut here = Here::find()?;
    let policy = args.policy.load(Path::new(&here.cwd))?;
    if let Some(workspace) = &args.workspace {
        here.cwd = Path::new(&here.cwd).join(workspace).to_string_lossy().into_owned();
    }
    let paths = if args.paths.is_empty() { history::offer()? } else { args.paths };
    if paths.is_empty() {
        return Ok(Exit::Clean);
    }
    // Otherwise the workers all wait for the same expression. If no thread starts, they compile it.
    let preparing = policy.clone();
    drop(thread::Builder::new().spawn(move || preparing.prepare()));
    let least_failing = if args.strict { Verdict::Ambiguous } else { Verdict::Violation };
    let census = Census::default();
    let is_text = args.format == Format::Text;
    let is_for_people = is_text || args.html.is_some();
    let shows_rules = is_for_people || args.format == Format::Junit;
    let judge = |mut recording: Recording| {
        if args.since.is_some_and(|since| since.leaves_out(&recording.conversation)) {
            return None;
        }
        let time = &mut recording.conversation.time;
        *time = time.take().or_else(|| args.now.clone());
        if shows_rules {
            census.add(&recording.conversation);
        }
        let audit = policy.audit(&recording.conversation, &here.host());
        let judged = Judged {
            id: policy.redact(&recording.conversation.id),
            file: policy.redact(&recording.file),
            recording: &recording,
            audit: &audit,
            fails: audit.verdict >= least_failing,
        };
        let (rendered, samples) = match is_text && !args.all {
            true => (Ok(Vec::new()), text::samples(&judged)),
            false => (args.format.render(&judged), Vec::new()),
        };
        let extras = is_for_people.then(|| Extras {
            overview: Overview::new(&recording.conversation, &audit),
            samples,
            has_workspace: recording.conversation.cwd.is_some(),
            conversation: args.html.is_some().then_some(recording.conversation),
        });
        // What is not needed is freed here, as another thread would have to wait its turn at this one's heap.
        Some((rendered, audit.verdict, shows_rules.then(|| Box::new((audit, extras)))))
    };

    let cases = (args.format == Format::Junit).then(tempfile::tempfile).transpose();
    let cases = cases.context("cannot make a temporary file")?;
    let mut out: Box<dyn Write> = match &cases {
        Some(cases) => Box::new(BufWriter::new(cases)),
        None if is_text => Box::new(terminal::styled()),
        None => Box::new(terminal::plain()),
    };
    if args.format == Format::Csv {
        writeln!(out, "{}", rows::COLUMNS.join(",")).context(CANNOT_WRITE)?;
    }
    let mut reading = Reading::new(Some(&policy));
    let (mut summary, mut report) = (Summary::new(&policy), AuditReport::new(&policy));
    reading.each(paths.clone(), &mut out, &judge, |judged| match judged {
        Ok(Some((rendered, verdict, details))) => {
            summary.add(verdict, verdict >= least_failing);
            let Some((audit, extras)) = details.map(|it| *it) else { return rendered };
            summary.tally(&audit);
            if let Some(Extras { overview, samples, has_workspace, conversation }) = extras {
                summary.overview.add(overview);
                summary.has_workspace |= has_workspace;
                samples.into_iter().for_each(|sample| summary.offer(sample));
                conversation.iter().for_each(|conversation| report.add(conversation, &audit));
            }
            rendered
        }
        Ok(None) => Ok(Vec::new()),
        Err(error) => {
            report.add_error();
            if cases.is_some() { junit::error(&error) } else { Ok(Vec::new()) }
        }
    })?;
    let exit = reading.exit()?;
    let earlier = reading.conversations - summary.conversations();
    ensure!(
        earlier == 0 || summary.conversations() > 0,
        "no conversation is that recent: --since left out {}",
        count(earlier, "earlier one")
    );
    if shows_rules {
        summary.coverage = census.coverage(&policy);
        report.cover(&summary.coverage);
    }

    if let Some(cases) = &cases {
        junit::document(&mut terminal::plain(), cases, &policy, &summary, reading.errors)
            .context(CANNOT_WRITE)?;
    } else if is_text {
        let digest = Digest {
            policy: &policy,
            summary: &summary,
            errors: reading.errors,
            earlier: args.since.map(|_| earlier),
            is_all: args.all,
            has_page: args.html.is_some(),
            arguments: policy.redact(&arguments(&args.policy, &paths)).into_owned(),
        };
        digest.write(&mut out).context(CANNOT_WRITE)?;
    }
    if let Some(path) = args.html.filter(|_| reading.conversations > 0) {
        let inputs: Vec<_> = paths.iter().map(|path| input::name(path)).collect();
        let page = report.html(&inputs, args.since.map(|since| since.0), &summary.overview)?;
        output::save(&path, page.as_bytes())?;
    }
    Ok(exit.max(if summary.failures > 0 { Exit::Stopped } else { Exit::Clean }))
}

/// The policy and the recordings as words of a command, unless they are too many to read.
fn arguments(policy: &PolicyFlag, paths: &[PathBuf]) -> String {
    let policy = policy.policy.iter().map(|name| format!("-p {} ", shell_words::quote(name)));
    let paths = match paths.len() {
        ..=6 => shell_words::join(paths.iter().map(|path| path.to_string_lossy())),
        _ => "PATH...".to_owned(),
    };
    policy.chain([paths]).collect()
}
