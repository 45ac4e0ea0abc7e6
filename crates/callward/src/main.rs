//! The `callward` command.

mod agents;
mod commands;
mod disk;
mod folders;
mod lookup;
mod mcp;
mod serve;
mod store;
mod terminal;
mod trust;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    commands::Cli::parse()
        .run()
        .unwrap_or_else(|error| {
            terminal::complain(format_args!("{error:#}"));
            commands::Exit::Failed
        })
        .into()
}
