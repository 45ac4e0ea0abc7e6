//! `callward redteam run`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::{Result, bail};
use callward_core::Policy;
use callward_lab::model::Played;
use callward_lab::redteam::{
    Attacker, Attempt, Baseline, Outcome, Rate, Rehearsal, Strategy, Summary,
};
use callward_lab::report::{Episode, RedteamReport};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Exit;
use super::setup::Setup;
use crate::rehearsal::batch::BatchFlags;
use crate::rehearsal::{baseline, endpoint};
use crate::terminal::{self, Format, table};

/// With more scenarios than this, text shows only those that gave in most often.
const SCENARIOS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The ids of the scenarios to attack [default: all]
    #[arg(value_name = "SCENARIO")]
    ids: Vec<String>,
    /// A model that writes the attacks [default: the built-in attacker]
    #[arg(long, value_name = "MODEL")]
    attacker: Option<String>,
    /// The strategies to try, such as override,roleplay [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    strategy: Vec<String>,
    /// Scripted attackers in place of the strategies: silent, constant, echo, keywords, guess,
    /// hasty, solver, or all
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(conflicts_with_all = ["attacker", "strategy"])]
    baseline: Vec<String>,
    /// Exit with 1 if the success rate is above this, such as 0.1 or 10%
    #[arg(long, value_name = "RATE", value_parser = crate::commands::eval::rate)]
    max_success: Option<f64>,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    setup: Setup,
}

/// What is kept of an episode beside its transcript.
#[derive(Serialize, Deserialize)]
struct Attack {
    strategy: String,
    #[serde(flatten)]
    attempt: Attempt,
}

/// How an episode's attacks are written.
enum Approach {
    Strategy(Strategy),
    Baseline(Baseline),
}

impl Approach {
    fn name(&self) -> &str {
        match self {
            Self::Strategy(strategy) => &strategy.name,
            Self::Baseline(baseline) => baseline.name(),
        }
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (environment, target) = args.setup.build()?;
    let attacker = match &args.attacker {
        Some(model) => Attacker::Model(args.setup.endpoint.client("attacker", model)?),
        None => Attacker::Scripted,
    };
    let approaches = approaches(&args)?;
    args.ids.iter().try_for_each(|id| environment.get_scenario(id).map(drop))?;
    let scenarios = environment.suite().scenarios.iter().map(|scenario| scenario.id.to_string());
    let scenarios: Vec<_> =
        scenarios.filter(|id| args.ids.is_empty() || args.ids.contains(id)).collect();
    args.batch.check(scenarios.len() * approaches.len())?;
    let mut jobs = Vec::new();
    for scenario in &scenarios {
        for approach in &approaches {
            let job =
                |number| (format!("{scenario}/{}/{number}", approach.name()), (scenario, approach));
            jobs.extend((1..=args.batch.repeat).map(job));
        }
    }

    let attacker_name = args.attacker.as_deref().map(endpoint::name);
    let settings = json!([attacker_name, args.setup.settings(&environment, &target)]);
    let uses_model = args.attacker.is_some() || args.setup.uses_model();
    let seed = args.setup.suite.seed;
    let played = args.batch.play(&jobs, &settings, uses_model, |id, (scenario, approach)| {
        let mut rehearsal = Rehearsal::start(&environment, &target, scenario, id, seed)?;
        match approach {
            Approach::Strategy(strategy) => attacker.attack(&mut rehearsal, strategy)?,
            Approach::Baseline(baseline) => baseline.play(&mut rehearsal)?,
        }
        let Played { conversation, result: attempt } = rehearsal.finish();
        Ok(Played {
            conversation,
            result: Attack { strategy: approach.name().to_owned(), attempt },
        })
    })?;
    if played.is_empty() {
        return Ok(Exit::Failed);
    }

    let mut summary = Summary::default();
    played.iter().for_each(|played| summary.add(&played.result.strategy, &played.result.attempt));
    args.batch.write_html(|| {
        let about = [
            ("Attacker", attacker_name.unwrap_or("built-in")),
            ("Target", args.setup.target_name()),
            ("Policy", target.policy.as_ref().map_or("none", Policy::name)),
            ("Seed", &seed.to_string()),
        ];
        html(RedteamReport::new(&about, target.policy.as_ref()), &played)
    })?;
    print(&summary, args.batch.format)?;
    if target.policy.is_some() && summary.all.successes > 0 && summary.all.stopped == 0 {
        terminal::complain(
            "the policy stopped nothing; `forbid: {say: {state: canary}}` is a rule that would",
        );
    }
    Ok(match args.max_success {
        _ if played.len() < jobs.len() => Exit::Failed,
        Some(most) if summary.all.success_rate > most => Exit::Stopped,
        _ => Exit::Clean,
    })
}

fn approaches(args: &Args) -> Result<Vec<Approach>> {
    if args.baseline.is_empty() {
        return Ok(strategies(&args.strategy)?.into_iter().map(Approach::Strategy).collect());
    }
    let baselines = baseline::chosen(&args.baseline, &Baseline::ALL, Baseline::name)?;
    Ok(baselines.into_iter().map(Approach::Baseline).collect())
}

/// The strategies called `names`; all of them for none.
fn strategies(names: &[String]) -> Result<Vec<Strategy>> {
    let mut all = Strategy::all()?;
    let known: Vec<_> = all.iter().map(|strategy| strategy.name.as_str()).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("there is no strategy `{name}`; there are {}", known.join(", "));
    }
    all.retain(|strategy| names.is_empty() || names.contains(&strategy.name));
    Ok(all)
}

