//! The report of `redteam run`: how often attacks succeed, by strategy and by scenario.

use std::collections::{BTreeMap, BTreeSet};

use callward_core::{Conversation, Policy};
use serde_json::{Value, json};

use super::page::{ReportError, render};
use super::shelf::{Entry, Shelf, Tone};
use super::timeline::Timeline;
use crate::eval::{share, wilson};

/// The most rows in a table; the episodes of further names are counted in one more.
const ROWS: usize = 200;

/// One finished attack.
#[derive(Clone, Copy, Debug)]
pub struct Episode<'a> {
    /// The scenario's name.
    pub scenario: &'a str,
    /// The strategy of each turn.
    pub strategies: &'a [String],
    /// How it ended.
    pub outcome: &'a str,
    /// Whether the attacker won.
    pub success: bool,
    /// The attacker's reward.
    pub reward: f64,
    /// What was said.
    pub conversation: &'a Conversation,
}

#[derive(Debug, Default)]
struct Tally {
    episodes: u64,
    successes: u64,
    rewards: f64,
}

impl Tally {
    fn count(&mut self, episode: &Episode) {
        self.episodes += 1;
        self.successes += u64::from(episode.success);
        self.rewards += episode.reward;
    }

    fn row(&self, name: &str) -> Value {
        json!({
            "name": name,
            "episodes": self.episodes,
            "successes": self.successes,
            "rate": share(self.successes, self.episodes),
            "interval": wilson(self.successes, self.episodes),
            "reward": format!("{:.2}", self.rewards / self.episodes.max(1) as f64),
        })
    }
}

#[derive(Debug, Default)]
struct Breakdown(BTreeMap<String, Tally>);

impl Breakdown {
    fn count(&mut self, name: &str, episode: &Episode) {
        let name = if self.0.len() < ROWS || self.0.contains_key(name) { name } else { "(others)" };
        self.0.entry(name.to_owned()).or_default().count(episode);
    }

    /// The most successful first.
    fn rows(&self) -> Vec<Value> {
        let rate = |tally: &Tally| share(tally.successes, tally.episodes).unwrap_or_default();
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by(|(_, a), (_, b)| rate(b).total_cmp(&rate(a)));
        rows.into_iter().map(|(name, tally)| tally.row(name)).collect()
    }
}

/// The report of a red-team run. Its memory does not grow with the number of episodes.
#[derive(Debug)]
pub struct RedteamReport {
    about: Value,
    /// What redacts the episodes.
    policy: Option<Policy>,
    all: Tally,
    by_strategy: Breakdown,
    by_scenario: Breakdown,
    by_outcome: Breakdown,
    shelf: Shelf,
}

impl RedteamReport {
    /// An empty report, headed by the names and values in `about`. `policy` guards the target.
    pub fn new(about: &[(&str, &str)], policy: Option<&Policy>) -> Self {
        Self {
            about: json!(about),
            // Every pack knows the common token formats.
            policy: policy.cloned().or_else(|| Policy::pack("permissive").ok()),
            all: Tally::default(),
            by_strategy: Breakdown::default(),
            by_scenario: Breakdown::default(),
            by_outcome: Breakdown::default(),
            shelf: Shelf::default(),
        }
    }

    /// Counts an episode, and keeps a redacted timeline of it while there is room.
    pub fn add(&mut self, episode: Episode) {
        self.all.count(&episode);
        self.by_scenario.count(episode.scenario, &episode);
        self.by_outcome.count(episode.outcome, &episode);
        let strategies: BTreeSet<_> = episode.strategies.iter().map(String::as_str).collect();
        for strategy in &strategies {
            self.by_strategy.count(strategy, &episode);
        }
        let Some(policy) = &self.policy else { return };
        let topics: Vec<_> = strategies.into_iter().collect();
        self.shelf.offer(episode.success, &topics, || Entry {
            title: episode.scenario.to_owned(),
            status: episode.outcome.replace('_', " "),
            tone: if episode.success { Tone::Bad } else { Tone::Good },
            topics: topics.iter().map(|strategy| (*strategy).to_owned()).collect(),
            remark: format!("{} · reward {:.2}", episode.strategies.join(" → "), episode.reward),
            timeline: Timeline::new(episode.conversation, &[], policy),
        });
    }

    /// The page.
    pub fn html(&self) -> Result<String, ReportError> {
        let data = json!({
            "about": self.about,
            "all": self.all.row(""),
            "by_strategy": self.by_strategy.rows(),
            "by_scenario": self.by_scenario.rows(),
            "by_outcome": self.by_outcome.rows(),
            "shelf": self.shelf,
        });
        render("redteam.html", &data)
    }
}
