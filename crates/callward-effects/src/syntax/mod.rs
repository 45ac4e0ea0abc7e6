//! Commands as the walk needs them, whichever shell they were written for.
//!
//! Nested code stays text and is parsed when it is reached, so a fault at any depth is noticed.

mod bash;
pub(crate) mod cmd;
mod dialect;
mod escapes;
mod plain;
pub(crate) mod powershell;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub(crate) use dialect::Signs;
use smallvec::SmallVec;

/// The language of a command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Bash,
    PowerShell,
    Cmd,
}

/// Why text could not be parsed.
pub(crate) type Fault = &'static str;

pub(crate) const SYNTAX: Fault = "shell syntax that cannot be parsed";

pub(crate) type Script<'s> = Vec<Command<'s>>;

/// Parses Bash or cmd. PowerShell is no list of commands, and has [its own](powershell::parse).
pub(crate) fn parse(text: &str, dialect: Dialect) -> Result<Script<'_>, Fault> {
    match dialect {
        Dialect::Bash => plain::parse(text).map_or_else(|| bash::parse(text), Ok),
        Dialect::Cmd => cmd::parse(text),
        Dialect::PowerShell => Err(SYNTAX),
    }
}

#[derive(Debug)]
pub(crate) struct Command<'s> {
    pub(crate) form: Form<'s>,
    pub(crate) redirects: Vec<Redirect<'s>>,
    /// As written.
    pub(crate) text: &'s str,
    /// It runs only if the one before succeeds: it follows `&&` or `then`.
    pub(crate) chained: bool,
}

#[derive(Debug)]
pub(crate) enum Form<'s> {
    Simple {
        assignments: Vec<Assignment<'s>>,
        words: Vec<Word<'s>>,
    },
    Pipeline(Script<'s>),
    Group(Script<'s>),
    Subshell(Script<'s>),
    /// Commands that may not run: a branch, or what follows `||`.
    Maybe(Script<'s>),
    Background(Script<'s>),
    /// With no words, it goes over the positional parameters.
    For {
        name: String,
        words: Option<Vec<Word<'s>>>,
        body: Script<'s>,
    },
    /// The body starts with the condition.
    While {
        endless: bool,
        body: Script<'s>,
    },
    Function {
        name: String,
        body: &'s str,
    },
    Coprocess {
        name: String,
        body: &'s str,
    },
    /// Words that are expanded but not run, as in `case` and `[[ ]]`.
    Words(Vec<Word<'s>>),
}

impl<'s> Form<'s> {
    fn written(self, text: &'s str) -> Command<'s> {
        Command { form: self, redirects: Vec::new(), text, chained: false }
    }
}

#[derive(Debug)]
pub(crate) struct Assignment<'s> {
    pub(crate) name: Cow<'s, str>,
    /// One word, or the items of an array.
    pub(crate) values: Vec<Word<'s>>,
    pub(crate) append: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Word<'s> {
    pub(crate) parts: SmallVec<[Part<'s>; 1]>,
    /// It has an unquoted `{`.
    pub(crate) braces: bool,
}

impl<'s> Word<'s> {
    fn of(part: Part<'s>) -> Self {
        Self { parts: smallvec::smallvec![part], braces: false }
    }

    fn push_text(&mut self, text: impl Into<Cow<'s, str>>) {
        let text = text.into();
        match self.parts.last_mut() {
            Some(Part::Text(last)) if last.is_empty() => *last = text,
            Some(Part::Text(last)) => last.to_mut().push_str(&text),
            _ => self.parts.push(Part::Text(text)),
        }
    }

    /// The word's text, if nothing in it expands.
    pub(crate) fn literal(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Part<'s> {
    /// Text with its quotes and escapes removed.
    Text(Cow<'s, str>),
    /// What stands between `${` and `}`.
    Parameter { text: Cow<'s, str>, quoted: bool },
    /// Code whose output takes its place.
    Substitution { code: Cow<'s, str>, quoted: bool },
    /// `<(code)`, or `>(code)`.
    Process { code: &'s str, input: bool },
    /// Arithmetic or a test: its value is unknown, but substitutions in it run.
    Expression(&'s str),
}

#[derive(Debug)]
pub(crate) struct Redirect<'s> {
    pub(crate) descriptor: Descriptor,
    pub(crate) direction: Direction,
    pub(crate) target: Word<'s>,
}

#[derive(Debug)]
pub(crate) enum Descriptor {
    Number(u32),
    /// Standard output and standard error.
    Both,
    /// A new one, whose number goes into this variable.
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Read,
    Write,
    Append,
    /// The target is another descriptor.
    Duplicate,
    /// The target is the input itself: a here-document or here-string.
    Here,
}

/// The length of the variable name that `text` starts with.
pub(crate) fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// The two sides of `NAME=value`.
pub(crate) fn assignment(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(name_length(text));
    let value = rest.strip_prefix('=')?;
    name.starts_with(|first: char| !first.is_ascii_digit()).then_some((name, value))
}
