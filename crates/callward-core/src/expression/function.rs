//! The operators and functions of conditions.

use std::cmp::Ordering;

use cel::common::ast::operators;
use rust_decimal::Decimal;
use serde_json::Value;

use super::operand::Operand::{self, Bool, List, Map, Null, Number, Text};
use crate::fault::Fault;

type Evaluated<'a> = Result<Operand<'a>, Fault>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Function {
    Unary(for<'a> fn(Operand<'a>) -> Evaluated<'a>),
    Binary(for<'a> fn(Operand<'a>, Operand<'a>) -> Evaluated<'a>),
    /// A comparison: in a trigger it is false when either side is absent.
    Test(fn(&Operand, &Operand) -> Result<bool, Fault>),
}

use Function::{Binary, Test, Unary};

impl Function {
    /// The functions that are called by name, for suggestions.
    pub(super) const NAMES: &str = "abs contains double endsWith int lower lowerAscii matches number origin size split \
        startsWith string strings trim truthy type upperAscii values";

    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            operators::EQUALS => Test(|a, b| Ok(a == b)),
            operators::NOT_EQUALS => Test(|a, b| Ok(a != b)),
            operators::LESS => Test(|a, b| order(a, b).map(Ordering::is_lt)),
            operators::LESS_EQUALS => Test(|a, b| order(a, b).map(Ordering::is_le)),
            operators::GREATER => Test(|a, b| order(a, b).map(Ordering::is_gt)),
            operators::GREATER_EQUALS => Test(|a, b| order(a, b).map(Ordering::is_ge)),
            operators::IN => Test(is_in),
            operators::ADD => Binary(add),
            operators::SUBSTRACT => Binary(|a, b| arithmetic(&a, &b, Decimal::checked_sub)),
            operators::MULTIPLY => Binary(|a, b| arithmetic(&a, &b, Decimal::checked_mul)),
            operators::DIVIDE => Binary(|a, b| arithmetic(&a, &b, Decimal::checked_div)),
            operators::MODULO => Binary(|a, b| arithmetic(&a, &b, Decimal::checked_rem)),
            operators::NEGATE => Unary(|a| Ok(Number(-number(&a)?))),
            "abs" => Unary(|a| Ok(Number(a.amount()?.abs()))),
            "int" => Unary(|a| Ok(Number(a.amount()?.trunc()))),
            "number" | "double" => Unary(|a| a.amount().map(Number)),
            "contains" => {
                Test(
                    |a, b| {
                        if let List(_) = a { is_in(b, a) } else { Ok(text(a)?.contains(text(b)?)) }
                    },
                )
            }
            "startsWith" => Test(|a, b| Ok(text(a)?.starts_with(text(b)?))),
            "endsWith" => Test(|a, b| Ok(text(a)?.ends_with(text(b)?))),
            "lower" => Unary(|a| Ok(Text(text(&a)?.to_lowercase().into()))),
            "lowerAscii" => Unary(|a| Ok(Text(text(&a)?.to_ascii_lowercase().into()))),
            "upperAscii" => Unary(|a| Ok(Text(text(&a)?.to_ascii_uppercase().into()))),
            "trim" => Unary(|a| Ok(Text(text(&a)?.trim().to_owned().into()))),
            "split" => {
                Binary(|a, b| Ok(List(text(&a)?.split(text(&b)?).map(Value::from).collect())))
            }
            "string" => Unary(|a| Ok(Text(a.into_text()))),
            "size" => Unary(|a| size(&a).map(|size| Number(size.into()))),
            "type" => Unary(|a| Ok(Text(a.type_name().into()))),
            "truthy" => Unary(|a| Ok(Bool(is_truthy(&a)))),
            "strings" => Unary(|a| Ok(gather(a, |_, value| value.is_string()))),
            "values" => {
                Binary(|a, b| text(&b).map(|wanted| gather(a, |key, _| key == Some(wanted))))
            }
            _ => return None,
        })
    }

    pub(super) fn arity(self) -> usize {
        if let Unary(_) = self { 1 } else { 2 }
    }
}

pub(super) fn text<'o>(operand: &'o Operand) -> Result<&'o str, Fault> {
    if let Text(text) = operand { Ok(text) } else { Err(operand.is_not("a string")) }
}

fn number(operand: &Operand) -> Result<Decimal, Fault> {
    if let Number(number) = operand { Ok(*number) } else { Err(operand.is_not("a number")) }
}

fn order(a: &Operand, b: &Operand) -> Result<Ordering, Fault> {
    match (a, b) {
        (Number(a), Number(b)) => Ok(a.cmp(b)),
        (Text(a), Text(b)) => Ok(a.cmp(b)),
        (Bool(a), Bool(b)) => Ok(a.cmp(b)),
        _ => Err(Fault::Failed(format!(
            "cannot compare a {} with a {}",
            a.type_name(),
            b.type_name()
        ))),
    }
}

fn is_in(item: &Operand, whole: &Operand) -> Result<bool, Fault> {
    match whole {
        List(items) => Ok(items.iter().any(|other| *item == Operand::from(other))),
        Map(entries) => Ok(matches!(item, Text(key) if entries.contains_key(&**key))),
        _ => Err(whole.is_not("a list or map")),
    }
}

fn arithmetic<'a>(
    a: &Operand,
    b: &Operand,
    operation: fn(Decimal, Decimal) -> Option<Decimal>,
) -> Evaluated<'a> {
    operation(number(a)?, number(b)?).map(Number).ok_or_else(Fault::overflow)
}

fn add<'a>(a: Operand<'a>, b: Operand<'a>) -> Evaluated<'a> {
    match (a, b) {
        (Text(a), Text(b)) => Ok(Text(a + b)),
        (List(a), List(b)) => Ok(List([a, b].concat().into())),
        (a, b) => arithmetic(&a, &b, Decimal::checked_add),
    }
}

fn size(operand: &Operand) -> Result<usize, Fault> {
    match operand {
        Text(text) => Ok(text.chars().count()),
        List(items) => Ok(items.len()),
        Map(entries) => Ok(entries.len()),
        _ => Err(operand.is_not("a string, list or map")),
    }
}

fn is_truthy(operand: &Operand) -> bool {
    match operand {
        Null => false,
        Bool(flag) => *flag,
        Number(number) => !number.is_zero(),
        Text(_) | List(_) | Map(_) => size(operand) != Ok(0),
    }
}

/// The values at any depth of `operand` that `keep` accepts, given their key.
fn gather<'a>(operand: Operand, keep: impl Fn(Option<&str>, &Value) -> bool) -> Operand<'a> {
    fn visit(
        key: Option<&str>,
        value: &Value,
        keep: &impl Fn(Option<&str>, &Value) -> bool,
        kept: &mut Vec<Value>,
    ) {
        kept.extend(keep(key, value).then(|| value.clone()));
        match value {
            Value::Array(items) => items.iter().for_each(|item| visit(None, item, keep, kept)),
            Value::Object(entries) => {
                entries.iter().for_each(|(key, item)| visit(Some(key), item, keep, kept))
            }
            _ => {}
        }
    }
    let mut kept = Vec::new();
    match operand {
        Map(entries) => {
            entries.iter().for_each(|(key, item)| visit(Some(key), item, &keep, &mut kept))
        }
        other => visit(None, &other.into_json(), &keep, &mut kept),
    }
    List(kept.into())
}
