//! The common forms of cmd: words, quotes, variables, pipes, redirections, `if` and `for`.

use std::ops::Range;

use super::{
    Assignment, Command, Descriptor, Direction, Fault, Form, Part, Redirect, SYNTAX, Script, Word,
    name_length,
};

const MAX_BYTES: usize = 512 * 1024;

/// Where each argument is in the `line` that a Windows program is started with, quotes included.
pub(crate) fn arguments(line: &str) -> Vec<Range<usize>> {
    let (mut words, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, byte) in line.bytes().chain([b' ']).enumerate() {
        quoted ^= byte == b'"';
        if byte.is_ascii_whitespace() && (!quoted || at == line.len()) {
            words.extend((at > start).then_some(start..at));
            start = at + 1;
        }
    }
    words
}

pub(super) fn parse(text: &str) -> Result<Script<'_>, Fault> {
    if text.len() > MAX_BYTES {
        return Err("more than 512 KiB of cmd");
    }
    let mut reader = Reader { rest: text, groups: 0 };
    let (mut script, mut stages) = (Vec::new(), Vec::new());
    let mut chained = false;
    while !reader.rest.is_empty() {
        stages.push(reader.simple()?);
        if !reader.eat("||") && reader.eat("|") {
            continue;
        }
        let chained = std::mem::replace(&mut chained, reader.rest.starts_with("&&"));
        reader.rest = reader.rest.trim_start_matches(['&', '\n', '\r']);
        let text = stages.first().map_or("", |first: &Command| first.text);
        let command = match stages.len() {
            1 => stages.remove(0),
            _ => Form::Pipeline(std::mem::take(&mut stages)).written(text),
        };
        script.push(Command { chained, ..command });
    }
    script.append(&mut stages);
    Ok(script)
}

struct Reader<'s> {
    rest: &'s str,
    /// How many parentheses are open. What they hold is taken to run.
    groups: usize,
}

impl<'s> Reader<'s> {
    fn take(&mut self, length: usize) -> &'s str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Steps over `word` in any case, and the blanks after it.
    fn keyword(&mut self, word: &str) -> bool {
        let is_next = self.rest.split_at_checked(word.len()).is_some_and(|(start, after)| {
            start.eq_ignore_ascii_case(word) && after.starts_with([' ', '\t', '('])
        });
        if is_next {
            self.rest = self.rest[word.len()..].trim_start_matches([' ', '\t']);
        }
        is_next
    }

