//! Where text that is still arriving may be in the middle of something that a detector finds.
//!
//! Each function gives an offset with this promise: if the finished text has an occurrence that
//! starts before it, then the detector finds one in the text so far.

use std::sync::LazyLock;

use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;
use regex_syntax::hir::{Hir, HirKind, Look};
use serde_json::Value;

use super::Pii;
use super::amount::parse_amount;
use super::value::{dates, is_alike, joins};

/// How many bytes before an occurrence a detector needs to see.
pub const LOOK_BEHIND: usize = 64;

const INVISIBLE: &str = r"[\xAD\u200B-\u200F\u202A-\u202E\u2060-\u2069\uFE0F\uFEFF]";

/// Groups of digits, and the letters after them that would make them a code.
static NUMBER: LazyLock<Unfinished> = LazyLock::new(|| {
    let gap = format!("{INVISIBLE}*(?:[^[:alnum:]]{INVISIBLE}*){{0,3}}|&nbsp;");
    Unfinished::new(&format!(r"[+(]?\d(?:(?:{gap})\d)*(?:[-_][[:alnum:]]{{0,12}}|[A-Za-z]{{0,3}})"))
});

static IBAN: LazyLock<Unfinished> = LazyLock::new(|| {
    Unfinished::new(&format!(r"[A-Za-z]{{2}}[0-9]{{2}}(?:[\s\-{INVISIBLE}]*[[:alnum:]]){{0,29}}"))
});

/// Finds the matches of a regular expression that have begun, and that further text could complete or extend.
#[derive(Debug)]
pub struct Unfinished(Option<Regex>);

impl Unfinished {
    /// That of `source`. If it cannot be compiled, all of any text counts as unfinished.
    pub fn new(source: &str) -> Self {
        let config = Regex::config().utf8_empty(false).which_captures(WhichCaptures::Implicit);
        let hir = syntax::parse_with(source, &syntax::Config::new().utf8(false)).ok();
        let hir = hir.map(|hir| Hir::concat(vec![cut_short(&hir), Hir::look(Look::End)]));
        Self(hir.and_then(|hir| Regex::builder().configure(config).build_from_hir(&hir).ok()))
    }

    /// Where the first starts, of those at or after `from`; or else the end of `text`.
    pub fn start(&self, text: &str, from: usize) -> usize {
        let found = self.0.as_ref().and_then(|regex| regex.find(Input::new(text).range(from..)));
        found.map_or(from, |found| found.start())
    }
}

/// `hir`, in which the end of the text can stand for any part.
fn cut_short(hir: &Hir) -> Hir {
    let or_end = |part| Hir::alternation(vec![part, Hir::look(Look::End)]);
    match hir.kind() {
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => or_end(hir.clone()),
        HirKind::Literal(bytes) => {
            Hir::concat(bytes.0.iter().map(|&byte| or_end(Hir::literal([byte]))).collect())
        }
        HirKind::Repetition(repetition) => {
            Hir::repetition(repetition.with(cut_short(&repetition.sub)))
        }
        HirKind::Capture(capture) => cut_short(&capture.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(cut_short).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.iter().map(cut_short).collect()),
    }
}

impl Pii {
    /// Where the end of `text` may be the start of one.
    pub fn unfinished(self, text: &str) -> usize {
        match self {
            Self::Card | Self::Ssn | Self::Phone => NUMBER.start(text, 0),
            Self::Iban => IBAN.start(text, 0),
            Self::Email => text.rfind([' ', '\n']).map_or(0, |space| space + 1),
        }
    }
}

/// Where the end of `text` may be the start of what [`find_value`](super::find_value) finds.
pub fn unfinished_value(text: &str, value: &Value) -> usize {
    let within = |item| unfinished_value(text, item);
    let earliest = match value {
        Value::Null | Value::Bool(_) => None,
        Value::Number(_) => Some(NUMBER.start(text, 0)),
        Value::String(words) => {
            let dates = dates(words).unwrap_or_default();
            let spelled = dates.iter().chain([words]).map(|words| unfinished_words(text, words));
            spelled.chain(parse_amount(words).map(|_| NUMBER.start(text, 0))).min()
        }
        Value::Array(items) => items.iter().map(within).min(),
        Value::Object(entries) => entries.values().map(within).min(),
    };
    earliest.unwrap_or(text.len())
}

/// The start of the first word from which the letters and digits of `text` begin those of `words`.
fn unfinished_words(text: &str, words: &str) -> usize {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric())
    }
    let begins = |&(start, first): &(usize, char)| {
        let mut wanted = letters(words);
        !(joins(first) && text[..start].ends_with(joins))
            && letters(&text[start..]).all(|it| wanted.next().is_some_and(|c| is_alike(it, c)))
    };
    let last = text.char_indices().rev().filter(|(_, c)| c.is_alphanumeric());
    let starts = last.zip(letters(words)).map(|(start, _)| start);
    starts.filter(begins).last().map_or(text.len(), |(start, _)| start)
}
