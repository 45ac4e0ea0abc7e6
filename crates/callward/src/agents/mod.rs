//! The coding agents whose hooks callward answers. A new agent is one file and a place in [`ALL`].

mod claude_code;
mod codex;
mod cursor;
mod gemini;
mod payload;
mod protocol;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use callward_core::Call;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;

pub(crate) use crate::content::ResultContent;
pub(crate) use payload::Payload;

use crate::folders;

pub(crate) static ALL: [&Agent; 4] =
    [&claude_code::AGENT, &codex::AGENT, &gemini::AGENT, &cursor::AGENT];

/// How long an agent is told to wait for the hook. The hook's own deadline is shorter.
const TIMEOUT_SECONDS: u32 = 10;

/// The point in a conversation at which a hook event fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Prompt,
    Call,
    Result,
    /// The agent has spoken, and the hook cannot answer before the turn's end.
    Reply,
    TurnEnd,
}

/// What the hook has to say, before it is put in an agent's protocol.
#[derive(Debug)]
pub(crate) enum Answer {
    /// No objection. It is never "allow", which would skip the agent's own prompt.
    Pass {
        /// What the model is told.
        note: Option<String>,
        /// What the user is shown.
        warning: Option<String>,
    },
    /// Stop the call or prompt, withhold the result, or hold back the turn's end.
    Stop(String),
    /// Have the user decide on the call.
    Ask(String),
}

impl Answer {
    pub(crate) const SILENCE: Self = Self::Pass { note: None, warning: None };
}

/// Whether an agent puts a hook's `ask` to its user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Asks {
    Always,
    /// It hangs when nobody is there, and does not tell the hook so.
    IfInteractive,
    Never,
}

/// One agent's hook protocol and settings.
pub(crate) struct Agent {
    /// Its name on callward's command line.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// Variables that it sets for the commands it runs.
    pub(crate) markers: &'static [&'static str],
    pub(crate) asks: Asks,
    /// The events that `install` registers.
    pub(crate) events: &'static [(&'static str, Moment)],
    /// Further events that are answered if the user registers them.
    other_events: &'static [(&'static str, Moment)],
    /// The call in a payload, before or after it runs.
    pub(crate) call: fn(&Payload) -> Result<Call>,
    /// The result in a payload, and whether the call failed.
    pub(crate) result: fn(&Payload) -> (ResultContent, bool),
    /// What to print for an answer to a payload.
    pub(crate) reply: fn(&Payload, Moment, Answer) -> Option<Value>,
    /// The JSON pointer to the decision in its answer to a call.
    pub(crate) decision: &'static str,
    /// The name of its shell tool.
    pub(crate) shell: &'static str,
    pub(crate) settings: Settings,
}

/// Where and how an agent's hooks are registered.
pub(crate) struct Settings {
    /// The folder, in the home directory or a project.
    folder: &'static str,
    /// The variable that moves the user's folder, and the path from there to the folder.
    moved_by: Option<(&'static str, &'static str)>,
    /// The files in that folder: `install` writes the first, and only projects have the others.
    files: &'static [&'static str],
    /// The top-level `version` that the file must have.
    pub(crate) version: Option<u32>,
    /// The entry of an event's list that runs a command and, if asked to, blocks when that fails.
    pub(crate) entry: fn(command: &str, must_block: bool) -> Value,
    /// The JSON pointer and value of the setting that switches every hook off.
    pub(crate) off_switch: Option<(&'static str, bool)>,
    /// The JSON pointer of the list of hooks, by name or command, that are switched off.
    pub(crate) off_list: Option<&'static str>,
    /// What the user must still do once the hook is in the file.
    pub(crate) next_step: &'static str,
    pub(crate) obstacle: Option<Obstacle>,
}

/// Asks an agent itself, in a project, why it would not run the hook.
type Obstacle = fn(&Path) -> Result<Option<String>>;

impl Agent {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALL.into_iter().find(|agent| agent.name == name)
    }

    /// Reads an agent's name on the command line.
    pub(crate) fn parser() -> impl TypedValueParser<Value = &'static Self> {
        PossibleValuesParser::new(ALL.map(|agent| agent.name))
            .try_map(|name| Self::named(&name).ok_or("no such agent"))
    }

    /// The agent that sent `payload` to this one's hook: Cursor also loads Claude Code's settings.
    pub(crate) fn sender(&'static self, payload: &Payload) -> &'static Self {
        if payload.get("cursor_version").is_string() { &cursor::AGENT } else { self }
    }

    pub(crate) fn moment(&self, event: &str) -> Option<Moment> {
        let mut events = self.events.iter().chain(self.other_events);
        events.find(|(name, _)| *name == event).map(|(_, moment)| *moment)
    }
}

/// Refuses to do what only the user may, in a shell that an agent started.
///
/// The policy stops such a command too, but does not see into every script that runs it.
pub(crate) fn refuse_agent(what: &str) -> Result<()> {
    for agent in ALL {
        if let Some(marker) = agent.markers.iter().find(|marker| env::var_os(marker).is_some()) {
            bail!(
                "an agent cannot {what}, and {marker} shows that {} started this shell: \
                 use a terminal of your own",
                agent.title
            );
        }
    }
    Ok(())
}

impl Settings {
    pub(crate) fn user_file(&self) -> Result<PathBuf> {
        let moved = self.moved_by.and_then(|(variable, below)| {
            let base = env::var_os(variable).filter(|base| !base.is_empty())?;
            Some(PathBuf::from(base).join(below))
        });
        let folder =
            moved.map_or_else(|| folders::home().map(|home| home.join(self.folder)), Ok)?;
        Ok(folder.join(self.files[0]))
    }

    /// A project's files, of which `install` writes the first.
    pub(crate) fn project_files(&self, project: &Path) -> Vec<PathBuf> {
        self.files.iter().map(|file| project.join(self.folder).join(file)).collect()
    }
}
