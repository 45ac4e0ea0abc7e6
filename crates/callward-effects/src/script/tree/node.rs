//! A Python or JavaScript program, cut down to what moves its values.

use std::borrow::Cow;

/// A statement or an expression. As the target of an assignment, a name or list is a pattern.
#[derive(Debug, Default)]
pub(crate) enum Node<'s> {
    #[default]
    Unknown,
    Name(&'s str),
    /// A string or a number.
    Text(Cow<'s, str>),
    /// What importing this path gives.
    Module(&'s str),
    /// The operands of `+`, or the pieces of a string.
    Sum(Vec<Self>),
    /// `/`, which joins paths in Python.
    Divide(Box<Self>, Box<Self>),
    /// Python's `%`.
    Format(Box<Self>, Box<Self>),
    /// Its value is that of one of these.
    Either(Vec<Self>),
    /// Its value is that of the last of these.
    Sequence(Vec<Self>),
    /// These run, and nothing of them reaches its value.
    Statements(Vec<Self>),
    /// It may not run.
    Branch(Box<Self>),
    /// What is declared in it ends with it.
    Scope(Vec<Self>),
    /// A list, or with keys a map.
    List(Vec<Entry<'s>>),
    Member(Box<Self>, &'s str),
    Index(Box<Self>, Box<Self>),
    Slice(Box<Self>, Slice),
    Call(Box<Self>, Vec<Entry<'s>>),
    /// A target and its value. In a pattern, the value is a default.
    Assign(Box<Self>, Box<Self>),
    /// An assignment to names of the current scope.
    Declare(Box<Self>, Box<Self>),
    /// `+=`.
    Append(Box<Self>, Box<Self>),
    Function(Function<'s>),
    Return(Box<Self>),
    /// A pattern, a source and a body. Its value is the list of the body's values.
    For(Box<Self>, Box<Self>, Box<Self>),
}

impl Node<'_> {
    /// The first of `operands` that has a value, as `or` gives.
    pub(super) fn first_of(mut operands: Vec<Self>) -> Self {
        // An empty default is there to please a type checker.
        operands.retain(|operand| !matches!(operand, Self::Text(text) if text.is_empty()));
        Self::Either(operands)
    }
}

/// An item of a list or map, or an argument.
#[derive(Debug)]
pub(crate) struct Entry<'s> {
    pub(super) key: Key<'s>,
    pub(super) value: Node<'s>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Key<'s> {
    None,
    Named(&'s str),
    Computed,
    /// The value's items take its place.
    Items,
    /// The value's entries take its place.
    Entries,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Slice {
    /// All but this many items at the start.
    From(usize),
    /// This many items at one end.
    End(usize),
    Reversed,
    Other,
}

#[derive(Debug)]
pub(crate) struct Function<'s> {
    pub(super) parameters: Vec<Entry<'s>>,
    pub(super) body: Box<Node<'s>>,
}

impl<'s> From<Node<'s>> for Entry<'s> {
    fn from(value: Node<'s>) -> Self {
        Self { key: Key::None, value }
    }
}