    /// Steps over what only decides whether the next command runs.
    fn skip_conditions(&mut self) -> Result<(), Fault> {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '@']);
            if self.eat("(") {
                self.groups += 1;
            } else if self.groups > 0 && self.eat(")") {
                self.groups -= 1;
            } else if self.keyword("rem") || self.rest.starts_with(':') {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if self.keyword("if") {
                let _ = (self.keyword("/i"), self.keyword("not"));
                let _ = ["exist", "defined", "errorlevel"].iter().any(|test| self.keyword(test));
                self.word()?;
                self.rest = self.rest.trim_start_matches(' ');
                if ["==", "equ", "neq", "lss", "leq", "gtr", "geq"]
                    .iter()
                    .any(|test| self.keyword(test))
                {
                    self.word()?;
                }
            } else if !["else", "do", "call"].iter().any(|word| self.keyword(word)) {
                return Ok(());
            }
        }
    }

    fn simple(&mut self) -> Result<Command<'s>, Fault> {
        self.skip_conditions()?;
        let start = self.rest;
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        let is_loop = self.keyword("for");
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', ',', ';']);
            if is_loop && self.keyword("in") && self.eat("(") {
                self.groups += 1;
                words.push(Word::of(Part::Text("in".into())));
                continue;
            }
            match self.rest.as_bytes() {
                [] | [b'&' | b'|' | b'\n' | b'\r', ..] => break,
                [b')', ..] if self.groups > 0 => break,
                [b'>' | b'<', ..] | [b'1' | b'2', b'>', ..] => redirects.push(self.redirect()?),
                _ => words.push(self.word()?),
            }
        }
        let text = start[..start.len() - self.rest.len()].trim();
        let form = if is_loop { loop_variable(words) } else { form(words) };
        Ok(Command { form, redirects, text, chained: false })
    }

    fn redirect(&mut self) -> Result<Redirect<'s>, Fault> {
        let number = if self.eat("2") { 2 } else { u32::from(!self.rest.starts_with('<')) };
        self.eat("1");
        let operators = [
            ("<", Direction::Read),
            (">>", Direction::Append),
            (">&", Direction::Duplicate),
            (">", Direction::Write),
        ];
        let (_, direction) =
            operators.into_iter().find(|(operator, _)| self.eat(operator)).ok_or(SYNTAX)?;
        self.rest = self.rest.trim_start();
        Ok(Redirect { descriptor: Descriptor::Number(number), direction, target: self.word()? })
    }

    fn word(&mut self) -> Result<Word<'s>, Fault> {
        let (mut word, mut quoted) = (Word::default(), false);
        while let Some(next) = self.rest.chars().next() {
            match next {
                '\n' | '\r' => break,
                ' ' | '\t' | ',' | ';' | '&' | '|' | '<' | '>' if !quoted => break,
                ')' if !quoted && self.groups > 0 => break,
                '"' => {
                    quoted = !quoted;
                    word.push_text(&self.take(1)[1..]);
                }
                '^' if !quoted => {
                    self.take(1);
                    let escaped = self.take(self.rest.chars().next().map_or(0, char::len_utf8));
                    word.push_text(escaped.trim_matches(['\r', '\n']));
                }
                '%' if let Some(name) = self.variable() => {
                    word.parts.push(Part::Parameter { text: name.into(), quoted: true })
                }
                _ => word.push_text(self.take(next.len_utf8())),
            }
        }
        Ok(word)
    }

    /// Reads `%NAME%`, or the `%i` or `%%~i` of a loop, and gives the name that the walk knows it by.
    fn variable(&mut self) -> Option<String> {
        let length = name_length(&self.rest[1..]);
        if length > 0 && self.rest[1 + length..].starts_with('%') {
            let name = self.take(length + 2).trim_matches('%').to_ascii_uppercase();
            return Some(if name == "CD" { "PWD".to_owned() } else { name });
        }
        let name = self.rest.strip_prefix("%%").unwrap_or(&self.rest[1..]);
        let name = name.strip_prefix('~').unwrap_or(name);
        (name_length(name) == 1).then(|| {
            self.rest = &name[1..];
            name[..1].to_owned()
        })
    }
}

fn form(mut words: Vec<Word>) -> Form {
    let name = words.first().and_then(Word::literal).unwrap_or_default().to_ascii_lowercase();
    let mut assignments = Vec::new();
    match name.as_str() {
        // The program table has other programs under these names.
        "rmdir" => words[0] = Word::of(Part::Text("rd".into())),
        "type" => words[0] = Word::of(Part::Text("cat".into())),
        "cd" | "chdir" => {
            words.retain(|word| !word.literal().is_some_and(|it| it.eq_ignore_ascii_case("/d")))
        }
        "set"
            if let [_, setting] = &mut words[..]
                && let Some(Part::Text(start)) = setting.parts.first_mut()
                && let Some((name, value)) = super::assignment(start) =>
        {
            let name = name.to_ascii_uppercase().into();
            *start = value.to_owned().into();
            assignments.push(Assignment { name, values: words.split_off(1), append: false });
            words.clear();
        }
        _ => {}
    }
    Form::Simple { assignments, words }
}

/// The head of `for %i in (a b)` as an assignment of a list, which its body then uses all at once.
fn loop_variable(mut words: Vec<Word>) -> Form {
    let Some(at) = words.iter().position(|word| word.literal() == Some("in")) else {
        return Form::Words(words);
    };
    let values = words.split_off(at + 1);
    let name = match words.iter().rev().nth(1).and_then(|word| word.parts.first()) {
        Some(Part::Parameter { text, .. }) => text.to_string(),
        _ => return Form::Words(values),
    };
    // Each round is a branch, so afterwards the variable may have any of the values.
    let assign = |value| {
        let assignments =
            vec![Assignment { name: name.clone().into(), values: vec![value], append: false }];
        Form::Simple { assignments, words: Vec::new() }.written("")
    };
    Form::Maybe(values.into_iter().map(assign).collect())
}
