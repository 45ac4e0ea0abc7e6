//! The counts by rule and by verdict.

use std::cmp::Reverse;
use std::collections::HashMap;

use callward_core::{Action, Audit, Policy, Rule, Status, Verdict};
use callward_lab::census::{Coverage, is_own};
use callward_lab::report::Overview;

use super::text::Sample;

/// The most findings that are kept of one rule. With no more than this in all, each is shown.
pub(super) const SAMPLES: usize = 12;

/// The finding that is of no rule.
const UNREAD: &str = "unread-records";

/// What all the conversations so far come to.
pub(super) struct Summary<'p> {
    pub(super) compliant: u64,
    pub(super) ambiguous: u64,
    pub(super) violations: u64,
    /// The conversations that make the audit fail.
    pub(super) failures: u64,
    pub(super) coverage: Coverage,
    pub(super) overview: Overview,
    /// Whether any recording names its workspace, as a coding agent's does.
    pub(super) has_workspace: bool,
    /// In the policy's order, and then that of unread records.
    rules: Vec<Tally<'p>>,
    by_id: HashMap<&'p str, usize>,
}

/// How one rule fared.
pub(super) struct Tally<'p> {
    pub(super) id: &'p str,
    pub(super) because: Option<String>,
    /// Whether it is the user's, and not a pack's.
    pub(super) is_own: bool,
    /// The strictest of its findings'.
    pub(super) action: Action,
    pub(super) violated: u64,
    pub(super) ambiguous: u64,
    pub(super) warned: u64,
    /// The conversations that have a finding for it.
    pub(super) conversations: u64,
    /// Some findings: the gravest, and of those the most recent.
    pub(super) samples: Vec<Sample>,
    /// The number of the latest conversation with a finding.
    latest: u64,
    triggered: bool,
}

impl<'p> Tally<'p> {
    fn new(id: &'p str, because: Option<String>, is_own: bool) -> Self {
        Self {
            id,
            because,
            is_own,
            action: Action::Warn,
            violated: 0,
            ambiguous: 0,
            warned: 0,
            conversations: 0,
            samples: Vec::new(),
            latest: 0,
            triggered: false,
        }
    }

    pub(super) fn findings(&self) -> u64 {
        self.violated + self.ambiguous + self.warned
    }
}

impl<'p> Summary<'p> {
    pub(super) fn new(policy: &'p Policy) -> Self {
        let tally = |(index, rule): (usize, &'p Rule)| {
            let because = policy.redact(rule.heading().trim()).into_owned();
            Tally::new(rule.id(), Some(because), is_own(policy, index))
        };
        let mut rules: Vec<_> = policy.rules().iter().enumerate().map(tally).collect();
        rules.push(Tally::new(UNREAD, None, false));
        Self {
            compliant: 0,
            ambiguous: 0,
            violations: 0,
            failures: 0,
            coverage: Coverage::default(),
            overview: Overview::default(),
            has_workspace: false,
            by_id: rules.iter().map(|tally| tally.id).zip(0..).collect(),
            rules,
        }
    }

    pub(super) fn add(&mut self, verdict: Verdict, fails: bool) {
        self.failures += u64::from(fails);
        match verdict {
            Verdict::Compliant => self.compliant += 1,
            Verdict::Ambiguous => self.ambiguous += 1,
            Verdict::Violation => self.violations += 1,
        }
    }

    /// Counts by rule what the conversation that was added last has found.
    pub(super) fn tally(&mut self, audit: &Audit) {
        for (tally, triggered) in self.rules.iter_mut().zip(&audit.triggered) {
            tally.triggered |= triggered;
        }
        let number = self.conversations();
        for finding in &audit.findings {
            let Some(&index) = self.by_id.get(&*finding.rule) else { continue };
            let tally = &mut self.rules[index];
            match finding.status {
                Status::Violated => tally.violated += 1,
                Status::Ambiguous => tally.ambiguous += 1,
                Status::Warned => tally.warned += 1,
            }
            tally.action = tally.action.max(finding.action);
            tally.conversations +=
                u64::from(std::mem::replace(&mut tally.latest, number) != number);
        }
    }

    /// Keeps `sample` if it is among its rule's best.
    pub(super) fn offer(&mut self, sample: Sample) {
        let Some(&index) = self.by_id.get(&*sample.finding.rule) else { return };
        let (kept, rank) =
            (&mut self.rules[index].samples, |it: &Sample| (it.finding.status, it.time));
        let place = kept.partition_point(|it| rank(it) >= rank(&sample));
        kept.insert(place, sample);
        kept.truncate(SAMPLES);
    }

    pub(super) fn conversations(&self) -> u64 {
        self.compliant + self.ambiguous + self.violations
    }

    pub(super) fn has_own_rules(&self) -> bool {
        self.rules.iter().any(|tally| tally.is_own)
    }

    /// The rules that have findings: those that deny first, and then the most violated.
    pub(super) fn broken(&self) -> Vec<&Tally<'p>> {
        let mut broken: Vec<_> = self.rules.iter().filter(|it| it.conversations > 0).collect();
        broken.sort_by_key(|it| Reverse((it.violated > 0, it.action, it.violated, it.ambiguous)));
        broken
    }

    /// The rules with no findings that were, or were not, ever `triggered`.
    pub(super) fn unbroken(&self, triggered: bool) -> Vec<&Tally<'p>> {
        let applied = |it: &Tally| it.triggered && !self.coverage.is_untested(it.id);
        let is_wanted = |it: &&Tally| it.conversations == 0 && applied(it) == triggered;
        self.rules.iter().filter(|it| it.because.is_some()).filter(is_wanted).collect()
    }
}
