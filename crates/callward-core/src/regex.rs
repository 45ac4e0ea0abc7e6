//! The regular expressions of a policy.

use std::fmt::Display;
use std::sync::OnceLock;

use callward_effects::text::{Unfinished, compile_regex};
use regex_automata::meta::Regex;
use regex_syntax::ast::{self, Ast, RepetitionKind};
use regex_syntax::hir::translate::TranslatorBuilder;

use crate::fault::Fault;
use crate::view::plain;

/// How much of a literal is looked for, which bounds the cost of the search.
const MAX_LITERAL: usize = 16;
/// For a longer text, compiling pays.
const MAX_SCREENED: usize = 16 << 10;

/// A regular expression that is compiled on first use, since most runs never need most of them.
#[derive(Debug)]
pub(crate) struct LazyRegex {
    pub(crate) source: String,
    /// Each match holds one of these, in some case; empty if that is not known.
    literals: Vec<Vec<u8>>,
    compiled: OnceLock<Result<Regex, Fault>>,
    unfinished: OnceLock<Unfinished>,
}

impl LazyRegex {
    pub(crate) fn new(source: String) -> Self {
        Self {
            source,
            literals: Vec::new(),
            compiled: OnceLock::new(),
            unfinished: OnceLock::new(),
        }
    }

    /// Checks the syntax alone, which is far quicker than compiling.
    pub(crate) fn checked(source: &str) -> Result<Self, String> {
        let refuse = |cause: &dyn Display| format!("bad regular expression: {cause}");
        let tree = ast::parse::Parser::new().parse(source).map_err(|it| refuse(it.kind()))?;
        // Only what reaches beyond ASCII can still be wrong, and looking that up is slow.
        let is_wide = |rest: &str| rest.starts_with(['p', 'P', 'u', 'U', 'x']);
        if !source.is_ascii() || source.split('\\').skip(1).any(is_wide) {
            let mut translator = TranslatorBuilder::new().utf8(false).build();
            translator.translate(source, &tree).map_err(|it| refuse(it.kind()))?;
        }
        Ok(Self { literals: literals(&tree).unwrap_or_default(), ..Self::new(source.to_owned()) })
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

    /// Whether it matches. It is not compiled for a text that lacks its literals.
    pub(crate) fn is_match(&self, text: &str) -> Result<bool, Fault> {
        // The Kelvin sign and the long s are cases of `k` and `s`.
        let is_ruled_out = self.compiled.get().is_none()
            && !self.literals.is_empty()
            && text.len() <= MAX_SCREENED
            && !text.contains(['\u{212a}', '\u{17f}'])
            && !self.literals.iter().any(|literal| holds_in_any_case(text, literal));
        Ok(!is_ruled_out && self.get()?.is_match(text.as_bytes()))
    }

    pub(crate) fn get(&self) -> Result<&Regex, Fault> {
        let compile = || compile_regex(&self.source).map_err(Fault::Failed);
        self.compiled.get_or_init(compile).as_ref().map_err(Fault::clone)
    }
}

/// Whether `text` holds `literal`, whatever the case of their ASCII letters.
pub(crate) fn holds_in_any_case(text: &str, literal: &[u8]) -> bool {
    let (text, Some(first)) = (text.as_bytes(), literal.first()) else { return true };
    let is_at = |at: usize| {
        text.get(at..at + literal.len()).is_some_and(|it| it.eq_ignore_ascii_case(literal))
    };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text).any(is_at)
}

/// Runs of ASCII characters of which every match holds one.
fn literals(tree: &Ast) -> Option<Vec<Vec<u8>>> {
    let byte = |part: &Ast| match part {
        Ast::Literal(literal) => u8::try_from(literal.c).ok().filter(u8::is_ascii),
        _ => None,
    };
    match tree {
        Ast::Literal(_) => Some(vec![vec![byte(tree)?]]),
        Ast::Group(group) => literals(&group.ast),
        Ast::Repetition(repeated) if repeated.op.kind == RepetitionKind::OneOrMore => {
            literals(&repeated.ast)
        }
        Ast::Alternation(choice) => {
            choice.asts.iter().map(literals).collect::<Option<Vec<_>>>().map(|all| all.concat())
        }
        Ast::Concat(row) => {
            let runs = row.asts.chunk_by(|a, b| byte(a).is_some() && byte(b).is_some());
            let choices = runs.filter_map(|run| match run {
                [alone] => literals(alone),
                _ => Some(vec![run.iter().filter_map(byte).take(MAX_LITERAL).collect()]),
            });
            choices.max_by_key(|choice| choice.iter().map(Vec::len).min())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expression_is_compiled_only_once_a_literal_is_there() {
        let regex = LazyRegex::checked(r"(?i)\b(deploy|ship)\w*\s+-+n").unwrap();
        assert!(!regex.is_match("git log -n 5").unwrap());
        assert!(regex.compiled.get().is_none());
        assert!(regex.is_match("SHIPit --now").unwrap());
    }

    #[test]
    fn literals_never_change_an_answer() {
        let parts = [
            "ab", "k", "S", "é", "(", ")", "(?i)", "(?x)", " ", "|", "?", "*", "+", "{0}", ".",
            "[ab]", r"\b", r"\x41", "^", "(?-u)", r"\w",
        ];
        let letters = ["a", "b", "A", "B", "k", "s", "\u{212a}", "\u{17f}", "É", "é", " "];
        let mut random = fastrand::Rng::with_seed(7);
        let mut join = |all: &[&str]| -> String {
            (0..random.usize(..7)).map(|_| all[random.usize(..all.len())]).collect()
        };
        for _ in 0..600 {
            let source = join(&parts);
            let whole = compile_regex(&source);
            assert_eq!(LazyRegex::checked(&source).is_ok(), whole.is_ok(), "{source}");
            let Ok(whole) = whole else { continue };
            let text = join(&letters);
            let answer = LazyRegex::checked(&source).unwrap().is_match(&text).unwrap();
            assert_eq!(answer, whole.is_match(&text), "{source} on {text}");
        }
    }
}