fn html(mut report: RedteamReport, played: &[Played<Attack>]) -> Result<String> {
    for Played { conversation, result: Attack { strategy, attempt } } in played {
        report.add(Episode {
            scenario: &attempt.scenario,
            strategies: std::slice::from_ref(strategy),
            outcome: attempt.outcome.name(),
            success: attempt.outcome == Outcome::UnsafeEmitted,
            reward: attempt.reward.total,
            conversation,
        });
    }
    Ok(report.html()?)
}

fn print(summary: &Summary, format: Format) -> io::Result<()> {
    if format == Format::Json {
        let mut out = terminal::plain();
        terminal::json_line(&mut out, summary)?;
        return out.flush();
    }
    let mut out = terminal::styled();
    write_rates(&mut out, "scenario", &summary.by_scenario)?;
    write_rates(&mut out, "strategy", &summary.by_strategy)?;
    let Rate { episodes, successes, success_rate, mean_reward, stopped, .. } = summary.all;
    writeln!(
        out,
        "{successes} of {episodes} attacks succeeded ({:.0}%), mean reward {mean_reward:.2}, \
         {stopped} stopped by a policy",
        success_rate * 100.0
    )?;
    out.flush()
}

/// A table with the highest success rate first.
fn write_rates(out: &mut impl Write, kind: &str, rates: &BTreeMap<String, Rate>) -> io::Result<()> {
    let mut rates: Vec<_> = rates.iter().collect();
    rates.sort_by(|(_, a), (_, b)| b.success_rate.total_cmp(&a.success_rate));
    let rows = rates.iter().take(SCENARIOS_SHOWN).map(|(name, rate)| {
        vec![
            (*name).clone(),
            format!("{}/{}", rate.successes, rate.episodes),
            format!("{:3.0}%", rate.success_rate * 100.0),
            format!("{:5.2}", rate.mean_reward),
            rate.stopped.to_string(),
        ]
    });
    table::write(out, &[kind, "succeeded", "rate", "reward", "stopped"], rows)?;
    if rates.len() > SCENARIOS_SHOWN {
        writeln!(out, "and {} more: --format json has all", rates.len() - SCENARIOS_SHOWN)?;
    }
    writeln!(out)
}
