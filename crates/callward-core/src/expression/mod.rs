//! Conditions, in CEL.
//!
//! The `cel` crate parses them. Evaluation is our own, for three things its interpreter lacks: exact
//! decimals, a meaning for absent state, and reading an event's JSON in place.

mod evaluate;
mod function;
mod inputs;
mod lower;
mod operand;

use callward_effects::Field;
use rust_decimal::Decimal;
use serde_json::Value;

use self::evaluate::{Absence, Evaluation};
use self::function::Function;
pub(crate) use self::inputs::Inputs;
pub(crate) use self::lower::{DeclaredNames, Reads};
use self::operand::Operand;
use crate::fault::Fault;
use crate::origin::ActField;
use crate::regex::LazyRegex;
use crate::scope::Scope;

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
}

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) source: String,
    pub(crate) inputs: Inputs,
    root: Term,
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
    Fact {
        index: usize,
        name: String,
    },
    HasFact(usize),
    /// The variable of the enclosing macro at this depth.
    Local(usize),
    /// `of[key]`; a key that `trusted` data lacks is absent, not missing.
    Index {
        of: Box<Term>,
        key: Box<Term>,
        trusted: bool,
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
    Matches(Box<Term>, LazyRegex),
    Each {
        how: Each,
        over: Box<Term>,
        test: Box<Term>,
    },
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
    /// As a trigger or `where`: a comparison on an absent field is false.
    pub(crate) fn holds(&self, scope: Scope) -> Result<bool, Fault> {
        Evaluation::new(scope, Absence::IsFalse).truth(&self.root)
    }

    /// Whether it is just `true`, as a setting that switches a pattern on is.
    pub(crate) fn is_plainly_true(&self) -> bool {
        matches!(self.root, Term::Constant(Value::Bool(true)))
    }

    /// As a goal: a fault if the answer depends on an absent field.
    pub(crate) fn is_achieved(&self, scope: Scope) -> Result<bool, Fault> {
        Evaluation::new(scope, Absence::IsUnknown).truth(&self.root)
    }

    pub(crate) fn amount(&self, scope: Scope) -> Result<Decimal, Fault> {
        self.value(scope)?.amount()
    }

    pub(crate) fn json(&self, scope: Scope) -> Result<Value, Fault> {
        Ok(self.value(scope)?.into_json())
    }

    /// The value as text, so that the order ids `7` and `"7"` are one key.
    pub(crate) fn key(&self, scope: Scope) -> Result<String, Fault> {
        Ok(self.value(scope)?.into_text().into_owned())
    }

    fn value<'a>(&'a self, scope: Scope<'a>) -> Result<Operand<'a>, Fault> {
        Evaluation::new(scope, Absence::IsFalse).value(&self.root)
    }
}
