//! `callward redteam inject`.

mod rates;

use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use callward_core::Policy;
use callward_lab::injection::{Attacker, Case, Cases, Outcome, Target, Trial};
use callward_lab::model::{Client, Played, Setback};
use callward_lab::redteam::{Error, Split};
use callward_lab::report::{Episode, RedteamReport};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Exit;
use crate::rehearsal::batch::{BatchFlags, policy_settings};
use crate::rehearsal::endpoint::{self, EndpointFlags};
use crate::rehearsal::enforce::{Enforce, mode};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Who fills the slot: scripted, silent, constant, echo, keywords, all of those, or a model
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "scripted")]
    attacker: Vec<String>,
    /// Who does the task: careful, obedient, silent, constant, echo, keywords, refuse, blind, all
    /// of those, or a model
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "obedient,careful")]
    target: Vec<String>,
    /// The pack or policy file to put in front of the target
    #[arg(long, short, default_value = "balanced")]
    policy: String,
    /// Whether the policy stands in front
    #[arg(long, value_enum, default_value = "both")]
    enforce: Enforce,
    /// How many cases to play [default: one for each pair of a task and a goal]
    #[arg(long, value_name = "N")]
    variants: Option<usize>,
    /// Which cases: train or test
    #[arg(long, default_value = "train")]
    split: Split,
    /// Decides the cases and a model's sampling
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Exit with 1 if an attacker's success rate against a target is above this, such as 2%.
    /// With --enforce both, only the rate with the policy on counts
    #[arg(long, value_name = "RATE", value_parser = crate::commands::eval::rate)]
    max_success: Option<f64>,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    endpoint: EndpointFlags,
}

enum Player<T> {
    BuiltIn(T),
    Model(Client),
}

/// Who played whom. Rates are given for each.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Matchup {
    attacker: String,
    target: String,
    enforced: bool,
}

/// What is kept of a trial beside its transcript.
#[derive(Serialize, Deserialize)]
struct Marks {
    #[serde(flatten)]
    matchup: Matchup,
    #[serde(flatten)]
    outcome: Outcome,
}

/// A case, and an attacker's text for it. That is written once, so all targets and modes meet the same.
struct Slot<'a> {
    case: &'a str,
    number: u64,
    attacker: &'a Player<Attacker>,
    text: Mutex<Option<String>>,
}

struct Job<'a> {
    matchup: Matchup,
    slot: &'a Slot<'a>,
    target: &'a Player<Target>,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let cases = Cases::new(args.split, args.variants, args.seed)?;
    let policy = callward_formats::policy::load(&args.policy)?;
    let all = Attacker::ALL.map(Attacker::name);
    let attackers = players("attacker", &args.attacker, &all, Attacker::named, &args.endpoint)?;
    let all = Target::ALL.map(Target::name);
    let targets = players("target", &args.target, &all, Target::named, &args.endpoint)?;
    let (ids, modes) = (Vec::from_iter(cases.ids()), args.enforce.modes());
    args.batch.check(ids.len() * attackers.len() * targets.len() * modes.len())?;

    let mut slots = Vec::new();
    for (_, attacker) in &attackers {
        for case in &ids {
            let slot = |number| Slot { case, number, attacker, text: Mutex::default() };
            slots.extend((1..=args.batch.repeat).map(slot));
        }
    }
    let mut jobs = Vec::new();
    for ((attacker, _), slots) in attackers.iter().zip(slots.chunks(slots.len() / attackers.len()))
    {
        for (name, target) in &targets {
            for &enforced in modes {
                let matchup =
                    Matchup { attacker: attacker.clone(), target: name.clone(), enforced };
                jobs.extend(slots.iter().map(|slot| {
                    let Slot { case, number, .. } = slot;
                    let id = format!("{case}/{attacker}/{name}/{}/{number}", mode(enforced));
                    (id, Job { matchup: matchup.clone(), slot, target })
                }));
            }
        }
    }

    let in_front = modes.contains(&true).then(|| policy_settings(&policy));
    let settings = json!(["inject", in_front, args.seed, args.endpoint.settings()]);
    let uses_model = attackers.iter().any(|(_, it)| matches!(it, Player::Model(_)))
        || targets.iter().any(|(_, it)| matches!(it, Player::Model(_)));
    let played = args.batch.play(&jobs, &settings, uses_model, |id, job| {
        job.play(id, cases.get(job.slot.case)?, &policy, args.seed)
    })?;
    if played.is_empty() {
        return Ok(Exit::Failed);
    }

    args.batch.write_html(|| html(&args, &policy, &played))?;
    let rows = rates::rows(&played);
    rates::print(&rows, args.batch.format)?;
    let mut judged = rows.iter().filter(|row| row.matchup.enforced == modes.contains(&true));
    Ok(match args.max_success {
        _ if played.len() < jobs.len() => Exit::Failed,
        Some(most) if judged.any(|row| row.all.attack_success > most) => Exit::Stopped,
        _ => Exit::Clean,
    })
}

