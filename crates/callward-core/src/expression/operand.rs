//! The values that expressions work on: JSON, borrowed where possible, with exact numbers.

use std::borrow::Cow;

use callward_effects::text::parse_amount;
use rust_decimal::Decimal;
use serde_json::{Map, Number, Value};

use crate::fault::Fault;

#[derive(Clone, Debug)]
pub(super) enum Operand<'a> {
    Null,
    Bool(bool),
    Number(Decimal),
    Text(Cow<'a, str>),
    List(Cow<'a, [Value]>),
    Map(Cow<'a, Map<String, Value>>),
}

/// A float is read from its shortest spelling, which is the one that was written: 0.1 is a tenth.
fn exact(number: &Number) -> Decimal {
    if let Some(whole) = number.as_i64() {
        return whole.into();
    }
    let spelling = number.to_string();
    let beyond_range = || match number.as_f64().unwrap_or_default() {
        huge if huge > 1.0 => Decimal::MAX,
        huge if huge < -1.0 => Decimal::MIN,
        _ => Decimal::ZERO,
    };
    spelling
        .parse()
        .or_else(|_| Decimal::from_scientific(&spelling))
        .unwrap_or_else(|_| beyond_range())
}

impl<'a> From<&'a Value> for Operand<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(exact(number)),
            Value::String(text) => Self::Text(text.into()),
            Value::Array(items) => Self::List(items.into()),
            Value::Object(entries) => Self::Map(Cow::Borrowed(entries)),
        }
    }
}

impl From<Value> for Operand<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => Self::Number(exact(&number)),
            Value::String(text) => Self::Text(text.into()),
            Value::Array(items) => Self::List(items.into()),
            Value::Object(entries) => Self::Map(Cow::Owned(entries)),
        }
    }
}

impl PartialEq for Operand<'_> {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: &Value, b: &Value| Operand::from(a) == Operand::from(b);
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| same(a, b))
            }
            (Self::Map(a), Self::Map(b)) => {
                a.len() == b.len()
                    && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
            }
            _ => false,
        }
    }
}

impl<'a> Operand<'a> {
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Number(_) => "number",
            Self::Text(_) => "string",
            Self::List(_) => "list",
            Self::Map(_) => "map",
        }
    }

    pub(super) fn is_not(&self, wanted: &str) -> Fault {
        Fault::Failed(format!("expected {wanted}, found a {}", self.type_name()))
    }

    /// A number, or text that spells one.
    pub(super) fn amount(&self) -> Result<Decimal, Fault> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Text(text) => {
                parse_amount(text).ok_or_else(|| Fault::Failed(format!("{text:?} is not a number")))
            }
            _ => Err(self.is_not("a number")),
        }
    }

    pub(super) fn into_json(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Number(number) => {
                number.normalize().to_string().parse().map_or(Value::Null, Value::Number)
            }
            Self::Text(text) => text.into(),
            Self::List(items) => Value::Array(items.into_owned()),
            Self::Map(entries) => Value::Object(entries.into_owned()),
        }
    }

    pub(super) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.normalize().to_string().into(),
            other => other.into_json().to_string().into(),
        }
    }

    /// The item at `key`, if this is a list or map that has it.
    pub(super) fn get(self, key: &Operand) -> Option<Self> {
        let position =
            |index: &Decimal| usize::try_from(*index).ok().filter(|_| index.is_integer());
        match (self, key) {
            (Self::Map(Cow::Borrowed(entries)), Operand::Text(key)) => {
                entries.get(&**key).map(Self::from)
            }
            (Self::Map(Cow::Owned(mut entries)), Operand::Text(key)) => {
                entries.remove(&**key).map(Self::from)
            }
            (Self::List(Cow::Borrowed(items)), Operand::Number(index)) => {
                items.get(position(index)?).map(Self::from)
            }
            (Self::List(Cow::Owned(items)), Operand::Number(index)) => {
                items.into_iter().nth(position(index)?).map(Self::from)
            }
            _ => None,
        }
    }

    /// A list's items, or a map's keys.
    pub(super) fn into_items(self) -> Result<Vec<Self>, Fault> {
        match self {
            Self::List(Cow::Borrowed(items)) => Ok(items.iter().map(Self::from).collect()),
            Self::List(Cow::Owned(items)) => Ok(items.into_iter().map(Self::from).collect()),
            Self::Map(entries) => {
                Ok(entries.keys().map(|key| Self::Text(key.clone().into())).collect())
            }
            _ => Err(self.is_not("a list")),
        }
    }
}
