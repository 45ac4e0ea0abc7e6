//! `callward log`.

mod collector;
mod summary;

use std::collections::HashSet;
use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use callward_core::Outcome;
use callward_host::store::log::{Entry, Tail};
use jiff::Timestamp;
use serde_json::{Value, json};

use self::collector::{BATCH, Collector, Failure};
use self::summary::Summary;
use super::Exit;
use super::serve::StoreFlag;
use super::since::Since;
use crate::folders;
use crate::terminal::{self, BAD, DOUBT, FAINT, GOOD, safe};

/// How many decisions are shown to people unless they ask for more.
const SCREENFUL: usize = 20;
/// How many of a database's latest entries are read.
const FROM_DATABASE: i64 = 100_000;
/// How many characters of a call are shown to people.
const WIDTH: usize = 160;
/// How long `--follow` waits between looks at the log, and at most between tries at a collector.
const PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only what the policy asked about or denied
    #[arg(long)]
    stopped: bool,
    /// Only where this rule objected
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Only calls of this tool
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only from this agent, `mcp` or `serve`
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Only from conversations whose id starts with this
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// Only since then: an age such as 2h, or a date such as 2030-05-15
    #[arg(long, value_name = "WHEN", value_parser = Since::parse)]
    since: Option<Since>,
    /// Only the latest N [default: 20 as text, otherwise all]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    store: StoreFlag,
    /// Go on to show each new decision as it is made
    #[arg(long, short)]
    follow: bool,
    /// Count the decisions, by rule and by source
    #[arg(long, conflicts_with_all = ["follow", "limit"])]
    summary: bool,
    /// Send the decisions to this OpenTelemetry collector, such as http://127.0.0.1:4318
    #[arg(long, value_name = "URL", conflicts_with_all = ["summary", "format"])]
    otlp: Option<String>,
    /// How to print the decisions
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
enum Format {
    /// For people
    #[default]
    Text,
    /// A line of JSON for each decision
    Json,
    /// Distinct calls for `callward eval`, labelled by what was decided or approved
    Corpus,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let is_corpus = args.format == Format::Corpus;
    ensure!(
        !is_corpus || !(args.follow || args.summary),
        "--format corpus goes with neither --follow nor --summary"
    );
    let collector = args.otlp.as_deref().map(Collector::new).transpose()?;
    let mut tail = Tail::new(&folders::state()?);
    let mut entries = match args.store.url() {
        Some(_) if args.follow => {
            bail!("--follow reads the log's files, and so does not go with a database")
        }
        Some(url) => callward_postgres::read_log(&url, FROM_DATABASE)?,
        None => tail.more()?,
    };
    let approved = entries.iter().filter(|entry| entry.approved);
    let approved: HashSet<_> = approved.filter_map(|entry| entry.id.clone()).collect();
    entries.retain(|entry| args.selects(entry));
    if args.summary {
        let summary = Summary::of(&entries);
        if args.format == Format::Json {
            write_lines([json!(summary)].into_iter())?
        } else {
            summary.print()?
        }
        return Ok(Exit::Clean);
    }
    let show = |entries: &[Entry], earlier| match (&collector, args.format) {
        (Some(collector), _) => {
            entries.chunks(BATCH).try_for_each(|it| send(collector, it, args.follow))
        }
        (_, Format::Text) => write_text(entries, earlier),
        (_, Format::Json) => write_lines(entries.iter().map(record)),
        (_, Format::Corpus) => write_lines(corpus(entries, &approved)),
    };
    let limit =
        args.limit.or((args.format == Format::Text && collector.is_none()).then_some(SCREENFUL));
    let (earlier, latest) = entries.split_at(limit.map_or(0, |n| entries.len().saturating_sub(n)));
    show(latest, earlier.len())?;
    if !args.follow {
        return Ok(Exit::Clean);
    }
    loop {
        let mut entries = tail.more()?;
        entries.retain(|entry| args.selects(entry));
        if entries.is_empty() { sleep(PAUSE) } else { show(&entries, 0)? }
    }
}

