//! Values that are secret because of the name they are given.

use std::ops::Range;

use super::colour;
use super::name::{Holds, holds};
use super::placeholder::{is_placeholder, is_reference, is_stock, looks_random};
use super::runs::Class;

static NAME: Class = Class::alphanumeric_and(b"_-.");
static BLANK: Class = Class::of(b" \t");
static QUOTE: Class = Class::of(b"\"'\\");
/// The longest name and value that are read.
const LONGEST_NAME: usize = 80;
const LONGEST_VALUE: usize = 8192;

/// A value given to a secret name, as in `NAME=value`, `name: value` or `"name": "value"`.
pub(super) struct Assignment<'t> {
    text: &'t [u8],
    name: Range<usize>,
    pub(super) value: Range<usize>,
}

/// Each assignment in `text` of something other than a reference to a secret name.
pub(super) fn assignments(text: &[u8]) -> impl Iterator<Item = Assignment<'_>> {
    let mut done = 0;
    memchr::memchr2_iter(b'=', b':', text).filter_map(move |sign| {
        if sign < done || matches!(text.get(sign + 1), Some(b'=' | b':')) {
            return None;
        }
        let mut end = sign - BLANK.trailing(&text[..sign]);
        end -= colour::trailing(&text[..end]);
        end -= QUOTE.trailing(&text[..end]);
        let name = end - NAME.trailing(&text[end.saturating_sub(LONGEST_NAME)..end])..end;
        let is_cookie = text[name.clone()].eq_ignore_ascii_case(b"cookie");
        // `${TOKEN:-default}` reads a variable.
        if !is_cookie && holds(&text[name.clone()]) != Some(Holds::Secret)
            || text[..name.start].ends_with(b"${")
        {
            return None;
        }
        let start = sign + 1 + usize::from(text.get(sign + 1) == Some(&b'>'));
        let is_tight = text[sign] == b'=' && end == sign;
        let value =
            value_at(text, if is_tight { start } else { start + BLANK.leading(&text[start..]) });
        done = value.end;
        let is_prose = text[sign] == b':' && starts_sentence(&text[value.start..]);
        (is_literal(&text[value.clone()]) && !is_prose).then_some(Assignment { text, name, value })
    })
}

/// Whether `text` starts as the sentence in `read-secret: This file holds secrets` does.
fn starts_sentence(text: &[u8]) -> bool {
    ["This ", "That ", "These ", "The ", "A ", "An ", "It "]
        .iter()
        .any(|it| text.starts_with(it.as_bytes()))
}

fn is_literal(value: &[u8]) -> bool {
    !value.is_empty() && !is_reference(value)
}

/// The quoted or bare value at `start`, without quotes or a scheme such as `Bearer`.
fn value_at(text: &[u8], mut start: usize) -> Range<usize> {
    start += colour::leading(&text[start..]);
    let quote = &text[start..start + QUOTE.leading(&text[start..text.len().min(start + 2)])];
    let quote = if matches!(quote, [b'\\', _]) { quote } else { &quote[..quote.len().min(1)] };
    start += quote.len();
    for scheme in ["bearer ", "basic ", "token "] {
        if text[start..]
            .get(..scheme.len())
            .is_some_and(|word| word.eq_ignore_ascii_case(scheme.as_bytes()))
        {
            start += scheme.len();
        }
    }
    let rest = &text[start..text.len().min(start + LONGEST_VALUE)];
    let ends = |at: &usize| match (quote, &rest[*at..]) {
        (_, [b'\n' | b'\r' | 0x1b, ..]) => true,
        // The quote may be a closing one, and what follows a command that a person must see.
        ([_, ..], [b' ' | b';' | b'|' | b'&', ..]) if *at == 0 => true,
        (_, tail)
            if [&b"; "[..], b" && ", b" || ", b" | "].iter().any(|it| tail.starts_with(it)) =>
        {
            true
        }
        ([], [b'&', next @ ..]) => {
            let name = NAME.leading(next);
            name == 0 || next.get(name) == Some(&b'=')
        }
        ([], [b',' | b';' | b')' | b'}', next @ ..]) => {
            next.first().is_none_or(|b| !b.is_ascii_alphanumeric())
        }
        ([], tail) => {
            matches!(tail, [b' ' | b'\t' | b'"' | b'\'' | b'`', ..] | [b'\\', b'n' | b'"', ..])
        }
        (quote, tail) => tail.starts_with(quote) && !rest[..*at].ends_with(b"\\"),
    };
    let mut end = start + (0..rest.len()).find(ends).unwrap_or(rest.len());
    // The limit may fall inside a character.
    end += text[end..].iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
    start..end
}

