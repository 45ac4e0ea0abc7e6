//! Where and how an agent's hook is registered.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jsonc_parser::cst::CstInputValue;
use serde_json::Value;

use super::protocol;
use crate::folders;

pub(crate) struct Settings {
    /// The agent's folder, in the home directory.
    pub(super) folder: &'static str,
    /// The variable that moves that folder, and the path from there to the folder.
    pub(super) moved_by: Option<(&'static str, &'static str)>,
    /// The folder that shows the agent to be in use, if `folder` is not its alone.
    pub(super) sign: Option<&'static str>,
    /// The user's files in `folder`. `install` writes the first.
    pub(super) files: &'static [&'static str],
    /// A project's files, if it can have hooks. `install` writes the first.
    pub(super) project_files: &'static [&'static str],
    /// The administrator's file, if the agent has one.
    pub(crate) managed: Option<Managed>,
    pub(crate) layout: Layout,
    /// What else must be in place for the agent to load the hook.
    pub(crate) companions: &'static [Companion],
    /// The JSON pointer and value of the setting that switches every hook off.
    pub(crate) off_switch: Option<(&'static str, bool)>,
    /// The JSON pointer of the list of hooks, by name or command, that are switched off.
    pub(crate) off_list: Option<&'static str>,
    /// The JSON pointer of the setting that is true while the hook comes from callward's plugin.
    pub(crate) plugin_switch: Option<&'static str>,
    /// What the user must still do once the hook is in the file.
    pub(crate) next_step: &'static str,
    pub(crate) obstacle: Option<Obstacle>,
}

/// Asks an agent itself, in a project, why it would not run the hook.
type Obstacle = fn(&Path) -> Result<Option<String>>;

/// The entry that runs a command on an event and, if asked to, blocks when that fails.
pub(crate) type EntryFor = fn(command: &str, must_block: bool) -> Value;

/// How a settings file holds hooks.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// In JSON, a list of entries for each event.
    Json {
        /// The key that holds the events, unless they are at the top.
        under: Option<&'static str>,
        /// The top-level `version` that the file must have.
        version: Option<u32>,
        entry: EntryFor,
    },
    /// In TOML, under `hooks`: a list for each event, or one list whose entries name their `event`.
    Toml { by_event: bool, entry: EntryFor },
    /// The whole file is ours: the source of a plugin that runs the hook.
    Plugin(&'static str),
}

/// The settings of an agent that its users cannot change.
pub(crate) struct Managed {
    pub(super) on_linux: &'static str,
    pub(super) on_macos: &'static str,
    pub(crate) layout: Layout,
    /// The table and key of a setting that keeps hooks on whatever a user says.
    pub(crate) on_switch: Option<(&'static str, &'static str)>,
}

/// A further file, named from the folder of the hook's own.
pub(crate) enum Companion {
    /// One that is ours, and its text.
    Own(&'static str, &'static str),
    /// One of the user's, and how its text changes to switch the hook on or off.
    Shared(&'static str, fn(text: &str, is_on: bool) -> Result<String>),
}

impl Managed {
    pub(crate) fn file(&self) -> PathBuf {
        if cfg!(target_os = "macos") { self.on_macos } else { self.on_linux }.into()
    }
}

impl Layout {
    /// Claude Code's layout, with other entries.
    pub(super) const fn json(entry: EntryFor) -> Self {
        Self::Json { under: Some("hooks"), version: None, entry }
    }

    pub(crate) fn entry(self, command: &str, must_block: bool) -> Value {
        match self {
            Self::Json { entry, .. } | Self::Toml { entry, .. } => entry(command, must_block),
            Self::Plugin(_) => serde_json::json!({"command": command}),
        }
    }
}

impl Settings {
    /// What most agents have in common.
    pub(super) const USUAL: Self = Self {
        folder: "",
        moved_by: None,
        sign: None,
        files: &[],
        project_files: &[],
        managed: None,
        layout: Layout::json(protocol::entry),
        companions: &[],
        off_switch: None,
        off_list: None,
        plugin_switch: None,
        next_step: "Restart it.",
        obstacle: None,
    };

    fn user_folder(&self) -> Result<PathBuf> {
        let moved = self.moved_by.and_then(|(variable, below)| {
            let base = env::var_os(variable).filter(|base| !base.is_empty())?;
            Some(PathBuf::from(base).join(below))
        });
        moved.map_or_else(|| folders::home().map(|home| home.join(self.folder)), Ok)
    }

    /// Whether the user seems to have the agent.
    pub(crate) fn is_in_use(&self) -> Result<bool> {
        Ok(match self.sign {
            Some(sign) => folders::home()?.join(sign).is_dir(),
            None => self.user_folder()?.is_dir(),
        })
    }

    /// The user's files, of which `install` writes the first.
    pub(crate) fn user_files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.user_folder()?;
        Ok(self.files.iter().map(|file| folder.join(file)).collect())
    }

    /// A project's files, of which `install` writes the first.
    pub(crate) fn project_files(&self, project: &Path) -> Vec<PathBuf> {
        self.project_files.iter().map(|file| project.join(file)).collect()
    }
}

impl Companion {
    /// Where it is, given the hook's own file.
    pub(crate) fn path(&self, hook_file: &Path) -> PathBuf {
        let (Self::Own(name, _) | Self::Shared(name, _)) = self;
        let ups = name.matches("../").count();
        hook_file.ancestors().nth(ups + 1).unwrap_or(hook_file).join(name.trim_start_matches("../"))
    }
}

/// `value`, to be put in a JSON settings file.
pub(crate) fn input(value: &Value) -> CstInputValue {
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
