//! The values that expressions work on: JSON, borrowed where possible, with exact numbers.

use std::borrow::Cow;

use callward_effects::text::parse_amount;
use rust_decimal::Decimal;
use serde_json::{Map, Number, Value};

use crate::fault::Fault;
use crate::stored::{Fingerprint, Stored};
use crate::table::{Key, key};
use crate::time::Seconds;

#[derive(Clone, Debug)]
pub(super) enum Operand<'a> {
    Null,
    Bool(bool),
    Number(Decimal),
    Text(Cow<'a, str>),
    List(Cow<'a, [Value]>),
    Map(Cow<'a, Map<String, Value>>),
    Time(Seconds),
    Duration(Seconds),
    /// A hidden value, or a list or map that holds more than JSON.
    Mixed(Cow<'a, Stored>),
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

impl<'a> From<&'a Stored> for Operand<'a> {
    fn from(stored: &'a Stored) -> Self {
        match stored {
            Stored::Json(value) => value.into(),
            Stored::Time(time) => Self::Time(*time),
            Stored::Duration(duration) => Self::Duration(*duration),
            mixed => Self::Mixed(Cow::Borrowed(mixed)),
        }
    }
}

impl From<Stored> for Operand<'_> {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Json(value) => value.into(),
            Stored::Time(time) => Self::Time(time),
            Stored::Duration(duration) => Self::Duration(duration),
            mixed => Self::Mixed(Cow::Owned(mixed)),
        }
    }
}

impl PartialEq for Operand<'_> {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: &Value, b: &Value| Operand::from(a) == Operand::from(b);
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b))
            | (Self::Time(a), Self::Time(b))
            | (Self::Duration(a), Self::Duration(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| same(a, b))
            }
            (Self::Map(a), Self::Map(b)) => {
                a.len() == b.len()
                    && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
            }
            (Self::Mixed(mixed), other) | (other, Self::Mixed(mixed)) => is_equal(mixed, other),
            _ => false,
        }
    }
}

fn is_equal(mixed: &Stored, other: &Operand) -> bool {
    if Operand::from(mixed).type_name() != other.type_name() {
        return false;
    }
    match mixed {
        Stored::Hidden(print) => other.key() == Ok(print.key),
        Stored::List(items, _) => other
            .borrowed()
            .into_items()
            .is_ok_and(|others| items.iter().map(Operand::from).eq(others)),
        Stored::Map(entries, _) => {
            let is_shared = |(key, item): &(Stored, Stored)| {
                other.borrowed().get(&key.into()) == Some(item.into())
            };
            other.size() == Ok(entries.len()) && entries.iter().all(is_shared)
        }
        Stored::Json(_) | Stored::Time(_) | Stored::Duration(_) => Operand::from(mixed) == *other,
    }
}

