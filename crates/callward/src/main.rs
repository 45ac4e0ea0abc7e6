//! The `callward` command.

mod agents;
mod commands;
mod content;
mod lookup;
mod mcp;
mod output;
mod rehearsal;
mod serve;
mod terminal;

use std::process::ExitCode;

use callward_host::{folders, trust, users_file};
use clap::Parser;

fn main() -> ExitCode {
    commands::hook::ignore_file_size_signal();
    if let Some(exit) = commands::hook::shortcut() {
        return exit.into();
    }
    commands::Cli::parse()
        .run()
        .unwrap_or_else(|error| {
            terminal::complain(format_args!("{error:#}"));
            commands::Exit::Failed
        })
        .into()
}
