//! `parameters`, and the `settings` that replace them.

use serde_json::Value;

use super::Compiler;
use super::settings::{LATER_SETTINGS, SETTINGS};
use crate::names::unknown;
use crate::policy::document::{Layer, Node, Parsed};

/// Lists can take in other lists, and would otherwise double at every step.
const MAX_ITEMS: usize = 10_000;

#[derive(Default)]
pub(super) struct Parameters<'d>(Vec<Parameter<'d>>);

struct Parameter<'d> {
    name: &'d str,
    default: Node<'d>,
    /// The one value, or the items if the default is a list.
    items: Vec<Node<'d>>,
}

impl<'d> Parameters<'d> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|parameter| parameter.name)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().rposition(|parameter| parameter.name == name)
    }

    fn get(&self, name: &str) -> Result<&Parameter<'d>, String> {
        self.position(name)
            .map(|index| &self.0[index])
            .ok_or_else(|| unknown("parameter", name, self.names()))
    }

    pub(super) fn value(&self, name: &str) -> Result<Value, String> {
        let parameter = self.get(name)?;
        let mut items = parameter.items.iter().map(|item| item.value.clone());
        Ok(if parameter.default.value.is_array() {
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
                Some(name) => {
                    items.extend(&self.get(name).map_err(|cause| item.error(cause))?.items)
                }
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
            if (SETTINGS.contains(&name) && !LATER_SETTINGS.contains(&name))
                || self.parameters.position(name).is_some()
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
            self.parameters.0.push(Parameter { name, default, items });
        }
        for (name, node) in root.entries_of("settings")? {
            let Some(index) = self.parameters.position(name) else {
                if SETTINGS.contains(&name) {
                    continue;
                }
                return Err(node.key_error(unknown(
                    "setting",
                    name,
                    self.parameters.names().chain(SETTINGS),
                )));
            };
            let default = self.parameters.0[index].default;
            if !self.is_trusted(node) && default.document.layer == Layer::User {
                self.ignore(node, format_args!("settings.{name}"));
            } else if default.value.is_array() {
                self.parameters.0[index].items = self.parameters.items(node)?;
            } else if std::mem::discriminant(node.value) == std::mem::discriminant(default.value) {
                self.parameters.0[index].items = vec![node];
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
