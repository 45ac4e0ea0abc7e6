//! What is known of a PowerShell value.

use std::rc::Rc;

use crate::syntax::powershell::Block;
use crate::value::Text;

/// The most values that one variable is known to have.
const CHOICES: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) enum Value {
    #[default]
    Null,
    /// A string or number, or with a hole anything unknown.
    Text(Text<'static>),
    /// A file or folder, or a pattern for those that a listing gives.
    File(Text<'static>),
    /// The processes with this name.
    Process(Text<'static>),
    /// A type, by the last part of its name.
    Type(String),
    Block(Rc<Block>),
    /// None of its items is a list.
    List(Rc<[Value]>),
    /// Its keys are in lower case.
    Map(Rc<[(String, Value)]>),
    /// One of these, none of which is a choice itself.
    Either(Rc<[Value]>),
}

impl From<Text<'_>> for Value {
    fn from(text: Text) -> Self {
        Self::Text(text.into_owned())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Text::from(text).into()
    }
}

impl FromIterator<Self> for Value {
    /// What a pipeline gives when it puts out `values`: nothing, one value, or a list.
    fn from_iter<I: IntoIterator<Item = Self>>(values: I) -> Self {
        let mut items = Vec::new();
        values.into_iter().for_each(|value| items.extend_from_slice(value.items()));
        if items.len() > 1 { Self::List(items.into()) } else { items.pop().unwrap_or_default() }
    }
}

impl Value {
    pub(super) fn unknown() -> Self {
        Text::unknown().into()
    }

    /// The items of a list, or else the value itself.
    pub(super) fn items(&self) -> &[Self] {
        match self {
            Self::Null => &[],
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    /// Each item that it may have.
    pub(super) fn each(&self) -> Vec<&Self> {
        match self {
            Self::List(values) | Self::Either(values) => {
                values.iter().flat_map(Self::each).collect()
            }
            _ => self.items().iter().collect(),
        }
    }

    /// The text of each item that it may have.
    pub(super) fn texts(&self) -> Vec<Text<'static>> {
        self.each().into_iter().map(Self::text).collect()
    }

    /// The value in a string.
    pub(super) fn text(&self) -> Text<'static> {
        match self {
            Self::Null => Text::default(),
            Self::Text(text) | Self::File(text) => text.clone(),
            Self::Process(_) | Self::Type(_) => Text::unknown(),
            Self::Block(block) => block.text.clone().into(),
            Self::List(_) | Self::Either(_) => Text::join(self.texts(), " "),
            Self::Map(entries) => {
                let entry =
                    |(key, value): &(String, Self)| Text::from(format!("{key}: ")) + value.text();
                Text::join(entries.iter().map(entry), "\n")
            }
        }
    }

    /// The value as a program reads it from a pipe.
    pub(super) fn lines(&self) -> Text<'static> {
        self.texts().into_iter().fold(Text::default(), |lines, line| lines + line + "\n")
    }

    /// An unknown value that is computed from this one.
    pub(super) fn derived(&self) -> Self {
        self.text().derived().into()
    }

    /// The work of handling it, in words; once that is over `limit`, it is no longer counted.
    pub(super) fn cost(&self, limit: usize) -> usize {
        let add = |sum: usize, value: &Self| {
            if sum > limit { sum } else { sum + value.cost(limit - sum) }
        };
        match self {
            Self::Text(text) | Self::File(text) => text.cost(),
            Self::Block(block) => 1 + block.text.len() / 256,
            // Each level counts for enough that a deep value is too costly before it is too deep.
            Self::List(values) | Self::Either(values) => values.iter().fold(2, add),
            Self::Map(entries) => entries.iter().map(|(_, value)| value).fold(4, add),
            _ => 1,
        }
    }

    /// A value that may be any of `values`, of which one that is null does not count.
    pub(super) fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<Self> = Vec::new();
        for value in values {
            for next in value.alternatives().iter().filter(|next| !matches!(next, Self::Null)) {
                if all.len() == CHOICES {
                    all[CHOICES - 1] = (all[CHOICES - 1].text() + next.text()).derived().into();
                } else if !all.iter().any(|known| known.is_same(next)) {
                    all.push(next.clone());
                }
            }
        }
        if all.len() > 1 { Self::Either(all.into()) } else { all.pop().unwrap_or_default() }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(this), Self::Text(that)) | (Self::File(this), Self::File(that)) => {
                this == that
            }
            (Self::List(this), Self::List(that)) | (Self::Either(this), Self::Either(that)) => {
                Rc::ptr_eq(this, that)
            }
            (Self::Map(this), Self::Map(that)) => Rc::ptr_eq(this, that),
            (Self::Block(this), Self::Block(that)) => Rc::ptr_eq(this, that),
            _ => false,
        }
    }

    /// Its alternative number `choice`, or else its last.
    pub(super) fn chosen(&self, choice: usize) -> Self {
        let alternatives = self.alternatives();
        alternatives.get(choice).or(alternatives.last()).cloned().unwrap_or_default()
    }
}
