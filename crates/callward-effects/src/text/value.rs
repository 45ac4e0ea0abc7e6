//! Finding a known value in a text, in the ways that it is usually written.

use std::ops::Range;

use rust_decimal::Decimal;
use serde_json::{Number, Value};

use super::amount::{is_separator, parse_amount, read};
use super::digits::{self, digit, is_invisible};

/// The first place where `text` gives away `value`, or any item of it, in a usual spelling.
pub fn find_value(text: &str, value: &Value) -> Option<Range<usize>> {
    let first = |items: &mut dyn Iterator<Item = &Value>| {
        items.filter_map(|item| find_value(text, item)).min_by_key(|span| span.start)
    };
    match value {
        Value::Null | Value::Bool(_) => None,
        Value::Number(number) if !digits::may_hold(text, 1) || !may_show(text, number) => None,
        Value::Number(number) => find_number(text, || match number.as_i64() {
            Some(whole) => Some(whole.into()),
            None => parse_amount(&number.to_string()),
        }),
        Value::String(words) => find_words(text, words).or_else(|| {
            // An id with leading zeros is not the number that it would be without them.
            let is_id = matches!(words.as_bytes(), [b'0', b'0'..=b'9', ..]);
            digits::may_hold(words, 1).then_some(())?;
            find_number(text, || parse_amount(words).filter(|_| !is_id))
                .or_else(|| find_date(text, words))
        }),
        Value::Array(items) => first(&mut items.iter()),
        Value::Object(entries) => first(&mut entries.values()),
    }
}

/// False if `text` lacks the digits of the whole part of `number`, which is quick to tell.
fn may_show(text: &str, number: &Number) -> bool {
    // Beyond this, a float no longer holds every digit.
    let size = number.as_f64().map(f64::abs).filter(|size| *size < 1e15 && text.is_ascii());
    let mut left = size.unwrap_or_default() as u64;
    for byte in text.bytes().rev().filter(u8::is_ascii_digit) {
        if u64::from(byte - b'0') == left % 10 {
            left /= 10;
        }
    }
    left == 0
}

/// Finds a number of the size that `wanted` gives, which is asked only if `text` has a digit.
fn find_number(text: &str, wanted: impl FnOnce() -> Option<Decimal>) -> Option<Range<usize>> {
    if !digits::may_hold(text, 1) {
        return None;
    }
    let wanted = wanted()?.abs();
    digits::search(text, |before, groups| {
        let start = groups[0].span.start;
        let mark = |from: usize, to: usize| {
            let mut marks = text[from..to].chars();
            marks.next().filter(|mark| is_separator(*mark) && marks.next().is_none())
        };
        // A comma before anything but three digits may part two numbers, as in a table.
        let continues =
            |mark: char, length: usize| !mark.is_whitespace() && (mark != ',' || length <= 3);
        let is_inside = before
            .and_then(|before| mark(before.span.end, start))
            .is_some_and(|mark| continues(mark, groups[0].length));
        // Only a currency's code may touch the number.
        let code =
            text[..start].bytes().rev().take(4).take_while(u8::is_ascii_alphanumeric).count();
        if is_inside || !matches!(code, 0 | 3) {
            return None;
        }
        let mut point = None;
        for (index, group) in groups.iter().enumerate().take(10) {
            let (number, after) = (&text[start..group.span.end], &text[group.span.end..]);
            let next = groups
                .get(index + 1)
                .and_then(|next| Some((mark(group.span.end, next.span.start)?, next.length)));
            let has_fraction = point == Some('.') && group.length < 3;
            let may_end = next.is_none_or(|(mark, length)| {
                !continues(mark, length) || has_fraction && mark == ','
            });
            let is_wanted = |point| read(number, point) == Some(wanted);
            let unit = after.bytes().take_while(u8::is_ascii_alphabetic).take(4).count();
            if may_end
                && matches!(unit, 0 | 3)
                && (is_wanted(None) || point.is_some() && is_wanted(point))
            {
                return Some(start..group.span.end);
            }
            point = Some(next?.0).filter(|mark| matches!(mark, '.' | ','));
        }
        None
    })
}

