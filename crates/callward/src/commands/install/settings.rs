//! An agent's settings file, edited so that everything but callward's hook stays as it was.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_host::users_file;
use serde_json::{Value, json};

use super::command_line::CommandLine;
use super::json::JsonDocument;
use super::toml::TomlDocument;
use crate::agents::{Agent, Companion, Layout, Managed, plugin};

/// The longest settings file, in bytes.
const LIMIT: u64 = 4 << 20;

/// One place where callward's hook is registered.
pub(crate) struct Hook {
    pub(crate) event: String,
    pub(crate) command: String,
    /// The whole entry of the event's list that holds it.
    pub(crate) entry: Value,
}

/// The text of a settings file, in one of the [`Layout`]s.
pub(super) trait Document {
    /// Each place where callward's hook is registered.
    fn hooks(&self) -> Vec<Hook>;

    /// Removes the hooks that are `unwanted`, by their place among [`hooks`](Self::hooks), and adds the `wanted`.
    fn change(&mut self, unwanted: &[usize], wanted: &[Hook]) -> Result<()>;

    /// The value at a JSON pointer.
    fn value(&self, _pointer: &str) -> Option<Value> {
        None
    }

    /// Makes `key` in the top-level `table` true.
    fn switch_on(&mut self, _table: &str, _key: &str) -> Result<()> {
        Ok(())
    }

    /// What the file is to hold, or `None` if there is to be no file.
    fn text(&self) -> Option<String>;
}

pub(crate) struct SettingsFile {
    pub(crate) agent: &'static Agent,
    pub(crate) path: PathBuf,
    pub(crate) layout: Layout,
    managed: Option<&'static Managed>,
    document: Box<dyn Document>,
    pub(super) added: Vec<Hook>,
    pub(super) removed: Vec<Hook>,
    /// The files to write, or with no text to remove.
    pub(super) changes: Vec<(PathBuf, Option<String>)>,
}

impl SettingsFile {
    /// Reads a user's or a project's file; one that does not exist is empty.
    pub(crate) fn open(agent: &'static Agent, path: PathBuf) -> Result<Self> {
        let managed = agent.settings.managed.as_ref().filter(|managed| managed.file() == path);
        let layout = managed.map_or(agent.settings.layout, |managed| managed.layout);
        let text = users_file::read(&path, LIMIT)?;
        let whole = text.as_deref().unwrap_or_default();
        let document: Box<dyn Document> = match layout {
            Layout::Json { under, version, .. } => Box::new(
                JsonDocument::parse(whole, under, version)
                    .with_context(|| format!("{} is not valid JSON", path.display()))?,
            ),
            Layout::Toml { by_event, .. } => Box::new(
                TomlDocument::parse(whole, by_event)
                    .with_context(|| format!("{} is not valid TOML", path.display()))?,
            ),
            Layout::Plugin(source) => Box::new(Plugin { agent, source, text }),
        };
        Ok(Self {
            agent,
            path,
            layout,
            managed,
            document,
            added: Vec::new(),
            removed: Vec::new(),
            changes: Vec::new(),
        })
    }

    pub(crate) fn is_managed(&self) -> bool {
        self.managed.is_some()
    }

    /// The value at a JSON pointer.
    pub(crate) fn value(&self, pointer: &str) -> Option<Value> {
        self.document.value(pointer)
    }

    /// Each place where callward's hook is registered.
    pub(crate) fn hooks(&self) -> Vec<Hook> {
        self.document.hooks()
    }

    /// Registers the hook as `line` and in no other way; with `None`, not at all.
    pub(crate) fn set_hook(&mut self, line: Option<&CommandLine>) -> Result<()> {
        let before = self.document.text();
        let events = self.agent.events.iter();
        let wanted = line
            .map(|line| events.map(|&(event, at)| line.hook(self.agent, self.layout, event, at)));
        let (mut wanted, mut unwanted): (Vec<_>, Vec<_>) =
            (wanted.into_iter().flatten().collect(), Vec::new());
        for (place, hook) in self.hooks().into_iter().enumerate() {
            match wanted.iter().position(|it| it.event == hook.event && it.entry == hook.entry) {
                Some(at) => drop(wanted.remove(at)),
                None => {
                    unwanted.push(place);
                    self.removed.push(hook);
                }
            }
        }
        let failure = || format!("cannot edit {}", self.path.display());
        self.document.change(&unwanted, &wanted).with_context(failure)?;
        if let Some((table, key)) = line.and(self.managed).and_then(|managed| managed.on_switch) {
            self.document.switch_on(table, key).with_context(failure)?;
        }
        self.added = wanted;
        if line.is_some() || !unwanted.is_empty() {
            self.changes = self.companion_changes(line.is_some())?;
        }
        let after = self.document.text();
        self.changes.extend((after != before).then(|| (self.path.clone(), after)));
        Ok(())
    }

    /// What must change in other files for the hook to be on, or off.
    pub(crate) fn companion_changes(&self, is_on: bool) -> Result<Vec<(PathBuf, Option<String>)>> {
        let mut changes = Vec::new();
        for companion in self.agent.settings.companions {
            let path = companion.path(&self.path);
            let before = users_file::read(&path, LIMIT)?;
            let after = match companion {
                Companion::Own(_, text) => is_on.then(|| (*text).to_owned()),
                Companion::Shared(..) if before.is_none() && !is_on => None,
                Companion::Shared(_, switched) => Some(
                    switched(before.as_deref().unwrap_or_default(), is_on)
                        .with_context(|| format!("cannot edit {}", path.display()))?,
                ),
            };
            changes.extend((after != before).then_some((path, after)));
        }
        Ok(changes)
    }

    pub(crate) fn is_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    pub(super) fn save(&self) -> Result<()> {
        for (path, text) in &self.changes {
            let Some(text) = text else {
                fs::remove_file(path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
                // A plugin's own folder goes with its last file.
                let _ =
                    path.parent().filter(|folder| folder.ends_with("callward")).map(fs::remove_dir);
                continue;
            };
            let is_new = !path.exists();
            users_file::replace(path, text)?;
            if is_new && self.is_managed() {
                share(path)?;
            }
        }
        Ok(())
    }
}

/// Lets every user's agent read an administrator's file.
fn share(path: &Path) -> Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o644))
        .with_context(|| format!("cannot let others read {}", path.display()))
}

/// A plugin, which registers the hook for every event at once.
struct Plugin {
    agent: &'static Agent,
    source: &'static str,
    text: Option<String>,
}

impl Document for Plugin {
    fn hooks(&self) -> Vec<Hook> {
        let Some(command) = self.text.as_deref().and_then(plugin::command) else {
            return Vec::new();
        };
        let is_intact = self.text == Some(plugin::written(self.source, &command));
        let entry = if is_intact { json!({"command": command}) } else { Value::Null };
        let hook = |(event, _): &(&str, _)| Hook {
            event: (*event).to_owned(),
            command: command.clone(),
            entry: entry.clone(),
        };
        self.agent.events.iter().map(hook).collect()
    }

    fn change(&mut self, unwanted: &[usize], wanted: &[Hook]) -> Result<()> {
        if !unwanted.is_empty() {
            self.text = None;
        }
        if let Some(hook) = wanted.first() {
            ensure!(self.text.is_none(), "callward did not write it");
            self.text = Some(plugin::written(self.source, &hook.command));
        }
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.text.clone()
    }
}
