//! What is known of a value without running the program.

use std::rc::Rc;

/// Stands in a text for a piece that is computed.
pub(super) const HOLE: &str = "\u{1}";
/// The most variables that one value is known to hold.
const VARIABLES: usize = 16;

bitflags::bitflags! {
    /// Where a value, or any part of it, came from.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Origin: u8 {
        const NETWORK = 1;
        const SOCKET = 1 << 1;
        const DECODED = 1 << 2;
        const INPUT = 1 << 3;
        const FILE = 1 << 4;
        const ENVIRONMENT = 1 << 5;
    }
}

/// What sort of value it is.
#[derive(Clone, Debug, Default)]
pub(super) enum Shape<'s> {
    #[default]
    Unknown,
    /// A module or function: the last two parts of its full name.
    Name(&'s str, &'s str),
    /// A string or path.
    Text(Rc<str>),
    /// A list, or any one item of it; with their keys, the entries of a map or a call's arguments.
    List(Rc<[Item<'s>]>),
    /// The map of environment variables itself.
    Environment,
    /// A file that is open for writing.
    Output(Rc<str>),
}

/// An item of a list or map, or an argument.
#[derive(Clone, Debug)]
pub(super) struct Item<'s> {
    /// Empty for an item without a key.
    pub(super) key: &'s str,
    pub(super) value: Value<'s>,
}

/// A value: its shape, and what has flowed into it.
#[derive(Clone, Debug, Default)]
pub(super) struct Value<'s> {
    pub(super) shape: Shape<'s>,
    pub(super) origin: Origin,
    /// The environment variables whose values it holds.
    pub(super) variables: Vec<Rc<str>>,
}

impl<'s> From<Shape<'s>> for Value<'s> {
    fn from(shape: Shape<'s>) -> Self {
        let is_environment = matches!(shape, Shape::Environment);
        let origin = if is_environment { Origin::ENVIRONMENT } else { Origin::empty() };
        Self { shape, origin, variables: Vec::new() }
    }
}

impl From<&str> for Value<'_> {
    fn from(text: &str) -> Self {
        Shape::Text(text.into()).into()
    }
}

impl From<Origin> for Value<'_> {
    fn from(origin: Origin) -> Self {
        Self { origin, ..Self::default() }
    }
}

impl<'s> Value<'s> {
    pub(super) fn list(mut items: Vec<Item<'s>>) -> Self {
        // Lists in lists say nothing of use, and a deep one would overflow the stack when dropped.
        for item in items.iter_mut().filter(|item| item.key.is_empty() || item.value.has_list()) {
            if matches!(item.value.shape, Shape::List(_)) {
                item.value.shape = Shape::Unknown;
            }
        }
        let mix = Self::mix(&items);
        Self { shape: Shape::List(items.into()), ..mix }
    }

    fn has_list(&self) -> bool {
        self.items().len() > 64
            || self.items().iter().any(|item| matches!(item.value.shape, Shape::List(_)))
    }

    /// An unknown value made from all of `items`.
    pub(super) fn mix(items: &[Item<'s>]) -> Self {
        items.iter().fold(Self::default(), |mix, item| mix.with(&item.value))
    }

    /// This value, with what has flowed into `other` too.
    pub(super) fn with(mut self, other: &Self) -> Self {
        self.origin |= other.origin;
        for name in &other.variables {
            let matters =
                self.variables.len() < VARIABLES / 2 || crate::secret::is_secret_variable(name);
            if matters && self.variables.len() < VARIABLES && !self.variables.contains(name) {
                self.variables.push(name.clone());
            }
        }
        self
    }

    /// An unknown value made from this one.
    pub(super) fn derived(&self) -> Self {
        Self::default().with(self)
    }

    /// This value or `other`: the first whose shape is known.
    pub(super) fn or(self, other: Self) -> Self {
        if matches!(self.shape, Shape::Unknown | Shape::Name(..)) {
            other.with(&self)
        } else {
            self.with(&other)
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match &self.shape {
            Shape::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The text, which is all hole if it is unknown.
    pub(super) fn spelling(&self) -> &str {
        self.text().unwrap_or(HOLE)
    }

    pub(super) fn items(&self) -> &[Item<'s>] {
        match &self.shape {
            Shape::List(items) => items,
            _ => &[],
        }
    }

    /// The value itself, or each item if it is a list.
    pub(super) fn each(&self) -> impl Iterator<Item = &Self> {
        let whole = (!matches!(self.shape, Shape::List(_))).then_some(self);
        whole.into_iter().chain(self.items().iter().map(|item| &item.value))
    }

    /// Whether it is spelled as a false constant.
    pub(super) fn is_false(&self) -> bool {
        matches!(self.shape, Shape::Name("", "False" | "false" | "None" | "nil" | "null"))
            || self.text() == Some("0")
    }
}

/// The arguments of a call.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a, 's>(pub(super) &'a [Item<'s>]);

impl<'a, 's> Arguments<'a, 's> {
    pub(super) fn positional(self) -> impl Iterator<Item = &'a Value<'s>> + Clone {
        self.0.iter().filter(|item| item.key.is_empty()).map(|item| &item.value)
    }

    /// The argument, or the entry of a map of options, with one of `keys`.
    pub(super) fn named(self, keys: &[&str]) -> Option<&'a Value<'s>> {
        let options = self.positional().flat_map(|value| value.items().iter().take(32));
        self.0.iter().chain(options).find(|item| keys.contains(&item.key)).map(|item| &item.value)
    }

    /// The argument at `index`, or else with one of `keys`.
    pub(super) fn get(self, index: usize, keys: &[&str]) -> Option<&'a Value<'s>> {
        let is_options =
            |value: &&Value| value.items().first().is_some_and(|item| !item.key.is_empty());
        self.positional().nth(index).filter(|value| !is_options(value)).or_else(|| self.named(keys))
    }
}
