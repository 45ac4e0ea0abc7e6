//! The common forms of PowerShell and cmd: words, quotes, variables, pipes and redirections.

use super::{
    Assignment, Command, Descriptor, Dialect, Direction, Fault, Form, Part, Redirect, SYNTAX,
    Script, Word, name_length,
};

const MAX_BYTES: usize = 512 * 1024;

pub(super) fn parse(text: &str, dialect: Dialect) -> Result<Script<'_>, Fault> {
    if text.len() > MAX_BYTES {
        return Err("more than 512 KiB of PowerShell or cmd");
    }
    let mut reader = Reader { rest: text, powershell: dialect == Dialect::PowerShell };
    let (mut script, mut stages) = (Vec::new(), Vec::new());
    let mut chained = false;
    while !reader.rest.is_empty() {
        stages.push(reader.simple()?);
        if !reader.eat("||") && reader.eat("|") {
            continue;
        }
        let chained = std::mem::replace(&mut chained, reader.rest.starts_with("&&"));
        reader.rest = reader.rest.trim_start_matches([';', '&', '\n', '\r']);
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
    powershell: bool,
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

    fn simple(&mut self) -> Result<Command<'s>, Fault> {
        let start = self.rest;
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', ',']);
            match self.rest.as_bytes() {
                [b'#', ..] if self.powershell => {
                    self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
                }
                [] | [b';' | b'&' | b'|' | b'\n' | b'\r', ..] => break,
                [b'>' | b'<', ..] | [b'1' | b'2' | b'*', b'>', ..] => {
                    redirects.push(self.redirect()?)
                }
                _ => words.push(self.word()?),
            }
        }
        let text = start[..start.len() - self.rest.len()].trim();
        Ok(Command { form: self.form(words, text), redirects, text, chained: false })
    }

    fn form(&self, mut words: Vec<Word<'s>>, text: &'s str) -> Form<'s> {
        let mut assignments = Vec::new();
        let variable = text.strip_prefix('$').map(|rest| rest.trim_start_matches("env:"));
        let assigned = variable.and_then(|rest| {
            let (name, rest) = rest.split_at(name_length(rest));
            Some((name, rest.trim_start().strip_prefix('=')?))
        });
        if let Some((name, code)) = assigned {
            let values = vec![Word::of(Part::Substitution { code: code.into(), quoted: true })];
            assignments.push(Assignment {
                name: name.to_ascii_uppercase().into(),
                values,
                append: false,
            });
            words.clear();
        } else if self.powershell && text.starts_with(['$', '(', '[', '{', '@'])
            || words.len() == 1 && text.starts_with(['"', '\''])
        {
            // A value on its own is printed.
            words.insert(0, Word::of(Part::Text("echo".into())));
        }
        Form::Simple { assignments, words }
    }

    fn redirect(&mut self) -> Result<Redirect<'s>, Fault> {
        let number = if self.eat("2") { 2 } else { u32::from(!self.rest.starts_with('<')) };
        self.rest = self.rest.trim_start_matches(['1', '*']);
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
        let mut word = Word::default();
        let (start, mut quoted) = (self.rest, false);
        while let Some(next) = self.rest.chars().next() {
            match next {
                ' ' | '\t' | '\n' | '\r' | ',' | ';' | '&' | '|' | '<' | '>' if !quoted => break,
                '"' => {
                    quoted = !quoted;
                    word.push_text(&self.take(1)[1..]);
                }
                '`' | '^' if self.powershell == (next == '`') => {
                    self.take(1);
                    let escaped = self.take(self.rest.chars().next().map_or(0, char::len_utf8));
                    word.push_text(escaped.trim_matches(['\r', '\n']));
                }
                '%' if !self.powershell
                    && self.rest[1 + name_length(&self.rest[1..])..].starts_with('%') =>
                {
                    let name = self.take(name_length(&self.rest[1..]) + 2).trim_matches('%');
                    word.parts.push(Part::Parameter {
                        text: name.to_ascii_uppercase().into(),
                        quoted: true,
                    });
                }
                '\'' if self.powershell && !quoted => {
                    let length = self.rest[1..].find('\'').ok_or(SYNTAX)?;
                    word.push_text(self.take(length + 2).trim_matches('\''));
                }
                '$' if self.powershell => self.variable(&mut word)?,
                '(' | '{' if !quoted && (self.powershell || word.parts.is_empty()) => {
                    let method = start[..start.len() - self.rest.len()].rsplit(['.', ':']).next();
                    let code = self.bracketed()?;
                    match method.and_then(command_for) {
                        Some(command) => {
                            word.parts.retain(|part| !matches!(part, Part::Text(_)));
                            word.parts.push(Part::Substitution {
                                code: format!("{command} {code}").into(),
                                quoted: true,
                            });
                        }
                        None => {
                            word.parts.push(Part::Substitution { code: code.into(), quoted: true })
                        }
                    }
                }
                _ => word.push_text(self.take(next.len_utf8())),
            }
        }
        if quoted && self.powershell { Err(SYNTAX) } else { Ok(word) }
    }

    fn variable(&mut self, word: &mut Word<'s>) -> Result<(), Fault> {
        self.take(1);
        let name = if self.rest.starts_with('(') {
            word.parts.push(Part::Substitution { code: self.bracketed()?.into(), quoted: true });
            return Ok(());
        } else if self.rest.starts_with('{') {
            self.bracketed()?
        } else {
            let scope = self
                .rest
                .get(..4)
                .filter(|scope| scope.eq_ignore_ascii_case("env:"))
                .map_or(0, str::len);
            self.take(scope + name_length(&self.rest[scope..]))
        };
        match name.to_ascii_uppercase().trim_start_matches("ENV:") {
            "NULL" => word.push_text("/dev/null"),
            "" => word.push_text("$"),
            name => word.parts.push(Part::Parameter { text: name.to_owned().into(), quoted: true }),
        }
        Ok(())
    }

    /// What stands between the bracket at hand and its partner.
    fn bracketed(&mut self) -> Result<&'s str, Fault> {
        let (mut depth, mut quote) = (0, None);
        for (at, byte) in self.rest.bytes().enumerate() {
            match (byte, quote) {
                (_, Some(open)) if byte == open => quote = None,
                (_, Some(_)) => {}
                (b'"' | b'\'', _) => quote = Some(byte),
                (b'(' | b'{', _) => depth += 1,
                (b')' | b'}', _) if depth == 1 => return Ok(&self.take(at + 1)[1..at]),
                (b')' | b'}', _) => depth -= 1,
                _ => {}
            }
        }
        Err(SYNTAX)
    }
}

/// The command that does what a .NET method does.
fn command_for(method: &str) -> Option<&'static str> {
    Some(match method.to_ascii_lowercase().as_str() {
        "downloadstring" | "downloaddata" => "curl",
        "downloadfile" => "Start-BitsTransfer",
        "frombase64string" => "base64 -d",
        "readalltext" | "readallbytes" | "readalllines" => "cat",
        "writealltext" | "writeallbytes" => "Set-Content",
        "delete" => "Remove-Item -Recurse",
        "getenvironmentvariable" | "getenvironmentvariables" => "printenv",
        _ => return None,
    })
}
