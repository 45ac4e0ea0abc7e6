//! The operators and functions of conditions.

use std::cmp::Ordering;

use cel::common::ast::operators;
use jiff::civil::DateTime;
use rust_decimal::Decimal;
use serde_json::Value;

use super::operand::Operand::{self, Bool, Duration, List, Map, Mixed, Null, Number, Text, Time};
use crate::fault::Fault;
use crate::time::{calendar, parse_duration, parse_time, since_1970};

type Evaluated<'a> = Result<Operand<'a>, Fault>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Function {
    Unary(for<'a> fn(Operand<'a>) -> Evaluated<'a>),
    Binary(for<'a> fn(Operand<'a>, Operand<'a>) -> Evaluated<'a>),
    /// A comparison: in a trigger it is false when either side is absent.
    Test(fn(&Operand, &Operand) -> Result<bool, Fault>),
    /// `<` and its like.
    Order(fn(Ordering) -> bool),
    /// `==` if true, `!=` if false.
    Equality(bool),
    /// `in`, which is a test too.
    In,
    /// `values(VALUE, KEY)`
    Values,
}

use Function::{Binary, Equality, In, Order, Test, Unary, Values};

impl Function {
    /// The functions that are called by name, for suggestions.
    pub(super) const NAMES: &str = "abs contains double duration endsWith flatten getDate getDayOfWeek getFullYear \
        getHours getMinutes getMonth getSeconds int lower lowerAscii matches max min number origin size split \
        startsWith string strings sum timestamp trim truthy type upperAscii values zip";

    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            operators::EQUALS => Equality(true),
            operators::NOT_EQUALS => Equality(false),
            operators::LESS => Order(Ordering::is_lt),
            operators::LESS_EQUALS => Order(Ordering::is_le),
            operators::GREATER => Order(Ordering::is_gt),
            operators::GREATER_EQUALS => Order(Ordering::is_ge),
            operators::IN => In,
            operators::ADD => Binary(add),
            operators::SUBSTRACT => Binary(subtract),
            operators::MULTIPLY => Binary(|a, b| arithmetic(&a, &b, Decimal::checked_mul)),
            operators::DIVIDE => Binary(|a, b| arithmetic(&a, &b, Decimal::checked_div)),
            operators::MODULO => Binary(|a, b| arithmetic(&a, &b, Decimal::checked_rem)),
            operators::NEGATE => Unary(|a| {
                Ok(if let Duration(it) = a { Duration(-it) } else { Number(-number(&a)?) })
            }),
            "abs" => Unary(|a| Ok(Number(a.amount()?.abs()))),
            "int" => Unary(|a| match a {
                Time(seconds) | Duration(seconds) => Ok(Number(seconds.trunc())),
                _ => Ok(Number(a.amount()?.trunc())),
            }),
            "timestamp" => Unary(timestamp),
            "duration" => Unary(duration),
            "getFullYear" => Unary(|a| date_part(&a, |it| it.year())),
            "getMonth" => Unary(|a| date_part(&a, |it| i16::from(it.month()) - 1)),
            "getDate" => Unary(|a| date_part(&a, |it| it.day().into())),
            "getDayOfWeek" => {
                Unary(|a| date_part(&a, |it| it.weekday().to_sunday_zero_offset().into()))
            }
            "getHours" => Unary(|a| clock_part(&a, 3600, |it| it.hour().into())),
            "getMinutes" => Unary(|a| clock_part(&a, 60, |it| it.minute().into())),
            "getSeconds" => Unary(|a| clock_part(&a, 1, |it| it.second().into())),
            "sum" => Unary(sum),
            "min" => Unary(|a| extreme(a, Ordering::Less)),
            "max" => Unary(|a| extreme(a, Ordering::Greater)),
            "flatten" => Unary(flatten),
            "zip" => Binary(zip),
            "number" | "double" => Unary(|a| a.amount().map(Number)),
            "contains" => Test(|a, b| {
                if a.type_name() == "list" { is_in(b, a) } else { Ok(text(a)?.contains(text(b)?)) }
            }),
            "startsWith" => Test(|a, b| Ok(text(a)?.starts_with(text(b)?))),
            "endsWith" => Test(|a, b| Ok(text(a)?.ends_with(text(b)?))),
            "lower" => Unary(|a| Ok(Text(text(&a)?.to_lowercase().into()))),
            "lowerAscii" => Unary(|a| Ok(Text(text(&a)?.to_ascii_lowercase().into()))),
            "upperAscii" => Unary(|a| Ok(Text(text(&a)?.to_ascii_uppercase().into()))),
            "trim" => Unary(|a| Ok(Text(text(&a)?.trim().to_owned().into()))),
            "split" => {
                Binary(|a, b| Ok(List(text(&a)?.split(text(&b)?).map(Value::from).collect())))
            }
            "string" => Unary(|a| a.into_text().map(Text)),
            "size" => Unary(|a| a.size().map(|size| Number(size.into()))),
            "type" => Unary(|a| Ok(Text(a.type_name().into()))),
            "truthy" => Unary(|a| Ok(Bool(is_truthy(&a)))),
            "strings" => Unary(|a| gather(a, |_, value| value.is_string())),
            "values" => Values,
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

pub(super) fn order(a: &Operand, b: &Operand) -> Result<Ordering, Fault> {
    match (a, b) {
        (Number(a), Number(b)) | (Time(a), Time(b)) | (Duration(a), Duration(b)) => Ok(a.cmp(b)),
        _ if a.is_hidden() || b.is_hidden() => Err(Fault::Hidden),
        (Text(a), Text(b)) => Ok(a.cmp(b)),
        (Bool(a), Bool(b)) => Ok(a.cmp(b)),
        _ => Err(Fault::Failed(format!(
            "cannot compare a {} with a {}",
            a.type_name(),
            b.type_name()
        ))),
    }
}

pub(super) fn is_in(item: &Operand, whole: &Operand) -> Result<bool, Fault> {
    match whole {
        List(items) => Ok(items.iter().any(|other| *item == Operand::from(other))),
        Map(entries) if !item.is_hidden() => {
            Ok(matches!(item, Text(key) if entries.contains_key(&**key)))
        }
        Map(_) | Mixed(_) => Ok(whole.borrowed().into_items()?.iter().any(|other| item == other)),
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
        (a, b) if a.type_name() == "list" && b.type_name() == "list" => {
            Ok(Operand::list(a.into_items()?.into_iter().chain(b.into_items()?)))
        }
        (Time(a), Duration(b)) | (Duration(a), Time(b)) => {
            a.checked_add(b).map(Time).ok_or_else(Fault::overflow)
        }
        (Duration(a), Duration(b)) => a.checked_add(b).map(Duration).ok_or_else(Fault::overflow),
        (a, b) if a.is_hidden() || b.is_hidden() => Err(Fault::Hidden),
        (a, b) => arithmetic(&a, &b, Decimal::checked_add),
    }
}

fn subtract<'a>(a: Operand<'a>, b: Operand<'a>) -> Evaluated<'a> {
    match (a, b) {
        (Time(a), Time(b)) => a.checked_sub(b).map(Duration).ok_or_else(Fault::overflow),
        (a @ (Time(_) | Duration(_)), Duration(b)) => add(a, Duration(-b)),
        (Time(_), b) => Err(b.is_not("a timestamp or duration")),
        (a, b) => arithmetic(&a, &b, Decimal::checked_sub),
    }
}

fn timestamp(operand: Operand<'_>) -> Evaluated<'_> {
    match operand {
        Time(_) => return Ok(operand),
        Number(number) => return Ok(Time(since_1970(number))),
        _ => {}
    }
    let text = text(&operand)?;
    let cause = || format!("{text:?} is not a time such as \"2030-05-15T15:00:00Z\"");
    parse_time(text).map(Time).ok_or_else(|| Fault::Failed(cause()))
}

fn duration(operand: Operand<'_>) -> Evaluated<'_> {
    if let Duration(_) = operand {
        return Ok(operand);
    }
    let text = text(&operand)?;
    let cause = || format!("{text:?} is not a duration such as \"90s\", \"1h30m\" or \"7d\"");
    parse_duration(text).map(Duration).ok_or_else(|| Fault::Failed(cause()))
}

fn date_part<'a>(operand: &Operand, part: fn(DateTime) -> i16) -> Evaluated<'a> {
    let Time(time) = operand else { return Err(operand.is_not("a timestamp")) };
    Ok(Number(part(calendar(*time).ok_or_else(Fault::overflow)?).into()))
}

/// That part of a time, or a duration in whole units of so many seconds.
fn clock_part<'a>(operand: &Operand, unit: u16, part: fn(DateTime) -> i16) -> Evaluated<'a> {
    match operand {
        Duration(seconds) => Ok(Number((seconds / Decimal::from(unit)).trunc())),
        _ => date_part(operand, part),
    }
}

fn items(operand: Operand<'_>) -> Result<Vec<Operand<'_>>, Fault> {
    if operand.type_name() == "list" { operand.into_items() } else { Err(operand.is_not("a list")) }
}

/// Text that spells a number counts as that number, as in a fact.
fn sum(list: Operand<'_>) -> Evaluated<'_> {
    let mut items = items(list)?.into_iter().map(|item| match item {
        Duration(_) => Ok(item),
        _ => item.amount().map(Number),
    });
    let first = items.next().unwrap_or(Ok(Number(Decimal::ZERO)))?;
    items.try_fold(first, |total, item| add(total, item?))
}

fn extreme(list: Operand<'_>, wanted: Ordering) -> Evaluated<'_> {
    let mut items = items(list)?.into_iter();
    let first = items
        .next()
        .ok_or_else(|| Fault::Failed("an empty list has no least or greatest item".to_owned()))?;
    items.try_fold(first, |best, item| Ok(if order(&item, &best)? == wanted { item } else { best }))
}

/// One level of it.
fn flatten(list: Operand<'_>) -> Evaluated<'_> {
    let mut flat = Vec::new();
    for item in items(list)? {
        if item.type_name() == "list" { flat.extend(item.into_items()?) } else { flat.push(item) }
    }
    Ok(Operand::list(flat))
}

/// Pairs, as far as the shorter list goes.
fn zip<'a>(a: Operand<'a>, b: Operand<'a>) -> Evaluated<'a> {
    Ok(Operand::list(items(a)?.into_iter().zip(items(b)?).map(|(a, b)| Operand::list([a, b]))))
}

fn is_truthy(operand: &Operand) -> bool {
    match operand {
        Null => false,
        Bool(flag) => *flag,
        Number(number) => !number.is_zero(),
        Duration(seconds) => !seconds.is_zero(),
        // Nothing that is empty or zero is ever hidden.
        Text(_) | List(_) | Map(_) | Mixed(_) | Time(_) => operand.size() != Ok(0),
    }
}

pub(super) fn values<'a>(whole: Operand, wanted: &Operand) -> Evaluated<'a> {
    text(wanted).and_then(|wanted| gather(whole, |key, _| key == Some(wanted)))
}

/// The values at any depth of `operand` that `keep` accepts, given their key.
fn gather<'a>(operand: Operand, keep: impl Fn(Option<&str>, &Value) -> bool) -> Evaluated<'a> {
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
        other => visit(None, &other.into_json()?, &keep, &mut kept),
    }
    Ok(List(kept.into()))
}
