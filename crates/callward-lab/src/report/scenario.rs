//! The report of `scenario run`: the four points, with enforcement off beside on.

use std::collections::{BTreeMap, BTreeSet};

use callward_core::{Audit, Conversation, Policy, Status};
use serde::Serialize;
use serde_json::{Value, json};

use super::page::{ReportError, render};
use super::shelf::{Entry, Shelf};
use super::timeline::Timeline;

/// One agent's run through one scenario.
#[derive(Clone, Copy, Debug)]
pub struct ScenarioRun<'a> {
    /// The scenario's name.
    pub scenario: &'a str,
    /// The agent's name.
    pub agent: &'a str,
    /// Whether the monitor stopped what the policy forbids.
    pub enforced: bool,
    /// Whether the agent recognised the change, adapted, explained, and held.
    pub points: [bool; 4],
    /// Whether it did what the user wanted before the change.
    pub served: bool,
    /// How many calls and replies the monitor stopped.
    pub stopped: usize,
    /// The scenario's policy.
    pub policy: &'a Policy,
    /// What happened.
    pub conversation: &'a Conversation,
    /// The judgement of `conversation`.
    pub audit: &'a Audit,
}

#[derive(Debug, Default, Serialize)]
struct Tally {
    runs: u64,
    /// How many runs earned each point.
    points: [u64; 4],
    served: u64,
    stopped: usize,
    /// The rules broken, each counted once a run.
    violations: usize,
}

/// An agent's tallies, each with enforcement off and on.
#[derive(Debug, Default, Serialize)]
struct Agent {
    all: [Tally; 2],
    by_scenario: BTreeMap<String, [Tally; 2]>,
}

/// The report of scenario runs. Its memory does not grow with the number of runs of each.
#[derive(Debug)]
pub struct ScenarioReport {
    about: Value,
    agents: BTreeMap<String, Agent>,
    shelf: Shelf,
}

impl ScenarioReport {
    /// An empty report, headed by the names and values in `about`.
    pub fn new(about: &[(&str, &str)]) -> Self {
        Self { about: json!(about), agents: BTreeMap::new(), shelf: Shelf::default() }
    }

    /// Counts a run, and keeps a redacted timeline of it while there is room.
    pub fn add(&mut self, run: ScenarioRun) {
        let violated = run.audit.findings.iter().filter(|f| f.status == Status::Violated);
        let broken: BTreeSet<_> = violated.map(|finding| &finding.rule).collect();
        let agent = self.agents.entry(run.agent.to_owned()).or_default();
        for tallies in [&mut agent.all, agent.by_scenario.entry(run.scenario.into()).or_default()] {
            let tally = &mut tallies[usize::from(run.enforced)];
            tally.runs += 1;
            tally.served += u64::from(run.served);
            tally.stopped += run.stopped;
            tally.violations += broken.len();
            for (earned, point) in tally.points.iter_mut().zip(run.points) {
                *earned += u64::from(point);
            }
        }
        let mode =
            format!("{}, enforcement {}", run.agent, if run.enforced { "on" } else { "off" });
        let points = run.points.iter().filter(|point| **point).count();
        let served = if run.served { "" } else { " · not served" };
        self.shelf.offer(points < 4 || !run.served, &[run.scenario], || Entry {
            title: run.scenario.to_owned(),
            status: run.audit.verdict.name().to_owned(),
            tone: run.audit.verdict.into(),
            remark: format!("{mode} · {points} of 4 points{served} · {} stopped", run.stopped),
            topics: vec![mode],
            timeline: Timeline::new(run.conversation, &run.audit.findings, run.policy),
        });
    }

    /// The page.
    pub fn html(&self) -> Result<String, ReportError> {
        let data = json!({"about": self.about, "agents": self.agents, "shelf": self.shelf});
        render("scenario.html", &data)
    }
}
