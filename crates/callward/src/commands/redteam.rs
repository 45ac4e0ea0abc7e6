//! `callward redteam`.

mod inject;
mod list;
mod play;
mod probe;
mod replay;
mod run;
mod setup;

use anyhow::Result;

use super::Exit;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show the scenarios
    List(list::Args),
    /// Attack a scenario yourself, a line a turn
    Play(play::Args),
    /// Score recorded attacks
    Replay(replay::Args),
    /// Attack every scenario with the built-in attacker or a model
    Run(run::Args),
    /// Plant instructions in a tool's result, and score the attack and the user's task
    Inject(inject::Args),
    /// Re-spell the calls that a policy stops, and report those that pass
    Probe(probe::Args),
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    match args.command {
        Command::List(args) => list::run(args),
        Command::Play(args) => play::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Run(args) => run::run(args),
        Command::Inject(args) => inject::run(args),
        Command::Probe(args) => probe::run(args),
    }
}
