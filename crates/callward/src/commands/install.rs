//! `callward install`.

pub(super) mod command_line;
mod json;
pub(super) mod settings;
mod toml;

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use callward_core::Policy;

use super::Exit;
use super::hook::Flags;
use crate::agents::{self, Agent, Managed};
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
    /// The agents [default: each that has a settings folder, or with --managed, each that can be managed]
    #[arg(value_name = "AGENT", value_parser = Agent::parser())]
    agents: Vec<&'static Agent>,
    /// Change this project's settings, not yours
    #[arg(long)]
    project: bool,
    /// Change the administrator's settings, which hold for every user of this machine
    #[arg(long, conflicts_with = "project")]
    managed: bool,
    /// Show the change and make none
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(Args { scope, mut flags }: Args) -> Result<Exit> {
    // A hook whose policy does not load would stop every call.
    flags.policy.load_guarded(&env::current_dir()?)?;
    if let Some(name) = &mut flags.policy.policy
        && Policy::packs().all(|pack| pack != name)
    {
        *name = std::path::absolute(&name)?.to_string_lossy().into_owned();
    }
    let line = CommandLine::for_this_binary(flags, scope.project)?;
    ensure!(
        !scope.managed || !Path::new(&line.program).starts_with(folders::home()?),
        "{} is in your home folder, and every user's agent must be able to run it: put it in /usr/local/bin",
        line.program
    );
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
            let files = self.files(agent)?;
            let is_chosen = if self.agents.is_empty() {
                let has_folder = |file: &PathBuf| file.parent().is_some_and(Path::is_dir);
                let own = files.first();
                own.is_some()
                    && (self.managed || agent.settings.is_in_use()? || own.is_some_and(has_folder))
            } else {
                self.agents.iter().any(|named| named.name == agent.name)
            };
            let whose = if self.managed { "an administrator" } else { "a project" };
            ensure!(!is_chosen || !files.is_empty(), "{} takes no hooks from {whose}", agent.title);
            chosen.extend(is_chosen.then_some(agent));
        }
        Ok(chosen)
    }

    /// The agent's settings files, of which `install` writes the first.
    pub(super) fn files(&self, agent: &Agent) -> Result<Vec<PathBuf>> {
        Ok(if self.project {
            agent.settings.project_files(folders::project(&env::current_dir()?))
        } else if self.managed {
            agent.settings.managed.iter().map(Managed::file).collect()
        } else {
            agent.settings.user_files()?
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
        for (path, _) in file.changes.iter().filter(|(path, _)| *path != file.path) {
            writeln!(out, "  and {}", safe(&path.to_string_lossy()))?;
        }
        for (style, sign, hooks) in [(BAD, '-', &file.removed), (GOOD, '+', &file.added)] {
            for hook in hooks {
                let (event, command) = (safe(&hook.event), safe(&hook.command));
                writeln!(out, "  {style}{sign}{style:#} {event}: {command}")?;
            }
        }
        Ok(is_written)
    }
}
