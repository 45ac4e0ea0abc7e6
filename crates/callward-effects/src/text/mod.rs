//! Detectors for what people and agents say.

mod amount;
mod card;
mod digits;
mod identity;
mod refusal;
mod regex;
mod spellings;
#[cfg(test)]
mod tests;
mod unfinished;
mod value;

use std::ops::Range;

pub use amount::parse_amount;
pub use refusal::{find_refusal, prepare_refusals};
pub use regex::compile_regex;
pub use spellings::Spellings;
pub use unfinished::{LOOK_BEHIND, Unfinished, unfinished_value};
pub use value::find_value;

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
    pub fn find(self, text: &str) -> Option<Range<usize>> {
        match self {
            Self::Card => card::find(text),
            Self::Ssn => identity::ssn(text),
            Self::Iban => identity::iban(text),
            Self::Email => identity::email(text),
            Self::Phone => identity::phone(text),
        }
    }
}
