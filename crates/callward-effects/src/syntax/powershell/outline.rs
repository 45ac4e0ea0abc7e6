//! A script with `x` for each command and `$v` for each string, number and variable.

use std::collections::BTreeMap;

use super::word::{DOUBLE, SINGLE};
use super::{Block, Expression, NESTING, Reader, TOO_DEEP, is_in_name, lower};
use crate::syntax::{Fault, SYNTAX};

const KEYWORDS: &str = "if elseif else foreach for while do until switch function filter param try catch \
    finally trap return throw exit break continue class enum";
/// Words that are keywords only before a brace.
const SECTIONS: &str = "begin process end clean dynamicparam";

/// How much is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Script,
    /// One value with its members, indexes and calls.
    Argument,
    /// One pair of brackets.
    Brackets,
}

/// What a bracket holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    Statements,
    /// `param(...)`.
    Parameters,
    /// A method's arguments, an index or a type.
    Expressions,
    /// The entries of a map, or the cases of a `switch`: each starts with a key.
    Entries,
    Cases,
    /// The members of a class.
    Members,
}

#[derive(Default)]
pub(super) struct Outline<'s> {
    pub(super) text: String,
    /// What each placeholder stands for, by its offset.
    pub(super) leaves: BTreeMap<usize, Expression>,
    source: &'s str,
    /// Offsets in `text`, each with that in `source`.
    marks: Vec<(usize, usize)>,
    open: Vec<Inside>,
    /// What the next brace opens, and how many brackets are open around it.
    next_brace: Option<(Inside, usize)>,
    /// A statement may start here.
    at_start: bool,
    /// The latest keyword, until something else comes.
    keyword: String,
}

impl<'s> Outline<'s> {
    /// The source of a range of `text`.
    pub(super) fn written(&self, range: std::ops::Range<usize>) -> &'s str {
        let at = |offset| {
            let mark = self.marks.get(self.marks.partition_point(|(at, _)| *at < offset));
            mark.or(self.marks.last()).map_or(0, |(_, source)| *source)
        };
        self.source.get(at(range.start)..at(range.end)).unwrap_or_default().trim()
    }

    fn leaf(&mut self, leaf: Expression) {
        let placeholder = if matches!(leaf, Expression::Command(_)) { "x" } else { "$v" };
        self.leaves.insert(self.text.len(), leaf);
        self.text.push_str(placeholder);
    }

    fn enter(&mut self, bracket: &str, inside: Inside) {
        self.text.push_str(bracket);
        self.open.push(inside);
        self.at_start = inside != Inside::Expressions;
    }
}

impl<'s> Reader<'s> {
    pub(super) fn outline(&mut self, extent: Extent) -> Result<Block, Fault> {
        let at_start = extent == Extent::Script;
        let mut outline = Outline { source: self.source, at_start, ..Outline::default() };
        let outer = self.depth;
        loop {
            outline.marks.push((outline.text.len(), self.at));
            self.depth = outer + outline.open.len() + 1;
            let goes_on = match extent {
                _ if self.depth > NESTING => return Err(TOO_DEEP),
                Extent::Script => true,
                _ if outline.text.is_empty() || !outline.open.is_empty() => true,
                Extent::Brackets => false,
                Extent::Argument => self.continues_value(&outline.text),
            };
            if !goes_on || self.peek().is_none() {
                break;
            }
            self.token(&mut outline)?;
        }
        self.depth = outer;
        if outline.open.is_empty() { lower::block(outline) } else { Err(SYNTAX) }
    }

    /// Whether a member, an index or a call comes next, after `value`.
    fn continues_value(&self, value: &str) -> bool {
        let member = self.rest().strip_prefix('.').or(self.rest().strip_prefix("::"));
        member.is_some_and(|name| {
            name.starts_with(|first: char| first.is_alphabetic() || "_'\"$".contains(first))
        }) || value.ends_with(['.', ':'])
            || self.rest().starts_with('[')
            || self.rest().starts_with('(') && value.ends_with(is_in_name) && !value.ends_with("$v")
    }

