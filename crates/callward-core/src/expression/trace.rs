//! Noting what an evaluation reads, to say why a rule was broken.

use callward_effects::secret::REDACTED;
use serde_json::Value;

use super::evaluate::Evaluation;
use super::operand::Operand;
use super::{FactTerm, Term};
use crate::fault::Fault;
use crate::ledger::Tick;

/// The most readings of one evaluation that are noted.
const MAX_READINGS: usize = 12;

/// A state field, a fact, a part of either, or the time.
#[derive(Clone, Default)]
pub(crate) struct Reading {
    /// As a condition would write it, with its keys filled in.
    pub(crate) name: String,
    /// `None` if it is absent. It is not redacted.
    pub(crate) value: Option<Value>,
    pub(crate) set_at: Option<Tick>,
    /// The index of its fact.
    pub(crate) fact: Option<usize>,
    pub(crate) names_secret: bool,
}

impl<'a> Evaluation<'a> {
    /// Notes that `term` has `value`, if it is something that events set.
    pub(super) fn note(&mut self, term: &'a Term, value: &Result<Operand<'a>, Fault>) {
        if value.as_ref().is_err_and(|fault| !fault.is_lack()) {
            return;
        }
        if let Some(place) = self.place(term)
            && let Some(readings) = &mut self.readings
            && readings.len() < MAX_READINGS
            && readings.iter().all(|known| known.name != place.name)
        {
            let value = value.as_ref().ok().map(|value| value.clone().into_stored().into_shown());
            readings.push(Reading { value, ..place });
        }
    }

    /// Where the value of `term` comes from, if it is something that events set.
    pub(super) fn place(&mut self, term: &'a Term) -> Option<Reading> {
        let named = |name: String| Reading {
            name,
            names_secret: term.names_secret(),
            ..Reading::default()
        };
        Some(match term {
            Term::Now => named("now".to_owned()),
            Term::Local(depth) => return self.locals[*depth].place.clone(),
            Term::StateField(name) => Reading {
                set_at: self.scope.fields.set_at.get(name).copied(),
                ..named(format!("state.{name}"))
            },
            Term::Fact(FactTerm { index, name, key })
            | Term::HasFact(FactTerm { index, name, key }) => {
                let (key, name) = match key {
                    Some(key) => (
                        Some(self.unnoted(key).ok()?.key().ok()?),
                        format!("facts.{name}{}", self.subscript(key)?),
                    ),
                    None => (None, format!("facts.{name}")),
                };
                let is_test = matches!(term, Term::HasFact(_));
                Reading {
                    set_at: self.scope.fact(*index, key).set_at(),
                    fact: Some(*index).filter(|_| !is_test),
                    ..named(if is_test { format!("has({name})") } else { name })
                }
            }
            Term::Index { of, key, .. } => {
                let whole = self.place(of)?;
                let name = whole.name.clone() + &self.subscript(key)?;
                Reading { name, names_secret: whole.names_secret || term.names_secret(), ..whole }
            }
            _ => return None,
        })
    }

    fn subscript(&mut self, key: &'a Term) -> Option<String> {
        Some(match key {
            Term::Constant(Value::String(name)) => format!(".{name}"),
            _ if key.names_secret() => format!("[{REDACTED}]"),
            _ => format!("[{}]", self.unnoted(key).ok()?.into_stored().into_shown()),
        })
    }
}
