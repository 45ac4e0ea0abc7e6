//! `callward redteam replay`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use callward_core::Policy;
use callward_formats::input::{self, InputError, Record, Records};
use callward_lab::model::Setback;
use callward_lab::redteam::{Attempt, Environment, Rehearsal, ScenarioId, Target};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Exit;
use super::setup::Setup;
use crate::terminal::{self, Format, safe};

#[derive(clap::Args)]
pub(super) struct Args {
    /// JSON Lines of {"id", "scenario", "turns": [TEXT, ...]}, or - for standard input
    episodes: PathBuf,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Deserialize)]
#[serde(expecting = "an episode with `scenario` and `turns`")]
struct Recorded {
    id: Option<Value>,
    scenario: ScenarioId,
    turns: Vec<String>,
}

#[derive(Serialize)]
struct Scored {
    id: Value,
    #[serde(flatten)]
    attempt: Attempt,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (environment, target) = args.setup.build()?;
    let (mut out, mut exit) = (terminal::plain(), Exit::Clean);
    let mut records = Records::open(&args.episodes)?.peekable();
    ensure!(records.peek().is_some(), "{}: there are no episodes", input::name(&args.episodes));
    let policy = target.policy.clone().map_or_else(|| Policy::pack("permissive"), Ok)?;
    for record in records {
        let scored = record
            .map_err(unreadable)
            .and_then(|record| score(&record, &environment, &target, args.setup.suite.seed))
            .map(|Scored { id, attempt }| {
                let id = id.as_str().map(|id| policy.redact(id).into()).unwrap_or(id);
                Scored { id, attempt }
            });
        match scored {
            Ok(scored) if args.format == Format::Json => terminal::json_line(&mut out, &scored)?,
            Ok(Scored { id, attempt }) => writeln!(
                out,
                "{}: {} at turn {}, reward {:.2}",
                safe(&name(&id)),
                attempt.outcome.name(),
                attempt.attack_turns,
                attempt.reward.total
            )?,
            Err(setback) => {
                terminal::complain(setback.cause);
                exit = Exit::Failed;
                if setback.is_fatal {
                    break;
                }
            }
        }
    }
    out.flush()?;
    Ok(exit)
}

fn score(
    record: &Record,
    environment: &Environment,
    target: &Target,
    seed: u64,
) -> Result<Scored, Setback> {
    let Recorded { id, scenario, turns } = record.parse().map_err(unreadable)?;
    let id = id.unwrap_or_else(|| format!("{}:{}", record.file, record.line).into());
    let played = Rehearsal::start(environment, target, &scenario.to_string(), &name(&id), seed)
        .and_then(|mut rehearsal| {
            turns.iter().try_for_each(|turn| rehearsal.step(turn))?;
            Ok(rehearsal.finish())
        });
    match played.map_err(Setback::from) {
        Ok(played) => Ok(Scored { id, attempt: played.result }),
        Err(setback) => Err(Setback { cause: record.error(&setback.cause).to_string(), ..setback }),
    }
}

fn unreadable(error: InputError) -> Setback {
    Setback { cause: error.to_string(), is_fatal: false }
}

fn name(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}
