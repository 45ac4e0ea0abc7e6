//! What a fact holds in one conversation.

use std::borrow::Cow;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::ledger::{Ledger, Tick};
use crate::stored::Stored;
use crate::table::{Key, Table};
use crate::time::Seconds;
use crate::window::Window;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FactState {
    /// Its value. If it has a `by`, the value under every key that is not in `keyed`.
    pub(crate) value: FactValue,
    #[serde(default, skip_serializing_if = "Table::is_blank")]
    pub(crate) keyed: Table<FactValue>,
    /// The policy's `within`.
    #[serde(skip)]
    pub(crate) within: Seconds,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FactValue {
    Total(Total),
    Recent(Window),
    Flag(Ledger<()>),
    Latest(Ledger<Stored>),
    /// How many phrases of a sequence are still to come, and the event that had the last one.
    Remaining(usize, Option<Tick>),
    /// An event that could not be stopped could not be folded in either. Whatever reads the fact fails.
    Unknown(Tick, String),
}

/// A sum or count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Total {
    pub(crate) sum: Decimal,
    /// The shares of it that unanswered calls may take back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) shares: Vec<(Tick, Decimal)>,
    pub(crate) last_settled: Option<Tick>,
}

/// What the event being judged would make of a fact, or of one of its keys.
pub(crate) struct FactUpdate {
    pub(crate) index: usize,
    pub(crate) key: Option<Key>,
    pub(crate) value: FactValue,
}

impl FactState {
    pub(crate) fn at(&self, key: Option<Key>) -> Cow<'_, FactValue> {
        let is_known = !matches!(self.value, FactValue::Unknown(..));
        key.filter(|_| is_known)
            .and_then(|key| self.keyed.get(key))
            .unwrap_or(Cow::Borrowed(&self.value))
    }

    pub(crate) fn set(&mut self, key: Option<Key>, value: FactValue) {
        match key {
            Some(key) => self.keyed.set(key, value),
            None => self.value = value,
        }
    }

    /// Settles the call at `tick` under `key`, which is gone again if that leaves nothing.
    pub(crate) fn settle_key(&mut self, key: Key, tick: Tick, failed: bool) {
        let is_left_empty =
            |value: &mut FactValue| value.settle(tick, failed) && value.set_at().is_none();
        if self.keyed.update(key, is_left_empty) == Some(true) {
            self.keyed.remove(key);
        }
    }
}

impl FactValue {
    /// The latest event that counts toward it.
    pub(crate) fn set_at(&self) -> Option<Tick> {
        match self {
            Self::Total(total) => {
                total.shares.last().map(|(tick, _)| *tick).max(total.last_settled)
            }
            Self::Recent(window) => window.last_tick(),
            Self::Flag(ledger) => ledger.latest_tick(),
            Self::Latest(ledger) => ledger.latest_tick(),
            Self::Remaining(_, tick) => *tick,
            Self::Unknown(tick, _) => Some(*tick),
        }
    }

    /// Whether the latest thing folded in is the call at `tick`, and its failure would matter.
    pub(crate) fn depends_on(&self, tick: Tick) -> bool {
        let latest = match self {
            Self::Total(total) => total.shares.last().map(|(tick, _)| *tick),
            Self::Recent(window) => window.last_provisional(),
            Self::Flag(ledger) => ledger.provisional_ticks().last(),
            Self::Latest(ledger) => ledger.provisional_ticks().last(),
            Self::Remaining(..) | Self::Unknown(..) => None,
        };
        latest == Some(tick)
    }

    /// Keeps what the call at `tick` added, or takes it back if the call failed. Says whether it added anything.
    pub(crate) fn settle(&mut self, tick: Tick, failed: bool) -> bool {
        match self {
            Self::Total(Total { sum, shares, last_settled }) => {
                let at = shares.iter().rposition(|(added, _)| *added == tick);
                match at.map(|at| shares.remove(at)) {
                    Some((_, share)) if failed => *sum = sum.saturating_sub(share),
                    Some(_) => *last_settled = Some(tick).max(*last_settled),
                    None => {}
                }
                at.is_some()
            }
            Self::Recent(window) => window.settle(tick, failed),
            Self::Flag(ledger) => ledger.settle(tick, failed),
            Self::Latest(ledger) => ledger.settle(tick, failed),
            Self::Remaining(..) | Self::Unknown(..) => false,
        }
    }
}
