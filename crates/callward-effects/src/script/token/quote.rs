//! The tokenizer's reading of strings: their quotes, escapes and embedded expressions.

use std::borrow::Cow;

use super::lexer::{BACKTICKS, Token, Tokenizer, WORD};
use crate::script::Language::{Perl, Php, Ruby};
use crate::script::escape::unescape;

/// How a string's content is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// A backslash only protects the closing quote.
    Raw,
    /// A backslash protects only itself and a quote.
    Single,
    /// With escapes and expressions.
    Interpolated,
    /// Interpolated, and run by the shell.
    Command,
}

impl<'s> Tokenizer<'s> {
    /// Reads the string that starts here.
    pub(super) fn string(&mut self) {
        let close = self.take(1).as_bytes();
        let style = match close {
            b"\"" => Style::Interpolated,
            b"`" => Style::Command,
            _ => Style::Single,
        };
        self.content(None, close, style);
    }

    /// Reads what follows one of Perl's quoting operators.
    pub(super) fn perl_quote(&mut self, operator: &str) {
        let is_bracketed = b"({[<".contains(&self.rest()[0]);
        self.quote_like(match operator {
            "qq" => b'Q',
            "qw" => b'w',
            "qx" => b'x',
            _ => b'q',
        });
        if matches!(operator, "s" | "tr" | "y") && self.rest().first().is_some_and(u8::is_ascii) {
            // The quote that closes the pattern also opens its replacement.
            self.at -= usize::from(!is_bracketed);
            self.quote_like(b'q');
        }
    }

    /// Reads a string with a delimiter of the author's choice; `kind` is Ruby's letter for it.
    pub(super) fn quote_like(&mut self, kind: u8) {
        let delimiter = self.rest()[0];
        self.at += 1;
        let bracket = b"({[<".iter().position(|&open| open == delimiter);
        let close = bracket.map_or(delimiter, |index| b")}]>"[index]);
        let style = match kind {
            b'Q' => Style::Interpolated,
            b'x' => Style::Command,
            _ => Style::Raw,
        };
        self.content(bracket.map(|_| delimiter), &[close], style);
        if kind == b'w'
            && let Some(Token::Text(words)) = self.tokens.pop()
        {
            self.tokens.push(Token::Open(b'['));
            for word in words.split_whitespace() {
                self.tokens.extend([Token::Text(word.to_owned().into()), Token::Sign(",")]);
            }
            self.tokens.push(Token::Close);
        }
    }

    /// Reads up to and past `close`, which may pair with `open` inside the string.
    fn content(&mut self, open: Option<u8>, close: &[u8], style: Style) {
        let interpolates = matches!(style, Style::Interpolated | Style::Command);
        if style == Style::Command {
            self.tokens.extend([Token::Name(BACKTICKS), Token::Open(b'(')]);
        }
        if interpolates {
            self.tokens.push(Token::Open(b'"'));
        }
        let (mut start, mut nested) = (self.at, 0usize);
        loop {
            let rest = self.rest();
            match (self.language, rest) {
                (_, []) => break,
                (_, [b'\\', ..]) => self.at += 2,
                (_, [first, ..])
                    if *first == close[0] && nested == 0 && rest.starts_with(close) =>
                {
                    break;
                }
                (Ruby, [b'#', b'{', ..])
                | (Perl | Php, [b'$', b'A'..=b'Z' | b'a'..=b'z' | b'_', ..])
                    if interpolates =>
                {
                    self.piece(start, style);
                    self.embedded();
                    start = self.at;
                }
                (_, [first, ..]) => {
                    if open.is_some() {
                        nested = nested + usize::from(open == Some(*first))
                            - usize::from(*first == close[0]);
                    }
                    self.at += 1;
                }
            }
        }
        self.piece(start, style);
        self.at += close.len();
        let brackets = usize::from(interpolates) + usize::from(style == Style::Command);
        self.tokens.extend(std::iter::repeat_n(Token::Close, brackets));
    }

    /// Adds the literal text from `start` to here.
    fn piece(&mut self, start: usize, style: Style) {
        let text: &'s str = self.source.get(start..self.at).unwrap_or_default();
        let is_plain = style == Style::Raw || !text.contains('\\');
        self.tokens.push(Token::Text(if is_plain {
            Cow::Borrowed(text)
        } else if style == Style::Single {
            let pieces: Vec<_> = text.split(r"\\").map(|piece| piece.replace(r"\'", "'")).collect();
            pieces.join(r"\").into()
        } else {
            unescape(text)
        }));
    }

    /// Reads the expression that starts here, inside a string.
    fn embedded(&mut self) {
        self.tokens.push(Token::Open(b'('));
        if matches!(self.language, Perl | Php) {
            let name = self.take(1 + WORD.leading(&self.rest()[1..]));
            self.tokens.push(Token::Name(name));
            if let [bracket @ (b'{' | b'['), after @ ..] = self.rest()
                && let Some(length) = after.iter().take(80).position(|b| b"}]".contains(b))
            {
                let key = self.take(length + 2).trim_matches(['{', '}', '[', ']', '\'']);
                let key =
                    if key.starts_with('$') { Token::Name(key) } else { Token::Text(key.into()) };
                self.tokens.extend([Token::Open(*bracket), key, Token::Close]);
            }
        } else {
            self.at += 2;
            self.depth += 1;
            self.code(true);
            self.depth -= 1;
        }
        self.tokens.push(Token::Close);
    }
}
