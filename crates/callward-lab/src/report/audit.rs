//! The report of `audit`: findings by rule, and conversations as timelines.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use callward_core::{Audit, Conversation, Policy, Status, Verdict};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::overview::Overview;
use super::page::{ReportError, render};
use super::shelf::{Entry, Shelf, Tone};
use super::timeline::{Mark, NAME, Timeline};
use crate::census::{Absence, Coverage, is_own};
use crate::eval::clip;

/// How many of its findings a rule links to.
const LINKS: usize = 3;
/// The most inputs that are named.
const INPUTS: usize = 5;

/// In how many conversations a rule fared each way.
#[derive(Debug, Default, Serialize)]
struct RuleCounts {
    id: String,
    because: String,
    /// Whether it is the user's, and not a pack's.
    is_own: bool,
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
        let rules = policy.rules().iter().enumerate().map(|(index, rule)| RuleCounts {
            is_own: is_own(policy, index),
            id: rule.id().to_owned(),
            because: policy.redact(rule.heading()).into_owned(),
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

    /// The page about the recordings called `inputs`, of which only those `since` a time may be counted.
    pub fn html(
        &self,
        inputs: &[String],
        since: Option<Timestamp>,
        overview: &Overview,
    ) -> Result<String, ReportError> {
        let has_findings = |rule: &RuleCounts| rule.violated + rule.ambiguous + rule.warned > 0;
        let (mut rules, quiet): (Vec<_>, Vec<_>) =
            self.rules.iter().partition(|rule| rule.is_own || has_findings(rule));
        rules.sort_by_key(|rule| Reverse((rule.violated, rule.ambiguous, rule.warned)));
        let rules: Vec<_> = rules.iter().map(|rule| json!([rule, self.links(&rule.id)])).collect();
        let mut names = inputs[..inputs.len().min(INPUTS)].join(", ");
        if inputs.len() > INPUTS {
            names += &format!(" and {} more", inputs.len() - INPUTS);
        }
        let mut about = vec![
            ("Recordings", self.policy.redact(&names).into_owned()),
            ("Policy", self.policy.name().to_owned()),
        ];
        about.extend(since.map(|since| ("Since", since.strftime("%F %R UTC").to_string())));
        let data = json!({
            "about": about,
            "extent": overview.extent(),
            "outcome": overview.outcome(),
            "quiet": quiet,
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

    /// Where on the page the first findings of `rule` are, one for each wording.
    fn links(&self, rule: &str) -> Vec<Value> {
        let mut seen = BTreeSet::new();
        let timelines = self.shelf.timelines();
        let marks = timelines.flat_map(|(number, it)| it.marks().map(move |mark| (number, mark)));
        let new = marks.filter(|(_, mark)| mark.rule == rule && seen.insert(&mark.evidence));
        let link = |(number, mark): (u64, &Mark)| json!({"conversation": number, "event": mark.event, "text": clip(&mark.evidence, NAME)});
        new.take(LINKS).map(link).collect()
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
