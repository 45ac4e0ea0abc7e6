//! Facts: values folded from a pattern's matches.

use std::collections::BTreeSet;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::expression::Expression;
use crate::fact_value::{FactState, FactValue, Total};
use crate::fault::Fault;
use crate::ledger::{Ledger, Tick};
use crate::pattern::{Hit, Pattern};
use crate::regex::holds_in_any_case;
use crate::scope::Scope;
use crate::stored::Stored;
use crate::table::{Key, Table};
use crate::time::Seconds;
use crate::window::Window;

#[derive(Debug)]
pub(crate) struct Fact {
    pub(crate) name: String,
    pub(crate) over: Pattern,
    pub(crate) fold: Fold,
    pub(crate) per_turn: bool,
    /// What it keeps one value for each of.
    pub(crate) by: Option<Expression>,
    /// A list of which each item is a match of its own, under its own key.
    pub(crate) each: Option<Expression>,
    /// How long a match counts toward a sum or count.
    pub(crate) within: Option<Seconds>,
    /// Whether its name, or that of what it remembers, says that it holds a secret.
    pub(crate) is_secret: bool,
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

/// What a fact holds. A stored value suits an edited fact as long as this stays the same.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FactKind {
    Total,
    Recent,
    Flag,
    Latest,
    Remaining,
}

impl Fact {
    pub(crate) fn kind(&self) -> FactKind {
        match self.fold {
            Fold::Sum(_) | Fold::Count if self.within.is_some() => FactKind::Recent,
            Fold::Sum(_) | Fold::Count => FactKind::Total,
            Fold::Flag => FactKind::Flag,
            Fold::Remember(_) => FactKind::Latest,
            Fold::Sequence { .. } => FactKind::Remaining,
        }
    }

    pub(crate) fn start(&self) -> FactState {
        let value = match &self.fold {
            Fold::Sum(_) | Fold::Count if self.within.is_some() => {
                FactValue::Recent(Window::default())
            }
            Fold::Sum(_) | Fold::Count => FactValue::Total(Total::default()),
            Fold::Flag => FactValue::Flag(Ledger::default()),
            Fold::Remember(_) => FactValue::Latest(Ledger::default()),
            Fold::Sequence { phrases, .. } => FactValue::Remaining(phrases.len(), None),
        };
        FactState { value, keyed: Table::default(), within: self.within.unwrap_or_default() }
    }

    /// Gives `take` each value that the event in `scope` changes, or fails to. A fault with no key is of the whole fact.
    pub(crate) fn advance(
        &self,
        state: &FactState,
        scope: Scope,
        tick: Tick,
        mut take: impl FnMut(Option<Key>, Result<FactValue, Fault>),
    ) {
        let is_set =
            matches!(&state.value, FactValue::Flag(ledger) if ledger.settled_tick().is_some());
        if is_set && !self.over.has_conditions() {
            return;
        }
        let mut fold = |key, item: Option<&Stored>, hit: Hit| {
            let scope = Scope { item, ..hit.narrow(scope) };
            let folded = hit
                .fault
                .map_or_else(|| self.fold(&state.at(key), hit.provisional, scope, tick), Err);
            folded.transpose().into_iter().for_each(|value| take(key, value));
        };
        let Some(by) = &self.by else {
            // What a call does last is the latest.
            let hit = self.over.best(scope, matches!(self.fold, Fold::Remember(_)));
            return hit.into_iter().for_each(|hit| fold(None, None, hit));
        };
        let mut seen = BTreeSet::new();
        self.over.each_hit(scope, |hit| {
            let scope = hit.narrow(scope);
            let failed = |fault| Hit { fault: Some(fault), ..hit.clone() };
            let items = match self.each.as_ref().map(|each| each.items(scope)) {
                Some(Ok(items)) => items,
                Some(Err(fault)) => return fold(None, None, failed(fault)),
                None => vec![Stored::default()],
            };
            for item in &items {
                match by.key(Scope { item: Some(item), ..scope }) {
                    Ok(key) if seen.insert(key) => fold(Some(key), Some(item), hit.clone()),
                    Ok(_) => {}
                    Err(fault) => fold(None, None, failed(fault)),
                }
            }
        });
    }

    /// What `held` becomes with a match, if that changes it.
    fn fold(
        &self,
        held: &FactValue,
        provisional: bool,
        scope: Scope,
        tick: Tick,
    ) -> Result<Option<FactValue>, Fault> {
        let mut value = match (held, &self.fold) {
            // These owe nothing to the matches before.
            (FactValue::Unknown(..), Fold::Flag | Fold::Remember(_)) if !provisional => {
                self.start().value
            }
            (FactValue::Flag(ledger), _) if ledger.settled_tick().is_some() => return Ok(None),
            _ => held.clone(),
        };
        let share = || {
            if let Fold::Sum(amount) = &self.fold { amount.amount(scope) } else { Ok(Decimal::ONE) }
        };
        match (&mut value, &self.fold) {
            (FactValue::Total(total), _) => {
                let share = share()?;
                total.sum = total.sum.checked_add(share).ok_or_else(Fault::overflow)?;
                if provisional {
                    total.shares.push((tick, share))
                } else {
                    total.last_settled = Some(tick)
                }
            }
            (FactValue::Recent(window), _) => {
                let now = scope.now.ok_or_else(Fault::no_clock)?;
                window.expire(now, self.within.unwrap_or_default());
                window.add(tick, now, share()?, provisional);
            }
            (FactValue::Flag(ledger), _) => ledger.enter(tick, (), provisional),
            (FactValue::Latest(ledger), Fold::Remember(what)) => {
                ledger.enter(tick, what.stored(scope)?, provisional)
            }
            (FactValue::Remaining(remaining, last), Fold::Sequence { phrases, case_sensitive }) => {
                let to_come = &phrases[phrases.len().saturating_sub(*remaining)..];
                let said = count_said(scope.view.text(), to_come, *case_sensitive);
                *remaining = to_come.len() - said;
                if said > 0 {
                    *last = Some(tick);
                }
            }
            (FactValue::Latest(_) | FactValue::Remaining(..) | FactValue::Unknown(..), _) => {}
        }
        Ok((value != *held).then_some(value))
    }
}

/// How many of `phrases`, from the first on, `text` has in their order.
fn count_said(text: &str, phrases: &[String], case_sensitive: bool) -> usize {
    // Most messages lack the first, which is quick to tell.
    let may_say = |first: &String| !text.is_ascii() || holds_in_any_case(text, first.as_bytes());
    if !phrases.first().is_some_and(may_say) {
        return 0;
    }
    let lowered = (!case_sensitive).then(|| text.to_lowercase());
    let mut rest = lowered.as_deref().unwrap_or(text);
    phrases
        .iter()
        .map_while(|phrase| rest.split_once(phrase).map(|(_, after)| rest = after))
        .count()
}
