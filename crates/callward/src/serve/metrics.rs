//! Counts for Prometheus. No label holds text that a client sent.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use axum::http::StatusCode;
use callward_core::{Action, Decision, Outcome};

/// The upper bounds of the latency histogram, in seconds.
const BOUNDS: [f64; 8] = [0.0001, 0.00025, 0.0005, 0.001, 0.005, 0.025, 0.1, 1.0];
const OUTCOMES: [Outcome; 3] = [Outcome::Allow, Outcome::Ask, Outcome::Deny];

#[derive(Clone, Default)]
pub(super) struct ServiceMetrics {
    responses: BTreeMap<u16, u64>,
    decisions: BTreeMap<Outcome, u64>,
    objections: BTreeMap<(String, Action), u64>,
    within: [u64; BOUNDS.len()],
    spent: Duration,
    pub(super) is_policy_stale: bool,
}

impl ServiceMetrics {
    pub(super) fn count_response(&mut self, status: StatusCode) {
        *self.responses.entry(status.as_u16()).or_default() += 1;
    }

    pub(super) fn count_decision(&mut self, decision: &Decision, took: Duration) {
        *self.decisions.entry(decision.outcome).or_default() += 1;
        for objection in decision.objections.iter().chain(&decision.warnings) {
            *self.objections.entry((objection.rule.clone(), objection.action)).or_default() += 1;
        }
        for (count, bound) in self.within.iter_mut().zip(BOUNDS) {
            *count += u64::from(took.as_secs_f64() <= bound);
        }
        self.spent += took;
    }
}

/// Prometheus's text format.
impl Display for ServiceMetrics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = head(out, "decisions_total", "counter", "Events judged, by decision.")?;
        for outcome in OUTCOMES {
            let count = self.decisions.get(&outcome).unwrap_or(&0);
            writeln!(out, "{name}{{decision=\"{}\"}} {count}", outcome.name())?;
        }

        let name = head(out, "objections_total", "counter", "Objections, by rule and action.")?;
        for ((rule, action), count) in &self.objections {
            let rule = rule.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            writeln!(out, "{name}{{rule=\"{rule}\",action=\"{}\"}} {count}", action.name())?;
        }

        let name = head(out, "decision_seconds", "histogram", "Time to judge and store an event.")?;
        let total: u64 = self.decisions.values().sum();
        for (bound, count) in BOUNDS.iter().zip(self.within) {
            writeln!(out, "{name}_bucket{{le=\"{bound}\"}} {count}")?;
        }
        writeln!(out, "{name}_bucket{{le=\"+Inf\"}} {total}")?;
        writeln!(out, "{name}_sum {}\n{name}_count {total}", self.spent.as_secs_f64())?;

        let name = head(out, "http_responses_total", "counter", "Responses, by status code.")?;
        for (code, count) in &self.responses {
            writeln!(out, "{name}{{code=\"{code}\"}} {count}")?;
        }

        let name = head(out, "policy_stale", "gauge", "1 while the policy on disk is unusable.")?;
        writeln!(out, "{name} {}", u8::from(self.is_policy_stale))
    }
}

/// Introduces a metric, and gives its full name.
fn head(
    out: &mut fmt::Formatter,
    name: &str,
    kind: &str,
    help: &str,
) -> Result<String, fmt::Error> {
    let name = format!("callward_{name}");
    writeln!(out, "# HELP {name} {help}\n# TYPE {name} {kind}")?;
    Ok(name)
}
