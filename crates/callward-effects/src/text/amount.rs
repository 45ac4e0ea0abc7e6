//! Numbers as people write them, with a currency and separators.

use rust_decimal::Decimal;

use super::digits::digit;

/// The most bytes that an amount may take.
const LONGEST: usize = 80;

/// The number that a text such as `$1,250.00` or `1.250,00 €` stands for.
pub fn parse_amount(text: &str) -> Option<Decimal> {
    let is_digit = |c: char| digit(c).is_some();
    let first = text.find(is_digit).filter(|_| text.len() <= LONGEST)?;
    let is_fraction = text[..first]
        .strip_suffix('.')
        .is_some_and(|before| !before.ends_with(char::is_alphabetic));
    let (before, rest) = text.split_at(first - usize::from(is_fraction));
    let (number, after) = rest.split_at(rest.trim_end_matches(|c| !is_digit(c)).len());
    if !is_currency(before) || !is_currency(after) {
        return None;
    }
    let size = if number.contains(['e', 'E']) {
        Decimal::from_scientific(number).ok()?
    } else {
        // Euros have two decimals, so `1.250 €` is more than a thousand.
        let is_euros = || text.contains('€') || text.contains("EUR");
        let grouped = || read(number, None);
        let decimal = || read(number, number.chars().rfind(|c| matches!(c, '.' | ',')));
        if number.contains(',') || is_euros() {
            grouped().or_else(decimal)?
        } else {
            decimal().or_else(grouped)?
        }
    };
    let is_negative = before.contains(['-', '−', '(']) || after.trim() == "-";
    Some(if is_negative { -size } else { size })
}

/// Whether `text` holds nothing but a currency and a sign.
fn is_currency(text: &str) -> bool {
    let is_mark =
        |c: char| c.is_whitespace() || "+-−().$¢£¥￥".contains(c) || ('₠'..='⃀').contains(&c);
    let word = text.trim_matches(is_mark);
    let is_code = word.bytes().all(|byte| byte.is_ascii_uppercase())
        && (word.len() == 3
            || word.len() < 3 && text.contains('$') && !text.trim().ends_with(word));
    let names = [
        "usd", "eur", "gbp", "dollar", "dollars", "euro", "euros", "pounds", "kr", "rs", "zł",
        "円", "元",
    ];
    word.is_empty() || is_code || names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// Whether `character` can stand between the thousands of a number.
pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ',' | '.' | '\'' | '’' | '_' | ' ' | '\u{A0}' | '\u{2009}' | '\u{202F}')
}

/// Reads digits and separators, of which `point` starts the fraction and the others part thousands.
pub(super) fn read(number: &str, point: Option<char>) -> Option<Decimal> {
    let (whole, fraction) =
        point.and_then(|point| number.split_once(point)).unwrap_or((number, ""));
    let separator = whole.chars().find(|c| digit(*c).is_none());
    if let Some(separator) = separator {
        let mut lengths = whole.split(separator).map(|group| group.chars().count());
        let (first, last) = (lengths.next()?, lengths.next_back()?);
        // India groups in twos above the first thousand.
        let is_grouped =
            (1..=3).contains(&first) && last == 3 && lengths.all(|length| matches!(length, 2 | 3));
        if !is_separator(separator) || !is_grouped || whole.starts_with('0') {
            return None;
        }
    }
    let mut digits = whole.chars().filter(|c| Some(*c) != separator).chain(fraction.chars());
    let mantissa =
        digits.try_fold(0i128, |sum, c| sum.checked_mul(10)?.checked_add(digit(c)?.into()))?;
    Decimal::try_from_i128_with_scale(mantissa, fraction.chars().count().try_into().ok()?).ok()
}
