//! The stored form of a monitor: whole from `save`, or as the head of its parts.
//! `tests/fixtures/saved-v2.json` freezes it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clause::ClauseState;
use super::progress::Progress;
use super::{Monitor, version_1};
use crate::Policy;
use crate::fact::FactKind;
use crate::fact_value::FactState;
use crate::identity::Identity;
use crate::ledger::Tick;
use crate::policy::Compiled;
use crate::table::{Backing, Key, RecordKey, Records};

const VERSION: u64 = 2;

/// Saved state that cannot be restored.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot restore the conversation: {0}")]
pub struct RestoreError(String);

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot<'a> {
    pub(super) version: u64,
    pub(super) progress: Cow<'a, Progress>,
    pub(super) facts: BTreeMap<Cow<'a, str>, SavedFact<'a>>,
    pub(super) clauses: Vec<SavedClause<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFact<'a> {
    /// Its index in the policy of that time, by which unanswered calls refer to it.
    pub(super) index: usize,
    pub(super) kind: FactKind,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_keys: bool,
    pub(super) state: Cow<'a, FactState>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedClause<'a> {
    /// Its index in the policy of that time, by which unanswered calls refer to it.
    pub(super) index: usize,
    pub(super) rule: Cow<'a, str>,
    pub(super) identity: Identity,
    pub(super) state: Cow<'a, ClauseState>,
}

pub(super) fn write(policy: &Compiled, progress: &Progress) -> String {
    let clauses = policy.clauses.iter().zip(&progress.clauses).enumerate();
    let clauses = clauses.filter(|(_, (clause, state))| !state.is_new(clause));
    let snapshot = Snapshot {
        version: VERSION,
        progress: Cow::Borrowed(progress),
        facts: policy
            .facts
            .iter()
            .zip(&progress.facts)
            .enumerate()
            .filter(|(_, (_, state))| state.value.set_at().is_some() || !state.keyed.is_blank())
            .map(|(index, (fact, state))| {
                let (kind, has_keys, state) =
                    (fact.kind(), fact.by.is_some(), Cow::Borrowed(state));
                (fact.name.as_str().into(), SavedFact { index, kind, has_keys, state })
            })
            .collect(),
        clauses: clauses
            .map(|(index, (clause, state))| SavedClause {
                index,
                rule: policy.rules[clause.rule].id().into(),
                identity: clause.identity,
                state: Cow::Borrowed(state),
            })
            .collect(),
    };
    // These types always serialise; if that ever changed, the empty text would be refused on restore.
    serde_json::to_string(&snapshot).unwrap_or_default()
}

/// The head of `monitor`, once its changed records have been added to `records`.
pub(crate) fn head(
    Monitor { policy, progress }: &mut Monitor,
    records: &mut Vec<(RecordKey, Option<Vec<u8>>)>,
) -> Vec<u8> {
    let mut numbered = progress.numbered_tables;
    progress.tables().into_iter().for_each(|table| table.take_changes(&mut numbered, records));
    progress.numbered_tables = numbered;
    write(&policy.compiled, progress).into_bytes()
}

pub(crate) fn open(
    policy: &Policy,
    text: &[u8],
    records: Option<Arc<dyn Records>>,
) -> Result<Monitor, RestoreError> {
    let compiled = &*policy.compiled;
    let Snapshot { progress, facts, clauses, .. } = parse(compiled, text).map_err(RestoreError)?;
    let mut progress = progress.into_owned();
    if progress.tick.max(progress.numbered_tables) >= Tick::MAX / 2 {
        return Err(RestoreError("its event count is impossible".to_owned()));
    }
    place_facts(compiled, facts, &mut progress);
    place_clauses(compiled, clauses, &mut progress);
    let backing = records.map(|records| Arc::new(Backing::new(records)));
    if !progress.tables().into_iter().all(|table| table.open(backing.as_ref())) {
        return Err(RestoreError(
            "it is only the head of a conversation that is stored in parts".to_owned(),
        ));
    }
    progress.backing = backing;
    progress.look_after_opening(compiled);
    match progress.backing.as_ref().and_then(|backing| backing.failure()) {
        Some(cause) => Err(RestoreError(cause.to_owned())),
        None => Ok(Monitor { policy: policy.clone(), progress }),
    }
}

