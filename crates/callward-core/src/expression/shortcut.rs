//! The truth of the commonest conditions, which compare a field with a word, read a flag, or look
//! for a key that is not there.
//!
//! It builds no operand and no fault, and gives up on anything else. Debug builds hold every
//! answer to the full evaluation's.

use callward_effects::Attribute;
use serde_json::Value;

use super::function::Function;
use super::{Each, FactTerm, Term, Variable};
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
        Term::Call(Function::In, terms) if matches!(terms[0], Term::Constant(_)) => {
            is_empty(&terms[1], scope).then_some(false)
        }
        Term::Each { how: Each::Logic { decisive }, over, .. } => {
            is_empty(over, scope).then_some(!decisive)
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

/// Whether `term` gathers the values under a key that the arguments or the result lack.
fn is_empty(term: &Term, scope: &Scope) -> bool {
    fn has(value: &Value, key: &str) -> bool {
        match value {
            Value::Array(items) => items.iter().any(|item| has(item, key)),
            Value::Object(entries) => {
                entries.iter().any(|(own, item)| own == key || has(item, key))
            }
            _ => false,
        }
    }
    let Term::Call(Function::Values, terms) = term else { return false };
    let [Term::Variable(whole), Term::Constant(Value::String(key))] = &terms[..] else {
        return false;
    };
    match whole {
        Variable::Args if scope.view.hidden_args.is_none() => !has(scope.view.args, key),
        Variable::Result => !has(scope.view.parsed(), key),
        _ => false,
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