impl<'a> Operand<'a> {
    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Stored::list(items.into_iter().map(Self::into_stored).collect()).into()
    }

    /// The same value, at no cost.
    pub(super) fn borrowed(&self) -> Operand<'_> {
        match self {
            Self::Text(text) => Operand::Text(Cow::Borrowed(text)),
            Self::List(items) => Operand::List(Cow::Borrowed(items)),
            Self::Map(entries) => Operand::Map(Cow::Borrowed(entries)),
            Self::Mixed(mixed) => Operand::Mixed(Cow::Borrowed(mixed)),
            Self::Null => Operand::Null,
            Self::Bool(flag) => Operand::Bool(*flag),
            Self::Number(number) => Operand::Number(*number),
            Self::Time(time) => Operand::Time(*time),
            Self::Duration(duration) => Operand::Duration(*duration),
        }
    }

    pub(super) fn is_hidden(&self) -> bool {
        matches!(self, Self::Mixed(mixed) if matches!(**mixed, Stored::Hidden(_)))
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Number(_) => "number",
            Self::Text(_) => "string",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Time(_) => "timestamp",
            Self::Duration(_) => "duration",
            Self::Mixed(mixed) => match **mixed {
                Stored::Hidden(Fingerprint { is_number: true, .. }) => "number",
                Stored::List(..) => "list",
                Stored::Map(..) => "map",
                _ => "string",
            },
        }
    }

    pub(super) fn is_not(&self, wanted: &str) -> Fault {
        if self.is_hidden() {
            return Fault::Hidden;
        }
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

    pub(super) fn into_stored(self) -> Stored {
        Stored::Json(match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Number(number) => {
                number.normalize().to_string().parse().map_or(Value::Null, Value::Number)
            }
            Self::Text(text) => text.into(),
            Self::List(items) => Value::Array(items.into_owned()),
            Self::Map(entries) => Value::Object(entries.into_owned()),
            Self::Time(time) => return Stored::Time(time),
            Self::Duration(duration) => return Stored::Duration(duration),
            Self::Mixed(mixed) => return mixed.into_owned(),
        })
    }

    pub(super) fn into_json(self) -> Result<Value, Fault> {
        let stored = self.into_stored();
        if stored.has_hidden() { Err(Fault::Hidden) } else { Ok(stored.into_shown()) }
    }

    pub(super) fn into_text(self) -> Result<Cow<'a, str>, Fault> {
        match &self {
            Self::Mixed(mixed) if mixed.has_hidden() => Err(Fault::Hidden),
            _ => Ok(self.into_label()),
        }
    }

    /// As text, with a mark in place of what is hidden.
    pub(super) fn into_label(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.normalize().to_string().into(),
            other => match other.into_stored().into_shown() {
                Value::String(text) => text.into(),
                other => other.to_string().into(),
            },
        }
    }

    /// The fingerprint of its text, so that the order ids `7` and `"7"` are one key.
    pub(super) fn key(&self) -> Result<Key, Fault> {
        match if let Self::Mixed(mixed) = self { Some(&**mixed) } else { None } {
            Some(
                Stored::Hidden(Fingerprint { key, .. })
                | Stored::List(_, Some(key))
                | Stored::Map(_, Some(key)),
            ) => Ok(*key),
            _ => Ok(key(self.borrowed().into_text()?.as_bytes())),
        }
    }

    pub(super) fn size(&self) -> Result<usize, Fault> {
        match self {
            Self::Text(text) => return Ok(text.chars().count()),
            Self::List(items) => return Ok(items.len()),
            Self::Map(entries) => return Ok(entries.len()),
            Self::Mixed(mixed) => match &**mixed {
                Stored::List(items, _) => return Ok(items.len()),
                Stored::Map(entries, _) => return Ok(entries.len()),
                _ => {}
            },
            _ => {}
        }
        Err(self.is_not("a string, list or map"))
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
            (whole @ Self::Mixed(_), _) | (whole, Operand::Mixed(_)) => whole
                .into_entries()
                .ok()?
                .into_iter()
                .find(|(known, _)| known == key)
                .map(|(_, item)| item),
            _ => None,
        }
    }

    /// A map's keys or a list's positions, each with its item.
    fn into_entries(self) -> Result<Vec<(Self, Self)>, Fault> {
        let pair = |(key, item): (Stored, Stored)| (key.into(), item.into());
        Ok(match self {
            Self::Map(entries) => entries
                .into_owned()
                .into_iter()
                .map(|(key, item)| (Self::Text(key.into()), item.into()))
                .collect(),
            Self::Mixed(Cow::Borrowed(Stored::Map(entries, _))) => {
                entries.iter().map(|(key, item)| (key.into(), item.into())).collect()
            }
            Self::Mixed(Cow::Owned(Stored::Map(entries, _))) => {
                entries.into_iter().map(pair).collect()
            }
            list => (0u32..).map(|at| Self::Number(at.into())).zip(list.into_items()?).collect(),
        })
    }

    /// A list's items, or a map's keys.
    pub(super) fn into_items(self) -> Result<Vec<Self>, Fault> {
        match self {
            Self::List(Cow::Borrowed(items)) => Ok(items.iter().map(Self::from).collect()),
            Self::List(Cow::Owned(items)) => Ok(items.into_iter().map(Self::from).collect()),
            Self::Map(entries) => {
                Ok(entries.keys().map(|key| Self::Text(key.clone().into())).collect())
            }
            Self::Mixed(Cow::Borrowed(Stored::List(items, _))) => {
                Ok(items.iter().map(Self::from).collect())
            }
            Self::Mixed(Cow::Owned(Stored::List(items, _))) => {
                Ok(items.into_iter().map(Self::from).collect())
            }
            map if map.type_name() == "map" => {
                Ok(map.into_entries()?.into_iter().map(|(key, _)| key).collect())
            }
            _ => Err(self.is_not("a list")),
        }
    }
}
