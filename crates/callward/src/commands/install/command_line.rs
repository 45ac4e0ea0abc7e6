//! The shell command that an agent runs as its hook.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::settings::Hook;
use crate::agents::{Agent, Layout, Moment};
use crate::commands::hook::Flags;

const NAME: &str = "callward";

/// `PROGRAM hook AGENT FLAGS`.
pub(crate) struct CommandLine {
    pub(crate) program: String,
    pub(crate) flags: Flags,
}

impl CommandLine {
    /// A project's settings are shared between machines, so they name the binary as `PATH` does.
    /// The user's give its whole path, since an agent may be started with another `PATH`.
    pub(super) fn for_this_binary(flags: Flags, is_shared: bool) -> Result<Self> {
        let this = env::current_exe().context("cannot find callward's own binary")?;
        // A package manager's link outlives the version that it points to.
        let program = match on_path().filter(|found| is_this_binary(found)) {
            Some(_) if is_shared => NAME.into(),
            found => found.unwrap_or(this),
        };
        let program = program.to_str().context("the path of callward's binary is not UTF-8")?;
        Ok(Self { program: program.to_owned(), flags })
    }

    /// Reads a command that runs `callward hook` with plain flags, whatever follows a `||`.
    pub(crate) fn parse(command: &str) -> Option<Self> {
        let mut words =
            shell_words::split(command).ok()?.into_iter().take_while(|word| word != "||");
        let program = words.next()?;
        words.next().filter(|word| word == "hook")?;
        Agent::named(&words.next()?)?;
        Some(Self { program, flags: Flags::plain(words)? })
    }

    /// Whether the program is this binary, or the callward that the user's `PATH` finds.
    pub(crate) fn has_known_program(&self) -> bool {
        self.program == NAME || is_this_binary(Path::new(&self.program))
    }

    /// How the hook is registered for one event of an agent.
    pub(crate) fn hook(&self, agent: &Agent, layout: Layout, event: &str, moment: Moment) -> Hook {
        let Flags { policy, shadow, interactive } = &self.flags;
        let mut words = vec![&*self.program, "hook", agent.name];
        words.extend(policy.policy.iter().flat_map(|name| ["--policy", name]));
        words.extend(shadow.then_some("--shadow"));
        words.extend(interactive.then_some("--interactive"));
        let command = shell_words::join(words);
        let entry = layout.entry(&command, moment == Moment::Call && !shadow);
        Hook { event: event.to_owned(), command, entry }
    }
}

/// Whether `command` runs callward's hook, however the user has wrapped it.
pub(super) fn runs_hook(command: &str) -> bool {
    let is_callward = |word: &str| {
        let program = Path::new(word);
        program.file_name().is_some_and(|name| name == NAME) || is_this_binary(program)
    };
    let words = shell_words::split(command).unwrap_or_default();
    words.windows(2).any(|pair| pair[1] == "hook" && is_callward(&pair[0]))
}

/// The `callward` that the user's `PATH` finds.
pub(crate) fn on_path() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(NAME)).find(|file| file.is_file())
}

fn is_this_binary(path: &Path) -> bool {
    let this = env::current_exe().and_then(|this| this.canonicalize());
    path.is_absolute() && path.canonicalize().is_ok_and(|path| this.is_ok_and(|this| this == path))
}
