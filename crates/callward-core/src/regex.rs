//! The regular expressions of a policy.

use std::sync::OnceLock;

use callward_effects::text::{Unfinished, compile_regex};
use regex_automata::MatchKind;
use regex_automata::meta::Regex;

use crate::fault::Fault;
use crate::view::plain;

/// A regular expression that is compiled on first use, since most runs never need most of them.
#[derive(Debug)]
pub(crate) struct LazyRegex {
    pub(crate) source: String,
    compiled: OnceLock<Result<Regex, Fault>>,
    unfinished: OnceLock<Unfinished>,
}

impl LazyRegex {
    pub(crate) fn new(source: String) -> Self {
        Self { source, compiled: OnceLock::new(), unfinished: OnceLock::new() }
    }

    /// Checks the syntax alone, which is far quicker than compiling.
    pub(crate) fn validate(source: &str) -> Result<(), String> {
        let cause = match regex_syntax::ParserBuilder::new().utf8(false).build().parse(source) {
            Ok(_) => return Ok(()),
            Err(regex_syntax::Error::Parse(error)) => error.kind().to_string(),
            Err(regex_syntax::Error::Translate(error)) => error.kind().to_string(),
            Err(error) => error.to_string(),
        };
        Err(format!("bad regular expression: {cause}"))
    }

    /// Any of `phrases` as whole words, whatever the case and spacing.
    pub(crate) fn phrases(phrases: &[String]) -> Self {
        // Scripts written without spaces have no word boundaries to ask for.
        let boundary = |c: Option<char>| {
            if c.is_some_and(|c| c.is_ascii_alphanumeric()) { r"(?-u:\b)" } else { "" }
        };
        let alternatives = phrases.iter().map(|phrase| {
            let phrase: String = phrase.trim().chars().filter_map(plain).collect();
            let words: Vec<_> = phrase.split_whitespace().map(regex_syntax::escape).collect();
            [
                boundary(phrase.chars().next()),
                &words.join(r"(?-u:\s)+"),
                boundary(phrase.chars().next_back()),
            ]
            .concat()
        });
        Self::new(format!("(?i){}", alternatives.collect::<Vec<_>>().join("|")))
    }

    /// What finds a match that has begun, for text that is still arriving.
    pub(crate) fn unfinished(&self) -> &Unfinished {
        self.unfinished.get_or_init(|| Unfinished::new(&self.source))
    }

    pub(crate) fn get(&self) -> Result<&Regex, Fault> {
        let compile =
            || compile_regex(&[&self.source], MatchKind::LeftmostFirst).map_err(Fault::Failed);
        self.compiled.get_or_init(compile).as_ref().map_err(Fault::clone)
    }
}
