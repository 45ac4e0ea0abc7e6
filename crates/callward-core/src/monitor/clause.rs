//! The four obligations: what each remembers, and when each is broken.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::fault::Fault;
use crate::ledger::{Ledger, Tick};
use crate::queue::Queue;
use crate::rule::{Clause, Duty};
use crate::scope::Scope;
use crate::table::{Key, Table};

/// Which of a clause's patterns an event matched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MatchRole {
    Trigger,
    /// It is unknown whether the trigger matched.
    DoubtfulTrigger,
    Required,
    /// The `before` pattern of a `fresh` clause.
    Use,
}

/// When each of a clause's patterns last matched, under one key: the fingerprint of a `same`
/// value, or 0 for a clause without `same`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Track {
    #[serde(skip_serializing_if = "Ledger::is_empty")]
    triggered: Ledger<()>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    doubtful: bool,
    #[serde(skip_serializing_if = "Ledger::is_empty")]
    met: Ledger<()>,
    #[serde(skip_serializing_if = "Ledger::is_empty")]
    used: Ledger<()>,
}

impl Track {
    pub(super) fn provisional_ticks(&self) -> impl Iterator<Item = Tick> {
        [&self.triggered, &self.met, &self.used].into_iter().flat_map(Ledger::provisional_ticks)
    }
}

/// The obligations that are open under one key.
///
/// Whatever meets a later one meets all earlier ones, so two stand for any number: the latest, and
/// the latest that the agent had already had a chance to meet when that one started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenObligation {
    pub(super) latest: Tick,
    earlier: Option<Tick>,
    /// Whether the latest only renews one that the agent has had its chance at.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_renewal: bool,
    /// The `same` value, to name in messages.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) label: String,
}

impl OpenObligation {
    /// The start of the latest obligation at or after which the agent has acted.
    fn due(&self, acted: Option<Tick>) -> Option<Tick> {
        if acted >= Some(self.latest) { Some(self.latest) } else { self.earlier }
    }
}

/// How an obligation fell short at its deadline.
pub(super) enum Lapse {
    Missed,
    /// The recording ends before the agent could act.
    NoChance,
    Unknown(Fault),
}

/// One clause's progress in one conversation.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ClauseState {
    /// Whether `when` held when last looked at; a clause without one holds from the start.
    pub(super) held: bool,
    /// Whether its trigger has ever held.
    pub(super) applied: bool,
    #[serde(skip_serializing_if = "Table::is_blank")]
    pub(super) tracks: Table<Track>,
    #[serde(skip_serializing_if = "Queue::is_empty")]
    pub(super) open: Queue<OpenObligation>,
    /// The latest event before an edit to what the clause requires: nothing up to it meets the new one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) edited: Option<Tick>,
    /// Why `when` cannot be evaluated, for as long as it cannot.
    #[serde(skip)]
    pub(super) fault: Option<Fault>,
}

impl ClauseState {
    /// Whether a clause in this state behaves as a new one would, so need not be saved.
    pub(super) fn is_new(&self, clause: &Clause) -> bool {
        clause.when.is_none() && clause.duty.deadline().is_none() && self.tracks.is_blank()
    }

    /// Whether `when` was true, or could not be evaluated, when last looked at.
    pub(super) fn may_hold(&self) -> bool {
        self.held || self.fault.is_some()
    }

    /// The latest event that matched `after` under `key`.
    pub(super) fn triggered_at(&self, key: Key) -> Option<Tick> {
        self.tracks.get(key)?.triggered.latest_tick()
    }

    /// Whether the trigger holds under `key`.
    fn is_active(&self, clause: &Clause, key: Key, scope: Scope) -> Result<bool, Fault> {
        let track = clause.after.as_ref().map(|_| self.tracks.get(key));
        let when = || clause.when.as_ref().map_or(Ok(true), |when| when.holds(scope));
        match track {
            None => when(),
            Some(Some(track)) if !track.triggered.is_empty() => when(),
            Some(Some(track)) if track.doubtful && when()? => Err(Fault::Failed(
                "its trigger could not be evaluated on an earlier event".to_owned(),
            )),
            Some(_) => Ok(false),
        }
    }

    /// DONT and ORDER: whether an event that matches the guarded pattern breaks the clause.
    pub(super) fn is_broken_by(
        &self,
        clause: &Clause,
        key: Key,
        scope: Scope,
    ) -> Result<bool, Fault> {
        if let Duty::Order { fresh, .. } = clause.duty
            && let Some(track) = self.tracks.get(key)
            && track.met.latest_tick() > track.used.latest_tick().filter(|_| fresh).max(self.edited)
        {
            return Ok(false);
        }
        self.is_active(clause, key, scope)
    }

    /// DO and ACHIEVE: how the obligation under `key` that started at `since` falls short now, if it does.
    fn lapse(&self, clause: &Clause, key: Key, since: Tick, scope: Scope) -> Option<Lapse> {
        let is_met = match &clause.duty {
            Duty::Achieve { goal, .. } => goal.is_achieved(scope),
            _ => {
                Ok(self.tracks.get(key).is_some_and(|track| track.met.latest_tick() >= Some(since)))
            }
        };
        is_met.map_or_else(
            |fault| Some(Lapse::Unknown(fault)),
            |is_met| (!is_met).then_some(Lapse::Missed),
        )
    }

