//! Conditions, in CEL.
//!
//! The `cel` crate parses them. Evaluation is our own, for three things its interpreter lacks: exact
//! decimals, a meaning for absent state, and reading an event's JSON in place.

mod early;
mod evaluate;
mod function;
mod inputs;
mod lower;
mod operand;
mod shortcut;
mod trace;

use std::sync::{Arc, OnceLock};

use callward_effects::Field;
use callward_effects::secret::{REDACTED, is_secret_variable};
use rust_decimal::Decimal;
use serde_json::Value;

pub(crate) use self::early::EarlyTerm;
use self::evaluate::{Absence, Evaluation};
use self::function::Function;
pub(crate) use self::inputs::Inputs;
pub(crate) use self::lower::{DeclaredFact, DeclaredNames, Reads};
use self::operand::Operand;
pub(crate) use self::trace::Reading;
use crate::fault::Fault;
use crate::origin::ActField;
use crate::regex::LazyRegex;
use crate::scope::Scope;
use crate::stored::Stored;
use crate::table::Key;

/// A part of an event that an expression can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Tool,
    Args,
    Result,
    Text,
    Error,
    Effect,
    Act,
    Lure,
    Changes,
    Item,
}

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) source: String,
    pub(crate) inputs: Inputs,
    root: OnceLock<Result<Term, Fault>>,
}

#[derive(Debug)]
enum Term {
    Constant(Value),
    Variable(Variable),
    Effect(Field),
    Act(ActField),
    /// `origin(VALUE)`
    Origin(Box<Term>),
    State {
        at_end: bool,
    },
    /// `state.NAME`, which triggers read so often that it has a short cut.
    StateField(String),
    Fact(FactTerm),
    /// Whether the fact has a value.
    HasFact(FactTerm),
    Now,
    /// The variable of the enclosing macro at this depth.
    Local(usize),
    /// `cel.bind`: the second term, with the first as a variable.
    Bind(Box<[Term; 2]>),
    /// A term that reads nothing but a call's arguments, and is needed when the result arrives.
    Early(Arc<EarlyTerm>),
    /// `of[key]`
    Index {
        of: Box<Term>,
        key: Box<Term>,
        root: Root,
    },
    Has {
        of: Box<Term>,
        key: String,
    },
    List(Vec<Term>),
    Map(Vec<(Term, Term)>),
    Not(Box<Term>),
    /// `||` if `decisive` is true, `&&` if it is false.
    Logic {
        decisive: bool,
        terms: Vec<Term>,
    },
    Choice(Box<[Term; 3]>),
    Call(Function, Vec<Term>),
    Matches(Box<Term>, Box<LazyRegex>),
    Each {
        how: Each,
        over: Box<Term>,
        test: Box<Term>,
    },
}

#[derive(Debug)]
struct FactTerm {
    index: usize,
    name: String,
    /// Which of its values, if it has a `by`.
    key: Option<Box<Term>>,
}

/// What a value is a part of, which decides what a key that it lacks means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Root {
    State,
    Fact,
    /// One value of a keyed fact.
    Record,
    Other,
}

impl Term {
    /// Whether it is, or is made from, something whose name says that it is secret.
    fn names_secret(&self) -> bool {
        match self {
            Self::StateField(name) | Self::Fact(FactTerm { name, .. }) => is_secret_variable(name),
            Self::Index { of, key, .. } => {
                matches!(&**key, Self::Constant(Value::String(key)) if is_secret_variable(key))
                    || of.names_secret()
            }
            Self::Call(Function::Unary(_) | Function::Binary(_) | Function::Values, terms)
            | Self::List(terms) => terms.iter().any(Self::names_secret),
            Self::Choice(terms) => terms[1..].iter().any(Self::names_secret),
            Self::Bind(terms) => terms.iter().any(Self::names_secret),
            Self::Early(early) => early.term.names_secret(),
            _ => false,
        }
    }
}

/// What a macro makes of the items that pass its test.
#[derive(Debug)]
enum Each {
    /// `exists` if `decisive` is true, `all` if it is false.
    Logic {
        decisive: bool,
    },
    ExactlyOne,
    Collect(Box<Term>),
}

impl Expression {
    fn root(&self) -> Result<&Term, Fault> {
        let parse = || lower::self_contained(&self.source).map_err(Fault::Failed);
        self.root.get_or_init(parse).as_ref().map_err(Fault::clone)
    }

    /// As a trigger or `where`: a comparison on an absent field is false.
    pub(crate) fn holds(&self, scope: Scope) -> Result<bool, Fault> {
        let root = self.root()?;
        let in_full = || Evaluation::new(scope, Absence::IsFalse).truth(root);
        let Some(truth) = shortcut::truth(root, &scope) else { return in_full() };
        debug_assert_eq!(Ok(truth), in_full(), "{}", self.source);
        Ok(truth)
    }

    /// Whether it is just `true`, as a setting that switches a pattern on is.
    pub(crate) fn is_plainly_true(&self) -> bool {
        matches!(self.root.get(), Some(Ok(Term::Constant(Value::Bool(true)))))
    }

    /// As a goal: a fault if the answer depends on an absent field.
    pub(crate) fn is_achieved(&self, scope: Scope) -> Result<bool, Fault> {
        Evaluation::new(scope, Absence::IsUnknown).truth(self.root()?)
    }

    pub(crate) fn amount(&self, scope: Scope) -> Result<Decimal, Fault> {
        self.value(scope)?.amount()
    }

    pub(crate) fn stored(&self, scope: Scope) -> Result<Stored, Fault> {
        Ok(self.value(scope)?.into_stored())
    }

    pub(crate) fn items(&self, scope: Scope) -> Result<Vec<Stored>, Fault> {
        Ok(self.value(scope)?.into_items()?.into_iter().map(Operand::into_stored).collect())
    }

    /// What `same` and `by` file an event under.
    pub(crate) fn key(&self, scope: Scope) -> Result<Key, Fault> {
        self.value(scope)?.key()
    }

    /// The value as text to show, unless its name says that it is secret.
    pub(crate) fn label(&self, scope: Scope) -> Result<String, Fault> {
        let value = self.value(scope)?;
        Ok(if self.names_secret() { REDACTED.to_owned() } else { value.into_label().into_owned() })
    }

    pub(crate) fn names_secret(&self) -> bool {
        self.root().is_ok_and(Term::names_secret)
    }

    /// The state fields, facts and time that working it out reads.
    pub(crate) fn readings(&self, scope: Scope) -> Vec<Reading> {
        if self.inputs == Inputs::NONE {
            return Vec::new();
        }
        let mut evaluation = Evaluation::new(scope, Absence::IsFalse);
        evaluation.readings = Some(Vec::new());
        // What was read up to a fault explains that fault.
        _ = self.root().and_then(|root| evaluation.value(root));
        evaluation.readings.unwrap_or_default()
    }

    fn value<'a>(&'a self, scope: Scope<'a>) -> Result<Operand<'a>, Fault> {
        Evaluation::new(scope, Absence::IsFalse).value(self.root()?)
    }
}

/// The key of a value, as [`Expression::key`] gives it.
pub(crate) fn key_of(value: &Value) -> Key {
    Operand::from(value).key().unwrap_or_default()
}

/// Whether the two are equal, as `==` sees it.
pub(crate) fn are_equal(one: &Stored, other: &Stored) -> bool {
    Operand::from(one) == Operand::from(other)
}
