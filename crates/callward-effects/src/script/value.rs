//! What is known of a value without running the program.

use std::rc::Rc;

use super::tree::Function;

/// Stands in a text for a piece that is computed.
pub(super) const HOLE: &str = "\u{1}";
/// The most variables that one value is known to hold.
const VARIABLES: usize = 16;
/// The most values that one name is known to have.
const CHOICES: usize = 32;
/// How deeply lists are known to nest. A deep one would overflow the stack when dropped.
const DEPTH: u8 = 8;
/// The most characters of a value's start or end that may be shown without giving it away.
const GLIMPSE: usize = 12;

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
    /// A connection to the database in this file.
    Database(Rc<str>),
    /// A function of the program's own, and how many scopes it is inside.
    Function(&'s Function<'s>, usize),
    /// One of these, none of which is a choice itself.
    Either(Rc<[Value<'s>]>),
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
    /// The most alternatives that it, or anything in it, has.
    pub(super) choices: u8,
    /// How many levels of lists it has.
    pub(super) depth: u8,
}

impl<'s> From<Shape<'s>> for Value<'s> {
    fn from(shape: Shape<'s>) -> Self {
        let is_environment = matches!(shape, Shape::Environment);
        let origin = if is_environment { Origin::ENVIRONMENT } else { Origin::empty() };
        Self { shape, origin, ..Self::default() }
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

impl<'s> From<Value<'s>> for Item<'s> {
    fn from(value: Value<'s>) -> Self {
        Self { key: "", value }
    }
}

impl Item<'_> {
    /// The item with alternative number `choice`, or else the last, of each choice in it.
    pub(super) fn choose(&self, choice: u8, work: &mut usize) -> Self {
        *work += 1;
        let chosen =
            self.value.alternatives().take(usize::from(choice) + 1).last().unwrap_or(&self.value);
        let value = match &chosen.shape {
            _ if chosen.choices < 2 => chosen.clone(),
            // Lists that share their items can be far larger than the program.
            Shape::List(items) if *work < 1 << 20 => {
                Value::list(items.iter().map(|item| item.choose(choice, work)).collect())
            }
            _ => chosen.derived(),
        };
        Self { key: self.key, value: value.with(&self.value) }
    }
}

impl<'s> Value<'s> {
    pub(super) fn list(mut items: Vec<Item<'s>>) -> Self {
        for item in items.iter_mut().filter(|item| item.value.depth >= DEPTH) {
            item.value = item.value.derived();
        }
        let most =
            |of: fn(&Self) -> u8| items.iter().map(|item| of(&item.value)).max().unwrap_or(0);
        let (choices, depth) = (most(|value| value.choices), most(|value| value.depth) + 1);
        let mix = Self::mix(&items);
        Self { shape: Shape::List(items.into()), choices, depth, ..mix }
    }

    /// The entries of a map, each as a list of its key and its value.
    pub(super) fn pairs(&self) -> Self {
        let pair = |item: &Item<'s>| {
            let key = if item.key.is_empty() { Self::default() } else { item.key.into() };
            Self::list(vec![key.into(), item.value.clone().into()]).into()
        };
        Self::list(self.items().iter().map(pair).collect()).with(self)
    }

    /// The values of a map, as a list.
    pub(super) fn values(&self) -> Self {
        Self::list(self.items().iter().map(|item| item.value.clone().into()).collect()).with(self)
    }

    /// A value that may be this one or `other`.
    pub(super) fn either(self, other: Self) -> Self {
        let is_known = |value: &Self| match value.shape {
            Shape::Unknown => false,
            Shape::Name(owner, _) => !owner.is_empty(),
            _ => true,
        };
        if !is_known(&self) || !is_known(&other) {
            return if is_known(&other) { other.with(&self) } else { self.with(&other) };
        }
        let mut all: Vec<Self> = self.alternatives().cloned().collect();
        for next in other.alternatives() {
            match all.iter_mut().find(|known| known.is_same(next)) {
                Some(known) => *known = known.clone().with(next),
                None => all.push(next.clone()),
            }
        }
        if all.len() > CHOICES {
            all.truncate(CHOICES - 1);
            all.push(Self::default());
        }
        if all.len() == 1 {
            return self.with(&other);
        }
        let choices = (all.len() as u8).max(self.choices).max(other.choices);
        let depth = self.depth.max(other.depth);
        Self { shape: Shape::Either(all.into()), choices, depth, ..self.derived().with(&other) }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Text(this), Shape::Text(that)) => {
                Rc::ptr_eq(this, that) || this.len() < 1024 && this == that
            }
            (Shape::List(this), Shape::List(that)) => Rc::ptr_eq(this, that),
            _ => false,
        }
    }

    /// A value that may be any of `items`.
    pub(super) fn any_of(items: &[Item<'s>]) -> Self {
        items
            .iter()
            .take(CHOICES + 1)
            .map(|item| item.value.clone())
            .reduce(Self::either)
            .unwrap_or_default()
    }

    /// The values that it may be.
    pub(super) fn alternatives(&self) -> impl Iterator<Item = &Self> {
        match &self.shape {
            Shape::Either(alternatives) => alternatives.iter(),
            _ => std::slice::from_ref(self).iter(),
        }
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

/// The module that an import of `path` gives, known by the last part of its name.
pub(super) fn module(path: &str) -> Value<'_> {
    Shape::Name("", path.rsplit([':', '/', '.']).next().unwrap_or(path)).into()
}

/// A slice of `value` that is `length` long. A short one shows too little of a variable to matter.
pub(super) fn glimpse<'s>(value: &Value<'s>, length: Option<usize>) -> Value<'s> {
    if length.is_some_and(|length| length <= GLIMPSE) {
        value.origin.into()
    } else {
        value.derived()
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
