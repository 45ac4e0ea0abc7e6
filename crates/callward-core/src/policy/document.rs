//! One policy file, parsed, and a cursor on its parts that can point at their line.

use std::borrow::Cow;
use std::collections::BTreeSet;

use callward_effects::list::is_listed;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::LineColumn;
use super::locate::{PathStep, first_tag, locate};
use super::{Policy, PolicyError};
use crate::names::unknown;

pub(super) type Parsed<T> = Result<T, PolicyError>;

/// A built-in policy, as written and as `build.rs` prepared it.
pub(super) struct Pack {
    pub(super) name: &'static str,
    pub(super) yaml: &'static str,
    json: &'static str,
}

pub(super) static PACKS: &[Pack] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// Whose file it is, from the bottom up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    System,
    User,
    Project,
    /// Exceptions that the user approved for one project.
    Personal,
    /// Exceptions that the user approved for one conversation.
    Approval,
}

impl Layer {
    /// Whether its files read what `other` declares. A project's counts for no other layer.
    pub(super) fn sees(self, other: Self) -> bool {
        other == self || other <= self.min(Self::User)
    }
}

#[derive(Clone)]
pub(super) struct Document {
    pub(super) name: String,
    pub(super) text: Cow<'static, str>,
    /// A test loads each pack as a user's file, so a process need not check its form again.
    pub(super) is_pack: bool,
    pub(super) layer: Layer,
    /// What it extends.
    pub(super) parents: Vec<Parent>,
    /// The ids of the rules that the policy takes from it, if not all.
    pub(super) taken: Selection,
    /// Those that the system's files take.
    pub(super) taken_by_system: Selection,
    value: Value,
}

/// Some rules by their ids, or with `None` all.
pub(super) type Selection = Option<BTreeSet<String>>;

#[derive(Clone)]
pub(super) struct Parent {
    /// Its place among the policy's documents.
    pub(super) index: usize,
    pub(super) only: Selection,
}

pub(super) fn yaml_options() -> serde_saphyr::Options {
    // Strict booleans keep a phrase such as `yes` a string.
    serde_saphyr::options! { strict_booleans: true, with_snippet: false }
}

impl Policy {
    /// Reads YAML as policies are read, for callward's other files. A fault has its place and cause.
    #[doc(hidden)]
    pub fn read_yaml<T: DeserializeOwned>(text: &str) -> Result<T, (Option<LineColumn>, String)> {
        if let Some(position) = first_tag(text) {
            let cause = "YAML drops a leading `!` and the word after it: put this in quotes";
            return Err((Some(position), cause.to_owned()));
        }
        serde_saphyr::from_str_with_options(text, yaml_options()).map_err(|error| {
            let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            (error.location().map(|at| (at.line(), at.column())), cause.to_owned())
        })
    }
}

impl Document {
    pub(super) fn parse(name: &str, text: &str, layer: Layer) -> Parsed<Self> {
        let json = text.starts_with('{').then(|| serde_json::from_str(text).ok()).flatten();
        let value = json.map_or_else(|| Policy::read_yaml(text), Ok).map_err(|(at, cause)| {
            let heading = if cause.starts_with("YAML") { "" } else { "bad YAML: " };
            PolicyError::at(name, text, at, &format!("{heading}{cause}"))
        })?;
        Ok(Self {
            name: name.to_owned(),
            text: text.to_owned().into(),
            is_pack: false,
            layer,
            parents: Vec::new(),
            taken: None,
            taken_by_system: None,
            value,
        })
    }

    pub(super) fn pack(pack: &Pack, layer: Layer) -> Parsed<Self> {
        let value =
            serde_json::from_str(pack.json).map_err(|error| PolicyError::new(error.to_string()))?;
        Ok(Self {
            name: pack.name.to_owned(),
            text: pack.yaml.into(),
            is_pack: true,
            layer,
            parents: Vec::new(),
            taken: None,
            taken_by_system: None,
            value,
        })
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { document: self, value: &self.value }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'d> {
    pub(super) document: &'d Document,
    pub(super) value: &'d Value,
}

impl<'d> Node<'d> {
    /// An error that points at this value.
    pub(super) fn error(self, cause: impl AsRef<str>) -> PolicyError {
        self.point(false, cause.as_ref())
    }

    /// An error that points at the key of this value.
    pub(super) fn key_error(self, cause: impl AsRef<str>) -> PolicyError {
        self.point(true, cause.as_ref())
    }

    /// Positions are looked up only now, so a sound policy never pays for them.
    fn point(self, at_key: bool, cause: &str) -> PolicyError {
        let Document { name, text, value, .. } = self.document;
        let position = steps_to(self.value, value)
            .and_then(|steps| locate(text, steps.into_iter().rev(), at_key));
        PolicyError::at(name, text, position, cause)
    }

    fn expected(self, what: &str) -> PolicyError {
        let hint =
            if what == "text" && !self.value.is_object() { "; put it in quotes" } else { "" };
        self.error(format!("expected {what}{hint}"))
    }

    pub(super) fn entries(self) -> Parsed<impl Iterator<Item = (&'d str, Self)>> {
        let entries = self.value.as_object().ok_or_else(|| self.expected("keys and values"))?;
        Ok(entries.iter().map(move |(key, value)| (key.as_str(), Self { value, ..self })))
    }

