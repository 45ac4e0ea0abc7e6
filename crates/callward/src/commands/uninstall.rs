//! `callward uninstall`.

use std::io::Write;

use anyhow::Result;

use super::Exit;
use super::install::Scope;
use super::install::settings::SettingsFile;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    scope: Scope,
}

/// It loads no policy and opens no store, since it is the way out when those are broken.
pub(crate) fn run(Args { scope }: Args) -> Result<Exit> {
    let mut out = terminal::styled();
    let (mut exit, mut is_found) = (Exit::Clean, false);
    for agent in scope.agents()? {
        for path in scope.files(agent)? {
            let removed = SettingsFile::open(agent, path).and_then(|mut file| {
                file.set_hook(None)?;
                is_found |= file.is_changed();
                if file.is_changed() { scope.apply(&file, &mut out) } else { Ok(false) }
            });
            if let Err(error) = removed {
                terminal::complain(format_args!("{error:#}"));
                exit = Exit::Failed;
            }
        }
    }
    if !is_found && exit == Exit::Clean {
        writeln!(out, "No hook to remove here. `callward doctor` shows where one is installed.")?;
    }
    out.flush()?;
    Ok(exit)
}
