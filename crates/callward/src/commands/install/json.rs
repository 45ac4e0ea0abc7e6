//! Hooks in a JSON file, whose comments and layout are kept.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::command_line::runs_hook;
use super::settings::{Document, Hook};
use crate::agents::input;

pub(super) struct JsonDocument {
    root: CstRootNode,
    /// The key that holds the events, unless they are at the top.
    under: Option<&'static str>,
    version: Option<u32>,
}

impl Document for JsonDocument {
    fn hooks(&self) -> Vec<Hook> {
        self.find().into_iter().map(|(hook, _)| hook).collect()
    }

    fn change(&mut self, unwanted: &[usize], wanted: &[Hook]) -> Result<()> {
        let mut emptied = Vec::new();
        for (place, (hook, node)) in self.find().into_iter().enumerate() {
            if unwanted.contains(&place) {
                emptied.push(hook.event);
                remove(node);
            }
        }
        for hook in wanted {
            self.list(&hook.event)?.append(input(&hook.entry));
        }
        self.tidy(&emptied);
        Ok(())
    }

    fn value(&self, pointer: &str) -> Option<Value> {
        self.root.to_serde_value()?.pointer(pointer).cloned()
    }

    fn switch_on(&mut self, table: &str, key: &str) -> Result<()> {
        let keys = self.root.object_value().and_then(|top| top.object_value_or_create(table));
        let keys = keys.with_context(|| format!("`{table}` is not an object"))?;
        match keys.get(key) {
            Some(switch) => switch.set_value(true.into()),
            None => drop(keys.append(key, true.into())),
        }
        Ok(())
    }

    fn text(&self) -> Option<String> {
        Some(self.root.to_string())
    }
}

impl JsonDocument {
    pub(super) fn parse(
        text: &str,
        under: Option<&'static str>,
        version: Option<u32>,
    ) -> Result<Self> {
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(text, &options).map_err(|error| anyhow!("{error}"))?;
        Ok(Self { root, under, version })
    }

    fn events(&self) -> Option<CstObject> {
        let top = self.root.object_value()?;
        self.under.map_or(Some(top.clone()), |key| top.object_value(key))
    }

    fn find(&self) -> Vec<(Hook, CstNode)> {
        let mut found = Vec::new();
        for list in self.events().map(|events| events.properties()).unwrap_or_default() {
            let event = list.decoded_name().unwrap_or_default();
            for entry in list.array_value().map(|list| list.elements()).unwrap_or_default() {
                for handler in handlers(&entry) {
                    if let Some(command) = command(&handler).filter(|command| runs_hook(command)) {
                        let entry = entry.to_serde_value().unwrap_or_default();
                        found.push((Hook { event: event.clone(), command, entry }, handler));
                    }
                }
            }
        }
        found
    }

    /// The list of an event's entries, made if need be.
    fn list(&self, event: &str) -> Result<CstArray> {
        let top = self.root.object_value_or_create().context("it does not hold a JSON object")?;
        if let Some(version) = self.version.filter(|_| top.get("version").is_none()) {
            top.insert(0, "version", CstInputValue::Number(version.to_string()));
        }
        let events = self
            .under
            .map_or(Some(top.clone()), |key| top.object_value_or_create(key))
            .context("`hooks` is not an object")?;
        for object in [&top, &events] {
            let mut names = HashSet::new();
            for name in object.properties().iter().filter_map(|key| key.decoded_name()) {
                // The agent would read the last of them, and we would edit the first.
                let matters = name == "hooks" || name == event;
                ensure!(!matters || names.insert(name.clone()), "`{name}` is there twice");
            }
        }
        events
            .array_value_or_create(event)
            .with_context(|| format!("`hooks.{event}` is not a list"))
    }

    /// Removes the lists of `emptied` events, and then `hooks`, if nothing is left in them.
    fn tidy(&self, emptied: &[String]) {
        let Some(events) = self.events().filter(|_| !emptied.is_empty()) else { return };
        for list in emptied.iter().filter_map(|event| events.get(event)) {
            if list.array_value().is_some_and(|entries| entries.elements().is_empty()) {
                list.remove();
            }
        }
        // A file that must have a version must have `hooks` too.
        if events.properties().is_empty()
            && self.version.is_none()
            && self.under.is_some()
            && let Some(key) = events.parent()
        {
            key.remove();
        }
    }
}

/// An entry either runs a command itself, or groups the handlers that do.
fn handlers(entry: &CstNode) -> Vec<CstNode> {
    let group = entry.as_object().and_then(|entry| entry.array_value("hooks"));
    group.map_or_else(|| vec![entry.clone()], |handlers| handlers.elements())
}

fn command(handler: &CstNode) -> Option<String> {
    let handler = handler.as_object()?;
    handler
        .get("command")
        .or_else(|| handler.get("bash"))?
        .value()?
        .as_string_lit()?
        .decoded_value()
        .ok()
}

/// Removes a handler, and its group if it was alone there.
fn remove(handler: CstNode) {
    let list = handler.parent().and_then(|list| list.as_array());
    let group = list.as_ref().and_then(|list| list.parent()?.as_object_prop());
    let group = group.filter(|key| key.decoded_name().as_deref() == Some("hooks"));
    match group.and_then(|key| key.parent()) {
        Some(group) if list.is_some_and(|list| list.elements().len() == 1) => group.remove(),
        _ => handler.remove(),
    }
}
