//! PowerShell's argument mode: commands, their words, and strings.

use super::outline::Extent;
use super::{Argument, Command, Expression, Reader, Redirect, is_in_name};
use crate::syntax::{Fault, SYNTAX};

/// PowerShell takes typographic quotes and dashes for the plain ones.
pub(super) const SINGLE: [char; 3] = ['\'', '‘', '’'];
pub(super) const DOUBLE: [char; 3] = ['"', '“', '”'];
const DASHES: [char; 3] = ['-', '–', '—'];

/// The pieces of a word or string.
#[derive(Default)]
struct Pieces(Vec<Expression>);

impl Pieces {
    fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Expression::Text(last)) => last.push_str(text),
            _ => self.0.push(Expression::Text(text.to_owned())),
        }
    }

    fn finish(mut self) -> Expression {
        match self.0[..] {
            [] => Expression::Text(String::new()),
            [Expression::Text(_)] => self.0.swap_remove(0),
            _ => Expression::Interpolated(self.0),
        }
    }
}

fn ends_word(character: char) -> bool {
    character.is_whitespace() || matches!(character, ';' | '|' | '&' | '(' | ')' | '{' | '}' | ',')
}

impl Reader<'_> {
    /// Reads a command up to its end. One that is not `named` is the redirections of an expression.
    pub(super) fn command(&mut self, named: bool) -> Result<Expression, Fault> {
        let (start, mut command) = (self.at, Command::default());
        if self.eat("&") || self.eat(". ") {
            self.skip_blanks()?;
            command.name = Some(self.item()?);
        } else if named {
            command.name = Some(self.bare(true)?);
        }
        loop {
            let end = self.at;
            self.skip_blanks()?;
            if matches!(self.peek(), None | Some(';' | '|' | '&' | ')' | '}' | '\n' | '\r')) {
                command.text = self.source[start..end].to_owned();
                return Ok(Expression::Command(command.into()));
            } else if self.at_redirect() {
                command.redirects.extend(self.redirect()?);
            } else if self.eat("--%") {
                let line = self.take_while(|next| !matches!(next, '\n' | '\r' | '|'));
                let words = crate::syntax::cmd::arguments(line).into_iter();
                let words = words.map(|word| Expression::Text(line[word].replace('"', "")));
                command.arguments.extend(words.map(Argument::Value));
            } else {
                command.arguments.push(self.argument()?);
            }
        }
    }

    pub(super) fn at_redirect(&self) -> bool {
        matches!(self.rest().as_bytes(), [b'>', ..] | [b'1'..=b'6' | b'*', b'>', ..])
    }

    /// Reads a redirection, and gives it unless it only merges two streams.
    fn redirect(&mut self) -> Result<Option<Redirect>, Fault> {
        let is_output = matches!(self.take_while(|next| next != '>'), "" | "1" | "*");
        let appends = self.take_while(|next| next == '>').len() > 1;
        if self.eat("&1") || self.eat("&2") {
            return Ok(None);
        }
        self.skip_blanks()?;
        Ok(Some(Redirect { is_output, appends, target: self.item()? }))
    }

    fn argument(&mut self) -> Result<Argument, Fault> {
        let start = self.at;
        let sigil = self.take_one();
        let name = self.take_while(is_in_name);
        let is_whole = self.peek().is_none_or(|next| next != ',' && ends_word(next));
        if sigil == "@" && !name.is_empty() && is_whole {
            return Ok(Argument::Splat(Expression::Variable(name.to_owned())));
        }
        if sigil.starts_with(DASHES) && name.starts_with(char::is_alphabetic) {
            if is_whole {
                return Ok(Argument::Parameter(name.to_owned(), None));
            } else if self.eat(":") {
                self.skip_blanks()?;
                let has_value = self.peek().is_some_and(|next| !";|&)}\r\n".contains(next));
                let value = if has_value { self.list()? } else { Expression::Text(String::new()) };
                return Ok(Argument::Parameter(name.to_owned(), Some(value)));
            }
        }
        self.at = start;
        Ok(Argument::Value(self.list()?))
    }

    /// Reads one item, or several with commas between them.
    fn list(&mut self) -> Result<Expression, Fault> {
        let mut items = Vec::new();
        self.eat(",");
        loop {
            items.push(self.item()?);
            let end = self.at;
            self.take_while(super::is_blank);
            if !self.eat(",") {
                self.at = end;
                return Ok(if items.len() == 1 {
                    items.swap_remove(0)
                } else {
                    Expression::List(items)
                });
            }
            while self.skip_blanks()? || !self.take_while(char::is_whitespace).is_empty() {}
        }
    }

    fn item(&mut self) -> Result<Expression, Fault> {
        let start = self.at;
        let is_expression =
            ["(", "{", "@(", "@{", "$", "@'", "@\""].iter().any(|it| self.rest().starts_with(it));
        let is_string = self.rest().starts_with(SINGLE) || self.rest().starts_with(DOUBLE);
        if !is_expression && !is_string {
            let word = self.bare(false)?;
            return if self.at == start { Err(SYNTAX) } else { Ok(word) };
        }
        let value = self.outline(Extent::Argument)?.body;
        // What follows a string is another argument, as `cmd /c "rd \"a\""` finds to its cost.
        if is_string || self.peek().is_none_or(ends_word) || self.at_redirect() {
            return Ok(value);
        }
        Ok(Expression::Interpolated(vec![value, self.bare(false)?]))
    }

    /// Reads a word that starts without a quote.
    pub(super) fn bare(&mut self, is_name: bool) -> Result<Expression, Fault> {
        let mut pieces = Pieces::default();
        while let Some(next) = self.peek() {
            match next {
                // `stash@{0}` and `repos/{owner}` are meant as one word.
                '{' if !is_name
                    && let Some(end) =
                        self.rest().bytes().take(64).position(|byte| byte == b'}')
                    && !self.rest()[1..end]
                        .contains(|next: char| !is_in_name(next) && next != '.') =>
                {
                    pieces.push_text(self.take(end + 1))
                }
                _ if ends_word(next)
                    || self.rest().starts_with("`\n")
                    || self.rest().starts_with("`\r") =>
                {
                    break;
                }
                _ if SINGLE.contains(&next) || DOUBLE.contains(&next) => match self.string()? {
                    Expression::Text(text) => pieces.push_text(&text),
                    string => pieces.0.push(string),
                },
                // In a command's name, a backtick before a letter only disguises it.
                '`' if is_name => {
                    self.take(1);
                    pieces.push_text(self.take_one());
                }
                _ => self.piece(&mut pieces)?,
            }
        }
        Ok(pieces.finish())
    }

    /// Reads a string or a here-string.
    pub(super) fn string(&mut self) -> Result<Expression, Fault> {
        let is_here = self.eat("@");
        let quotes = if self.take_one().starts_with(SINGLE) { SINGLE } else { DOUBLE };
        let mut pieces = Pieces::default();
        if is_here {
            self.take_while(|next| super::is_blank(next) || next == '\r');
        }
        loop {
            let line = self.rest().strip_prefix("\r\n").or(self.rest().strip_prefix('\n'));
            if is_here
                && let Some(after) = line.and_then(|it| it.strip_prefix(quotes)?.strip_prefix('@'))
            {
                self.take(self.rest().len() - after.len());
                if let Some(Expression::Text(first)) = pieces.0.first_mut() {
                    *first = first.strip_prefix('\n').unwrap_or(first).to_owned();
                }
                return Ok(pieces.finish());
            }
            if quotes.contains(&self.peek().ok_or(SYNTAX)?) && !is_here {
                self.take_one();
                if !self.rest().starts_with(quotes) {
                    return Ok(pieces.finish());
                }
                pieces.push_text(self.take_one());
            } else if quotes == SINGLE {
                pieces.push_text(self.take_one());
            } else {
                self.piece(&mut pieces)?;
            }
        }
    }

    /// Reads an escape, a variable, a subexpression or one plain character.
    fn piece(&mut self, pieces: &mut Pieces) -> Result<(), Fault> {
        if self.eat("`") {
            pieces.push_text(match self.take_one() {
                "n" => "\n",
                "r" => "\r",
                "t" => "\t",
                other => other,
            });
        } else if self.rest().starts_with("$(") {
            pieces.0.push(self.outline(Extent::Brackets)?.body);
        } else if let Some(variable) = self.variable()? {
            pieces.0.push(variable);
        } else {
            pieces.push_text(self.take_one());
        }
        Ok(())
    }

    /// Reads a variable, if one starts here.
    pub(super) fn variable(&mut self) -> Result<Option<Expression>, Fault> {
        let start = self.at;
        let name = if self.eat("${") {
            self.take(self.rest().find('}').ok_or(SYNTAX)? + 1).trim_end_matches('}')
        } else if self.eat("$?") || self.eat("$$") || self.eat("$^") {
            "?"
        } else if self.eat("$") && !self.take_while(is_in_name).is_empty() {
            if self.rest().strip_prefix(':').is_some_and(|name| name.starts_with(is_in_name)) {
                self.take(1);
                self.take_while(is_in_name);
            }
            &self.source[start + 1..self.at]
        } else {
            self.at = start;
            return Ok(None);
        };
        let is_scope = |scope: &str| {
            listed!("global local private script using variable", &scope.to_ascii_lowercase())
        };
        let name =
            name.split_once(':').filter(|(scope, _)| is_scope(scope)).map_or(name, |it| it.1);
        Ok(Some(Expression::Variable(name.to_owned())))
    }
}
