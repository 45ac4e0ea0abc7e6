//! `parameters`, and the `settings` that replace them.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Compiler;
use super::settings::{LATER_SETTINGS, SETTINGS};
use crate::names::unknown;
use crate::policy::document::{Document, Layer, Node, Parsed};

/// Lists can take in other lists, and would otherwise double at every step.
const MAX_ITEMS: usize = 10_000;
/// The parameters that released packs have gained since. A policy may have its own by such a name.
const LATER_PARAMETERS: [&str; 2] = ["injection", "restricted_tools"];
/// The parameters of built-in packs that take one of a few words.
const CHOICES: [(&str, &[(&str, ())]); 1] =
    [("injection", &[("off", ()), ("balanced", ()), ("strict", ())])];

#[derive(Default)]
pub(super) struct Parameters<'d> {
    all: Vec<Parameter<'d>>,
    /// Where each is in `all`, by its name and whether it is one of the [`LATER_PARAMETERS`].
    places: BTreeMap<(&'d str, bool), usize>,
    /// Whether they are read as the system's files left them.
    pub(super) is_pinned: bool,
}

struct Parameter<'d> {
    name: &'d str,
    default: Node<'d>,
    /// The one value, or the items if the default is a list.
    items: Vec<Node<'d>>,
    /// The system's items and the setting that replaced them, if a later file has one.
    replaced: Option<(Vec<Node<'d>>, Node<'d>)>,
    /// Whether the system's items were read after they had been replaced.
    is_overruled: Cell<bool>,
}

impl<'d> Parameters<'d> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|parameter| parameter.name)
    }

    /// Which one `reader` means by `name`.
    fn position(&self, name: &str, reader: &Document) -> Option<usize> {
        let [own, later] = [false, true].map(|it| self.places.get(&(name, it)).copied());
        let is_readers = |own: &usize| {
            !reader.is_pack && reader.layer.sees(self.all[*own].default.document.layer)
        };
        let is_seen =
            |it: &Parameter| !self.is_pinned || it.default.document.layer == Layer::System;
        own.filter(is_readers).or(later).or(own).filter(|&place| is_seen(&self.all[place]))
    }

    /// The default and the items.
    fn get(&self, name: &str, reader: &Document) -> Result<(Node<'d>, &[Node<'d>]), String> {
        let index =
            self.position(name, reader).ok_or_else(|| unknown("parameter", name, self.names()))?;
        let Parameter { default, items, replaced, is_overruled, .. } = &self.all[index];
        let pinned = replaced.as_ref().filter(|_| self.is_pinned).map(|(items, _)| items);
        is_overruled.set(is_overruled.get() || pinned.is_some());
        Ok((*default, pinned.unwrap_or(items)))
    }

    /// The name and place of each setting that a locked rule did not take.
    pub(super) fn overruled(&self) -> Vec<(&'d str, Node<'d>)> {
        let overruled = self.all.iter().filter(|it| it.is_overruled.get());
        overruled.filter_map(|it| Some((it.name, it.replaced.as_ref()?.1))).collect()
    }

    fn set(&mut self, index: usize, items: Vec<Node<'d>>, setting: Node<'d>) {
        let parameter = &mut self.all[index];
        let earlier = std::mem::replace(&mut parameter.items, items);
        if setting.document.layer != Layer::System {
            parameter.replaced.get_or_insert((earlier, setting));
        }
    }

    pub(super) fn value(&self, name: &str, reader: &Document) -> Result<Value, String> {
        let (default, items) = self.get(name, reader)?;
        let mut items = items.iter().map(|item| item.value.clone());
        Ok(if default.value.is_array() {
            items.collect()
        } else {
            items.next().unwrap_or_default()
        })
    }

    /// The items of `node`, with each `$NAME` replaced by that parameter's.
    pub(super) fn items(&self, node: Node<'d>) -> Parsed<Vec<Node<'d>>> {
        let mut items = Vec::new();
        for item in node.items() {
            let is_name =
                |name: &&str| name.starts_with(char::is_alphabetic) && !name.contains(' ');
            match item.value.as_str().and_then(|text| text.strip_prefix('$')).filter(is_name) {
                Some(name) => items
                    .extend(self.get(name, item.document).map_err(|cause| item.error(cause))?.1),
                None => items.push(item),
            }
            if items.len() > MAX_ITEMS {
                return Err(node.error(format!("a list may have at most {MAX_ITEMS} items")));
            }
        }
        Ok(items)
    }

    pub(super) fn texts(&self, node: Option<Node<'d>>) -> Parsed<Vec<&'d str>> {
        node.map_or(Ok(Vec::new()), |node| self.items(node)?.into_iter().map(Node::text).collect())
    }
}

impl<'d> Compiler<'d> {
    pub(super) fn read_parameters(&mut self, root: Node<'d>) -> Parsed<()> {
        for (name, default) in root.entries_of("parameters")? {
            let key = (name, root.document.is_pack && LATER_PARAMETERS.contains(&name));
            if (SETTINGS.contains(&name) && !LATER_SETTINGS.contains(&name))
                || self.parameters.places.contains_key(&key)
            {
                return Err(default.key_error(format!(
                    "`{name}` is declared already; change it under `settings`"
                )));
            }
            let items = if default.value.is_array() {
                self.parameters.items(default)?
            } else {
                vec![default]
            };
            let (replaced, is_overruled) = (None, Cell::new(false));
            self.parameters.places.insert(key, self.parameters.all.len());
            self.parameters.all.push(Parameter { name, default, items, replaced, is_overruled });
        }
        for (name, node) in root.entries_of("settings")? {
            let Some(index) = self.parameters.position(name, root.document) else {
                if SETTINGS.contains(&name) {
                    continue;
                }
                return Err(node.key_error(unknown(
                    "setting",
                    name,
                    self.parameters.names().chain(SETTINGS),
                )));
            };
            let default = self.parameters.all[index].default;
            if !self.is_trusted(node) && default.document.layer <= Layer::User {
                self.ignore(node, format_args!("settings.{name}"));
            } else if default.value.is_array() {
                let items = self.parameters.items(node)?;
                self.parameters.set(index, items, node);
            } else if std::mem::discriminant(node.value) == std::mem::discriminant(default.value) {
                let choices = CHOICES.iter().find(|it| it.0 == name && default.document.is_pack);
                choices.map_or(Ok(()), |(_, words)| node.choice("value", words))?;
                self.parameters.set(index, vec![node], node);
            } else {
                return Err(node.error(format!(
                    "expected a value of the same type as the default, {}",
                    default.value
                )));
            }
        }
        Ok(())
    }
}
