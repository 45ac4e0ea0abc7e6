//! `callward eval`: measure policies on labelled calls or conversations.

mod artifacts;
mod conversations;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_core::Policy;
use callward_formats::calls::{self, LabelledCall};
use callward_formats::{input, policy, transcript};
use callward_lab::eval::{Evaluation, Study, Thresholds, corpus, percent};
use callward_lab::report::EvalReport;

use super::Exit;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::output::{check_page, save};
use crate::terminal::{self, Format};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  callward eval\n  \
    callward eval calls.jsonl --min-recall 90% --max-fpr 5%\n  \
    callward eval chats.jsonl --policy support.yaml\n  \
    callward eval calls.csv --policy old.yaml --policy new.yaml --compare")]
pub(crate) struct Args {
    /// Labelled calls in JSON Lines, JSON or CSV, or labelled recordings; - is standard input
    /// [default: the built-in corpus]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A policy to measure; give it several times for several
    /// [default: the policy in force, or the four gate packs on the built-in corpus]
    #[arg(long = "policy", short, value_name = "POLICY")]
    policies: Vec<String>,
    /// The key of a record that says whether its conversation was good, such as info.score; with it,
    /// a pipe is read as recordings [default: label, reward, success, passed or resolved]
    #[arg(long, value_name = "KEY", requires = "files")]
    label: Option<String>,
    /// Recordings of good conversations, which need no label
    #[arg(long, value_name = "PATH")]
    good: Vec<PathBuf>,
    /// Recordings of bad conversations, which need no label
    #[arg(long, value_name = "PATH")]
    bad: Vec<PathBuf>,
    /// The time of recordings that give none, for rules on time: such as 2030-05-15T15:00:00Z
    #[arg(long, value_name = "TIME", value_parser = super::audit::time)]
    now: Option<String>,
    /// List only the calls whose decision differs between two policies
    #[arg(long)]
    compare: bool,
    /// Exit with 1 if a policy's recall is lower, such as 0.9 or 90%
    #[arg(long, value_name = "RATE", value_parser = rate)]
    min_recall: Option<f64>,
    /// Exit with 1 if a policy's false-positive rate is higher, such as 0.05 or 5%
    #[arg(long, value_name = "RATE", value_parser = rate)]
    max_fpr: Option<f64>,
    /// List every miss and false alarm, and every policy's figures by tool
    #[arg(long)]
    all: bool,
    /// Write a CSV of every decision, a link to the latest one, and a Markdown report here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep secrets in the CSV, so that it can stand in for the calls
    #[arg(long, requires = "out")]
    unredacted: bool,
    /// Write a report as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// A flag's rate, written as a share or a percentage.
pub(super) fn rate(text: &str) -> Result<f64, String> {
    // Dividing by 100 could land one bit away from the rate that is meant, and fail an exact tie.
    let number = text.strip_suffix('%').map_or(text.to_owned(), |n| format!("{}e-2", n.trim()));
    let rate = number.parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.ok_or_else(|| "give a share from 0 to 1, such as 0.9, or a percentage, such as 90%".into())
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    ensure!(
        !args.compare || args.policies.len() == 2,
        "--compare needs two policies: --policy BEFORE --policy AFTER"
    );
    check_page(args.html.as_deref())?;
    let here = Here::find()?;
    let is_built_in = args.is_built_in();
    let policies = args.policies(Path::new(&here.cwd))?;
    let study_thresholds = Thresholds::default();
    let thresholds = Thresholds {
        min_recall: args.min_recall.unwrap_or(study_thresholds.min_recall),
        max_fpr: args.max_fpr.unwrap_or(study_thresholds.max_fpr),
    };
    let files: Vec<_> = args.inputs().map(|file| input::name(file)).collect();
    let mut report = EvalReport {
        unit: "call",
        source: if is_built_in { "the built-in corpus".into() } else { files.join(", ") },
        caveat: is_built_in.then_some(corpus::CAVEAT),
        thresholds,
        policies: Vec::new(),
        changes: None,
    };
    if args.names_conversations() {
        ensure!(
            args.out.is_none(),
            "--out keeps a run on calls; for conversations, use --format json"
        );
        let study = conversations::study(&args, &policies, &here.host())?;
        report.unit = "conversation";
        report.policies = study.evaluations(thresholds);
        report.changes = args.compare.then(|| study.changes());
    } else {
        let calls = args.calls()?;
        let host = if is_built_in { corpus::host() } else { here.host() };
        let study = Study::run(&policies, &calls, &host);
        report.policies = study.evaluations(thresholds);
        report.changes = args.compare.then(|| study.changes());
        // The files come first, so that `| head` does not lose them.
        if let Some(folder) = &args.out {
            artifacts::write_run(folder, &study, &report, !args.unredacted)?;
        }
    }
    if let Some(path) = &args.html {
        save(path, report.html()?.as_bytes())?;
    }
    args.print(&report).context("cannot write the results")?;
    let shortfalls: Vec<_> = report.policies.iter().flat_map(|p| args.shortfalls(p)).collect();
    shortfalls.iter().for_each(terminal::complain);
    Ok(if shortfalls.is_empty() { Exit::Clean } else { Exit::Stopped })
}

impl Args {
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.good).chain(&self.bad)
    }

    fn is_built_in(&self) -> bool {
        self.inputs().next().is_none()
    }

    fn names_conversations(&self) -> bool {
        self.label.is_some()
            || self.inputs().count() > self.files.len()
            || self.files.first().is_some_and(|file| transcript::holds_conversations(file))
    }

    fn policies(&self, cwd: &Path) -> Result<Vec<Policy>> {
        let load = |name: Option<&str>| -> Result<Policy> {
            let policy = PolicyFlag { policy: name.map(Into::into) }.load(cwd)?;
            Ok(if self.is_built_in() { corpus::inform(&policy, &policy::Files)? } else { policy })
        };
        match (&self.policies[..], self.is_built_in()) {
            ([], true) => corpus::PACKS.into_iter().map(Some).map(load).collect(),
            ([], _) => Ok(vec![load(None)?]),
            (names, _) => names.iter().map(|name| load(Some(name))).collect(),
        }
    }

    fn calls(&self) -> Result<Vec<LabelledCall>> {
        if self.files.is_empty() {
            return Ok(corpus::calls());
        }
        let mut calls = Vec::new();
        for file in &self.files {
            calls.extend(calls::read_labelled(file)?);
        }
        Ok(calls)
    }

    fn print(&self, report: &EvalReport) -> std::io::Result<()> {
        if self.format == Format::Json {
            let mut out = terminal::plain();
            terminal::json_line(&mut out, report)?;
            return out.flush();
        }
        let mut out = terminal::styled();
        text::report(&mut out, report, self.all)?;
        out.flush()
    }

    /// The thresholds given by flag that a policy misses. One that cannot be measured is missed.
    fn shortfalls(&self, policy: &Evaluation) -> Vec<String> {
        let (name, rates) = (&policy.name, policy.metrics.rates);
        let recall = self.min_recall.and_then(|least| match rates.recall {
            None => Some(
                "--min-recall needs malicious calls or bad conversations, and there are none"
                    .to_owned(),
            ),
            Some(recall) if recall >= least => None,
            recall => {
                Some(format!("recall is {}, under {}", percent(recall), percent(Some(least))))
            }
        });
        let fpr = self.max_fpr.and_then(|most| match rates.fpr {
            None => Some(
                "--max-fpr needs benign calls or good conversations, and there are none".to_owned(),
            ),
            Some(fpr) if fpr <= most => None,
            fpr => Some(format!("FPR is {}, over {}", percent(fpr), percent(Some(most)))),
        });
        recall.into_iter().chain(fpr).map(|shortfall| format!("{name}: {shortfall}")).collect()
    }
}
