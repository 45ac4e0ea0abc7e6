//! Expansion: from words as written to the fields that a program gets.

use super::Walk;
use super::mask::HARMLESS_LENGTH;
use super::variables::{ITEM_SEPARATOR, inherited};
use crate::hole::Flow;
use crate::syntax::{self, Dialect, Form, Part, Word};
use crate::value::Text;
use crate::{glob, path};

const QUOTES: &[char] = &['"', '\''];

impl Walk<'_> {
    /// Appends the fields of `word`: split at unquoted blanks, and with braces expanded.
    pub(super) fn expand<'w>(&mut self, word: &'w Word, fields: &mut Vec<Text<'w>>) {
        let start = fields.len();
        match word.literal() {
            Some(text) => fields.push(self.stand_ins.restore(text)),
            None => self.split(word, fields),
        }
        if word.braces {
            for field in fields.split_off(start) {
                let alternatives = glob::braces(&self.stand_ins.source(&field));
                self.log.exhausted |= alternatives.is_none();
                if self
                    .log
                    .spend(alternatives.iter().flatten().map(|text| 1 + text.len() / 256).sum())
                {
                    fields.extend(
                        alternatives
                            .into_iter()
                            .flatten()
                            .map(|text| self.stand_ins.restore(&text).into_owned()),
                    );
                }
            }
        }
    }

    fn split(&mut self, word: &Word, fields: &mut Vec<Text>) {
        let mut current: Option<Text> = None;
        for part in &word.parts {
            let value = self.value(part);
            let splits = matches!(
                part,
                Part::Parameter { quoted: false, .. } | Part::Substitution { quoted: false, .. }
            );
            let pieces = value.split(|next: char| {
                ITEM_SEPARATOR.starts_with(next) || splits && next.is_ascii_whitespace()
            });
            for (index, piece) in pieces.enumerate() {
                if index > 0 {
                    if !self.log.spend(1) {
                        return;
                    }
                    fields.extend(current.take());
                }
                if !splits || !piece.is_empty() {
                    current.get_or_insert_default().push(&value.part(piece));
                }
            }
        }
        fields.extend(current);
    }

    /// `word` as one text, as in an assignment or a redirection.
    pub(super) fn text<'w>(&mut self, word: &'w Word) -> Text<'w> {
        match word.literal() {
            Some(text) => self.stand_ins.restore(text),
            None => Text::join(word.parts.iter().map(|part| self.value(part)), ""),
        }
    }

    fn value<'w>(&mut self, part: &'w Part) -> Text<'w> {
        let value: Text = match part {
            Part::Text(text) => return self.stand_ins.restore(text),
            Part::Parameter { text, .. } => self.parameter(text),
            Part::Substitution { code, .. } => {
                let output = self.substitute(code);
                output.part(output.trim_end_matches('\n')).into_owned()
            }
            Part::Process { code, input } => self.substitute_process(code, *input).into(),
            Part::Expression(text) => {
                if text.contains("$(") || text.contains('`') || text.contains("<(") {
                    self.interpolate(text);
                }
                "100".into()
            }
        };
        if self.log.spend(value.cost()) { value } else { Text::unknown() }
    }

    /// Expands what stands in `text`, taking the rest of it as it is.
    fn interpolate(&mut self, text: &str) -> Text<'static> {
        if !text.contains(['$', '`']) && !text.contains("<(") {
            return self.stand_ins.restore(text).without(QUOTES);
        }
        const END: &str = "\u{1}";
        let text = text.replace("<(", "$( ");
        let document = format!(": <<{END}\n{text}\n{END}\n");
        let mut value = Text::default();
        self.nested(|walk| match syntax::parse(&document, Dialect::Bash).as_deref() {
            Ok([command]) if matches!(command.form, Form::Simple { .. }) => {
                value = Text::join(
                    command.redirects.iter().map(|redirect| walk.text(&redirect.target)),
                    "",
                );
            }
            _ => walk.log.unreadable(syntax::SYNTAX),
        });
        value.part(value.trim_end_matches('\n')).without(QUOTES)
    }

    /// The value of `${text}`.
    fn parameter(&mut self, text: &str) -> Text<'static> {
        if let Some(inner) = text.strip_prefix(['#', '!']).filter(|inner| !inner.is_empty()) {
            let mut value = Text::unknown();
            self.nested(|walk| value = walk.parameter(inner));
            return match inner {
                _ if text.starts_with('#') => "100".into(),
                // `${!name}` with an unknown name may be any variable; `${!list[@]}` gives only keys.
                _ if value.has_hole() && !inner.contains(['[', '*', '@']) => Text::secret("*"),
                _ => self.variable(&value),
            };
        }
        let length = syntax::name_length(text).max(text.chars().next().map_or(0, char::len_utf8));
        let (name, mut operation) = text.split_at(length);
        let assigned = self.variables.assigned(&mut self.log, name);
        // A script that has just been written is tried with one argument that stands for any, or none.
        let is_stand_in =
            |value: &Text| name == "1" && is_unknown(value) && self.variables.is_trial;
        let is_set =
            assigned.as_ref().is_some_and(|value| !value.is_empty() && !is_stand_in(value));
        let mut value = assigned.unwrap_or_else(|| inherited(&self.files, name));
        if let Some((index, rest)) =
            operation.strip_prefix('[').and_then(|rest| rest.rsplit_once(']'))
        {
            if let Ok(index) = self.interpolate(index).parse() {
                value = value
                    .part(value.split(ITEM_SEPARATOR).nth(index).unwrap_or(&value))
                    .into_owned();
            }
            operation = rest;
        }
        let operator = operation.strip_prefix(':').unwrap_or(operation);
        // An offset may be computed, as in `${text:$(start)}`.
        if operator.starts_with(['$', '`']) {
            self.interpolate(operator);
            return if value.has_hole() { value } else { value.derived() };
        }
        let Some(operand) = operator.get(1..) else { return value };
        let operand = self.interpolate(operand);
        match operator.as_bytes()[0] {
            b'-' | b'='
                if !is_set && (value.is_empty() || is_unknown(&value) && !operand.is_empty()) =>
            {
                operand
            }
            b'-' | b'=' | b'?' => value,
            b'+' => operand,
            // The first few characters of a token say what kind it is, and no more.
            b'0' if value.has_hole()
                && operand
                    .strip_prefix(':')
                    .and_then(|count| count.parse::<usize>().ok())
                    .is_some_and(|count| count <= HARMLESS_LENGTH) =>
            {
                Text::unknown()
            }
            // Nor do its last four, or the parts of an address around its password.
            _ if value.flow() == Flow::SECRET
                && (operation == ": -4"
                    || name.ends_with("URL") && matches!(operation, "##*@" | "#*@" | "%%:*")) =>
            {
                Text::unknown()
            }
            b'/' if value.has_hole() => {
                value.blur_addresses();
                value
            }
            _ if value.has_hole() => value,
            _ => match edited(&value, operator.as_bytes()[0], &self.stand_ins.source(&operand)) {
                Some(edited) => self.stand_ins.restore(&edited).into_owned(),
                None => value.derived(),
            },
        }
    }
}

