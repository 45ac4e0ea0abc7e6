//! `callward rules`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use callward_core::{Action, Policy, Rule};
use serde::Serialize;

use super::Exit;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::terminal::{self, FAINT, Format, STRONG, safe};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: PolicyFlag,
    /// How to print the rules
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Listed<'p> {
    id: &'p str,
    action: Action,
    locked: bool,
    because: String,
    source: &'p str,
    system: bool,
    action_source: Option<&'p str>,
    exceptions: Vec<Exception<'p>>,
}

#[derive(Serialize)]
struct Exception<'p> {
    name: String,
    source: &'p str,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let policy = args.policy.load(Path::new(&Here::find()?.cwd))?;
    policy.overruled().iter().for_each(|note| terminal::complain(policy.redact(note)));
    let rules = policy.rules().iter().enumerate();
    let rules: Vec<_> = rules.map(|(index, rule)| listed(&policy, index, rule)).collect();
    let mut out = terminal::styled();
    match args.format {
        Format::Json => rules.iter().try_for_each(|rule| terminal::json_line(&mut out, rule))?,
        Format::Text => print(&mut out, &rules)?,
    }
    out.flush()?;
    Ok(Exit::Clean)
}

fn listed<'p>(policy: &'p Policy, index: usize, rule: &'p Rule) -> Listed<'p> {
    let provenance = policy.provenance(index);
    let exception = |(name, source)| Exception { name: policy.redact(name).into_owned(), source };
    Listed {
        id: rule.id(),
        action: rule.action(),
        locked: rule.is_locked(),
        because: policy.redact(rule.because()).into_owned(),
        source: provenance.source,
        system: provenance.is_systems,
        action_source: provenance.action_source,
        exceptions: provenance.exceptions.into_iter().map(exception).collect(),
    }
}

fn print(out: &mut impl Write, rules: &[Listed]) -> Result<()> {
    let width = rules.iter().map(|rule| rule.id.chars().count()).max().unwrap_or_default();
    for group in rules.chunk_by(|one, next| (one.source, one.system) == (next.source, next.system))
    {
        let whose = if group[0].system { ", in the system's policy" } else { "" };
        writeln!(out, "{STRONG}From {}{whose}{STRONG:#}", safe(group[0].source))?;
        for rule in group {
            let (action, id, because) = (rule.action.name(), safe(rule.id), safe(&rule.because));
            writeln!(out, "  {action:4}  {id:width$}  {FAINT}{because}{FAINT:#}")?;
            let locked = rule.locked.then(|| "locked".to_owned());
            let action = rule.action_source.map(|source| format!("{action} is set by {source}"));
            let exceptions =
                rule.exceptions.iter().map(|it| format!("except {}, from {}", it.name, it.source));
            for note in locked.into_iter().chain(action).chain(exceptions) {
                writeln!(out, "          {}", safe(&note))?;
            }
        }
        writeln!(out)?;
    }
    Ok(writeln!(out, "{} rule{} in force.", rules.len(), if rules.len() == 1 { "" } else { "s" })?)
}
