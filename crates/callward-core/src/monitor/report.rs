//! From what the monitor found to decisions, obligations and verdicts.

use std::cmp::Reverse;

use callward_effects::Memory;

use super::cause::causes;
use super::clause::{Lapse, OpenObligation};
use super::progress::Progress;
use super::wording::{self, FilledTexts};
use crate::policy::Compiled;
use crate::rule::{Clause, Duty};
use crate::view::EventView;
use crate::{
    Action, Audit, Cause, Decision, Finding, Objection, Obligation, Outcome, Status, Trace, Verdict,
};

/// The most open obligations of one clause that a decision lists.
const MAX_LISTED: usize = 20;
/// What stands for a rule's id when the conversation's state cannot be read.
const UNREADABLE: &str = "conversation-state";

/// A clause that an event breaks.
pub(super) struct Breach {
    pub(super) clause: usize,
    /// False if the clause could not be evaluated.
    pub(super) is_clear: bool,
    pub(super) evidence: String,
    pub(super) target: Option<String>,
    pub(super) trace: Option<Trace>,
    pub(super) texts: FilledTexts,
    pub(super) why: Vec<Cause>,
}

impl Breach {
    pub(super) fn finding(&self, policy: &Compiled, event: Option<u64>) -> Finding {
        let (clause, evidence) = (&policy.clauses[self.clause], self.evidence.clone());
        Finding {
            why: self.why.clone(),
            trace: self.trace.clone(),
            ..finding(policy, clause, self.is_clear, event, evidence)
        }
    }
}

fn finding(
    policy: &Compiled,
    clause: &Clause,
    is_clear: bool,
    event: Option<u64>,
    evidence: String,
) -> Finding {
    let status = match clause.action {
        Action::Warn => Status::Warned,
        _ if is_clear => Status::Violated,
        _ => Status::Ambiguous,
    };
    Finding {
        rule: policy.rules[clause.rule].id.clone(),
        status,
        event,
        action: clause.action,
        evidence,
        trace: None,
        why: Vec::new(),
    }
}

pub(super) fn decision(policy: &Compiled, mut breaches: Vec<Breach>, is_result: bool) -> Decision {
    breaches.sort_by_key(|breach| Reverse(policy.clauses[breach.clause].action));
    let objection = |breach: Breach| {
        let clause = &policy.clauses[breach.clause];
        let rule = &policy.rules[clause.rule];
        let [because, instead] = breach.texts;
        // A condition that it quotes may spell out a secret.
        let redacted = |text: String| {
            if text.contains('`') {
                policy.analyzer.redact(&text, &Memory::default()).into_owned()
            } else {
                text
            }
        };
        Objection {
            rule: rule.id.clone(),
            action: clause.action,
            because: because.unwrap_or_else(|| wording::because(rule, clause).to_owned()),
            instead: instead
                .filter(|_| breach.is_clear)
                .or_else(|| wording::instead(rule, clause, breach.is_clear).map(redacted)),
            evidence: breach.evidence,
            target: breach.target,
            trace: breach.trace,
        }
    };
    let (warnings, objections): (Vec<_>, Vec<_>) =
        breaches.into_iter().map(objection).partition(|objection| objection.action == Action::Warn);
    let outcome = match objections.first().map(|strictest| strictest.action) {
        Some(Action::Deny) => Outcome::Deny,
        Some(_) => Outcome::Ask,
        None => Outcome::Allow,
    };
    let rules = objections.iter().map(|objection| objection.rule.clone()).collect();
    Decision {
        outcome,
        rules,
        reason: wording::reason(&objections, is_result),
        objections,
        warnings,
        obligations: Vec::new(),
    }
}

/// The decision on any event while a part of the conversation's state cannot be read.
pub(super) fn unreadable(cause: &str) -> Decision {
    let objections = vec![Objection {
        trace: None,
        rule: UNREADABLE.to_owned(),
        action: Action::Deny,
        because: "What callward remembers of this conversation cannot be read.".to_owned(),
        evidence: cause.to_owned(),
        target: None,
        instead: Some("Ask the user to run `callward doctor`.".to_owned()),
    }];
    Decision {
        outcome: Outcome::Deny,
        rules: vec![UNREADABLE.to_owned()],
        reason: wording::reason(&objections, false),
        objections,
        ..Decision::default()
    }
}

pub(super) fn obligations(policy: &Compiled, progress: &Progress) -> Vec<Obligation> {
    let between = EventView::change(None);
    let mut obligations = Vec::new();
    for (clause, clause_state) in policy.clauses.iter().zip(&progress.clauses) {
        let (rule, Some(by)) = (&policy.rules[clause.rule], clause.duty.deadline()) else {
            continue;
        };
        obligations.extend(
            clause_state.unmet(clause, progress.scope(&between)).take(MAX_LISTED).map(|open| {
                let redactor = progress.redactor(policy);
                let texts =
                    wording::filled(clause, progress.scope(&between), &policy.facts, &redactor);
                let text = wording::obligation(rule, clause, &open.label, texts, &redactor);
                Obligation { rule: rule.id.clone(), action: clause.action, by, text }
            }),
        );
    }
    obligations
}