/// Gives each saved value to the fact of its name and kind, and points unanswered calls there.
fn place_facts(
    policy: &Compiled,
    mut saved: BTreeMap<Cow<str>, SavedFact>,
    progress: &mut Progress,
) {
    let mut moved = HashMap::new();
    for (index, fact) in policy.facts.iter().enumerate() {
        let suits = |old: &SavedFact| old.kind == fact.kind() && old.has_keys == fact.by.is_some();
        let start = fact.start();
        progress.facts.push(match saved.remove(fact.name.as_str()).filter(suits) {
            Some(old) => {
                moved.insert(old.index, index);
                FactState { within: start.within, ..old.state.into_owned() }
            }
            None => start,
        });
    }
    progress.calls.0.iter_mut().for_each(|call| call.folded.retain_mut(|it| repoint(it, &moved)));
}

/// Moves `index` to its heir, and says whether it has one.
fn repoint((index, _): &mut (usize, Key), moved: &HashMap<usize, usize>) -> bool {
    moved.get(index).map(|heir| *index = *heir).is_some()
}

/// Gives each saved state to the clause that it was, and points unanswered calls there.
fn place_clauses(policy: &Compiled, saved: Vec<SavedClause>, progress: &mut Progress) {
    progress.clauses.resize_with(policy.clauses.len(), ClauseState::default);
    let mut moved = HashMap::new();
    for (heir, saved) in heirs(policy, &saved).into_iter().zip(saved) {
        let Some(heir) = heir else { continue };
        let (clause, mut state) = (&policy.clauses[heir], saved.state.into_owned());
        if !clause.identity.requires_the_same(saved.identity) {
            state.edited = Some(progress.tick);
        }
        if clause.duty.deadline().is_none() {
            state.open = Default::default();
        }
        moved.insert(saved.index, heir);
        progress.clauses[heir] = state;
    }
    progress.calls.0.iter_mut().for_each(|call| call.counted.retain_mut(|it| repoint(it, &moved)));
}

/// For each saved clause: the same clause in its rule, or else the most alike there, or else the
/// same clause in another rule, as after a change of id.
fn heirs(policy: &Compiled, saved: &[SavedClause]) -> Vec<Option<usize>> {
    let rule_of = |index: usize| policy.rules[policy.clauses[index].rule].id();
    let is_in_place = |old: &SavedClause| {
        policy.clauses.get(old.index).is_some_and(|new| new.identity == old.identity)
            && rule_of(old.index) == old.rule
    };
    if saved.iter().all(is_in_place) {
        return saved.iter().map(|old| Some(old.index)).collect();
    }
    let mut pairs = Vec::new();
    for (at, old) in saved.iter().enumerate() {
        for (index, new) in policy.clauses.iter().enumerate() {
            let (is_same, likeness) =
                (new.identity == old.identity, new.identity.likeness(old.identity));
            let is_own_rule = rule_of(index) == old.rule;
            if likeness > 0 && (is_same || is_own_rule) {
                pairs.push((Reverse((is_own_rule, is_same, likeness)), at, index));
            }
        }
    }
    pairs.sort_unstable();
    let (mut heirs, mut is_taken) = (vec![None; saved.len()], vec![false; policy.clauses.len()]);
    for (_, at, index) in pairs {
        if heirs[at].is_none() && !is_taken[index] {
            (heirs[at], is_taken[index]) = (Some(index), true);
        }
    }
    heirs
}

fn parse(policy: &Compiled, text: &[u8]) -> Result<Snapshot<'static>, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let cause = match serde_json::from_slice::<Snapshot>(text) {
        Ok(snapshot) if snapshot.version == VERSION => return Ok(snapshot),
        Ok(_) => String::new(),
        Err(error) if error.is_data() => format!("it is damaged at column {}", error.column()),
        Err(error) => error.to_string(),
    };
    match serde_json::from_slice(text) {
        Ok(Versioned { version: 1 }) => {
            version_1::read(policy, text).map_err(|error| error.to_string())
        }
        Ok(Versioned { version }) if version != VERSION => Err(format!(
            "it has format version {version}, and this callward reads up to version {VERSION}; upgrade callward"
        )),
        _ => Err(cause),
    }
}
