//! The value of a fact.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ledger::{Ledger, Tick};

/// A fact's value in one conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FactValue {
    /// A sum or count, and the shares of it that unanswered calls may take back.
    Total(Decimal, Vec<(Tick, Decimal)>),
    Flag(Ledger<()>),
    Latest(Ledger<Value>),
    /// How many phrases of a sequence are still to come.
    Remaining(usize),
}

impl FactValue {
    /// Whether the latest thing folded in is the call at `tick`, and its failure would matter.
    pub(crate) fn depends_on(&self, tick: Tick) -> bool {
        let latest = match self {
            Self::Total(_, shares) => shares.last().map(|(tick, _)| *tick),
            Self::Flag(ledger) => ledger.provisional_ticks().last(),
            Self::Latest(ledger) => ledger.provisional_ticks().last(),
            Self::Remaining(_) => None,
        };
        latest == Some(tick)
    }

    /// Keeps what the call at `tick` added, or takes it back if the call failed. Says whether it added anything.
    pub(crate) fn settle(&mut self, tick: Tick, failed: bool) -> bool {
        match self {
            Self::Total(total, shares) => {
                let at = shares.iter().rposition(|(added, _)| *added == tick);
                if let Some((_, share)) = at.map(|at| shares.remove(at)).filter(|_| failed) {
                    *total = total.saturating_sub(share);
                }
                at.is_some()
            }
            Self::Flag(ledger) => ledger.settle(tick, failed),
            Self::Latest(ledger) => ledger.settle(tick, failed),
            Self::Remaining(_) => false,
        }
    }
}
