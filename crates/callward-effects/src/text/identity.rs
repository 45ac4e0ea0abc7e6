//! Social Security numbers, IBANs, e-mail addresses and phone numbers.

use std::ops::Range;

use super::digits::{self, Gap, Group, follows, stands_alone};

pub(super) fn ssn(text: &str) -> Option<Range<usize>> {
    if !digits::may_hold(text, 9) {
        return None;
    }
    digits::search(text, |before, groups| {
        let start = groups[0].span.start;
        let (number, end) = match groups {
            [
                a @ Group { length: 3, .. },
                b @ Group { length: 2, .. },
                c @ Group { length: 4, .. },
                after @ ..,
            ] if b.gap == c.gap && matches!(b.gap, Gap::Dash | Gap::Space | Gap::Dot) => {
                let goes_on = before.is_some() && a.gap == b.gap
                    || after.first().is_some_and(|next| next.gap == b.gap);
                (!goes_on)
                    .then_some((a.value * 1_000_000 + b.value * 10_000 + c.value, c.span.end))?
            }
            [whole @ Group { length: 9, .. }, ..]
                if follows(&text[..start], &["ssn", "social"]) =>
            {
                (whole.value, whole.span.end)
            }
            _ => return None,
        };
        let is_assigned = !matches!(number / 1_000_000, 0 | 666 | 900..)
            && number / 10_000 % 100 != 0
            && number % 10_000 != 0;
        Some(start..end).filter(|span| is_assigned && stands_alone(text, span))
    })
}

/// The countries that use each length of IBAN, from 15 characters up.
const IBAN_COUNTRIES: [&str; 19] = [
    "NO",
    "BE",
    "",
    "DK FI FK FO GL NL SD",
    "MK SI",
    "AT BA EE KZ LT LU MN XK",
    "CH HR LI LV",
    "BG BH CR DE GB GE IE ME RS VA",
    "AE GI IL IQ OM SO TL",
    "AD CZ ES MD PK RO SA SE SK TN VG",
    "LY PT ST",
    "IS TR",
    "BI DJ FR GR IT MC MR SM",
    "AL AZ BY CY DO GT HN HU LB NI PL SV",
    "BR EG PS QA UA",
    "JO KW MU YE",
    "MT SC",
    "LC",
    "RU",
];

pub(super) fn iban(text: &str) -> Option<Range<usize>> {
    if !digits::may_hold(text, 6) {
        return None;
    }
    let bytes = text.as_bytes();
    bytes.windows(4).enumerate().find_map(|(start, head)| {
        let is_head = head[2..].iter().all(u8::is_ascii_digit)
            && head[..2].iter().all(u8::is_ascii_alphabetic);
        if !is_head || bytes[..start].last().is_some_and(u8::is_ascii_alphanumeric) {
            return None;
        }
        let is_country = |code: &str| code.as_bytes().eq_ignore_ascii_case(&head[..2]);
        let length =
            15 + IBAN_COUNTRIES.iter().position(|codes| codes.split(' ').any(is_country))?;
        let is_gap = |c: char| c.is_whitespace() || c == '-' || digits::is_invisible(c);
        let mut rest =
            text[start + 4..].char_indices().take(length * 2).filter(|(_, c)| !is_gap(*c));
        let add = |sum: u32, c: char| {
            c.to_digit(36).map(|value| (sum * if value < 10 { 10 } else { 100 } + value) % 97)
        };
        let (mut remainder, mut end) = (0, 0);
        for _ in 4..length {
            let (at, character) = rest.next()?;
            (remainder, end) = (add(remainder, character)?, start + 5 + at);
        }
        let remainder = head.iter().map(|&byte| char::from(byte)).try_fold(remainder, add)?;
        (remainder == 1 && !bytes.get(end).is_some_and(u8::is_ascii_alphanumeric))
            .then_some(start..end)
    })
}

pub(super) fn email(text: &str) -> Option<Range<usize>> {
    memchr::memchr_iter(b'@', text.as_bytes()).find_map(|at| {
        let start = text[..at].trim_end_matches(|c: char| c.is_alphanumeric() || "._%+-".contains(c)).len();
        let rest = text[at + 1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || ".-".contains(c));
        let domain = text[at + 1..text.len() - rest.len()].trim_end_matches(['.', '-']);
        let (name, ending) = domain.rsplit_once('.')?;
        let is_ending = ending.len() >= 2
            && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !matches!(ending, "png" | "jpg" | "jpeg" | "gif" | "svg" | "webp" | "js" | "css" | "service");
        // `git@host:path` and `scheme://user:password@host` name no mailbox.
        let is_remote = matches!(rest.as_bytes(), [b':', next, ..] if next.is_ascii_alphanumeric() || b"/~".contains(next));
        let word = text[..start].rsplit([' ', '\n', '@']).next().unwrap_or_default();
        let is_in_url = word.split_once("://").is_some_and(|(_, user)| !user.contains('/'));
        (start < at && !name.is_empty() && is_ending && !is_remote && !is_in_url).then_some(start..at + 1 + domain.len())
    })
}

pub(super) fn phone(text: &str) -> Option<Range<usize>> {
    const WORDS: [&str; 8] =
        ["phone", "telephone", "tel", "mobile", "cell", "call", "fax", "whatsapp"];
    if !digits::may_hold(text, 7) {
        return None;
    }
    digits::search(text, |_, groups| {
        let before = &text[..groups[0].span.start];
        let joined = 1 + groups[1..]
            .iter()
            .take(7)
            .take_while(|group| !matches!(group.gap, Gap::Apart | Gap::Slash))
            .count();
        let mut number = &groups[..joined];
        let count = |number: &[Group]| number.iter().map(|group| group.length).sum::<usize>();
        let is_start = groups[0].gap == Gap::Apart;
        let is_area = |group: &Group| group.length == 3 && group.value >= 200;
        let is_phone = match number {
            // A decimal with a sign is not a country code and a number.
            [_, Group { gap: Gap::Dot, .. }] => false,
            _ if before.ends_with('+') => (8..=15).contains(&count(number)) && groups[0].value > 0,
            [
                Group { length: 1, value: 1, .. },
                area,
                Group { length: 3, .. },
                Group { length: 4, .. },
            ] => is_area(area),
            [area, Group { length: 3, gap, .. }, Group { length: 4, .. }, after @ ..]
                if is_area(area) =>
            {
                number = &number[..3];
                *gap != Gap::Space || is_start && after.is_empty()
            }
            // Dates and times start like this.
            [Group { length: 2, .. }, Group { length: 2, .. }, Group { length: 4, .. }, ..]
            | [
                Group { length: 4, .. },
                Group { length: 2, gap: Gap::Dash, .. },
                Group { length: 2, .. },
                ..,
            ] => false,
            [trunk, _, ..]
                if is_start
                    && (2..=5).contains(&trunk.length)
                    && trunk.value / 10u64.pow(trunk.length as u32 - 1) == 0 =>
            {
                (10..=11).contains(&count(number)) && trunk.value > 0
            }
            _ => is_start && (7..=11).contains(&count(number)) && follows(before, &WORDS),
        };
        let span = before.strip_suffix(['+', '(']).unwrap_or(before).len()..number.last()?.span.end;
        (is_phone && stands_alone(text, &span)).then_some(span)
    })
}