    /// The obligations that are not met yet.
    pub(super) fn unmet<'s>(
        &'s self,
        clause: &'s Clause,
        scope: Scope<'s>,
    ) -> impl Iterator<Item = Cow<'s, OpenObligation>> {
        self.open
            .iter()
            .filter(move |(key, open)| self.lapse(clause, *key, open.latest, scope).is_some())
            .map(|(_, open)| open)
    }

    /// The obligations due at the end of a turn that fall short.
    pub(super) fn lapses_at_turn(
        &self,
        clause: &Clause,
        acted: Option<Tick>,
        scope: Scope,
    ) -> Vec<(OpenObligation, Lapse)> {
        let lapse = |(key, open): (Key, Cow<OpenObligation>)| {
            let lapse = self.lapse(clause, key, open.due(acted)?, scope)?;
            Some((open.into_owned(), lapse))
        };
        self.open.iter().filter_map(lapse).collect()
    }

    /// The obligations that fall short if the conversation ends now.
    pub(super) fn lapses_at_end(
        &self,
        clause: &Clause,
        acted: Option<Tick>,
        scope: Scope,
    ) -> Vec<(OpenObligation, Lapse)> {
        let lapse = |key: Key, open: &OpenObligation| match clause.duty {
            Duty::Achieve { .. } => self.lapse(clause, key, open.latest, scope),
            _ => open.due(acted).and_then(|since| self.lapse(clause, key, since, scope)).or_else(
                || {
                    self.lapse(clause, key, open.latest, scope)
                        .filter(|_| !open.is_renewal)
                        .map(|_| Lapse::NoChance)
                },
            ),
        };
        self.open
            .iter()
            .filter_map(|(key, open)| lapse(key, &open).map(|lapse| (open.into_owned(), lapse)))
            .collect()
    }

    /// Drops the obligations that fell due with the turn.
    pub(super) fn close_turn(&mut self, acted: Option<Tick>) {
        let all: Vec<_> = self.open.iter().map(|(key, open)| (key, open.into_owned())).collect();
        for (key, open) in all {
            if acted >= Some(open.latest) {
                self.open.remove(key);
            } else if open.earlier.is_some() {
                self.open.set(key, OpenObligation { earlier: None, ..open });
            }
        }
    }

    /// Starts an obligation.
    pub(super) fn oblige(&mut self, key: Key, label: String, now: Tick, acted: Option<Tick>) {
        let earlier = self.open.get(key).and_then(|open| open.due(acted));
        self.open.set(key, OpenObligation { latest: now, earlier, is_renewal: false, label });
    }

    /// Starts an `every: turn` obligation anew, if its trigger holds.
    pub(super) fn renew(&mut self, clause: &Clause, scope: Scope, now: Tick, acted: Option<Tick>) {
        if self.is_active(clause, 0, scope) == Ok(true) {
            let is_renewal =
                self.open.get(0).is_none_or(|open| open.is_renewal || acted >= Some(open.latest));
            self.oblige(0, String::new(), now, acted);
            self.open.links.update(0, |link| link.value.is_renewal = is_renewal);
        }
    }

    /// Notes if `when` has gone false between two turns, so that the next can make it true anew.
    pub(super) fn release(&mut self, clause: &Clause, scope: Scope) {
        self.held =
            self.held && clause.when.as_ref().is_none_or(|when| when.holds(scope) == Ok(true));
    }

    /// Takes in the present value of `when`, which starts an obligation by becoming true.
    pub(super) fn look(
        &mut self,
        clause: &Clause,
        holds: Result<bool, Fault>,
        now: Tick,
        acted: Option<Tick>,
    ) {
        let was_held = std::mem::replace(&mut self.held, holds == Ok(true));
        self.fault = holds.err();
        if self.held && !was_held && clause.after.is_none() {
            self.applied = true;
            if clause.duty.deadline().is_some() {
                self.oblige(0, String::new(), now, acted);
            }
        }
    }

    /// Records that the event at `now` matched a pattern.
    pub(super) fn enter(&mut self, key: Key, role: MatchRole, now: Tick, provisional: bool) {
        let enter = |track: &mut Track| match role {
            MatchRole::Trigger => track.triggered.enter(now, (), provisional),
            MatchRole::DoubtfulTrigger => track.doubtful = true,
            MatchRole::Required => track.met.enter(now, (), provisional),
            MatchRole::Use => track.used.enter(now, (), provisional),
        };
        if self.tracks.update(key, enter).is_none() {
            let mut track = Track::default();
            enter(&mut track);
            self.tracks.set(key, track);
        }
        self.applied |= role == MatchRole::Trigger;
        self.drop_if_met(key);
    }

    /// Keeps what the call at `tick` did under `key`, or takes it back if the call failed.
    pub(super) fn settle(&mut self, key: Key, tick: Tick, failed: bool) {
        self.tracks.update(key, |Track { triggered, met, used, .. }| {
            [triggered, met, used].into_iter().for_each(|ledger| _ = ledger.settle(tick, failed));
        });
        self.drop_if_met(key);
    }

    fn drop_if_met(&mut self, key: Key) {
        let is_met = |open: Cow<OpenObligation>| {
            self.tracks.get(key).is_some_and(|track| track.met.settled_tick() >= Some(open.latest))
        };
        if self.open.get(key).is_some_and(is_met) {
            self.open.remove(key);
        }
    }
}