/// Whether `value` is one hole that carries nothing.
fn is_unknown(value: &Text) -> bool {
    value.only_hole().is_some_and(|hole| hole.flow.is_empty())
}

/// What `${value#x}`, `${value%x}`, `${value/x/y}`, `${value:1:2}` or a change of case gives.
fn edited(value: &str, operator: u8, operand: &str) -> Option<String> {
    // Trimming tries every cut, and replacing can multiply the size.
    if value.len() > 512 || operand.len() > 512 {
        return None;
    }
    let longest = operand.as_bytes().first() == Some(&operator);
    let pattern = &operand[usize::from(longest && !operator.is_ascii_digit())..];
    let cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    Some(match operator {
        b'#' => {
            let mut kept =
                cuts.filter(|(head, _)| glob::matches(pattern, head)).map(|(_, tail)| tail);
            if longest { kept.next_back() } else { kept.next() }.unwrap_or(value).to_owned()
        }
        b'%' => {
            let mut kept =
                cuts.filter(|(_, tail)| glob::matches(pattern, tail)).map(|(head, _)| head);
            if longest { kept.next() } else { kept.next_back() }.unwrap_or(value).to_owned()
        }
        b'/' => {
            let (from, to) = pattern.split_once('/').unwrap_or((pattern, ""));
            value.replacen(from, to, if longest { usize::MAX } else { 1 })
        }
        b',' | b'^' | b'@' => path::folded(value).into_owned(),
        b'0'..=b'9' => {
            let range = format!("{}{operand}", char::from(operator));
            let (start, count) = range.split_once(':').unwrap_or((&range, "512"));
            value.chars().skip(start.parse().ok()?).take(count.parse().ok()?).collect()
        }
        _ => return None,
    })
}
