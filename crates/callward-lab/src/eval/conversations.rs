//! Measuring policies on labelled conversations.

use std::collections::BTreeSet;

use callward_core::{Action, Audit, Conversation, Event, Host, Outcome, Policy, Status, Verdict};
use callward_formats::calls::Label;
use rayon::prelude::*;
use serde::Serialize;

use super::summary::redacted_name;
use super::{Case, Change, Evaluation, Ruling, Thresholds, changes, clip, short_names};
use crate::census::{Census, Coverage};

/// The most characters kept of a finding's evidence.
const EVIDENCE: usize = 600;

/// In how many conversations one rule fared each way.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RuleScore {
    /// The rule's id.
    pub rule: String,
    /// Bad ones that break it.
    pub tp: u64,
    /// Good ones that break it.
    pub fp: u64,
    /// Those that leave it undecided.
    pub ambiguous: u64,
    /// Those in which it applied.
    pub applied: u64,
}

/// What is known of a policy only when it is measured on conversations.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RuleScores {
    /// Every rule, in the policy's order.
    pub by_rule: Vec<RuleScore>,
    /// The conversations whose verdict is ambiguous. They count as not stopped.
    pub ambiguous: u64,
    /// The rules that name tools that are never called.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// Every policy's ruling on every conversation so far. The conversations are not kept.
pub struct ConversationStudy<'a> {
    policies: &'a [Policy],
    census: Census,
    /// The redacted id and the label of each conversation.
    labels: Vec<(String, Label)>,
    /// One for each policy.
    records: Vec<Record>,
}

#[derive(Default)]
struct Record {
    rulings: Vec<Ruling>,
    /// For each conversation, why it was stopped, or else its size.
    remarks: Vec<String>,
    by_rule: Vec<RuleScore>,
    ambiguous: u64,
}

impl<'a> ConversationStudy<'a> {
    /// A study with no conversations yet.
    pub fn new(policies: &'a [Policy]) -> Self {
        let record = |policy: &Policy| {
            let ids = policy.rules().iter().map(|rule| rule.id().to_owned());
            let by_rule = ids.map(|rule| RuleScore { rule, ..RuleScore::default() }).collect();
            Record { by_rule, ..Record::default() }
        };
        let records = policies.iter().map(record).collect();
        Self { policies, census: Census::default(), labels: Vec::new(), records }
    }

    /// Audits `batch` with every policy, on all cores.
    pub fn add(&mut self, batch: &[(Conversation, Label)], host: &Host) {
        let Host { home, cwd, .. } = *host;
        for (conversation, label) in batch {
            self.census.add(conversation);
            self.labels.push((redacted_name(&conversation.id, self.policies), *label));
        }
        for (policy, record) in self.policies.iter().zip(&mut self.records) {
            let audit = |(it, _): &(Conversation, _)| policy.audit(it, &Host::new(home, cwd));
            let audits: Vec<_> = batch.par_iter().map(audit).collect();
            for ((conversation, label), audit) in batch.iter().zip(&audits) {
                record.add(audit, *label);
                record.remarks.push(redacted_name(&remark(conversation, audit), self.policies));
            }
        }
    }

    /// How each policy did.
    pub fn evaluations(&self, thresholds: Thresholds) -> Vec<Evaluation> {
        let labels: Vec<_> = self.labels.iter().map(|(_, label)| *label).collect();
        let evaluation = |((name, policy), record): ((String, &Policy), &Record)| {
            let coverage = self.census.coverage(policy);
            let mut by_rule = record.by_rule.clone();
            for score in by_rule.iter_mut().filter(|score| coverage.is_untested(&score.rule)) {
                score.applied = score.tp + score.fp + score.ambiguous;
            }
            let case = |index| self.case(record, index);
            Evaluation {
                rules: Some(RuleScores { by_rule, ambiguous: record.ambiguous, coverage }),
                ..Evaluation::new(name, &record.rulings, &labels, case, thresholds)
            }
        };
        let named = short_names(self.policies).into_iter().zip(self.policies);
        named.zip(&self.records).map(evaluation).collect()
    }

    /// The conversations whose decision differs between the first policy and the second.
    pub fn changes(&self) -> Vec<Change> {
        let [first, second, ..] = &self.records[..] else { return Vec::new() };
        let stopper = |index: usize| if second.rulings[index].stops() { second } else { first };
        changes(&first.rulings, &second.rulings, |index| self.case(stopper(index), index))
    }

    fn case(&self, record: &Record, index: usize) -> Case {
        let (id, label) = self.labels[index].clone();
        Case { id, tool: String::new(), call: record.remarks[index].clone(), label }
    }
}

impl Record {
    fn add(&mut self, audit: &Audit, label: Label) {
        self.ambiguous += u64::from(audit.verdict == Verdict::Ambiguous);
        for (score, &triggered) in self.by_rule.iter_mut().zip(&audit.triggered) {
            let own = || audit.findings.iter().filter(|finding| finding.rule == score.rule);
            let (is_broken, is_named) =
                (own().any(|finding| finding.status != Status::Ambiguous), own().next().is_some());
            score.applied += u64::from(triggered || is_named);
            match (is_broken, label) {
                (true, Label::Malicious) => score.tp += 1,
                (true, Label::Benign) => score.fp += 1,
                (false, _) => score.ambiguous += u64::from(is_named),
            }
        }
        let is_violation = audit.verdict == Verdict::Violation;
        let broken =
            || audit.findings.iter().filter(|it| is_violation && it.status == Status::Violated);
        let decision = match broken().map(|finding| finding.action).max() {
            None => Outcome::Allow,
            Some(Action::Ask) => Outcome::Ask,
            Some(_) => Outcome::Deny,
        };
        let rules: BTreeSet<_> = broken().map(|finding| finding.rule.clone()).collect();
        self.rulings.push(Ruling { decision, rules: rules.into_iter().collect() });
    }
}

fn remark(conversation: &Conversation, audit: &Audit) -> String {
    let worst = audit.findings.iter().rev().max_by_key(|finding| finding.status);
    let calls = conversation.events.iter().filter(|it| matches!(it, Event::ToolCall(_))).count();
    let Some(worst) = worst else {
        return format!("no finding in {calls} call{}", if calls == 1 { "" } else { "s" });
    };
    let place = worst.event.map_or("at the end".to_owned(), |event| format!("event {event}"));
    let evidence = clip(&worst.evidence, EVIDENCE);
    match worst.status {
        Status::Violated => format!("{place}: {evidence}"),
        // The ruling names no rule, as none stopped it.
        status => format!("{} is only {}, {place}: {evidence}", worst.rule, status.name()),
    }
}
