//! Finding the line and column of a part of a YAML text.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;
use serde_saphyr::granit_parser::Parser;

use super::document::yaml_options;
use super::error::LineColumn;

pub(super) enum PathStep<'a> {
    Key(&'a str),
    Item(usize),
}

/// Where the value that `steps` lead to starts, or its key. If they lead astray, the last place reached.
pub(super) fn locate<'a>(
    text: &str,
    steps: impl Iterator<Item = PathStep<'a>>,
    at_key: bool,
) -> Option<LineColumn> {
    let root: Spanned<Tree> = serde_saphyr::from_str_with_options(text, yaml_options()).ok()?;
    let (mut tree, mut location) = (&root.value, root.referenced);
    for step in steps {
        let found = match step {
            PathStep::Key(key) => {
                tree.0.iter().find(|(name, _)| name.as_ref().is_some_and(|name| name.value == key))
            }
            PathStep::Item(index) => tree.0.get(index),
        };
        let Some((key, child)) = found else { break };
        tree = &child.value;
        location = key.as_ref().filter(|_| at_key).map_or(child.referenced, |key| key.referenced);
    }
    Some((location.line(), location.column()))
}

/// Where the first value with a tag of the user's own starts, as an unquoted `!state.ok` is read to be.
pub(super) fn first_tag(text: &str) -> Option<LineColumn> {
    // Most policies have no such place, and need not be parsed twice.
    let follows_mark = |at: usize| text[..at].trim_end().ends_with([':', '-', '[', ',']);
    text.match_indices('!').find(|(at, _)| follows_mark(*at))?;
    let mut events = Parser::new_from_str(text).map_while(Result::ok);
    let (_, span) =
        events.find(|(event, _)| event.tag().is_some_and(|tag| !tag.is_yaml_core_schema()))?;
    let start = span.tag_start.unwrap_or(span.start);
    Some((start.line() as u64, start.col() as u64 + 1))
}

/// The children of a YAML node, each with its key if it has one.
#[derive(Default)]
struct Tree(Vec<(Option<Spanned<String>>, Spanned<Tree>)>);

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self::default())
    }
}

macro_rules! leaves {
    ($($visit:ident($($scalar:ty)?))*) => {
        $(fn $visit<E>(self $(, _: $scalar)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for Tree {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any YAML")
    }

    leaves! { visit_unit() visit_none() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str) }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push((None, item));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            self.0.push((Some(key), value));
        }
        Ok(self)
    }
}
