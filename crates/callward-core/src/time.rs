//! Times and durations, both as exact seconds. A time counts from the start of 1970, UTC.

use std::time::SystemTime;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{Span, SpanRelativeTo, Timestamp};
use rust_decimal::Decimal;

pub(crate) type Seconds = Decimal;

/// As seconds this is the year 5138, so an event's larger number means milliseconds.
const LEAST_MILLISECONDS: i64 = 100_000_000_000;

fn seconds(nanoseconds: i128) -> Option<Seconds> {
    Some(Decimal::try_from_i128_with_scale(nanoseconds, 9).ok()?.normalize())
}

fn timestamp(time: Seconds) -> Option<Timestamp> {
    let nanoseconds = time.checked_mul(1_000_000_000.into())?.trunc();
    Timestamp::from_nanosecond(nanoseconds.try_into().ok()?).ok()
}

/// Reads RFC 3339. With no zone it is UTC, and a bare date is its midnight.
pub(crate) fn parse_time(text: &str) -> Option<Seconds> {
    let text = text.trim();
    let in_utc = || Offset::UTC.to_timestamp(text.parse().ok()?).ok();
    seconds(text.parse::<Timestamp>().ok().or_else(in_utc)?.as_nanosecond())
}

/// Reads an event's `time`, which may also be a number of seconds or milliseconds.
pub(crate) fn parse_event_time(text: &str) -> Option<Seconds> {
    text.parse().map_or_else(|_| parse_time(text), |number| Some(since_1970(number)))
}

/// Reads a number of seconds or of milliseconds.
pub(crate) fn since_1970(number: Decimal) -> Seconds {
    if number >= LEAST_MILLISECONDS.into() { number / Decimal::ONE_THOUSAND } else { number }
}

/// What `text` means as an event's `time`, if it will do as one.
pub fn event_time(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| timestamp(parse_event_time(text)?))
}

pub(crate) fn from_system(time: SystemTime) -> Option<Seconds> {
    seconds(Timestamp::try_from(time).ok()?.as_nanosecond())
}

/// Reads such as `90s`, `1h30m` or `7d`. A day has 24 hours.
pub(crate) fn parse_duration(text: &str) -> Option<Seconds> {
    let span: Span = text.trim().parse().ok()?;
    seconds(span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.as_nanos())
}

pub(crate) fn calendar(time: Seconds) -> Option<DateTime> {
    Some(Offset::UTC.to_datetime(timestamp(time)?))
}

pub(crate) fn time_text(time: Seconds) -> String {
    timestamp(time).map_or_else(|| time.to_string(), |time| time.to_string())
}

pub(crate) fn duration_text(duration: Seconds) -> String {
    format!("{}s", duration.normalize())
}
