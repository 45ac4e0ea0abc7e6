//! One tokenizer for the three languages, so that strings and comments are never read as code.

use std::borrow::Cow;

use crate::script::Language::{self, Perl, Php, Ruby};
use crate::script::NESTING;
use crate::secret::runs::Class;

/// One piece of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'s> {
    /// An identifier or keyword, with its sigil if it has one.
    Name(&'s str),
    Number(&'s str),
    /// A string's content, unescaped.
    Text(Cow<'s, str>),
    /// A bracket. A string with expressions in it is its pieces between two `"`.
    Open(u8),
    Close,
    /// An operator or separator, in one spelling for all languages.
    Sign(&'s str),
    Newline,
}

/// The name under which backticks call the shell.
pub(crate) const BACKTICKS: &str = "`";

pub(super) static WORD: Class = Class::alphanumeric_and(b"_");

pub(super) struct Tokenizer<'s> {
    pub(super) language: Language,
    pub(super) source: &'s str,
    pub(super) at: usize,
    pub(super) tokens: Vec<Token<'s>>,
    pub(super) depth: usize,
    too_deep: bool,
    /// Where the bodies of this line's heredocs end.
    resume: Option<usize>,
}

/// The tokens of `source`, or `None` if its strings nest too deeply.
pub(super) fn tokenize(language: Language, source: &str) -> Option<Vec<Token<'_>>> {
    let tokens = Vec::with_capacity(source.len() / 4);
    let mut tokenizer =
        Tokenizer { language, source, at: 0, tokens, depth: 0, too_deep: false, resume: None };
    tokenizer.code(false);
    (!tokenizer.too_deep).then_some(tokenizer.tokens)
}

impl<'s> Tokenizer<'s> {
    pub(super) fn rest(&self) -> &'s [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Takes the next `length` bytes.
    pub(super) fn take(&mut self, length: usize) -> &'s str {
        self.at += length;
        self.source.get(self.at - length..self.at).unwrap_or_default()
    }

    fn skip_past(&mut self, end: &str) {
        let rest = self.rest();
        self.at +=
            memchr::memmem::find(rest, end.as_bytes()).map_or(rest.len(), |at| at + end.len());
    }

    fn skip_line(&mut self) {
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
    }

    /// Reads to the end, or if `embedded` in a string, past the brace that closes the expression.
    pub(super) fn code(&mut self, embedded: bool) {
        if self.depth > NESTING {
            (self.too_deep, self.at) = (true, self.source.len());
        }
        let mut open = 0usize;
        while let Some(&byte) = self.rest().first() {
            match (self.language, self.rest()) {
                (_, [b' ' | b'\t' | b'\r' | 0x80.., ..]) => self.at += 1,
                (_, [b'\\', b'\n', ..]) => self.at += 2,
                (_, [b'\n', ..]) => {
                    self.at = self.resume.take().unwrap_or(0).max(self.at + 1);
                    self.tokens.push(Token::Newline);
                }
                (_, [b'#', ..]) | (Php, [b'/', b'/', ..]) => self.skip_line(),
                (Php, [b'/', b'*', ..]) => self.skip_past("*/"),
                (_, [b'(' | b'[' | b'{', ..]) => {
                    open += 1;
                    self.at += 1;
                    self.tokens.push(Token::Open(byte));
                }
                (_, [b')' | b']' | b'}', ..]) => {
                    self.at += 1;
                    if embedded && open == 0 {
                        return;
                    }
                    open = open.saturating_sub(1);
                    self.tokens.push(Token::Close);
                }
                (_, [b'"' | b'\'' | b'`', ..]) => self.string(),
                (_, [b'0'..=b'9', ..]) => {
                    let number = self.take(WORD.leading(self.rest()));
                    self.tokens.push(Token::Number(number));
                }
                _ if WORD.has(byte) => self.name(0),
                (Perl, [b'$', b'#' | b'"' | b'\'' | b'/' | b'(' | b')' | b'`', ..]) => {
                    let name = self.take(2);
                    self.tokens.push(Token::Name(name));
                }
                (_, [b'$', ..]) | (Perl | Ruby, [b'@', ..]) => self.name(1),
                (Perl, [b'%', b'A'..=b'Z' | b'a'..=b'z', ..]) if self.expects_value() => {
                    self.name(1)
                }
                (
                    Ruby,
                    [
                        b'%',
                        kind @ (b'w' | b'x' | b'q' | b'Q' | b'r'),
                        b'(' | b'[' | b'{' | b'|' | b'!' | b'<',
                        ..,
                    ],
                ) => {
                    self.at += 2;
                    self.quote_like(*kind);
                }
                (Ruby | Perl, [b'/', ..]) if self.expects_value() => self.regex_or_division(),
                (Ruby | Perl, [b'<', b'<', b'~' | b'-' | b'"' | b'\'' | b'A'..=b'Z', ..])
                    if self.heredoc() => {}
                (Perl, [b'<', ..]) if self.expects_value() => self.diamond(),
                _ => self.sign(),
            }
        }
    }

    /// Whether a value comes next, which tells a regular expression from a division.
    fn expects_value(&self) -> bool {
        match self.tokens.last() {
            Some(Token::Name(name)) => matches!(
                *name,
                "return"
                    | "if"
                    | "unless"
                    | "while"
                    | "and"
                    | "or"
                    | "not"
                    | "split"
                    | "grep"
                    | "when"
                    | "print"
                    | "say"
                    | "keys"
                    | "values"
                    | "each"
                    | "join"
                    | "eval"
                    | "my"
                    | "for"
                    | "foreach"
                    | "system"
            ),
            Some(Token::Number(_) | Token::Text(_) | Token::Close) => false,
            _ => true,
        }
    }

    fn name(&mut self, sigil: usize) {
        let name = self.take(sigil + WORD.leading(&self.rest()[sigil..]));
        let is_member = matches!(self.tokens.last(), Some(Token::Sign("." | "-")));
        match (self.language, name, self.rest()) {
            (
                Perl,
                "q" | "qq" | "qw" | "qx" | "qr" | "m" | "s" | "tr" | "y",
                [b'/' | b'(' | b'{' | b'[' | b'|' | b'#' | b'!' | b'<' | b'~', ..],
            ) if !is_member => {
                self.perl_quote(name);
            }
            (Ruby, _, [b'?' | b'!', next @ ..]) if next.first() != Some(&b'=') => {
                // `key?` is not `key`.
                self.at -= name.len();
                let name = self.take(name.len() + 1);
                self.tokens.push(Token::Name(name));
            }
            _ => self.tokens.push(Token::Name(name)),
        }
    }

    fn regex_or_division(&mut self) {
        /// Looking further for each `/` of a long line would not be linear.
        const LONGEST: usize = 400;
        let (mut escaped, mut in_class) = (false, false);
        let closes = |&byte: &u8| {
            let closes = byte == b'/' && !escaped && !in_class;
            in_class = if escaped { in_class } else { byte == b'[' || in_class && byte != b']' };
            escaped = byte == b'\\' && !escaped;
            closes
        };
        match self.rest()[1..].iter().take(LONGEST).take_while(|&&b| b != b'\n').position(closes) {
            Some(length) => {
                self.at += length + 2;
                self.tokens.push(Token::Text(Cow::Borrowed("")));
            }
            None => self.sign(),
        }
    }

    /// Perl's `<HANDLE>` is `readline(HANDLE)`, and `<*.log>` is a glob.
    fn diamond(&mut self) {
        let Some(length) = self.rest()[1..].iter().take(200).position(|&b| b == b'>') else {
            return self.sign();
        };
        self.at += 1;
        let inside = self.take(length);
        self.at += 1;
        if inside.contains(['*', '/']) {
            return self.tokens.push(Token::Text(inside.into()));
        }
        let handle = Token::Name(if inside.is_empty() { "STDIN" } else { inside });
        self.tokens.extend([Token::Name("readline"), Token::Open(b'('), handle, Token::Close]);
    }

    /// Reads a heredoc as text, if one starts here.
    fn heredoc(&mut self) -> bool {
        let rest = self.rest();
        let start = 2 + rest[2..].iter().take(2).take_while(|b| b"~-'\"".contains(b)).count();
        let tag = &rest[start..start + WORD.leading(&rest[start..])];
        let line_end =
            || rest.iter().take(400).position(|&b| b == b'\n').map(|end| self.at + end + 1);
        let is_tag = tag.first().is_some_and(u8::is_ascii_uppercase);
        let Some(body) = self.resume.or_else(line_end).filter(|_| is_tag) else { return false };
        let lines = self.source[body..].split_inclusive('\n');
        let length: usize =
            lines.take_while(|line| line.trim().as_bytes() != tag).map(str::len).sum();
        let tag_line = self.source[body + length..].split_inclusive('\n').next();
        self.resume = Some(body + length + tag_line.map_or(0, str::len));
        self.tokens.push(Token::Text(self.source[body..body + length].into()));
        self.at += start + tag.len() + usize::from(b"'\"".contains(&rest[start - 1]));
        true
    }

    fn sign(&mut self) {
        let length = match self.rest() {
            [b'=' | b'!', b'=', b'=', ..] | [b'.', b'.', b'.', ..] => 3,
            [b'=' | b'!' | b'<' | b'>' | b'+' | b':' | b'.' | b'|', b'=', ..]
            | [b'=' | b'-', b'>', ..]
            | [b'=' | b'!', b'~', ..]
            | [b'?' | b'&', b'.', ..] => 2,
            [first @ (b'&' | b'|' | b'?' | b':' | b'<' | b'*' | b'/'), second, ..]
                if first == second =>
            {
                2
            }
            _ => 1,
        };
        let sign = match (self.language, self.take(length)) {
            (Perl | Php, ".") => "+",
            (Perl | Php, ".=") => "+=",
            (Perl | Php, "->") | (Ruby | Perl | Php, "::") | (_, "?." | "&.") => ".",
            (Perl, "//") | (_, "??") => "||",
            (_, ":=" | "|=") => "=",
            (_, sign) => sign,
        };
        self.tokens.push(Token::Sign(sign));
    }
}