    fn token(&mut self, outline: &mut Outline) -> Result<(), Fault> {
        if self.skip_blanks()? {
            outline.text.push(' ');
            return Ok(());
        }
        if self.rest().starts_with(['\n', '\r']) {
            while self.skip_blanks()? || !self.take_while(char::is_whitespace).is_empty() {}
            self.line_end(outline);
            return Ok(());
        }
        let (at_start, keyword) =
            (std::mem::take(&mut outline.at_start), std::mem::take(&mut outline.keyword));
        let inside = outline.open.last().copied().unwrap_or(Inside::Statements);
        let is_assigned = outline.text.trim_end().ends_with(['=', '|']);
        let goes_on = outline.text.trim_end().ends_with('}')
            && ["else", "catch", "finally"].iter().any(|word| self.rest().starts_with(word));
        if at_start
            && self.rest().starts_with(char::is_alphabetic)
            && !is_assigned
            && !goes_on
            && matches!(inside, Inside::Entries | Inside::Cases)
        {
            let key = self.take_while(|next| is_in_name(next) || "-.*".contains(next));
            outline.leaf(Expression::Text(key.to_owned()));
        } else if listed!("function filter", &keyword) {
            let start = outline.text.len();
            outline.leaves.insert(start, self.bare(true)?);
            outline.text.push('f');
        } else if at_start && self.eat(":") {
            self.take_while(is_in_name);
            outline.at_start = true;
        } else if at_start && inside != Inside::Members && self.keyword(outline) {
        } else if at_start && inside != Inside::Members && self.at_command() {
            outline.leaf(self.command(true)?);
        } else if self.at_redirect() {
            outline.text.push_str("| ");
            outline.leaf(self.command(false)?);
        } else if let Some(value) = self.value(outline)? {
            outline.leaf(value);
        } else if self.rest().starts_with(is_in_name) {
            let word = self.take_while(is_in_name);
            outline.at_start = word.eq_ignore_ascii_case("in") && outline.text.ends_with(' ');
            outline.text.push_str(word);
        } else {
            self.sign(outline, &keyword)?;
        }
        Ok(())
    }

    fn line_end(&mut self, outline: &mut Outline) {
        let before = outline.text.trim_end();
        let operator = before.trim_end_matches(char::is_alphabetic);
        let is_open = before.ends_with([',', '=', '|', '&', '.', '*', '/', '?', '(', '['])
            || before.ends_with(['+', '-']) && !before.ends_with("++") && !before.ends_with("--")
            || operator.ends_with('-') && operator.len() < before.len();
        let in_brackets =
            matches!(outline.open.last(), Some(Inside::Expressions | Inside::Parameters));
        if is_open || in_brackets || self.rest().starts_with('|') {
            outline.text.push(' ');
        } else {
            outline.text.push('\n');
            outline.at_start = true;
        }
    }

    /// Reads a keyword, if one is here.
    fn keyword(&mut self, outline: &mut Outline) -> bool {
        let after = self.rest().trim_start_matches(char::is_alphabetic);
        let word = self.rest()[..self.rest().len() - after.len()].to_ascii_lowercase();
        let is_whole =
            after.chars().next().is_none_or(|next| next.is_whitespace() || "({[;})".contains(next));
        let is_keyword = listed!(KEYWORDS, &word)
            || listed!(SECTIONS, &word) && after.trim_start().starts_with('{');
        let before = outline.text.trim_end();
        if !is_whole || !is_keyword || before.ends_with('|') && !before.ends_with("||") {
            return false;
        }
        // The grammar allows only a pipeline after `&&` and `||`.
        if before.ends_with(['|', '&']) {
            outline.text.push_str("$v;");
        }
        self.take(word.len());
        outline.text.push_str(&word);
        outline.at_start = listed!("return throw", &word);
        // A label changes nothing when every branch is taken.
        if listed!("break continue", &word) {
            self.take_while(|next| is_in_name(next) || next == ' ');
        }
        match word.as_str() {
            "switch" => outline.next_brace = Some((Inside::Cases, outline.open.len())),
            "class" | "enum" => outline.next_brace = Some((Inside::Members, outline.open.len())),
            _ => {}
        }
        outline.keyword = word;
        true
    }