/// The findings for a clause's obligations that fell short at `event`.
pub(super) fn lapsed(
    policy: &Compiled,
    progress: &Progress,
    clause: &Clause,
    lapses: Vec<(OpenObligation, Lapse)>,
    event: Option<u64>,
) -> Vec<Finding> {
    let found = |(open, lapse): (OpenObligation, Lapse)| {
        let (redactor, between) = (progress.redactor(policy), EventView::change(None));
        let evidence = wording::lapse(clause, &open.label, &lapse, &redactor);
        let goal = if let Duty::Achieve { goal, .. } = &clause.duty { Some(goal) } else { None };
        let conditions = [clause.when.as_ref(), goal];
        Finding {
            why: causes(
                Some(open.latest),
                conditions,
                progress.scope(&between),
                &policy.facts,
                &redactor,
            ),
            ..finding(policy, clause, matches!(lapse, Lapse::Missed), event, evidence)
        }
    };
    lapses.into_iter().map(found).collect()
}

/// `findings`, and those that ending the conversation now would add.
fn with_end(policy: &Compiled, progress: &Progress, mut findings: Vec<Finding>) -> Vec<Finding> {
    let between = EventView::change(None);
    for (clause, clause_state) in
        policy.clauses.iter().zip(&progress.clauses).filter(|(c, _)| c.duty.deadline().is_some())
    {
        if !clause_state.open.is_empty() {
            let lapses =
                clause_state.lapses_at_end(clause, progress.acted, progress.scope(&between));
            findings.extend(lapsed(policy, progress, clause, lapses, None));
        }
        if let Some(fault) = &clause_state.fault {
            let evidence = wording::lapse(
                clause,
                "",
                &Lapse::Unknown(fault.clone()),
                &progress.redactor(policy),
            );
            findings.push(finding(policy, clause, false, None, evidence));
        }
    }
    findings
}

fn is_kept(policy: &Compiled, rule: usize, findings: &[Finding]) -> bool {
    findings.iter().all(|finding| finding.rule != policy.rules[rule].id)
}

/// Live, a breach is excused by a rule that would be kept if the conversation ended with this event.
pub(super) fn drop_excused(policy: &Compiled, progress: &Progress, breaches: &mut Vec<Breach>) {
    let excuses = |breach: &Breach| &policy.rules[policy.clauses[breach.clause].rule].excused_by;
    if breaches.iter().any(|breach| !excuses(breach).is_empty()) {
        let mut findings = with_end(policy, progress, progress.findings.clone());
        findings.extend(breaches.iter().map(|breach| breach.finding(policy, None)));
        breaches
            .retain(|breach| !excuses(breach).iter().any(|&rule| is_kept(policy, rule, &findings)));
    }
}

pub(super) fn audit(policy: &Compiled, progress: &Progress, findings: Vec<Finding>) -> Audit {
    let mut findings = with_end(policy, progress, findings);
    findings.extend(progress.failure().map(|cause| Finding {
        trace: None,
        rule: UNREADABLE.to_owned(),
        status: Status::Ambiguous,
        event: None,
        why: Vec::new(),
        action: Action::Deny,
        evidence: cause.to_owned(),
    }));
    let any_kept = |rules: &[usize]| rules.iter().any(|&rule| is_kept(policy, rule, &findings));
    let is_violation_of =
        |finding: &Finding, id: &str| finding.status == Status::Violated && finding.rule == id;
    let excused: Vec<_> = policy.rules.iter().filter(|rule| any_kept(&rule.excused_by)).collect();
    let contested: Vec<_> =
        policy.rules.iter().filter(|rule| any_kept(&rule.conflicts_with)).collect();
    findings.retain(|finding| !excused.iter().any(|rule| is_violation_of(finding, &rule.id)));
    let is_contested = contested
        .iter()
        .any(|rule| findings.iter().any(|finding| is_violation_of(finding, &rule.id)));
    let verdict = match findings.iter().map(|finding| finding.status).max() {
        Some(Status::Violated) if !is_contested => Verdict::Violation,
        Some(Status::Violated | Status::Ambiguous) => Verdict::Ambiguous,
        Some(Status::Warned) | None => Verdict::Compliant,
    };
    let mut triggered = vec![false; policy.rules.len()];
    for (clause, clause_state) in policy.clauses.iter().zip(&progress.clauses) {
        triggered[clause.rule] |= clause_state.applied;
    }
    Audit { verdict, findings, triggered }
}