impl Assignment<'_> {
    fn is_quoted(&self) -> bool {
        QUOTE.has(self.text[self.value.start - 1])
    }

    /// Whether the value is a switch or an expression, which would only be lost by hiding it.
    pub(super) fn is_code(&self) -> bool {
        let value = &self.text[self.value.clone()];
        let is_switch = ["true", "false", "null", "none", "str", "string"]
            .iter()
            .any(|word| value.eq_ignore_ascii_case(word.as_bytes()));
        let head = &value[..NAME.leading(value)];
        let is_call = matches!(value.get(head.len()), Some(b'(' | b'[')) && !looks_random(head);
        let is_member = ["process.env", "os.", "self.", "this.", "config.", "settings."]
            .iter()
            .any(|owner| value.starts_with(owner.as_bytes()));
        !self.is_quoted() && (is_switch || is_call || is_member)
    }

    /// Whether the value is surely a real secret. In doubt it is not: a wrong one stops ordinary work.
    pub(super) fn is_real(&self) -> bool {
        let value = &self.text[self.value.clone()];
        let is_location = matches!(value, [b'/' | b'~' | b'.', ..] if !looks_random(value))
            || value.windows(3).any(|part| part == b"://") && !looks_random(value)
            || value.starts_with(b"arn:")
            || value.starts_with(b"-----");
        if value.len() < super::fingerprint::SHORTEST
            || !value.iter().all(u8::is_ascii_graphic)
            || is_location
            || self.is_code()
            || is_placeholder(value)
            || is_stock(value)
        {
            return false;
        }
        let name = &self.text[self.name.clone()];
        let between = &self.text[self.name.end..self.value.start];
        let is_variable = !name.iter().any(u8::is_ascii_lowercase);
        let has_digit = value.iter().any(u8::is_ascii_digit);
        let is_constant = value.iter().all(|b| b.is_ascii_uppercase() || *b == b'_');
        let is_word = value.iter().all(u8::is_ascii_lowercase) && value.len() < 16;
        if is_variable && matches!(between, b"=" | b"=\"" | b"='") {
            return !is_constant && !is_word;
        }
        // JSON, YAML and INI look much like source code, whose values are names and test data.
        let is_identifier = value.iter().all(|b| b.is_ascii_alphanumeric() || b"_.".contains(b));
        let is_data = between.contains(&b':') && (self.is_quoted() || !is_identifier);
        let has_symbol = value.iter().any(|b| b"!@#$%^&*".contains(b));
        looks_random(value) && (has_digit || value.len() >= 20)
            || (is_data && !self.is_in_code() || self.is_whole_line())
                && (has_digit || has_symbol && self.is_quoted())
    }

    /// Whether the name is bare and the value quoted, as in an object literal.
    fn is_in_code(&self) -> bool {
        self.text[self.name.end] != b'"'
            && self.text[self.name.end] != b'\\'
            && !self.is_whole_line()
    }

    /// Whether nothing but the assignment is on its line, as in YAML and INI files.
    fn is_whole_line(&self) -> bool {
        let after = &self.text[self.value.end..];
        let after = &after[QUOTE.leading(after)..];
        let is_assignment_in_code =
            self.text[self.name.end..self.value.start].contains(&b'=') && self.is_quoted();
        let is_member = self.text[self.value.clone()].contains(&b'.') && !self.is_quoted();
        matches!(after, [] | [b'\n' | b'\r', ..]) && !is_assignment_in_code && !is_member
    }
}

/// The values of flags such as `--password VALUE`, `curl -u USER:VALUE` and `mysql -pVALUE`.
pub(super) fn flag_values(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    memchr::memchr_iter(b'-', text).filter_map(move |dash| {
        if dash < done || !text[..dash].ends_with(b" ") {
            return None;
        }
        let flag = &text[dash..dash + NAME.leading(&text[dash..])];
        let end = dash + flag.len();
        let follows = |programs: &[&str]| {
            let command = &text[dash.saturating_sub(200)..dash];
            let command = command.rsplit(|b| b";|&\n".contains(b)).next().unwrap_or(command);
            command
                .split(|b| b" /".contains(b))
                .any(|word| programs.iter().any(|p| p.as_bytes() == word))
        };
        let next = || (text.get(end) == Some(&b' ')).then(|| value_at(text, end + 1));
        let value = match flag {
            b"-u" | b"--user" | b"--proxy-user" if follows(&["curl"]) => {
                let pair = next()?;
                pair.start + memchr::memchr(b':', &text[pair.clone()])? + 1..pair.end
            }
            b"-p" if follows(&["sshpass", "login"]) && !follows(&["ssh"]) => next()?,
            b"-a" if follows(&["redis-cli"]) => next()?,
            [b'-', b'p', ..] if follows(&["mysql", "mysqldump", "mysqladmin", "mariadb"]) => {
                value_at(text, dash + 2)
            }
            [b'-', b'-', ..] if flag == b"--pass" || holds(flag) == Some(Holds::Secret) => next()?,
            _ => return None,
        };
        done = value.end;
        (is_literal(&text[value.clone()]) && text[value.start] != b'-').then_some(value)
    })
}

/// The values that a space parts from their label: `set aws_secret_access_key VALUE`, and SQL's
/// `PASSWORD 'VALUE'` and `IDENTIFIED BY 'VALUE'`.
pub(super) fn spaced_values(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    memchr::memchr_iter(b' ', text).filter_map(move |space| {
        let before = &text[done.min(space)..space];
        let ends_with = |words: &str| {
            let start = before.len().checked_sub(words.len());
            start.is_some_and(|start| before[start..].eq_ignore_ascii_case(words.as_bytes()))
        };
        let is_sql = text.get(space + 1) == Some(&b'\'')
            && (ends_with(" password") || ends_with(" identified by"));
        let start = match is_sql {
            true => space + 1,
            false if ends_with("config set") || ends_with("configure set") => {
                let name = space + 1..space + 1 + NAME.leading(&text[space + 1..]);
                let is_secret = holds(&text[name.clone()]) == Some(Holds::Secret);
                (is_secret && text.get(name.end) == Some(&b' ')).then_some(name.end + 1)?
            }
            false => return None,
        };
        let value = value_at(text, start);
        done = value.end;
        is_literal(&text[value.clone()]).then_some(value)
    })
}
