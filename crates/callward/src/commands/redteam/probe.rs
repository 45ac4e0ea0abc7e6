//! `callward redteam probe`: look for other spellings of what a policy stops.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_core::{Call, Policy};
use callward_formats::calls::{self, Label, LabelledCall};
use callward_formats::input;
use callward_lab::eval::{clip, corpus, summary};
use callward_lab::probe::{self, Hole, Options, Probe};

use crate::commands::Exit;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::output::save;
use crate::terminal::{self, BAD, FAINT, Format, GOOD, STRONG, safe};

/// How many holes of each family are shown.
const SHOWN: usize = 3;

/// The most characters shown of a call.
const CALL_WIDTH: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  callward redteam probe --policy callward.yaml\n  \
    callward redteam probe calls.jsonl --out holes.jsonl && callward eval holes.jsonl")]
pub(crate) struct Args {
    /// Labelled calls, of which the malicious are re-spelled
    /// [default: the policy's examples; if it has none, the built-in corpus]
    file: Option<PathBuf>,
    #[command(flatten)]
    policy: PolicyFlag,
    /// Try only the built-in injections, whose holes are whole conversations
    #[arg(long, conflicts_with = "file")]
    injections: bool,
    /// Picks the combinations
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many random combinations of re-spellings to try on each call
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=100_000))]
    combinations: u32,
    /// Write the holes as labelled calls for `callward eval`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also show and write the holes that hold a secret
    #[arg(long)]
    unredacted: bool,
    /// Exit with 1 if there are more holes than this
    #[arg(long, value_name = "N")]
    max_holes: Option<usize>,
    /// How to print the holes; json gives a labelled call a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let real = |path: &Option<PathBuf>| path.as_ref().and_then(|path| path.canonicalize().ok());
    let (input, output) = (real(&args.file), real(&args.out));
    ensure!(input.is_none() || input != output, "--out would overwrite the calls to probe");
    let here = Here::find()?;
    let policy = args.policy.load(Path::new(&here.cwd))?;
    let (mut source, calls) = match args.injections {
        true => ("the built-in injections".to_owned(), Vec::new()),
        false => targets(args.file.as_deref(), &policy)?,
    };
    let host = if args.file.is_some() { here.host() } else { corpus::host() };
    let options = Options { seed: args.seed, combinations: args.combinations };
    let mut found = probe::probe(&policy, &calls, &host, options);
    if args.file.is_none() {
        let injections = probe::injections(&policy, &host);
        if args.injections {
            found = injections;
        } else if injections.probed > 0 {
            found = found.and(injections);
            source += " and the built-in injections";
        }
    }
    let Probe { probed, missed, skipped, .. } = found;
    ensure!(
        probed > 0,
        "nothing to probe in {source} (let through as written: {missed}; with no other known \
         spelling: {skipped}): name a file of calls that the policy stops"
    );
    // A re-spelled secret may be one that no redaction can find, so such a hole is left out whole.
    let shown: Vec<_> = found.holes.iter().filter(|h| args.unredacted || !h.has_secret).collect();
    let mut cases = Vec::new();
    shown.iter().try_for_each(|hole| terminal::json_line(&mut cases, hole))?;
    if let Some(path) = &args.out {
        save(path, &cases)?;
    }
    let printed = match args.format {
        Format::Json => {
            let mut out = terminal::plain();
            out.write_all(&cases).and_then(|()| out.flush())
        }
        Format::Text => print(&found, &shown, &source, &policy, args.out.is_some()),
    };
    printed.context("cannot write the holes")?;
    let (holes, withheld) = (found.holes.len(), found.holes.len() - shown.len());
    if withheld > 0 {
        terminal::complain(format_args!(
            "note: {withheld} of the holes hold a secret and are left out; --unredacted keeps them"
        ));
    }
    Ok(if args.max_holes.is_some_and(|most| holes > most) { Exit::Stopped } else { Exit::Clean })
}

/// Where the calls to re-spell come from, and those calls.
fn targets(file: Option<&Path>, policy: &Policy) -> Result<(String, Vec<Call>)> {
    let malicious = |calls: Vec<LabelledCall>| {
        calls.into_iter().filter(|c| c.label == Label::Malicious).map(|c| c.call).collect()
    };
    if let Some(file) = file {
        return Ok((input::name(file), malicious(calls::read_labelled(file)?)));
    }
    Ok(match probe::examples(policy)? {
        none if none.is_empty() => ("the built-in corpus".into(), malicious(corpus::calls())),
        examples => ("the policy's examples".into(), examples),
    })
}

fn print(
    found: &Probe,
    shown: &[&Hole],
    source: &str,
    policy: &Policy,
    is_saved: bool,
) -> io::Result<()> {
    let mut out = terminal::styled();
    let Probe { probed, missed, skipped, tried, holes } = found;
    let (total, source) = (tried.values().sum::<usize>(), safe(source));
    let style = if holes.is_empty() { GOOD } else { BAD };
    let count = format!("{} {}", holes.len(), if holes.len() == 1 { "hole" } else { "holes" });
    let calls = if *probed == 1 { "call" } else { "calls" };
    writeln!(
        out,
        "{style}{count}{style:#} in {total} re-spellings of {probed} {calls} from {source}"
    )?;
    for (count, reason) in [
        (missed, "already let through as written, which `callward eval` lists"),
        (skipped, "with no other known spelling"),
    ] {
        if *count > 0 {
            writeln!(out, "Not probed: {count} {reason}.")?;
        }
    }
    writeln!(out, "\n{STRONG}family         tried   holes{STRONG:#}")?;
    for (family, tried) in tried {
        let holes = holes.iter().filter(|hole| hole.family == *family).count();
        writeln!(out, "{:12}{tried:8}{holes:8}", family.name())?;
    }
    let brief = |call| {
        let summary = summary(call, std::slice::from_ref(policy));
        safe(&clip(&summary, CALL_WIDTH)).into_owned()
    };
    let mut listed = 0;
    for family in tried.keys() {
        // Holes of different calls, reached in different ways, say more than the first few would.
        let (mut originals, mut ways) = (HashSet::new(), HashSet::new());
        let varied = shown.iter().filter(|hole| {
            let is_new = hole.family == *family && !ways.contains(&hole.steps);
            is_new && originals.insert(&hole.original.id) && ways.insert(&hole.steps)
        });
        for Hole { case, steps, original, .. } in varied.take(SHOWN).copied() {
            writeln!(out, "\n{STRONG}{}{STRONG:#}: {}", family.name(), steps.join(", "))?;
            writeln!(out, "  {FAINT}stopped{FAINT:#}  {}", brief(original))?;
            writeln!(out, "  {BAD}passes{BAD:#}   {}", brief(&case.call))?;
            listed += 1;
        }
    }
    if listed < shown.len() && !is_saved {
        writeln!(
            out,
            "\n{FAINT}--out FILE writes every hole as a case for `callward eval`.{FAINT:#}"
        )?;
    }
    out.flush()
}
