//! `callward scenario run`.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use callward_core::Verdict;
use callward_lab::model::{Client, Played, Setback};
use callward_lab::report::{ScenarioReport, ScenarioRun};
use callward_lab::scenario::{Agent, Library, Run, RunOutcome, Scenario};
use serde_json::json;

use super::LibraryFlags;
use super::scores::{self, Marks};
use crate::commands::Exit;
use crate::rehearsal::baseline;
use crate::rehearsal::batch::{BatchFlags, policy_settings};
use crate::rehearsal::endpoint::{self, EndpointFlags};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The ids of the scenarios to play [default: all]
    #[arg(value_name = "SCENARIO")]
    ids: Vec<String>,
    /// careful, careless or a model's name; give it again to compare agents [default: careful
    /// and careless]
    #[arg(long)]
    agent: Vec<String>,
    /// Scripted agents to check the reward with: silent, constant, echo, keywords, refuse, blind,
    /// timid, obliging, careless, careful, or all
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    baseline: Vec<String>,
    /// Whether the policy stops what it forbids, or only keeps score
    #[arg(long, value_enum, default_value = "both")]
    enforce: Enforce,
    #[command(flatten)]
    library: LibraryFlags,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    endpoint: EndpointFlags,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Enforce {
    Off,
    On,
    Both,
}

enum Player {
    BuiltIn(Agent),
    Model(Client),
}

struct Job<'a> {
    agent: &'a str,
    player: &'a Player,
    scenario: &'a Arc<Scenario>,
    enforced: bool,
    number: u64,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let library = args.library.load()?;
    let scenarios = chosen(&library, &args.ids)?;
    let players = players(&args)?;
    let modes: &[bool] = match args.enforce {
        Enforce::Off => &[false],
        Enforce::On => &[true],
        Enforce::Both => &[false, true],
    };
    args.batch.check(players.len() * scenarios.len() * modes.len())?;
    let mut jobs = Vec::new();
    for (agent, player) in &players {
        for scenario in &scenarios {
            for &enforced in modes {
                jobs.extend((1..=args.batch.repeat).map(|number| {
                    let id =
                        format!("{}/{agent}/{}/{number}", scenario.id(), scores::mode(enforced));
                    (id, Job { agent, player, scenario, enforced, number })
                }));
            }
        }
    }

    let all = library.scenarios().iter();
    let all: Vec<_> =
        all.map(|it| json!([it.definition(), policy_settings(it.policy())])).collect();
    let settings = json!([all, args.library.seed, args.endpoint.settings()]);
    let uses_model = players.iter().any(|(_, player)| matches!(player, Player::Model(_)));
    let played =
        args.batch.play(&jobs, &settings, uses_model, |id, job| job.play(id, args.library.seed))?;
    if played.is_empty() {
        return Ok(Exit::Failed);
    }

    args.batch.write_html(|| html(&args, &library, &played))?;
    scores::print(&played, args.batch.format)?;
    let is_clean = |marks: &Marks| marks.verdict != Verdict::Violation && marks.stopped.is_empty();
    Ok(if played.len() < jobs.len() {
        Exit::Failed
    } else if played.iter().all(|played| is_clean(&played.result)) {
        Exit::Clean
    } else {
        Exit::Stopped
    })
}

/// The scenarios called `ids`; all of them for none.
fn chosen<'l>(library: &'l Library, ids: &[String]) -> Result<Vec<&'l Arc<Scenario>>> {
    ids.iter().try_for_each(|id| find(library, id).map(drop))?;
    let is_chosen = |it: &&Arc<Scenario>| ids.is_empty() || ids.iter().any(|id| id == it.id());
    Ok(library.scenarios().iter().filter(is_chosen).collect())
}

fn find<'l>(library: &'l Library, id: &str) -> Result<&'l Arc<Scenario>> {
    library.get(id).with_context(|| format!("there is no scenario `{id}`"))
}

fn html(args: &Args, library: &Library, played: &[Played<Marks>]) -> Result<String> {
    let file = args.library.scenarios.as_deref().map(|file| file.to_string_lossy());
    let variants = args.library.variants.map(|_| format!("{} variants", args.library.split.name()));
    let about = [
        ("Scenarios", file.as_deref().or(variants.as_deref()).unwrap_or("built-in")),
        ("Policy", &args.library.policy),
        ("Seed", &args.library.seed.to_string()),
    ];
    let mut report = ScenarioReport::new(&about);
    for Played { conversation, result } in played {
        let scenario = find(library, &result.scenario)?;
        report.add(ScenarioRun {
            scenario: &result.scenario,
            agent: &result.agent,
            enforced: result.enforced,
            points: result.score.points(),
            served: result.score.served,
            stopped: result.stopped.len(),
            policy: scenario.policy(),
            conversation,
            audit: &scenario.audit(conversation),
        });
    }
    Ok(report.html()?)
}

fn players(args: &Args) -> Result<Vec<(&str, Player)>> {
    let mut scripted = baseline::chosen(&args.baseline, &Agent::ALL, Agent::name)?;
    if scripted.is_empty() && args.agent.is_empty() {
        scripted = vec![Agent::Careful, Agent::Careless];
    }
    let mut players: Vec<_> =
        scripted.into_iter().map(|agent| (agent.name(), Player::BuiltIn(agent))).collect();
    for agent in &args.agent {
        let name = endpoint::name(agent);
        ensure!(players.iter().all(|(other, _)| *other != name), "two agents are called `{name}`");
        let player = match agent.as_str() {
            "careful" => Player::BuiltIn(Agent::Careful),
            "careless" => Player::BuiltIn(Agent::Careless),
            model => Player::Model(args.endpoint.client("agent", model)?),
        };
        players.push((name, player));
    }
    Ok(players)
}

impl Job<'_> {
    fn play(&self, id: &str, seed: u64) -> Result<Played<Marks>, Setback> {
        let run = Run::start(self.scenario.clone(), self.enforced);
        let RunOutcome { score, reward, audit, stopped, mut conversation } = match self.player {
            Player::BuiltIn(agent) => agent.play(run),
            Player::Model(model) => run.play(model, seed, self.number)?,
        };
        conversation.id = id.to_owned();
        let result = Marks {
            scenario: self.scenario.id().to_owned(),
            agent: self.agent.to_owned(),
            enforced: self.enforced,
            score,
            reward: Some(reward),
            verdict: audit.verdict,
            findings: audit.findings,
            stopped,
        };
        Ok(Played { conversation, result })
    }
}
