//! Expansion: from words as written to the fields that a program gets.

use std::borrow::Cow;

use super::{Field, ITEM_SEPARATOR, Walk};
use crate::hole::{self, UNKNOWN, has_hole};
use crate::syntax::{self, Dialect, Form, Part, Word};
use crate::{glob, path};

impl Walk<'_> {
    /// Appends the fields of `word`: split at unquoted blanks, and with braces expanded.
    pub(super) fn expand<'w>(&mut self, word: &'w Word, fields: &mut Vec<Field<'w>>) {
        let start = fields.len();
        match word.literal() {
            Some(text) => fields.push(text.into()),
            None => self.split(word, fields),
        }
        if word.braces {
            for field in fields.split_off(start) {
                let alternatives = glob::braces(&field);
                self.exhausted |= alternatives.is_none();
                if self.spend(alternatives.iter().flatten().map(|text| 1 + text.len() / 256).sum())
                {
                    fields.extend(alternatives.into_iter().flatten().map(Field::from));
                }
            }
        }
    }

    fn split(&mut self, word: &Word, fields: &mut Vec<Field>) {
        let mut current: Option<String> = None;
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
                    if !self.spend(1) {
                        return;
                    }
                    fields.extend(current.take().map(Field::from));
                }
                if !splits || !piece.is_empty() {
                    current.get_or_insert_default().push_str(piece);
                }
            }
        }
        fields.extend(current.map(Field::from));
    }

    /// `word` as one text, as in an assignment or a redirection.
    pub(super) fn text<'w>(&mut self, word: &'w Word) -> Field<'w> {
        match word.literal() {
            Some(text) => text.into(),
            None => word.parts.iter().map(|part| self.value(part)).collect::<String>().into(),
        }
    }

    fn value<'w>(&mut self, part: &'w Part) -> Cow<'w, str> {
        let value: Cow<str> = match part {
            Part::Text(text) => return Cow::Borrowed(text),
            Part::Parameter { text, .. } => self.parameter(text),
            Part::Substitution { code, .. } => {
                let mut output = self.substitute(code);
                output.truncate(output.trim_end_matches('\n').len());
                output.into()
            }
            Part::Process { code, input } => self.substitute_process(code, *input).into(),
            Part::Expression(text) => {
                if text.contains("$(") || text.contains('`') || text.contains("<(") {
                    self.interpolate(text);
                }
                "100".into()
            }
        };
        if self.spend_on(&value) { value } else { UNKNOWN.into() }
    }

    /// Expands what stands in `text`, taking the rest of it as it is.
    fn interpolate(&mut self, text: &str) -> String {
        if !text.contains(['$', '`']) && !text.contains("<(") {
            return text.replace(['"', '\''], "");
        }
        let text = text.replace("<(", "$(");
        let document = format!(": <<{UNKNOWN}\n{text}\n{UNKNOWN}\n");
        let mut value = String::new();
        self.nested(|walk| match syntax::parse(&document, Dialect::Bash).as_deref() {
            Ok([command]) if matches!(command.form, Form::Simple { .. }) => {
                value.extend(command.redirects.iter().map(|redirect| walk.text(&redirect.target)));
            }
            _ => walk.unreadable(syntax::SYNTAX),
        });
        value.trim_end_matches('\n').replace(['"', '\''], "")
    }

    /// The value of `${text}`.
    fn parameter(&mut self, text: &str) -> Cow<'static, str> {
        if let Some(inner) = text.strip_prefix(['#', '!']).filter(|inner| !inner.is_empty()) {
            let mut value = Cow::from(UNKNOWN);
            self.nested(|walk| value = walk.parameter(inner));
            return match inner {
                _ if text.starts_with('#') => "100".into(),
                // `${!name}` with an unknown name may be any variable; `${!list[@]}` gives only keys.
                _ if has_hole(&value) && !inner.contains(['[', '*', '@']) => {
                    self.secret_named("*").into()
                }
                _ => self.variable(&value),
            };
        }
        let length = syntax::name_length(text).max(text.chars().next().map_or(0, char::len_utf8));
        let (name, mut operation) = text.split_at(length);
        let assigned = self.assigned(name);
        let is_set = assigned.as_ref().is_some_and(|value| !value.is_empty());
        let mut value = assigned.map_or_else(|| self.inherited(name), Cow::Owned);
        if let Some((index, rest)) =
            operation.strip_prefix('[').and_then(|rest| rest.rsplit_once(']'))
        {
            if let Ok(index) = self.interpolate(index).parse() {
                value = value.split(ITEM_SEPARATOR).nth(index).unwrap_or(&value).to_owned().into();
            }
            operation = rest;
        }
        let operator = operation.strip_prefix(':').unwrap_or(operation);
        let Some(operand) = operator.get(1..) else { return value };
        let operand = self.interpolate(operand);
        match operator.as_bytes()[0] {
            b'-' | b'='
                if !is_set && (value.is_empty() || is_unknown(&value) && !operand.is_empty()) =>
            {
                operand.into()
            }
            b'-' | b'=' | b'?' => value,
            b'+' => operand.into(),
            // The first few characters of a token say what kind it is, and no more.
            b'0' if has_hole(&value)
                && operand
                    .strip_prefix(':')
                    .and_then(|count| count.parse::<u8>().ok())
                    .is_some_and(|count| count <= 10) =>
            {
                UNKNOWN.into()
            }
            b'/' if has_hole(&value) => self.blur_addresses(&value).into_owned().into(),
            _ if has_hole(&value) => value,
            _ => edited(&value, operator.as_bytes()[0], &operand)
                .unwrap_or_else(|| hole::derived(&value))
                .into(),
        }
    }
}

/// Whether `value` is one hole that carries nothing.
fn is_unknown(value: &str) -> bool {
    value.len() == UNKNOWN.len() && hole::leading(value).is_some_and(|hole| hole.flow.is_empty())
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
