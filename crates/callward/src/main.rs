//! The `callward` command.

mod agents;
mod commands;
mod disk;
mod folders;
mod lookup;
mod mcp;
mod output;
mod rehearsal;
mod serve;
mod store;
mod terminal;
mod trust;
mod users_file;

use std::process::ExitCode;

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
