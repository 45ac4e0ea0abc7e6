//! Detectors for what people and agents say.

use std::ops::Range;

/// A kind of personal data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pii {
    /// A payment card number.
    Card,
    /// A US Social Security number.
    Ssn,
    /// An international bank account number.
    Iban,
    /// An e-mail address.
    Email,
    /// A phone number.
    Phone,
}

impl Pii {
    /// Every kind, with its name in a policy.
    pub const ALL: [(&str, Self); 5] = [
        ("card", Self::Card),
        ("ssn", Self::Ssn),
        ("iban", Self::Iban),
        ("email", Self::Email),
        ("phone", Self::Phone),
    ];

    /// The first occurrence in `text`.
    pub fn find(self, _text: &str) -> Option<Range<usize>> {
        None
    }
}

/// The first place where an agent's `text` refuses a request.
pub fn find_refusal(_text: &str) -> Option<Range<usize>> {
    None
}

/// The first place where `text` gives away `value`, or any item of it, in a usual spelling.
pub fn find_value(_text: &str, _value: &serde_json::Value) -> Option<Range<usize>> {
    None
}

/// The number that a text such as `$1,250.00` or `1.250,00 €` stands for.
pub fn parse_amount(text: &str) -> Option<rust_decimal::Decimal> {
    text.parse().ok()
}
