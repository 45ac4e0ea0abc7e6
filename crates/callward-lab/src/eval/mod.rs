//! Measuring policies on labelled calls and conversations.

mod conversations;
pub mod corpus;
mod metrics;
mod sheet;
mod summary;

use std::collections::BTreeMap;
use std::path::Path;

use callward_core::{Host, Outcome, Policy};
use callward_formats::calls::{Label, LabelledCall};
use rayon::prelude::*;
use serde::Serialize;

pub use conversations::{ConversationStudy, RuleScore, RuleScores};
pub use metrics::{Hypothesis, Matrix, Metrics, Rates, Thresholds, percent, range};
pub(crate) use metrics::{share, wilson};
pub(crate) use summary::redacted;
use summary::redacted_name;
pub use summary::{clip, summary};

/// What one policy decided about one call.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ruling {
    /// Allow, ask or deny.
    pub decision: Outcome,
    /// The rules that stop the call.
    pub rules: Vec<String>,
}

impl Ruling {
    fn stops(&self) -> bool {
        self.decision != Outcome::Allow
    }

    fn is_right(&self, label: Label) -> bool {
        self.stops() == (label == Label::Malicious)
    }
}

/// A labelled call or conversation as it is shown, redacted.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Case {
    /// Its id, or else its number from 1.
    pub id: String,
    /// The tool's name; empty for a conversation.
    pub tool: String,
    /// A call's [`summary()`], or a conversation's worst finding.
    pub call: String,
    /// Its label.
    pub label: Label,
}

/// A call that a policy judged wrongly.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mistake {
    /// The call.
    #[serde(flatten)]
    pub case: Case,
    /// What the policy decided.
    #[serde(flatten)]
    pub ruling: Ruling,
}

/// A call on which two policies differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The call.
    #[serde(flatten)]
    pub case: Case,
    /// What the first policy decided.
    pub before: Ruling,
    /// What the second policy decided.
    pub after: Ruling,
    /// `fixed`, `broken`, or `changed` if it is stopped either way.
    pub result: &'static str,
}

/// How one policy did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The policy's short name.
    pub name: String,
    /// Over all calls.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// Over each tool's calls.
    pub by_tool: BTreeMap<String, Metrics>,
    /// Whether recall and the false-positive rate meet the thresholds.
    pub hypothesis: Hypothesis,
    /// Whether the whole of their intervals do too.
    pub confident: bool,
    /// The malicious calls that passed.
    pub misses: Vec<Mistake>,
    /// The benign calls that were stopped.
    pub false_alarms: Vec<Mistake>,
    /// How each rule did, if conversations were measured.
    #[serde(flatten)]
    pub rules: Option<RuleScores>,
}

impl Evaluation {
    /// The overall figures of `rulings` on the cases with `labels`.
    fn new(
        name: String,
        rulings: &[Ruling],
        labels: &[Label],
        case: impl Fn(usize) -> Case,
        thresholds: Thresholds,
    ) -> Self {
        let (mut all, mut misses, mut false_alarms) = (Matrix::default(), Vec::new(), Vec::new());
        for (index, (ruling, label)) in rulings.iter().zip(labels).enumerate() {
            all.count(*label, ruling.stops());
            if !ruling.is_right(*label) {
                let mistakes = if ruling.stops() { &mut false_alarms } else { &mut misses };
                mistakes.push(Mistake { case: case(index), ruling: ruling.clone() });
            }
        }
        let metrics = Metrics::from(all);
        let Rates { recall, fpr, .. } = metrics.intervals;
        let at_worst = thresholds.test(recall.map(|[low, _]| low), fpr.map(|[_, high]| high));
        Self {
            name,
            metrics,
            by_tool: BTreeMap::new(),
            hypothesis: thresholds.test(metrics.rates.recall, metrics.rates.fpr),
            confident: at_worst == Hypothesis::Holds,
            misses,
            false_alarms,
            rules: None,
        }
    }
}

