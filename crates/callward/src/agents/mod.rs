//! The coding agents whose hooks callward answers. A new agent is one file and a place in [`ALL`].

mod claude_code;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod droid;
mod gemini;
mod goose;
mod hermes;
mod kimi;
mod openclaw;
mod opencode;
mod payload;
mod pi;
pub(crate) mod plugin;
mod protocol;
mod qwen;
mod settings;
mod windsurf;

use std::env;

use anyhow::{Result, bail};
use callward_core::Call;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;

pub(crate) use crate::content::ResultContent;
pub(crate) use payload::Payload;
pub(crate) use protocol::FAILED;
pub(crate) use settings::{Companion, Layout, Managed, Settings, input};

pub(crate) static ALL: [&Agent; 15] = [
    &claude_code::AGENT,
    &codex::AGENT,
    &gemini::AGENT,
    &cursor::AGENT,
    &copilot::AGENT,
    &opencode::AGENT,
    &cline::AGENT,
    &qwen::AGENT,
    &pi::AGENT,
    &openclaw::AGENT,
    &hermes::AGENT,
    &kimi::AGENT,
    &droid::AGENT,
    &windsurf::AGENT,
    &goose::AGENT,
];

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
    /// Gives a payload of its own shape the keys of Claude Code's.
    pub(crate) translate: fn(&mut Payload),
    /// The call in a payload, before or after it runs.
    pub(crate) call: fn(&Payload) -> Result<Call>,
    /// The result in a payload, and whether the call failed.
    pub(crate) result: fn(&Payload) -> (ResultContent, bool),
    /// What to print for an answer to a payload.
    pub(crate) reply: fn(&Payload, Moment, Answer) -> Option<Value>,
    /// The JSON pointer to the decision in its answer to a call. With none, it is stopped by
    /// exit status 2, with the reason on standard error.
    pub(crate) decision: Option<&'static str>,
    /// The name of its shell tool.
    pub(crate) shell: &'static str,
    pub(crate) settings: Settings,
}

impl Agent {
    /// What most agents have in common: Claude Code's events and answers, and no way to ask.
    const USUAL: Self = Self {
        name: "",
        title: "",
        markers: &[],
        asks: Asks::Never,
        events: &[
            ("UserPromptSubmit", Moment::Prompt),
            ("PreToolUse", Moment::Call),
            ("PostToolUse", Moment::Result),
            ("PostToolUseFailure", Moment::Result),
            ("Stop", Moment::TurnEnd),
        ],
        other_events: &[],
        translate: |_| {},
        call: Payload::call,
        result: protocol::result,
        reply: protocol::reply,
        decision: Some("/hookSpecificOutput/permissionDecision"),
        shell: "Bash",
        settings: Settings::USUAL,
    };

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALL.into_iter().find(|agent| agent.name == name)
    }

    /// Reads an agent's name on the command line.
    pub(crate) fn parser() -> impl TypedValueParser<Value = &'static Self> {
        PossibleValuesParser::new(ALL.map(|agent| agent.name))
            .try_map(|name| Self::named(&name).ok_or("no such agent"))
    }

    /// The agent that sent `payload` to this one's hook: Cursor and Copilot also load Claude Code's settings.
    pub(crate) fn sender(&'static self, payload: &Payload) -> &'static Self {
        if payload.get("cursor_version").is_string() {
            &cursor::AGENT
        } else if self.name == claude_code::AGENT.name && copilot::has_sent(payload) {
            &copilot::AGENT
        } else {
            self
        }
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