    /// The entries of the map under `key`, if there is one.
    pub(super) fn entries_of(
        self,
        key: &str,
    ) -> Parsed<impl Iterator<Item = (&'d str, Self)> + use<'d>> {
        Ok(self.section(key).map(Self::entries).transpose()?.into_iter().flatten())
    }

    /// Checks that this is a map with no key but those in the space-separated `known`.
    pub(super) fn only(self, known: &str) -> Parsed<Self> {
        match self.entries()?.find(|(key, _)| !self.document.is_pack && !is_listed(known, key)) {
            Some((key, node)) => Err(node.key_error(unknown("key", key, known.split(' ')))),
            None => Ok(self),
        }
    }

    /// Which of the space-separated `keys` this map has; it must have exactly one.
    pub(super) fn one_of(self, keys: &str) -> Parsed<(&'d str, Self)> {
        let mut present = self.among(keys);
        match (present.next(), present.next()) {
            (Some(one), None) => Ok(one),
            (Some((first, _)), Some((second, node))) => {
                Err(node.key_error(format!("`{second}` cannot stand beside `{first}`")))
            }
            (None, _) => Err(self.error(format!("this needs one of {}", keys.replace(' ', ", ")))),
        }
    }

    /// Checks that none of the space-separated `keys` is here.
    pub(super) fn without(self, keys: &str, because: &str) -> Parsed<()> {
        let stray = (!self.document.is_pack).then(|| self.among(keys).next()).flatten();
        stray.map_or(Ok(()), |(key, node)| Err(node.key_error(format!("`{key}` {because}"))))
    }

    pub(super) fn has_any(self, keys: &str) -> bool {
        self.among(keys).next().is_some()
    }

    /// The entries with any of the space-separated `keys`.
    fn among(self, keys: &str) -> impl Iterator<Item = (&'d str, Self)> {
        let entries = self.value.as_object().into_iter().flatten();
        let listed = entries.filter(|(key, _)| is_listed(keys, key));
        listed.map(move |(key, value)| (key.as_str(), Self { value, ..self }))
    }

    pub(super) fn get(self, key: &str) -> Option<Self> {
        self.value.get(key).map(|value| Self { value, ..self })
    }

    /// The value of `key`, unless it is empty, as a section is when all its lines are comments.
    pub(super) fn section(self, key: &str) -> Option<Self> {
        self.get(key).filter(|node| !node.value.is_null())
    }

    pub(super) fn require(self, key: &str) -> Parsed<Self> {
        self.get(key).ok_or_else(|| self.error(format!("this needs `{key}`")))
    }

    /// The items of a list; anything else is a list of one.
    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        items.iter().map(move |value| Self { value, ..self })
    }

    pub(super) fn items_of(self, key: &str) -> impl Iterator<Item = Self> + use<'d> {
        self.section(key).into_iter().flat_map(Self::items)
    }

    pub(super) fn text(self) -> Parsed<&'d str> {
        match self.value.as_str() {
            Some(text) if !text.is_empty() => Ok(text),
            _ if self.value.is_null() || self.value.is_string() => Err(self.error("this is empty")),
            _ => Err(self.expected("text")),
        }
    }

    pub(super) fn text_of(self, key: &str) -> Parsed<Option<&'d str>> {
        self.get(key).map(Self::text).transpose()
    }

    /// Whether `key` is there and true.
    pub(super) fn flag(self, key: &str) -> Parsed<bool> {
        self.get(key).map_or(Ok(false), |node| {
            node.value.as_bool().ok_or_else(|| node.expected("true or false"))
        })
    }

    /// The meaning of this word among `choices`.
    pub(super) fn choice<T: Copy>(self, what: &str, choices: &[(&str, T)]) -> Parsed<T> {
        let word = self.text()?;
        let chosen = choices.iter().find(|(name, _)| *name == word).map(|(_, meaning)| *meaning);
        chosen.ok_or_else(|| self.error(unknown(what, word, choices.iter().map(|(name, _)| *name))))
    }
}

/// The way from `from` down to the very value `target`, last step first.
fn steps_to<'v>(target: &Value, from: &'v Value) -> Option<Vec<PathStep<'v>>> {
    if std::ptr::eq(target, from) {
        return Some(Vec::new());
    }
    let through = |step, child| {
        let mut steps = steps_to(target, child)?;
        steps.push(step);
        Some(steps)
    };
    match from {
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| through(PathStep::Item(index), item))
        }
        Value::Object(entries) => {
            entries.iter().find_map(|(key, item)| through(PathStep::Key(key), item))
        }
        _ => None,
    }
}

impl super::Policy {
    /// 16 hexadecimal digits that differ if any of its files or packs does, or its project's trust.
    #[doc(hidden)]
    pub fn digest(&self) -> String {
        use sha2::{Digest, Sha256};
        let mut digest = Sha256::new().chain_update(env!("CARGO_PKG_VERSION"));
        digest.update([u8::from(self.compiled.project_is_trusted)]);
        for document in self.compiled.documents.iter().filter(|it| it.layer != Layer::Approval) {
            // The version says what a pack holds.
            let content = if document.is_pack { &*document.name } else { &*document.text };
            digest.update((content.len() as u64).to_le_bytes());
            digest.update(content);
        }
        format!("{:016x}", digest.finalize().first_chunk().map_or(0, |it| u64::from_be_bytes(*it)))
    }
}
