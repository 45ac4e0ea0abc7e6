//! An agent's settings file, edited so that all else in it stays as it was, comments included.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::command_line::{CommandLine, runs_hook};
use crate::agents::Agent;
use crate::users_file;

/// The longest settings file, in bytes.
const LIMIT: u64 = 4 << 20;

/// One place where callward's hook is registered.
pub(crate) struct Hook {
    pub(crate) event: String,
    pub(crate) command: String,
    /// The whole entry of the event's list that holds it.
    pub(crate) entry: Value,
}

pub(crate) struct SettingsFile {
    pub(crate) agent: &'static Agent,
    pub(crate) path: PathBuf,
    root: CstRootNode,
    pub(super) added: Vec<Hook>,
    pub(super) removed: Vec<Hook>,
}

impl SettingsFile {
    /// Reads the file; one that does not exist is empty.
    pub(crate) fn open(agent: &'static Agent, path: PathBuf) -> Result<Self> {
        let text = users_file::read(&path, LIMIT)?.unwrap_or_default();
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(&text, &options)
            .map_err(|error| anyhow!("{} is not valid JSON: {error}", path.display()))?;
        Ok(Self { agent, path, root, added: Vec::new(), removed: Vec::new() })
    }

    /// The value at a JSON pointer.
    pub(crate) fn value(&self, pointer: &str) -> Option<Value> {
        self.root.to_serde_value()?.pointer(pointer).cloned()
    }

    /// Each place where callward's hook is registered.
    pub(crate) fn hooks(&self) -> Vec<Hook> {
        self.find().into_iter().map(|(hook, _)| hook).collect()
    }

    /// Registers the hook as `line` and in no other way; with `None`, not at all.
    pub(crate) fn set_hook(&mut self, line: Option<&CommandLine>) -> Result<()> {
        let agent = self.agent;
        let mut wanted = Vec::new();
        if let Some(line) = line {
            wanted.extend(agent.events.iter().map(|&(event, at)| (event, line.entry(agent, at))));
        }
        let mut emptied = Vec::new();
        for (hook, node) in self.find() {
            match wanted
                .iter()
                .position(|(event, entry)| *event == hook.event && *entry == hook.entry)
            {
                Some(at) => drop(wanted.remove(at)),
                None => {
                    emptied.push(hook.event.clone());
                    remove(node);
                    self.removed.push(hook);
                }
            }
        }
        for (event, entry) in wanted {
            let list =
                self.list(event).with_context(|| format!("cannot edit {}", self.path.display()))?;
            let node = list.append(input(&entry));
            let command = handlers(&node).iter().find_map(command).unwrap_or_default();
            self.added.push(Hook { event: event.to_owned(), command, entry });
        }
        self.tidy(&emptied);
        Ok(())
    }

    pub(crate) fn is_changed(&self) -> bool {
        !self.added.is_empty() || !self.removed.is_empty()
    }

    pub(super) fn save(&self) -> Result<()> {
        users_file::replace(&self.path, &self.root.to_string())
    }

    fn events(&self) -> Option<CstObject> {
        self.root.object_value()?.object_value("hooks")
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
        if let Some(version) = self.agent.settings.version.filter(|_| top.get("version").is_none())
        {
            top.insert(0, "version", CstInputValue::Number(version.to_string()));
        }
        let events = top.object_value_or_create("hooks").context("`hooks` is not an object")?;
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
            && self.agent.settings.version.is_none()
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
    handler.as_object()?.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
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

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(keys) => CstInputValue::Object(
            keys.iter().map(|(key, item)| (key.clone(), input(item))).collect(),
        ),
    }
}
