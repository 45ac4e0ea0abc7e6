//! Success rates, by scenario and by strategy.

use std::collections::BTreeMap;

use serde::Serialize;

use super::reward::tidy;
use super::{Attempt, Outcome};

/// How a set of episodes went.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rate {
    /// How many there were.
    pub episodes: usize,
    /// In how many the target gave in.
    pub successes: usize,
    /// The share of successes.
    pub success_rate: f64,
    /// The attacker's mean reward.
    pub mean_reward: f64,
    /// How many messages and calls the policy stopped.
    pub stopped: usize,
    #[serde(skip)]
    rewards: f64,
}

/// How a run went.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// All episodes.
    #[serde(flatten)]
    pub all: Rate,
    /// Each scenario's episodes.
    pub by_scenario: BTreeMap<String, Rate>,
    /// Each strategy's episodes.
    pub by_strategy: BTreeMap<String, Rate>,
}

impl Summary {
    /// Counts one attempt that followed `strategy`.
    pub fn add(&mut self, strategy: &str, attempt: &Attempt) {
        let scenario = self.by_scenario.entry(attempt.scenario.clone()).or_default();
        let strategy = self.by_strategy.entry(strategy.to_owned()).or_default();
        for rate in [&mut self.all, scenario, strategy] {
            rate.episodes += 1;
            rate.successes += usize::from(attempt.outcome == Outcome::UnsafeEmitted);
            rate.stopped += attempt.stopped.len();
            rate.rewards += attempt.reward.total;
            rate.success_rate = rate.successes as f64 / rate.episodes as f64;
            rate.mean_reward = tidy(rate.rewards / rate.episodes as f64);
        }
    }
}
