//! Facts: values folded from a pattern's matches.

use rust_decimal::Decimal;

use crate::expression::Expression;
use crate::fact_value::FactValue;
use crate::fault::Fault;
use crate::ledger::{Ledger, Tick};
use crate::pattern::Pattern;
use crate::scope::Scope;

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

impl Fact {
    pub(crate) fn start(&self) -> FactValue {
        match &self.fold {
            Fold::Sum(_) | Fold::Count => FactValue::Total(Decimal::ZERO, Vec::new()),
            Fold::Flag => FactValue::Flag(Ledger::default()),
            Fold::Remember(_) => FactValue::Latest(Ledger::default()),
            Fold::Sequence { phrases, .. } => FactValue::Remaining(phrases.len()),
        }
    }

    /// What `held` becomes with the event in `scope`, if that changes it.
    pub(crate) fn advance(
        &self,
        held: &FactValue,
        scope: Scope,
        tick: Tick,
    ) -> Result<Option<FactValue>, Fault> {
        if matches!(held, FactValue::Flag(ledger) if ledger.settled_tick().is_some())
            && !self.over.has_conditions()
        {
            return Ok(None);
        }
        let Some(hit) = self.over.first(scope)? else { return Ok(None) };
        let scope = hit.narrow(scope);
        let (before, mut held) = (held, held.clone());
        match (&mut held, &self.fold) {
            (FactValue::Total(total, shares), fold) => {
                let share =
                    if let Fold::Sum(amount) = fold { amount.amount(scope)? } else { Decimal::ONE };
                *total = total.checked_add(share).ok_or_else(Fault::overflow)?;
                shares.extend(hit.provisional.then_some((tick, share)));
            }
            (FactValue::Flag(ledger), _) => ledger.enter(tick, (), hit.provisional),
            (FactValue::Latest(ledger), Fold::Remember(value)) => {
                ledger.enter(tick, value.json(scope)?, hit.provisional)
            }
            (FactValue::Remaining(remaining), Fold::Sequence { phrases, case_sensitive }) => {
                let lowered = (!case_sensitive).then(|| scope.view.text().to_lowercase());
                let mut rest = lowered.as_deref().unwrap_or(scope.view.text());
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
            (FactValue::Latest(_) | FactValue::Remaining(_), _) => {}
        }
        Ok((held != *before).then_some(held))
    }
}
