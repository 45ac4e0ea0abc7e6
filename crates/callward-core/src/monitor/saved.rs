//! The stored form of a monitor. `tests/fixtures/saved-v1.json` freezes it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use callward_effects::Memory;
use serde::{Deserialize, Serialize};

use super::calls::Calls;
use super::clause::ClauseState;
use super::progress::Progress;
use crate::fact_value::FactValue;
use crate::ledger::Tick;
use crate::policy::Compiled;
use crate::redaction::Redactor;
use crate::{Finding, State};

const VERSION: u64 = 1;

/// Saved state that cannot be restored.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot restore the conversation: {0}")]
pub struct RestoreError(String);

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    version: u64,
    events: Tick,
    acted: Option<Tick>,
    state: State,
    facts: BTreeMap<Cow<'a, str>, FactValue>,
    /// By the rule's id and the clause's place in it: `id/0`.
    clauses: BTreeMap<String, ClauseState>,
    calls: Calls,
    memory: Cow<'a, Memory>,
    findings: Cow<'a, [Finding]>,
}

fn clause_name(policy: &Compiled, index: usize) -> String {
    let rule = policy.clauses[index].rule;
    let place =
        policy.clauses[..index].iter().rev().take_while(|earlier| earlier.rule == rule).count();
    format!("{}/{place}", policy.rules[rule].id)
}

pub(super) fn save(policy: &Compiled, progress: &Progress) -> String {
    let analyzer = policy.trusted_analyzer.as_ref().unwrap_or(&policy.analyzer);
    let redactor = Redactor::new(analyzer, &progress.memory);
    let clauses = progress
        .clauses
        .iter()
        .enumerate()
        .filter(|(at, clause_state)| !clause_state.is_new(&policy.clauses[*at]));
    let mut saved = Saved {
        version: VERSION,
        events: progress.tick,
        acted: progress.acted,
        state: progress.state.clone(),
        facts: policy
            .facts
            .iter()
            .map(|fact| fact.name.as_str().into())
            .zip(progress.facts.clone())
            .collect(),
        clauses: clauses
            .map(|(index, clause_state)| (clause_name(policy, index), clause_state.clone()))
            .collect(),
        calls: progress.calls.clone(),
        memory: Cow::Borrowed(&progress.memory),
        findings: Cow::Borrowed(&progress.findings),
    };
    redactor.entries(&mut saved.state);
    for held in saved.facts.values_mut() {
        if let FactValue::Latest(ledger) = held {
            ledger.entries_mut().for_each(|value| redactor.json(value));
        }
    }
    for open in saved.clauses.values_mut().flat_map(|clause_state| clause_state.open.values_mut()) {
        open.label = redactor.excerpt(&open.label);
    }
    saved.calls.0.iter_mut().for_each(|call| redactor.json(&mut call.args));
    // These types always serialise; if that ever changed, the empty text would be refused on restore.
    serde_json::to_string(&saved).unwrap_or_default()
}

pub(super) fn restore(policy: &Compiled, text: &str) -> Result<Progress, RestoreError> {
    let mut saved = parse(text)?;
    let fact = |fact: &crate::fact::Fact| {
        let is_same_kind = |held: &FactValue| {
            std::mem::discriminant(held) == std::mem::discriminant(&fact.start())
        };
        saved.facts.remove(fact.name.as_str()).filter(is_same_kind).unwrap_or_else(|| fact.start())
    };
    let facts = policy.facts.iter().map(fact).collect();
    let clause_state = |index| match saved.clauses.is_empty() {
        true => ClauseState::default(),
        false => saved.clauses.remove(&clause_name(policy, index)).unwrap_or_default(),
    };
    let mut progress = Progress {
        tick: saved.events,
        acted: saved.acted,
        clauses: (0..policy.clauses.len()).map(clause_state).collect(),
        state: saved.state,
        facts,
        calls: saved.calls,
        memory: saved.memory.into_owned(),
        findings: saved.findings.into_owned(),
        ..Progress::default()
    };
    for (index, clause_state) in progress.clauses.iter().enumerate() {
        for (key, tick) in clause_state
            .tracks
            .iter()
            .flat_map(|(key, track)| track.provisional_ticks().map(|tick| (*key, tick)))
        {
            if let Ok(at) = progress.calls.0.binary_search_by_key(&tick, |call| call.tick) {
                progress.calls.0[at].counted.push((index, key));
            }
        }
    }
    progress.look(policy, 0..policy.clauses.len());
    Ok(progress)
}

fn parse(text: &str) -> Result<Saved<'static>, RestoreError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let cause = match serde_json::from_str::<Saved>(text) {
        Ok(saved) if saved.version == VERSION && saved.events < Tick::MAX / 2 => return Ok(saved),
        Ok(_) => "its event count is impossible".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(RestoreError(match serde_json::from_str(text) {
        Ok(Versioned { version }) if version != VERSION => {
            format!(
                "it has format version {version}, and this callward reads version {VERSION}; upgrade callward"
            )
        }
        _ => cause,
    }))
}
