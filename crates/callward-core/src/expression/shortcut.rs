//! The truth of the commonest conditions, which compare a field with a word or read a flag.
//!
//! It builds no operand and no fault, and gives up on anything else. Debug builds hold every
//! answer to the full evaluation's.

use callward_effects::Attribute;
use serde_json::Value;

use super::function::Function;
use super::{FactTerm, Term, Variable};
use crate::fact_value::FactValue;
use crate::scope::Scope;

#[derive(PartialEq)]
enum Plain<'a> {
    Flag(bool),
    Text(&'a str),
    /// A state field that is not set.
    Absent,
}

/// Whether `term` holds as a trigger or `where`, if that is plain.
pub(super) fn truth(term: &Term, scope: &Scope) -> Option<bool> {
    match term {
        Term::Not(term) => truth(term, scope).map(|truth| !truth),
        Term::Logic { decisive, terms } => {
            for term in terms {
                if truth(term, scope)? == *decisive {
                    return Some(*decisive);
                }
            }
            Some(!decisive)
        }
        Term::Call(Function::Equality(wanted), terms) => {
            let (left, right) = (plain(&terms[0], scope)?, plain(&terms[1], scope)?);
            Some(left != Plain::Absent && right != Plain::Absent && (left == right) == *wanted)
        }
        Term::Has { of, key } if matches!(**of, Term::State { at_end: false }) => {
            scope.fields.is_plain().then(|| scope.state.contains_key(key))
        }
        _ => match plain(term, scope)? {
            Plain::Flag(flag) => Some(flag),
            Plain::Absent => Some(false),
            Plain::Text(_) => None,
        },
    }
}

fn plain<'a>(term: &'a Term, scope: &Scope<'a>) -> Option<Plain<'a>> {
    let of_value =
        |value: &'a Value| value.as_bool().map(Plain::Flag).or(value.as_str().map(Plain::Text));
    let of_attribute = |attribute| match attribute {
        Attribute::Flag(flag) => Some(Plain::Flag(flag)),
        Attribute::Text(text) => Some(Plain::Text(text)),
        Attribute::Json(_) => None,
    };
    match term {
        Term::Constant(value) => of_value(value),
        Term::Variable(Variable::Lure) => Some(Plain::Flag(scope.view.lure)),
        Term::Effect(field) => of_attribute(scope.effect?.get(*field)),
        Term::Act(field) => of_attribute(scope.act?.get(*field)),
        Term::StateField(name) if scope.fields.is_plain() => {
            scope.state.get(name).map_or(Some(Plain::Absent), of_value)
        }
        Term::Fact(FactTerm { index, key: None, .. }) => match &*scope.fact(*index, None) {
            FactValue::Flag(ledger) => Some(Plain::Flag(!ledger.is_empty())),
            FactValue::Remaining(phrases, _) => Some(Plain::Flag(*phrases == 0)),
            _ => None,
        },
        _ => None,
    }
}
