//! Reading a monitor that was saved in format version 1. `tests/fixtures/saved-v1.json` freezes it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use callward_effects::Memory;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::Value;

use super::calls::Calls;
use super::clause::{ClauseState, OpenObligation, Track};
use super::progress::Progress;
use super::snapshot::{SavedClause, SavedFact, Snapshot};
use crate::fact::FactKind;
use crate::fact_value::{FactState, FactValue, Total};
use crate::ledger::{Ledger, Tick};
use crate::policy::Compiled;
use crate::stored::Stored;
use crate::table::{Key, Table};
use crate::{Finding, State};

#[derive(Deserialize)]
struct OldSnapshot {
    events: Tick,
    acted: Option<Tick>,
    state: State,
    facts: BTreeMap<String, OldFact>,
    /// By the rule's id and the clause's place in it: `id/0`.
    clauses: BTreeMap<String, OldClause>,
    calls: Calls,
    memory: Memory,
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum OldFact {
    Total(Decimal, Vec<(Tick, Decimal)>),
    Flag(Ledger<()>),
    Latest(Ledger<Value>),
    Remaining(usize),
}

impl OldFact {
    /// Which event set a sum or sequence was not kept, so the start stands for it.
    fn migrated(self) -> SavedFact<'static> {
        let (kind, value) = match self {
            Self::Total(sum, shares) => {
                (FactKind::Total, FactValue::Total(Total { sum, shares, last_settled: Some(0) }))
            }
            Self::Flag(ledger) => (FactKind::Flag, FactValue::Flag(ledger)),
            Self::Latest(ledger) => (FactKind::Latest, FactValue::Latest(ledger.map(Stored::Json))),
            Self::Remaining(phrases) => {
                (FactKind::Remaining, FactValue::Remaining(phrases, Some(0)))
            }
        };
        let state = FactState { value, keyed: Table::default(), within: Decimal::ZERO };
        SavedFact { index: 0, kind, has_keys: false, state: Cow::Owned(state) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldClause {
    held: bool,
    applied: bool,
    tracks: BTreeMap<Key, Track>,
    open: BTreeMap<Key, OpenObligation>,
}

pub(super) fn read(policy: &Compiled, text: &[u8]) -> serde_json::Result<Snapshot<'static>> {
    let OldSnapshot { events, acted, state, facts, mut clauses, mut calls, memory, findings } =
        serde_json::from_slice(text)?;
    let mut saved = Vec::new();
    for (index, clause) in policy.clauses.iter().enumerate() {
        let earlier = policy.clauses[..index].iter().rev();
        let place = earlier.take_while(|earlier| earlier.rule == clause.rule).count();
        let rule = policy.rules[clause.rule].id().to_owned();
        let Some(old) = clauses.remove(&format!("{rule}/{place}")) else { continue };
        let mut state =
            ClauseState { held: old.held, applied: old.applied, ..ClauseState::default() };
        for (key, track) in old.tracks {
            for tick in track.provisional_ticks() {
                if let Ok(at) = calls.0.binary_search_by_key(&tick, |call| call.tick) {
                    calls.0[at].counted.push((index, key));
                }
            }
            state.tracks.set(key, track);
        }
        old.open.into_iter().for_each(|(key, open)| state.open.set(key, open));
        let (rule, state) = (rule.into(), Cow::Owned(state));
        saved.push(SavedClause { index, rule, identity: clause.identity, state });
    }
    let progress =
        Progress { tick: events, acted, state, calls, memory, findings, ..Progress::default() };
    Ok(Snapshot {
        version: 1,
        progress: Cow::Owned(progress),
        facts: facts.into_iter().map(|(name, fact)| (name.into(), fact.migrated())).collect(),
        clauses: saved,
    })
}
