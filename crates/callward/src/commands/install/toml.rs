//! Hooks in a TOML file, whose comments and layout are kept.

use anyhow::{Context, Result};
use serde_json::Value;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use super::command_line::runs_hook;
use super::settings::{Document, Hook};

const HOOKS: &str = "hooks";
/// The key by which an entry names its event, where all are in one list.
const EVENT: &str = "event";

pub(super) struct TomlDocument {
    root: DocumentMut,
    by_event: bool,
}

impl TomlDocument {
    pub(super) fn parse(text: &str, by_event: bool) -> Result<Self> {
        // The library's own message would quote a line, and these files hold keys.
        let refuse = |error: toml_edit::TomlError| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            anyhow::anyhow!("line {}: {}", before.matches('\n').count() + 1, error.message())
        };
        Ok(Self { root: text.parse().map_err(refuse)?, by_event })
    }

    /// Each list of entries, with its event if it is for one alone.
    fn lists(&mut self) -> Vec<(Option<String>, &mut ArrayOfTables)> {
        match self.root.get_mut(HOOKS) {
            Some(Item::ArrayOfTables(list)) => vec![(None, list)],
            Some(Item::Table(events)) => events
                .iter_mut()
                .filter_map(|(event, list)| {
                    Some((Some(event.get().to_owned()), list.as_array_of_tables_mut()?))
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    fn list(&mut self, event: &str) -> Result<&mut ArrayOfTables> {
        let (parent, key) = match self.by_event {
            true => (table_in(&mut self.root, HOOKS)?, event),
            false => (self.root.as_table_mut(), HOOKS),
        };
        let list = parent.entry(key).or_insert_with(toml_edit::array);
        if list.as_array().is_some_and(Array::is_empty) {
            *list = toml_edit::array();
        }
        list.as_array_of_tables_mut()
            .with_context(|| format!("`{key}` is not written as `[[{key}]]` tables"))
    }
}

impl Document for TomlDocument {
    fn hooks(&self) -> Vec<Hook> {
        let mut copy = Self { root: self.root.clone(), by_event: self.by_event };
        let lists = copy.lists();
        lists
            .iter()
            .flat_map(|(event, list)| list.iter().filter_map(|entry| hook(event.as_deref(), entry)))
            .collect()
    }

    fn change(&mut self, unwanted: &[usize], wanted: &[Hook]) -> Result<()> {
        let mut places = 0..;
        for (event, list) in self.lists() {
            list.retain(|entry| {
                hook(event.as_deref(), entry).is_none()
                    || places.next().is_none_or(|place| !unwanted.contains(&place))
            });
        }
        for Hook { event, entry, .. } in wanted {
            let mut entry = table(entry);
            if !self.by_event {
                entry.insert(EVENT, value(event));
            }
            self.list(event)?.push(entry);
        }
        Ok(())
    }

    fn switch_on(&mut self, table: &str, key: &str) -> Result<()> {
        let table = table_in(&mut self.root, table)?;
        if table.get(key).and_then(Item::as_bool) != Some(true) {
            table.insert(key, value(true));
        }
        Ok(())
    }

    fn text(&self) -> Option<String> {
        Some(self.root.to_string())
    }
}

fn table_in<'t>(root: &'t mut Table, key: &str) -> Result<&'t mut Table> {
    let mut new = Table::new();
    new.set_implicit(true);
    let table = root.entry(key).or_insert(Item::Table(new)).as_table_mut();
    table.with_context(|| format!("`{key}` is not written as a `[{key}]` table"))
}

/// The hook that `entry` registers, if it runs callward's and no other.
fn hook(event: Option<&str>, entry: &Table) -> Option<Hook> {
    let mut entry = json(entry);
    let named = entry.as_object_mut()?.remove(EVENT);
    let handler = match entry[HOOKS].as_array().map(Vec::as_slice) {
        Some([handler]) => handler,
        _ => &entry,
    };
    let command = handler["command"].as_str().filter(|command| runs_hook(command))?.to_owned();
    Some(Hook {
        event: event.or(named.as_ref().and_then(Value::as_str))?.to_owned(),
        command,
        entry,
    })
}

/// An entry as JSON. What no entry of ours holds is null.
fn json(table: &Table) -> Value {
    let item = |item: &Item| match item.as_array_of_tables() {
        Some(list) => list.iter().map(json).collect(),
        None => item
            .as_str()
            .map(Value::from)
            .or(item.as_integer().map(Value::from))
            .unwrap_or_default(),
    };
    table.iter().map(|(key, it)| (key, item(it))).collect()
}

fn table(entry: &Value) -> Table {
    let item = |item: &Value| match item {
        Value::Array(entries) => Item::ArrayOfTables(entries.iter().map(table).collect()),
        Value::String(text) => value(text),
        number => value(number.as_i64().unwrap_or_default()),
    };
    entry.as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), item(it))).collect()
}
