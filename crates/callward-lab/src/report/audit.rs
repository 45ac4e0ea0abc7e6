//! The report of `audit`: findings by rule, and conversations as timelines.

use std::cmp::Reverse;

use callward_core::{Audit, Conversation, Policy, Status, Verdict};
use serde::Serialize;
use serde_json::json;

use super::page::{ReportError, render};
use super::shelf::{Entry, Shelf, Tone};
use super::timeline::{NAME, Timeline};
use crate::census::{Absence, Coverage};
use crate::eval::clip;

/// In how many conversations a rule fared each way.
#[derive(Debug, Default, Serialize)]
struct RuleCounts {
    id: String,
    because: String,
    applied: u64,
    violated: u64,
    ambiguous: u64,
    warned: u64,
}

/// The report of an audit. Its memory does not grow with the number of conversations.
#[derive(Debug)]
pub struct AuditReport {
    policy: Policy,
    /// In the order of the policy's rules.
    rules: Vec<RuleCounts>,
    compliant: u64,
    ambiguous: u64,
    violations: u64,
    errors: u64,
    absences: Vec<Absence>,
    shelf: Shelf,
}

impl AuditReport {
    /// An empty report on `policy`.
    pub fn new(policy: &Policy) -> Self {
        let rules = policy.rules().iter().map(|rule| RuleCounts {
            id: rule.id().to_owned(),
            because: policy.redact(rule.because()).into_owned(),
            ..RuleCounts::default()
        });
        Self {
            policy: policy.clone(),
            rules: rules.collect(),
            compliant: 0,
            ambiguous: 0,
            violations: 0,
            errors: 0,
            absences: Vec::new(),
            shelf: Shelf::default(),
        }
    }

    /// Counts a conversation, and keeps a redacted timeline of it while there is room.
    pub fn add(&mut self, conversation: &Conversation, audit: &Audit) {
        *match audit.verdict {
            Verdict::Compliant => &mut self.compliant,
            Verdict::Ambiguous => &mut self.ambiguous,
            Verdict::Violation => &mut self.violations,
        } += 1;
        let mut topics = Vec::new();
        for (index, rule) in self.rules.iter_mut().enumerate() {
            let own = audit.findings.iter().filter(|finding| finding.rule == rule.id);
            let worst = own.map(|finding| finding.status).max();
            rule.applied += u64::from(worst.is_some() || audit.triggered.get(index) == Some(&true));
            *match worst {
                Some(Status::Violated) => &mut rule.violated,
                Some(Status::Ambiguous) => &mut rule.ambiguous,
                Some(Status::Warned) => &mut rule.warned,
                None => continue,
            } += 1;
            topics.push(rule.id.as_str());
        }
        self.shelf.offer(!audit.findings.is_empty(), &topics, || Entry {
            title: clip(&self.policy.redact(&conversation.id), NAME).into_owned(),
            status: audit.verdict.name().to_owned(),
            tone: audit.verdict.into(),
            topics: topics.iter().map(|rule| (*rule).to_owned()).collect(),
            remark: topics.join(", "),
            timeline: Timeline::new(conversation, &audit.findings, &self.policy),
        });
    }

    /// Counts a part of the input that could not be read, so that the page says it is incomplete.
    pub fn add_error(&mut self) {
        self.errors += 1;
    }

    /// Counts a rule whose tools are never called as never applied, and keeps what is said of those tools.
    pub fn cover(&mut self, coverage: &Coverage) {
        for rule in self.rules.iter_mut().filter(|rule| coverage.is_untested(&rule.id)) {
            rule.applied = rule.violated + rule.ambiguous + rule.warned;
        }
        self.absences.clone_from(&coverage.absences);
    }

    /// The page.
    pub fn html(&self) -> Result<String, ReportError> {
        let mut rules: Vec<_> = self.rules.iter().collect();
        rules.sort_by_key(|rule| Reverse((rule.violated, rule.ambiguous, rule.warned)));
        let data = json!({
            "about": [["Policy", self.policy.name()]],
            "compliant": self.compliant,
            "ambiguous": self.ambiguous,
            "violations": self.violations,
            "errors": self.errors,
            "rules": rules,
            "absences": self.absences.iter().map(Absence::to_string).collect::<Vec<_>>(),
            "shelf": self.shelf,
        });
        render("audit.html", &data)
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Compliant => Self::Good,
            Verdict::Ambiguous => Self::Doubt,
            Verdict::Violation => Self::Bad,
        }
    }
}
