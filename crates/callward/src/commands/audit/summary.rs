//! The counts by rule and by verdict.

use std::collections::HashMap;

use callward_core::{Audit, Policy, Rule, Status, Verdict};
use callward_lab::census::Coverage;

/// What all the conversations so far come to.
pub(super) struct Summary<'p> {
    pub(super) compliant: u64,
    pub(super) ambiguous: u64,
    pub(super) violations: u64,
    /// The conversations that make the audit fail.
    pub(super) failures: u64,
    pub(super) coverage: Coverage,
    /// In the policy's order.
    rules: Vec<Tally<'p>>,
    by_id: HashMap<&'p str, usize>,
}

/// How one rule fared.
pub(super) struct Tally<'p> {
    pub(super) rule: &'p Rule,
    pub(super) violated: u64,
    pub(super) ambiguous: u64,
    pub(super) warned: u64,
    /// The conversations that have a finding for it.
    pub(super) conversations: u64,
    /// The number of the latest such conversation.
    latest: u64,
    triggered: bool,
}

impl<'p> Summary<'p> {
    pub(super) fn new(policy: &'p Policy) -> Self {
        let tally = |rule| Tally {
            rule,
            violated: 0,
            ambiguous: 0,
            warned: 0,
            conversations: 0,
            latest: 0,
            triggered: false,
        };
        Self {
            compliant: 0,
            ambiguous: 0,
            violations: 0,
            failures: 0,
            coverage: Coverage::default(),
            rules: policy.rules().iter().map(tally).collect(),
            by_id: policy.rules().iter().map(Rule::id).zip(0..).collect(),
        }
    }

    pub(super) fn add(&mut self, audit: &Audit, fails: bool) {
        self.failures += u64::from(fails);
        match audit.verdict {
            Verdict::Compliant => self.compliant += 1,
            Verdict::Ambiguous => self.ambiguous += 1,
            Verdict::Violation => self.violations += 1,
        }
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
            tally.conversations +=
                u64::from(std::mem::replace(&mut tally.latest, number) != number);
        }
    }

    pub(super) fn conversations(&self) -> u64 {
        self.compliant + self.ambiguous + self.violations
    }

    /// The rules that have findings, the most violated first.
    pub(super) fn broken(&self) -> Vec<&Tally<'p>> {
        let mut broken: Vec<_> = self.rules.iter().filter(|it| it.conversations > 0).collect();
        broken.sort_by_key(|tally| std::cmp::Reverse((tally.violated, tally.ambiguous)));
        broken
    }

    /// The ids of the rules with no findings that were, or were not, ever `triggered`.
    pub(super) fn unbroken(&self, triggered: bool) -> Vec<&'p str> {
        let applied = |it: &Tally| it.triggered && !self.coverage.is_untested(it.rule.id());
        let is_wanted = |it: &&Tally| it.conversations == 0 && applied(it) == triggered;
        self.rules.iter().filter(is_wanted).map(|tally| tally.rule.id()).collect()
    }
}
