//! A monitor made fit to leave the process: whole, and with no secret.

use super::progress::Progress;
use super::snapshot;
use crate::fact_value::FactValue;
use crate::policy::Compiled;
use crate::redaction::Redactor;

pub(super) fn save(policy: &Compiled, mut progress: Progress) -> String {
    progress.tables().into_iter().for_each(|table| table.gather());
    progress.lost = progress.failure().map(str::to_owned);
    progress.numbered_tables = 0;
    let analyzer = policy.trusted_analyzer.as_ref().unwrap_or(&policy.analyzer);
    let redactor = Redactor::new(analyzer, &progress.memory);
    redactor.entries(&mut progress.state);
    for held in &mut progress.facts {
        if let FactValue::Latest(ledger) = held {
            ledger.entries_mut().for_each(|value| redactor.json(value));
        }
    }
    for (_, link) in progress.clauses.iter_mut().flat_map(|it| it.open.links.entries_in_place()) {
        link.value.label = redactor.excerpt(&link.value.label);
    }
    progress.calls.0.iter_mut().for_each(|call| redactor.json(&mut call.args));
    snapshot::write(policy, &progress)
}