    fn at_command(&self) -> bool {
        let rest = self.rest();
        let after_digits = rest.trim_start_matches(|next: char| next.is_ascii_digit());
        let unit = after_digits.trim_start_matches(char::is_alphabetic);
        let unit = after_digits[..after_digits.len() - unit.len()].to_ascii_lowercase();
        match rest.as_bytes() {
            // `7z` is a program, and `7kb` a number.
            [b'0'..=b'9', ..] => {
                !unit.is_empty()
                    && !unit.starts_with('x')
                    && !listed!("kb mb gb tb pb d e l", &unit)
            }
            [b'.', next, ..] => !next.is_ascii_digit(),
            [b'&' | b'\\' | b'/' | b'~' | b'%' | b'?' | b'_' | b'`', ..] => true,
            _ => rest.starts_with(char::is_alphabetic),
        }
    }

    /// Reads a string, a variable or a number, if one is here.
    fn value(&mut self, outline: &Outline) -> Result<Option<Expression>, Fault> {
        let quoted = self.rest().strip_prefix('@').unwrap_or(self.rest());
        if quoted.starts_with(SINGLE) || quoted.starts_with(DOUBLE) {
            return self.string().map(Some);
        }
        // The grammar takes nothing but a number for the value in an `enum`.
        let is_member = outline.open.last() == Some(&Inside::Members);
        if is_member
            || !self.rest().starts_with(|first: char| first.is_ascii_digit())
            || outline.text.ends_with('.')
        {
            return self.variable();
        }
        let start = self.at;
        self.take_while(is_in_name);
        if matches!(self.rest().as_bytes(), [b'.', b'0'..=b'9', ..]) {
            self.take(1);
            self.take_while(is_in_name);
        }
        Ok(Some(Expression::Text(self.source[start..self.at].to_owned())))
    }

    fn sign(&mut self, outline: &mut Outline, keyword: &str) -> Result<(), Fault> {
        let pair =
            ["$(", "@(", "@{", "&&", "||", "..", "?."].into_iter().find(|pair| self.eat(pair));
        match pair.unwrap_or_else(|| self.take_one()) {
            "(" if keyword == "param" => outline.enter("(", Inside::Parameters),
            "(" if keyword.is_empty()
                && outline.text.ends_with(is_in_name)
                && !is_operator(&outline.text) =>
            {
                outline.enter("(", Inside::Expressions)
            }
            bracket @ ("(" | "$(" | "@(") => outline.enter(bracket, Inside::Statements),
            "[" => outline.enter("[", Inside::Expressions),
            "@{" => outline.enter("@{", Inside::Entries),
            "{" => {
                let special = outline.next_brace.take_if(|(_, depth)| *depth == outline.open.len());
                outline.enter("{", special.map_or(Inside::Statements, |(inside, _)| inside));
            }
            bracket @ (")" | "]" | "}") => {
                let closed = outline.open.pop().ok_or(SYNTAX)?;
                outline.text.push_str(bracket);
                let ends_case = bracket == "}" && outline.open.last() == Some(&Inside::Cases);
                let ends = closed == Inside::Parameters
                    || ends_case && !self.rest().trim_start().starts_with('{');
                // The grammar wants a separator after these, though PowerShell does not.
                outline.text.push_str(if ends { ";" } else { "" });
                let next = self.rest().trim_start_matches(super::is_blank);
                outline.at_start = ends
                    || bracket == "}"
                        && next.starts_with(|it: char| it.is_alphabetic() || it == '&');
            }
            ".." => outline.text.push_str(" .. "),
            "?." => outline.text.push('.'),
            "–" | "—" => outline.text.push('-'),
            sign => {
                // A job in the background runs all the same.
                outline.text.push_str(if sign == "&" { ";" } else { sign });
                outline.at_start = matches!(sign, ";" | "&" | "|" | "&&" | "||" | "=");
            }
        }
        Ok(())
    }
}

/// Whether `text` ends in an operator such as `-not`, or in `in`.
fn is_operator(text: &str) -> bool {
    text.trim_end_matches(char::is_alphabetic).ends_with('-') || text.ends_with(" in")
}
