//! Facts: values folded from a pattern's matches.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::expression::{Expression, Fault};
use crate::ledger::{Ledger, Tick};
use crate::moment::Scope;
use crate::pattern::Pattern;

#[derive(Debug)]
pub(crate) struct Fact {
    pub(crate) name: String,
    pub(crate) over: Pattern,
    pub(crate) fold: Fold,
    pub(crate) per_turn: bool,
}

#[derive(Debug)]
pub(crate) enum Fold {
    Sum(Expression),
    Count,
    Flag,
    Remember(Expression),
    /// The phrases are in lower case unless `case_sensitive`.
    Sequence {
        phrases: Vec<String>,
        case_sensitive: bool,
    },
}

/// A fact's value in one conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tally {
    /// A sum or count, and the shares of it that unanswered calls may take back.
    Total(Decimal, Vec<(Tick, Decimal)>),
    Flag(Ledger<()>),
    Latest(Ledger<Value>),
    /// How many phrases of a sequence are still to come.
    Remaining(usize),
}

impl Fact {
    pub(crate) fn start(&self) -> Tally {
        match &self.fold {
            Fold::Sum(_) | Fold::Count => Tally::Total(Decimal::ZERO, Vec::new()),
            Fold::Flag => Tally::Flag(Ledger::default()),
            Fold::Remember(_) => Tally::Latest(Ledger::default()),
            Fold::Sequence { phrases, .. } => Tally::Remaining(phrases.len()),
        }
    }

    /// What `tally` becomes with the event in `scope`, if that changes it.
    pub(crate) fn advance(
        &self,
        tally: &Tally,
        scope: Scope,
        tick: Tick,
    ) -> Result<Option<Tally>, Fault> {
        if matches!(tally, Tally::Flag(ledger) if ledger.settled_tick().is_some())
            && !self.over.has_conditions()
        {
            return Ok(None);
        }
        let Some(hit) = self.over.first(scope)? else { return Ok(None) };
        let scope = Scope { effect: hit.effect, ..scope };
        let (before, mut tally) = (tally, tally.clone());
        match (&mut tally, &self.fold) {
            (Tally::Total(total, shares), fold) => {
                let share =
                    if let Fold::Sum(amount) = fold { amount.amount(scope)? } else { Decimal::ONE };
                *total = total.checked_add(share).ok_or_else(Fault::overflow)?;
                shares.extend(hit.provisional.then_some((tick, share)));
            }
            (Tally::Flag(ledger), _) => ledger.enter(tick, (), hit.provisional),
            (Tally::Latest(ledger), Fold::Remember(value)) => {
                ledger.enter(tick, value.json(scope)?, hit.provisional)
            }
            (Tally::Remaining(remaining), Fold::Sequence { phrases, case_sensitive }) => {
                let lowered = (!case_sensitive).then(|| scope.moment.text().to_lowercase());
                let mut rest = lowered.as_deref().unwrap_or(scope.moment.text());
                let to_come = &phrases[phrases.len().saturating_sub(*remaining)..];
                *remaining = to_come.len();
                for phrase in to_come {
                    // Most messages lack the phrase, and `contains` tells that far quicker.
                    let found = rest.contains(phrase).then(|| rest.split_once(phrase)).flatten();
                    let Some((_, after)) = found else { break };
                    rest = after;
                    *remaining -= 1;
                }
            }
            (Tally::Latest(_) | Tally::Remaining(_), _) => {}
        }
        Ok((tally != *before).then_some(tally))
    }
}

impl Tally {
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
