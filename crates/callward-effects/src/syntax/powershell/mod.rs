//! PowerShell as expressions.
//!
//! Its grammar for tree-sitter reads statements and expressions well, but fails on everyday
//! arguments such as `--`, `-Dkey=value` and `$a.b\c`. So `word` reads each command and string,
//! `outline` puts a placeholder where it stood, and `lower` joins the grammar's tree with them.

mod lower;
mod outline;
mod word;

use std::rc::Rc;

use super::{Fault, SYNTAX};

const MAX_BYTES: usize = 512 * 1024;
/// How deeply brackets and strings may nest.
const NESTING: usize = 32;
const TOO_DEEP: Fault = "PowerShell nested too deeply to judge";

/// A statement or an expression. Names of members, types and operators are in lower case.
#[derive(Debug, Default)]
pub(crate) enum Expression {
    #[default]
    Unknown,
    Text(String),
    /// As written, without `$` or a scope.
    Variable(String),
    /// The pieces of a string.
    Interpolated(Vec<Self>),
    List(Vec<Self>),
    Map(Vec<(Self, Self)>),
    Block(Rc<Block>),
    Type(String),
    Cast(String, Box<Self>),
    Member(Box<Self>, Box<Self>),
    Index(Box<Self>, Box<Self>),
    /// An object or type, the name of its method, and the arguments.
    Call(Box<Self>, Box<Self>, Vec<Self>),
    /// A first operand, and each operator with its own. A prefix has `Unknown` for the first.
    Operation(Box<Self>, Vec<(String, Self)>),
    Assign {
        target: Box<Self>,
        appends: bool,
        value: Box<Self>,
    },
    Command(Box<Command>),
    /// Its stages, and its text as written.
    Pipeline(Vec<Self>, String),
    /// Its value is the output of them all.
    Statements(Vec<Self>),
    /// Its value goes nowhere.
    Condition(Box<Self>),
    /// It may not run.
    Branch(Box<Self>),
    /// One of these runs.
    Either(Vec<Self>),
    /// A variable, its values, and the body.
    ForEach(String, Box<Self>, Box<Self>),
    Function(String, Rc<Block>),
    /// The commands of text that does not parse, and whether it may do more than run them.
    Unparsed(Vec<Self>, bool),
}

/// A script, a script block or a function's body.
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) body: Expression,
    /// As written, without its braces.
    pub(crate) text: String,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) is_switch: bool,
    pub(crate) default: Expression,
}

#[derive(Debug, Default)]
pub(crate) struct Command {
    /// `None` for a redirection of an expression.
    pub(crate) name: Option<Expression>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) redirects: Vec<Redirect>,
    /// As written.
    pub(crate) text: String,
}

#[derive(Debug)]
pub(crate) enum Argument {
    /// `-Name` as written, or with a value `-Name:value`.
    Parameter(String, Option<Expression>),
    Value(Expression),
    /// `@name`.
    Splat(Expression),
}

#[derive(Debug)]
pub(crate) struct Redirect {
    /// It takes the output, and not only errors or warnings.
    pub(crate) is_output: bool,
    pub(crate) appends: bool,
    pub(crate) target: Expression,
}

pub(crate) fn parse(text: &str) -> Result<Block, Fault> {
    if text.len() > MAX_BYTES {
        return Err("more than 512 KiB of PowerShell");
    }
    Reader { source: text, at: 0, depth: 0 }.outline(outline::Extent::Script)
}

/// Whether the lower-case `name` has the form `verb-noun`.
pub(crate) fn is_cmdlet(name: &str) -> bool {
    const VERBS: &str = "add clear compare compress convertfrom convertto copy disable enable expand export foreach \
        format get group import install invoke join measure move new out pop push read receive register remove \
        rename reset resolve restart select set sort split start stop tee test uninstall unregister wait where write";
    name.split_once('-').is_some_and(|(verb, noun)| {
        listed!(VERBS, verb) && noun.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// A place in the source.
struct Reader<'s> {
    source: &'s str,
    at: usize,
    depth: usize,
}

impl<'s> Reader<'s> {
    fn rest(&self) -> &'s str {
        self.source.get(self.at..).unwrap_or_default()
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn take(&mut self, length: usize) -> &'s str {
        let taken = self.rest().get(..length).unwrap_or(self.rest());
        self.at += taken.len();
        taken
    }

    fn take_one(&mut self) -> &'s str {
        self.take(self.peek().map_or(0, char::len_utf8))
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'s str {
        self.take(self.rest().len() - self.rest().trim_start_matches(belongs).len())
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest().starts_with(text) && !self.take(text.len()).is_empty()
    }

    /// Steps over blanks, comments and continued lines, and says whether there were any.
    fn skip_blanks(&mut self) -> Result<bool, Fault> {
        let start = self.at;
        loop {
            self.take_while(is_blank);
            if self.eat("<#") {
                self.take(self.rest().find("#>").ok_or(SYNTAX)? + 2);
            } else if self.eat("#") {
                self.take_while(|next| !matches!(next, '\n' | '\r'));
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return Ok(self.at > start);
            }
        }
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\n' | '\r') || character == '\u{feff}'
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