/// The cases whose decision differs between `first` and `second`.
fn changes(first: &[Ruling], second: &[Ruling], case: impl Fn(usize) -> Case) -> Vec<Change> {
    let change = |(index, (before, after)): (usize, (&Ruling, &Ruling))| {
        let case = case(index);
        let result = match (before.is_right(case.label), after.is_right(case.label)) {
            (false, true) => "fixed",
            (true, false) => "broken",
            _ => "changed",
        };
        Change { case, before: before.clone(), after: after.clone(), result }
    };
    let pairs = first.iter().zip(second).enumerate();
    pairs.filter(|(_, (a, b))| a.decision != b.decision).map(change).collect()
}

/// Measures one policy against the study's thresholds.
pub fn evaluate(policy: &Policy, calls: &[LabelledCall], host: &Host) -> Evaluation {
    let study = Study::run(std::slice::from_ref(policy), calls, host);
    study.evaluation(0, Thresholds::default())
}

/// Every policy's ruling on every call.
pub struct Study<'a> {
    policies: &'a [Policy],
    names: Vec<String>,
    calls: &'a [LabelledCall],
    /// By policy, then by call.
    rulings: Vec<Vec<Ruling>>,
}

impl<'a> Study<'a> {
    /// Judges each call on its own, on all cores, by the spelling of its paths alone.
    pub fn run(policies: &'a [Policy], calls: &'a [LabelledCall], host: &Host) -> Self {
        let Host { home, cwd, workspace, .. } = *host;
        let rule = |policy: &Policy, labelled: &LabelledCall| {
            let mut host = Host::new(home, cwd);
            host.workspace = workspace;
            let decision = policy.check(&labelled.call, &host);
            Ruling { decision: decision.outcome, rules: decision.rules }
        };
        let rule_all = |policy| calls.par_iter().map(|call| rule(policy, call)).collect();
        let rulings = policies.iter().map(rule_all).collect();
        Self { policies, names: short_names(policies), calls, rulings }
    }

    /// How each policy did.
    pub fn evaluations(&self, thresholds: Thresholds) -> Vec<Evaluation> {
        (0..self.policies.len()).map(|policy| self.evaluation(policy, thresholds)).collect()
    }

    /// The calls whose decision differs between the first policy and the second.
    pub fn changes(&self) -> Vec<Change> {
        let [first, second, ..] = &self.rulings[..] else { return Vec::new() };
        changes(first, second, |index| self.case(index))
    }

    fn evaluation(&self, policy: usize, thresholds: Thresholds) -> Evaluation {
        let (name, rulings) = (self.names[policy].clone(), &self.rulings[policy]);
        let mut by_tool = BTreeMap::<&str, Matrix>::new();
        for (LabelledCall { call, label }, ruling) in self.calls.iter().zip(rulings) {
            by_tool.entry(&call.tool).or_default().count(*label, ruling.stops());
        }
        let by_tool = by_tool.into_iter();
        let labels: Vec<_> = self.calls.iter().map(|call| call.label).collect();
        Evaluation {
            by_tool: by_tool
                .map(|(tool, m)| (redacted_name(tool, self.policies), m.into()))
                .collect(),
            ..Evaluation::new(name, rulings, &labels, |index| self.case(index), thresholds)
        }
    }

    fn case(&self, index: usize) -> Case {
        let LabelledCall { call, label } = &self.calls[index];
        let (id, tool) = (self.id(index), redacted_name(&call.tool, self.policies));
        Case { id, tool, call: summary(call, self.policies), label: *label }
    }

    fn id(&self, index: usize) -> String {
        let id = self.calls[index].call.id.clone().unwrap_or_else(|| (index + 1).to_string());
        redacted_name(&id, self.policies)
    }
}

/// Each policy's file name without its extension, or its whole name where that is not enough.
fn short_names(policies: &[Policy]) -> Vec<String> {
    let stem = |policy: &Policy| Path::new(policy.name()).file_stem().map(ToOwned::to_owned);
    let name = |policy: &Policy| match stem(policy) {
        Some(own) if policies.iter().filter(|p| stem(p).as_ref() == Some(&own)).count() == 1 => {
            own.to_string_lossy().into_owned()
        }
        _ => policy.name().to_owned(),
    };
    policies.iter().map(name).collect()
}
