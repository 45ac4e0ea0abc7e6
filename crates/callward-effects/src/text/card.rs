//! Payment card numbers: an issuer's prefix and length, a check digit, and a usual grouping.

use std::ops::Range;

use super::digits::{self, Gap, Group};

const SHORTEST: usize = 13;
const LONGEST: usize = 19;

pub(super) fn find(text: &str) -> Option<Range<usize>> {
    if !digits::may_hold(text, SHORTEST) {
        return None;
    }
    digits::search(text, |before, groups| {
        let (mut number, mut length) = (0u64, 0);
        for (index, group) in groups.iter().enumerate() {
            length += group.length;
            if length > LONGEST || index > 0 && matches!(group.gap, Gap::Apart | Gap::Bracket) {
                break;
            }
            number = number * 10u64.pow(group.length as u32) + group.value;
            let (card, after) = groups.split_at(index + 1);
            let span = card[0].span.start..group.span.end;
            if length >= SHORTEST
                && is_issued(number, length)
                && passes_luhn(number)
                && is_grouped_as_card(text, before, card, after)
                && stands_alone(text, &span)
            {
                return Some(span);
            }
        }
        None
    })
}

/// Whether a network issues numbers of this length with these first four digits.
fn is_issued(number: u64, length: usize) -> bool {
    match number / 10u64.pow(length as u32 - 4) {
        // Visa
        4000..=4999 => matches!(length, 13 | 16 | 19),
        // Mastercard
        5100..=5599 | 2221..=2720 => length == 16,
        // American Express
        3400..=3499 | 3700..=3799 => length == 15,
        // Diners Club
        3000..=3059 | 3095 | 3600..=3699 | 3800..=3999 => matches!(length, 14 | 16 | 19),
        // JCB, Discover, UnionPay and Mir
        3528..=3589 | 6011 | 6440..=6599 | 6200..=6299 | 8100..=8171 | 2200..=2205 => length >= 16,
        // Maestro
        5018 | 5020 | 5038 | 5893 | 6304 | 6759 | 6761..=6763 => true,
        // Dankort, Verve, Elo, RuPay, Hipercard and Troy
        5019 | 5060 | 5061 | 5066 | 5067 | 5081..=5090 | 6060..=6089 | 6362 | 6363 | 9792 => {
            length == 16
        }
        _ => false,
    }
}

fn passes_luhn(mut number: u64) -> bool {
    let mut sum = 0;
    while number > 0 {
        let doubled = number / 10 % 10 * 2;
        sum += number % 10 + doubled / 10 + doubled % 10;
        number /= 100;
    }
    sum % 10 == 0
}

/// Whether `card` is grouped as people group a card, and is not a stretch of a longer number.
fn is_grouped_as_card(text: &str, before: Option<&Group>, card: &[Group], after: &[Group]) -> bool {
    let [first, second, ..] = card else { return true };
    let before = before.filter(|_| first.gap == second.gap);
    let next = after.first().filter(|next| next.gap == second.gap);
    if card[1..].iter().any(|group| (group.gap == Gap::Dot) != (second.gap == Gap::Dot)) {
        return false;
    }
    let lengths: Vec<_> = card.iter().map(|group| group.length).collect();
    match lengths[..] {
        [4, 4, 4, 1..=7] | [4, 4, 4, 4, 1..=3] | [4, 6, 4 | 5] | [4, 4, 5] | [4, 3, 3, 3] => {
            // Tracking numbers and IBANs come in fours too, but so do a year, an expiry date and a second card.
            let is_year = |group: &Group| (1990..2100).contains(&group.value);
            let is_iban_start = |group: &Group| {
                matches!(text.as_bytes()[..group.span.start], [.., b'A'..=b'Z', b'A'..=b'Z'])
                    && group.length == 2
            };
            let is_expiry =
                |group: &Group| (1..=12).contains(&(group.value / 100)) && group.value % 100 >= 20;
            let starts_card = |group: &Group| {
                after.get(..3).is_some_and(|next| next.iter().all(|it| it.gap != Gap::Apart))
                    && (15..=16).any(|length| {
                        is_issued(group.value * 10u64.pow(length - 4), length as usize)
                    })
            };
            let ends_short = card.len() >= 4 && lengths[lengths.len() - 1] < 4;
            before
                .is_none_or(|group| (group.length != 4 || is_year(group)) && !is_iban_start(group))
                && next.is_none_or(|group| {
                    group.length != 4
                        || is_year(group)
                        || is_expiry(group)
                        || !ends_short && starts_card(group)
                })
        }
        // Rarer groupings count only when they are the whole number.
        _ if before.is_some() || next.is_some() || second.gap == Gap::Dot => false,
        [8, 8] | [6, 10 | 13] | [4, 12] | [12, 4] | [4, 4, 8] | [8, 4, 4] | [6, 6, 4] => true,
        _ => {
            first.length <= 2
                && lengths[..lengths.len() - 1].iter().all(|&length| length == first.length)
        }
    }
}

/// Whether `span` is a number of its own, or is fixed only to a word for a card.
fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    const WORDS: [&str; 9] =
        ["card", "cc", "pan", "visa", "mastercard", "amex", "number", "no", "is"];
    let (before, after) = (&text[..span.start], &text.as_bytes()[span.end..]);
    let label =
        before.trim_end_matches(['-', '_']).rsplit(|c: char| !c.is_ascii_alphanumeric()).next();
    // `%B` opens the first track of a magnetic stripe.
    let is_labelled = before.ends_with("%B")
        || label.is_some_and(|label| WORDS.iter().any(|word| label.eq_ignore_ascii_case(word)));
    let is_other_number = match before.as_bytes() {
        // A phone number, and a fraction after a decimal comma.
        [b'+'] | [.., b' ' | b'(' | b':' | b'"' | b'\n', b'+'] => true,
        [.., b' ', b'0', b','] => !after.starts_with(b","),
        _ => false,
    };
    (is_labelled || digits::starts_cleanly(before.as_bytes()))
        && digits::ends_cleanly(after)
        && !is_other_number
}
