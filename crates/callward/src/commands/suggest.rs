//! `callward suggest`.

mod samples;
mod target;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_formats::policy::Files;
use callward_lab::eval::percent;
use callward_lab::suggest::{Addition, Adviser, AgentKind, Count, HeldOut, Sample};
use serde::Serialize;

use super::Exit;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::terminal::{self, BAD, FAINT, Format, GOOD, STRONG, safe};
use target::Target;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  callward suggest\n  \
    callward suggest ~/.claude/projects\n  \
    callward suggest chats.jsonl --policy support.yaml --write")]
pub(crate) struct Args {
    /// Recordings in any known format: files, folders, or - for standard input [default: the log]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    policy: PolicyFlag,
    /// What the agent needs [default: decided by its tools]
    #[arg(long, value_enum)]
    agent: Option<Agent>,
    /// The key of a record that says whether its conversation was good, such as info.score
    /// [default: label, reward, success, passed or resolved; a conversation with none is good]
    #[arg(long, value_name = "KEY")]
    label: Option<String>,
    /// Measure the proposal on these recordings [default: judge each half by the other's proposal]
    #[arg(long, value_name = "PATH")]
    held_out: Vec<PathBuf>,
    /// The time of recordings that give none, for rules on time: such as 2030-05-15T15:00:00Z
    #[arg(long, value_name = "TIME", value_parser = super::audit::time)]
    now: Option<String>,
    /// Make the change to the policy's file
    #[arg(long)]
    write: bool,
    /// How to print the proposal
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Agent {
    /// Fewer interruptions: exceptions, folders and hosts
    Coding,
    /// Least privilege: rules on tools, arguments and order
    Custom,
}

#[derive(Serialize)]
struct Proposal {
    agent: AgentKind,
    /// How many good or unlabelled conversations it is fitted on.
    fitted_on: usize,
    additions: Vec<Addition>,
    /// Whether `held_out` is of the proposals from each half, and not of this one.
    cross_validated: bool,
    held_out: HeldOut,
    file: String,
    diff: String,
    written: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    if args.write {
        crate::agents::refuse_agent("change its policy")?;
    }
    let here = Here::find()?;
    let policy = args.policy.load(Path::new(&here.cwd))?;
    let read = |paths| samples::recorded(paths, &args, &policy, &here.host());
    let samples = match &args.paths[..] {
        [] => samples::logged(&policy, &here.host())?,
        paths => read(paths)?,
    };
    let fitted_on = samples.iter().filter(|sample| !sample.is_bad()).count();
    ensure!(fitted_on > 0, "every conversation is labelled bad, so there is none to learn from");
    let kind = match args.agent {
        Some(Agent::Coding) => AgentKind::Coding,
        Some(Agent::Custom) => AgentKind::Custom,
        None => AgentKind::of(&samples),
    };
    let adviser = Adviser { policy: &policy, sources: &Files, host: here.host(), kind };
    let samples: Vec<&Sample> = samples.iter().collect();
    let additions = adviser.propose(&samples);
    let mut held_out = HeldOut::default();
    if args.held_out.is_empty() {
        held_out = adviser.cross_validate(&samples)?;
    } else {
        adviser.measure(&additions, &Vec::from_iter(&read(&args.held_out)?), &mut held_out)?;
    }
    let target = Target::find(&args.policy, Path::new(&here.cwd), kind)?;
    let text = target.with(&additions)?;
    let written = args.write && !additions.is_empty();
    if written {
        target.write(&text)?;
    }
    let diff = if additions.is_empty() { String::new() } else { target.diff(&text) };
    let proposal = Proposal {
        agent: kind,
        fitted_on,
        additions,
        cross_validated: args.held_out.is_empty(),
        held_out,
        file: target.name(),
        diff: policy.redact(&diff).into_owned(),
        written,
    };
    let mut out = terminal::styled();
    let printed = match args.format {
        Format::Json => terminal::json_line(&mut out, &proposal),
        Format::Text => print(&mut out, &proposal),
    };
    printed.and_then(|()| out.flush()).context("cannot write the proposal")?;
    Ok(Exit::Clean)
}

fn print(out: &mut impl Write, proposal: &Proposal) -> std::io::Result<()> {
    let Proposal { agent, fitted_on, additions, held_out, .. } = proposal;
    let (agent, nothing) = match agent {
        AgentKind::Coding => {
            ("coding", "no question comes up twice that a narrow change would settle")
        }
        AgentKind::Custom => ("custom", "they show nothing that the policy has no rule on"),
    };
    let plural = if *fitted_on == 1 { "" } else { "s" };
    writeln!(out, "{STRONG}From {fitted_on} conversation{plural} of a {agent} agent{STRONG:#}")?;
    if additions.is_empty() {
        return writeln!(out, "Nothing to propose: {nothing}.");
    }
    additions.iter().try_for_each(|addition| writeln!(out, "  {}", safe(&addition.why)))?;
    let method = match proposal.cross_validated {
        true => ", each half judged by what the other half alone would propose",
        false => "",
    };
    writeln!(out, "\n{STRONG}Held out{STRONG:#}{method}")?;
    figures(out, "good or unlabelled", held_out.good)?;
    figures(out, "bad", held_out.bad)?;
    writeln!(out)?;
    for line in proposal.diff.lines() {
        let style = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => BAD,
            _ => anstyle::Style::new(),
        };
        writeln!(out, "{style}{}{style:#}", safe(line))?;
    }
    match proposal.written {
        true => writeln!(out, "\nWrote {}.", safe(&proposal.file)),
        false => writeln!(
            out,
            "\n{FAINT}Nothing was written. Read each line; --write makes the change.{FAINT:#}"
        ),
    }
}

fn figures(out: &mut impl Write, what: &str, count: Count) -> std::io::Result<()> {
    let Count { conversations, stopped_before, stopped, calls_stopped_before, calls_stopped } =
        count;
    if conversations == 0 {
        return Ok(());
    }
    let share = percent(Some(stopped as f64 / conversations as f64));
    writeln!(
        out,
        "  It stops {stopped} of {conversations} {what} conversations ({share}); today {stopped_before}. \
         Calls stopped: {calls_stopped}; today {calls_stopped_before}."
    )
}