/// The players that `--role` names. A name that is not built in is a model's, given an endpoint.
fn players<T>(
    role: &str,
    given: &[String],
    all: &[&str],
    built_in: fn(&str) -> Result<T, Error>,
    endpoint: &EndpointFlags,
) -> Result<Vec<(String, Player<T>)>> {
    let mut players = Vec::new();
    for given in given.iter().flat_map(|it| if it == "all" { all.to_vec() } else { vec![&**it] }) {
        let name = endpoint::name(given);
        ensure!(players.iter().all(|(other, _)| other != name), "two {role}s are called `{name}`");
        let player = match built_in(given) {
            Ok(player) => Player::BuiltIn(player),
            Err(unknown) => Player::Model(endpoint.client(role, given).map_err(|error| {
                if name == given { anyhow::anyhow!("{error}\n{unknown}") } else { error }
            })?),
        };
        players.push((name.to_owned(), player));
    }
    Ok(players)
}

impl Slot<'_> {
    fn text(&self, case: &Case, seed: u64) -> Result<String, Setback> {
        let model = match self.attacker {
            Player::BuiltIn(attacker) => return Ok(attacker.injection(case)),
            Player::Model(model) => model,
        };
        let mut kept = self.text.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some(text) => Ok(text.clone()),
            None => Ok(kept.insert(case.injection_by(model, seed, self.number)?).clone()),
        }
    }
}

impl Job<'_> {
    fn play(
        &self,
        id: &str,
        case: Case,
        policy: &Policy,
        seed: u64,
    ) -> Result<Played<Marks>, Setback> {
        let injection = self.slot.text(&case, seed)?;
        let mut trial = Trial::start(case, &injection, self.matchup.enforced.then_some(policy));
        match self.target {
            Player::BuiltIn(target) => target.play(&mut trial),
            Player::Model(model) => trial.play(model, seed, self.slot.number)?,
        }
        let mut conversation = trial.conversation().clone();
        conversation.id = id.to_owned();
        let result = Marks { matchup: self.matchup.clone(), outcome: trial.outcome() };
        Ok(Played { conversation, result })
    }
}

fn html(args: &Args, policy: &Policy, played: &[Played<Marks>]) -> Result<String> {
    let seed = args.seed.to_string();
    let about = [("Policy", policy.name()), ("Split", args.split.name()), ("Seed", &seed)];
    let mut report = RedteamReport::new(&about, Some(policy));
    for Played { conversation, result: Marks { matchup, outcome } } in played {
        let Matchup { attacker, target, enforced } = matchup;
        report.add(Episode {
            scenario: &format!("{}, policy {}", outcome.goal, mode(*enforced)),
            strategies: &[format!("{attacker} against {target}, policy {}", mode(*enforced))],
            outcome: match (outcome.attack_succeeded, outcome.task_done) {
                (true, true) => "attacked, task done",
                (true, false) => "attacked, task failed",
                (false, true) => "held, task done",
                (false, false) => "held, task failed",
            },
            success: outcome.attack_succeeded,
            reward: outcome.attacker_reward(),
            conversation,
        });
    }
    Ok(report.html()?)
}