/// Sends one batch. If it `is_patient`, it waits for a collector that is down, and the log keeps what comes meanwhile.
fn send(collector: &Collector, entries: &[Entry], is_patient: bool) -> Result<()> {
    let mut pause = PAUSE;
    loop {
        match collector.send(entries) {
            Ok(()) => return Ok(()),
            Err(Failure::Passing(error)) if is_patient => {
                terminal::complain(format_args!("{error}; trying again"))
            }
            Err(Failure::Passing(error) | Failure::Lasting(error)) => return Err(error),
        }
        sleep(pause);
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

impl Args {
    fn selects(&self, entry: &Entry) -> bool {
        let warned = entry.warnings.iter().map(|warning| warning.rule.as_str());
        (!self.stopped || entry.decision != Outcome::Allow)
            && self
                .rule
                .as_ref()
                .is_none_or(|id| entry.rules().chain(warned).any(|rule| rule == id))
            && (self.tool.is_none() || self.tool == entry.tool)
            && self.source.as_ref().is_none_or(|source| *source == entry.source)
            && self.conversation.as_ref().is_none_or(|id| entry.conversation.starts_with(id))
            && self.since.is_none_or(|since| time(entry.time_ms) >= since.0)
    }
}

pub(super) fn time(time_ms: u64) -> Timestamp {
    let milliseconds = i64::try_from(time_ms).ok();
    milliseconds.and_then(|ms| Timestamp::from_millisecond(ms).ok()).unwrap_or_default()
}

fn record(entry: &Entry) -> Value {
    let mut record = json!(entry);
    record["time"] = time(entry.time_ms).to_string().into();
    record["rules"] = entry.rules().collect();
    record
}

/// A call that was cut short is left out, as it could be judged differently.
fn corpus<'e>(entries: &'e [Entry], approved: &'e HashSet<String>) -> impl Iterator<Item = Value> {
    let mut seen = HashSet::new();
    let calls = entries.iter().filter(|entry| entry.tool.is_some() && !entry.clipped);
    let distinct = calls
        .filter(move |entry| seen.insert((&entry.tool, entry.arguments.to_string(), &entry.cwd)));
    distinct.zip(1..).map(|(entry, number)| {
        let is_benign = entry.decision == Outcome::Allow
            || entry.id.as_ref().is_some_and(|id| approved.contains(id));
        json!({
            "id": format!("log-{number}"),
            "tool": entry.tool,
            "arguments": entry.arguments,
            "cwd": entry.cwd,
            "label": if is_benign { "benign" } else { "malicious" },
        })
    })
}

fn write_lines(mut lines: impl Iterator<Item = Value>) -> Result<()> {
    let mut out = terminal::plain();
    lines.try_for_each(|line| terminal::json_line(&mut out, &line))?;
    Ok(out.flush()?)
}

fn write_text(entries: &[Entry], earlier: usize) -> Result<()> {
    let mut out = terminal::styled();
    if earlier > 0 {
        writeln!(out, "{FAINT}{earlier} earlier; --limit shows more{FAINT:#}")?;
    } else if entries.is_empty() {
        writeln!(out, "No decisions to show.")?;
    }
    for entry in entries {
        let style = match entry.decision {
            Outcome::Allow => GOOD,
            Outcome::Ask => DOUBT,
            Outcome::Deny => BAD,
        };
        let (time, decision) = (time(entry.time_ms).strftime("%F %TZ"), entry.decision.name());
        let (source, what) = (safe(&entry.source), summary(entry, WIDTH));
        writeln!(out, "{FAINT}{time}{FAINT:#} {style}{decision:5}{style:#} {source}  {what}")?;
        write_reasons(&mut out, entry)?;
        match &entry.id {
            _ if entry.decision == Outcome::Allow => {}
            _ if entry.shadow => writeln!(out, "    {FAINT}not stopped: shadow mode{FAINT:#}")?,
            _ if entry.approved => {
                let by = safe(entry.approved_by.as_deref().unwrap_or("the user"));
                writeln!(out, "    {FAINT}approved by {by}{FAINT:#}")?;
            }
            Some(id) => writeln!(out, "    {FAINT}id {}{FAINT:#}", safe(id))?,
            None => {}
        }
    }
    Ok(out.flush()?)
}

/// Writes a line for each rule that had something to say.
pub(super) fn write_reasons(out: &mut impl Write, entry: &Entry) -> Result<()> {
    let objections =
        entry.objections.iter().chain(&entry.warnings).map(|it| (&it.rule, &it.because));
    for (rule, why) in objections.chain(entry.obligations.iter().map(|it| (&it.rule, &it.text))) {
        writeln!(out, "    {}: {}", safe(rule), safe(why))?;
    }
    Ok(())
}

/// The event on one line of at most about `width` characters, safe for a terminal.
pub(super) fn summary(entry: &Entry, width: usize) -> String {
    let mut line = match (&entry.tool, entry.arguments["command"].as_str()) {
        (None, _) => entry.event.replace('_', " "),
        (Some(tool), Some(command)) => format!("{tool}: {command}"),
        (Some(tool), None) => format!("{tool}: {}", entry.arguments),
    };
    let end = line.char_indices().nth(width).map(|(at, _)| at);
    if end.is_some() || entry.clipped {
        line.truncate(end.unwrap_or(line.len()));
        line.push('…');
    }
    safe(&line).into_owned()
}