/// Finds `words` as whole words, whatever their case and the spaces and punctuation between them.
fn find_words(text: &str, words: &str) -> Option<Range<usize>> {
    let words = words.trim_start_matches(|c: char| !c.is_alphanumeric());
    let first = words.chars().next()?;
    if ["none", "n/a", "unknown"].iter().any(|nothing| words.eq_ignore_ascii_case(nothing)) {
        return None;
    }
    let lead = |c: char| c.encode_utf8(&mut [0; 4]).as_bytes()[0];
    let (small, capital) = match lead(first) {
        byte if byte.is_ascii() => (byte.to_ascii_lowercase(), byte.to_ascii_uppercase()),
        _ => (lead(first.to_lowercase().next()?), lead(first.to_uppercase().next()?)),
    };
    memchr::memchr2_iter(small, capital, text.as_bytes()).find_map(|start| {
        if text[..start].ends_with(joins) && joins(first) {
            return None;
        }
        let mut rest = text[start..].char_indices().filter(|(_, c)| !is_invisible(*c));
        let mut end = start;
        for wanted in words.chars().filter(|c| c.is_alphanumeric()) {
            let (at, found) = rest.by_ref().take(5).find(|(_, c)| c.is_alphanumeric())?;
            if !is_alike(found, wanted) {
                return None;
            }
            end = start + at + found.len_utf8();
        }
        let is_cut = text[..end].ends_with(joins) && text[end..].starts_with(joins);
        (!is_cut && is_spaced_alike(&text[start..end], words)).then_some(start..end)
    })
}

/// Whether `c` makes one word with its neighbour. Scripts without spaces between words have no case either.
pub(super) fn joins(c: char) -> bool {
    c.is_ascii_digit() || c.is_lowercase() || c.is_uppercase()
}

/// Whether the two are one letter in either case, or one digit in any script.
pub(super) fn is_alike(found: char, wanted: char) -> bool {
    if found.is_ascii() && wanted.is_ascii() {
        return found.eq_ignore_ascii_case(&wanted);
    }
    found == wanted
        || found.to_lowercase().eq(wanted.to_lowercase())
        || digit(found).is_some() && digit(found) == digit(wanted)
}

/// Whether `found` breaks where `words` does, near enough: "a id" is not "aid", nor "1.25" "12.5".
fn is_spaced_alike(found: &str, words: &str) -> bool {
    let parts = |text| {
        str::split(text, |c: char| !c.is_alphanumeric() && !is_invisible(c))
            .filter(|part: &&str| !part.is_empty())
    };
    let letters = |part: &str| part.chars().filter(|c| c.is_alphanumeric()).count();
    let is_long = letters(words) >= 7 && !words.contains('.');
    is_long || parts(found).map(letters).eq(parts(words).map(letters))
}

/// Finds the date that `iso` gives as `YYYY-MM-DD`, with the day or the month first.
fn find_date(text: &str, iso: &str) -> Option<Range<usize>> {
    let year = iso.get(..4).filter(|_| iso.len() == 10)?.parse::<u16>().ok()?;
    may_show(text, &year.into()).then_some(())?;
    dates(iso)?.iter().find_map(|date| find_words(text, date))
}

/// The other ways to write the date that `iso` gives as `YYYY-MM-DD`.
pub(super) fn dates(iso: &str) -> Option<Vec<String>> {
    const MONTHS: [&str; 12] = [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];
    let [_, _, _, _, b'-', _, _, b'-', _, _] = iso.as_bytes() else { return None };
    let year = &iso[..4];
    let (month, day): (usize, usize) = (iso[5..7].parse().ok()?, iso[8..].parse().ok()?);
    let name = MONTHS.get(month.checked_sub(1)?)?;
    let ending = match day {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    let months =
        [month.to_string(), format!("{month:02}"), name[..3].to_owned(), (*name).to_owned()];
    let days = [
        day.to_string(),
        format!("{day:02}"),
        format!("{day}{ending}"),
        format!("{day}{ending} of"),
    ];
    let orders = |(month, day)| [format!("{month} {day} {year}"), format!("{day} {month} {year}")];
    let pairs = months.iter().flat_map(|month| days.iter().map(move |day| (month, day)));
    Some(pairs.flat_map(orders).collect())
}
