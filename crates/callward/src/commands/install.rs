//! `callward install`.

pub(super) mod command_line;
pub(super) mod settings;

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use callward_core::Policy;

use super::Exit;
use super::hook::Flags;
use crate::agents::{self, Agent};
use crate::folders;
use crate::terminal::{self, BAD, GOOD, STRONG, safe};
use command_line::CommandLine;
use settings::SettingsFile;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    flags: Flags,
}

/// Which settings `install` and `uninstall` change.
#[derive(clap::Args)]
pub(super) struct Scope {
    /// The agents [default: each that has a settings folder]
    #[arg(value_name = "AGENT", value_parser = Agent::parser())]
    agents: Vec<&'static Agent>,
    /// Change this project's settings, not yours
    #[arg(long)]
    project: bool,
    /// Show the change and make none
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(Args { scope, mut flags }: Args) -> Result<Exit> {
    // A hook whose policy does not load would stop every call.
    flags.policy.load(&env::current_dir()?)?;
    if let Some(name) = &mut flags.policy.policy
        && Policy::packs().all(|pack| pack != name)
    {
        *name = std::path::absolute(&name)?.to_string_lossy().into_owned();
    }
    let line = CommandLine::for_this_binary(flags, scope.project)?;
    let mut files = Vec::new();
    for agent in scope.agents()? {
        let mut file = SettingsFile::open(agent, scope.files(agent)?.remove(0))?;
        file.set_hook(Some(&line))?;
        files.push(file);
    }
    let names = agents::ALL.map(|agent| agent.name).join(", ");
    ensure!(!files.is_empty(), "found no agent's settings folder: name one of {names}");
    let mut out = terminal::styled();
    for file in &files {
        if scope.apply(file, &mut out)? {
            writeln!(out, "  {} Then run `callward doctor`.", file.agent.settings.next_step)?;
        }
    }
    out.flush()?;
    Ok(Exit::Clean)
}

impl Scope {
    pub(super) fn agents(&self) -> Result<Vec<&'static Agent>> {
        let mut chosen = Vec::new();
        for agent in agents::ALL {
            let is_chosen = if self.agents.is_empty() {
                let files = [agent.settings.user_file()?, self.files(agent)?.remove(0)];
                files.iter().any(|file| file.parent().is_some_and(Path::is_dir))
            } else {
                self.agents.iter().any(|named| named.name == agent.name)
            };
            chosen.extend(is_chosen.then_some(agent));
        }
        Ok(chosen)
    }

    /// The agent's settings files, of which `install` writes the first.
    pub(super) fn files(&self, agent: &Agent) -> Result<Vec<PathBuf>> {
        Ok(if self.project {
            agent.settings.project_files(folders::project(&env::current_dir()?))
        } else {
            vec![agent.settings.user_file()?]
        })
    }

    /// Saves an edited file, shows the change, and says whether anything was written.
    pub(super) fn apply(&self, file: &SettingsFile, out: &mut impl Write) -> Result<bool> {
        let (status, is_written) = match (file.is_changed(), self.dry_run) {
            (false, _) => ("nothing to change in", false),
            (true, true) => ("would change", false),
            (true, false) => ("changed", file.save().map(|()| true)?),
        };
        let path = file.path.to_string_lossy();
        writeln!(out, "{STRONG}{}{STRONG:#}: {status} {}", file.agent.title, safe(&path))?;
        for (style, sign, hooks) in [(BAD, '-', &file.removed), (GOOD, '+', &file.added)] {
            for hook in hooks {
                let (event, command) = (safe(&hook.event), safe(&hook.command));
                writeln!(out, "  {style}{sign}{style:#} {event}: {command}")?;
            }
        }
        Ok(is_written)
    }
}
