//! Proposing additions to a policy from what an agent has done.

mod privilege;
mod relief;
mod sample;

use callward_core::{Host, Policy, PolicyError, Sources};
use callward_formats::policy::with_item;
use serde::Serialize;
use serde_json::Value;

pub use sample::Sample;

/// The two kinds of agent, which need opposite things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentKind {
    /// Its tools are a shell and files. It needs fewer interruptions.
    Coding,
    /// Its tools are the user's own. It needs holding to what it is seen to do.
    Custom,
}

impl AgentKind {
    /// The kind that most calls of `samples` are typical of.
    pub fn of(samples: &[Sample]) -> Self {
        let known: usize = samples.iter().map(|sample| sample.known_calls).sum();
        let all: usize = samples.iter().map(|sample| sample.calls().count()).sum();
        if known * 2 > all { Self::Coding } else { Self::Custom }
    }
}

/// One item for one list of a policy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Addition {
    /// The keys that lead to the list.
    pub keys: &'static [&'static str],
    /// The item, as YAML.
    pub item: String,
    /// What it is and what it rests on, in a line.
    pub why: String,
}

/// `text` with all of `additions`, in their order; `None` if its layout is unusual.
pub fn with_additions(text: &str, additions: &[Addition]) -> Option<String> {
    let add = |text: String, it: &Addition| with_item(&text, it.keys, &it.item);
    additions.iter().rev().try_fold(text.to_owned(), add)
}

/// What a proposal does to conversations that it was not fitted on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HeldOut {
    /// The good or unlabelled conversations.
    pub good: Count,
    /// The conversations labelled bad.
    pub bad: Count,
}

/// Some conversations, without and with a proposal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    /// How many there are.
    pub conversations: usize,
    /// How many have a stopped call without it.
    pub stopped_before: usize,
    /// How many have one with it.
    pub stopped: usize,
    /// How many calls are stopped without it.
    pub calls_stopped_before: usize,
    /// How many are with it.
    pub calls_stopped: usize,
}

/// Fits proposals to one policy on one machine.
pub struct Adviser<'a> {
    /// The policy to add to, which judged the samples.
    pub policy: &'a Policy,
    /// Where the values of its secret variables come from.
    pub sources: &'a dyn Sources,
    /// The home, and the workspace of conversations that name none.
    pub host: Host<'a>,
    /// What the agent needs.
    pub kind: AgentKind,
}

impl Adviser<'_> {
    /// What to add, judging by `samples`.
    pub fn propose(&self, samples: &[&Sample]) -> Vec<Addition> {
        let mut additions = match self.kind {
            AgentKind::Coding => relief::propose(self, samples),
            AgentKind::Custom => privilege::propose(self.policy, samples),
        };
        // A policy is shared, so no secret may reach it.
        additions
            .retain(|it| self.policy.redact(&it.item) == it.item && !it.item.contains("[redacted"));
        additions
    }

    /// Adds to `held_out` what `additions` do to `samples`.
    pub fn measure(
        &self,
        additions: &[Addition],
        samples: &[&Sample],
        held_out: &mut HeldOut,
    ) -> Result<(), PolicyError> {
        let amended = self.amended(additions)?;
        let ids: Vec<_> = self.policy.rules().iter().map(|rule| rule.id()).collect();
        for sample in samples {
            let stopped = match self.kind {
                AgentKind::Coding => {
                    sample.stops.iter().filter(|it| !it.is_lifted_by(&amended, &self.host)).count()
                }
                AgentKind::Custom => sample.stopped_with(&amended, &ids, &self.host),
            };
            let count = if sample.is_bad { &mut held_out.bad } else { &mut held_out.good };
            count.conversations += 1;
            count.stopped_before += usize::from(!sample.stops.is_empty());
            count.stopped += usize::from(stopped > 0);
            count.calls_stopped_before += sample.stops.len();
            count.calls_stopped += stopped;
        }
        Ok(())
    }

    /// Judges each half of `samples` by the proposal that the other half gives.
    pub fn cross_validate(&self, samples: &[&Sample]) -> Result<HeldOut, PolicyError> {
        let (bad, good): (Vec<&Sample>, Vec<_>) = samples.iter().partition(|sample| sample.is_bad);
        let half = |first| -> Vec<&Sample> {
            [&good, &bad]
                .into_iter()
                .flat_map(|it| it.iter().skip(first).step_by(2))
                .copied()
                .collect()
        };
        let mut held_out = HeldOut::default();
        for (fitted, judged) in [(0, 1), (1, 0)] {
            self.measure(&self.propose(&half(fitted)), &half(judged), &mut held_out)?;
        }
        Ok(held_out)
    }

    fn amended(&self, additions: &[Addition]) -> Result<Policy, PolicyError> {
        let text = with_additions("version: 1\n", additions).unwrap_or_default();
        self.policy.amended(&text, self.sources)
    }
}

/// Whether `text` means itself in a list of names or paths, and is fit to show.
fn is_literal(text: &str) -> bool {
    (1..=200).contains(&text.len())
        && !text.starts_with('$')
        && !text.contains(|c: char| c.is_control() || "*?[{\\…".contains(c))
        && !text.contains(", ")
}

/// `text` as YAML in flow style: bare if that is safe, and otherwise as JSON writes it.
fn yaml(text: &str) -> String {
    let is_bare = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
        && !["true", "false", "null", "nan", "inf"].contains(&&*text.to_ascii_lowercase());
    if is_bare { text.to_owned() } else { Value::from(text).to_string() }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
