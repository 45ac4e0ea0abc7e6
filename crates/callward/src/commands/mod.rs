//! The command line: one module a command.

mod allow;
mod audit;
mod check;
mod completions;
mod convert;
mod doctor;
mod eval;
pub(crate) mod hook;
mod init;
mod install;
mod log;
mod mcp;
mod pins;
mod redteam;
mod rules;
mod scenario;
mod serve;
mod since;
mod suggest;
mod test;
mod trust;
mod undo;
mod uninstall;

use std::process::ExitCode;

use anyhow::Result;

/// One policy file for an AI agent: stop harmful tool calls, audit conversations, measure and rehearse.
#[derive(clap::Parser)]
#[command(name = "callward", version)]
#[command(
    after_help = "Exit status: 1 when something was stopped or violated, 2 for an error, otherwise 0."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Judge a shell command, or a file of tool calls
    Check(check::Args),
    /// Write a starter policy
    Init(init::Args),
    /// Run a policy's examples
    Test(test::Args),
    /// List the rules in force, and where each comes from
    Rules(rules::Args),
    /// Measure policies' precision and recall on labelled calls or conversations
    Eval(eval::Args),
    /// Propose a change to the policy from recordings or the log
    Suggest(suggest::Args),
    /// Judge recorded conversations
    Audit(audit::Args),
    /// Turn recorded conversations into native JSON Lines
    Convert(convert::Args),
    /// Answer one hook event of a coding agent
    Hook(hook::Args),
    /// Add the hook to a coding agent's settings
    Install(install::Args),
    /// Remove the hook from a coding agent's settings
    Uninstall(uninstall::Args),
    /// Test the installed hooks and show what is in force
    Doctor(doctor::Args),
    /// Let a project's policy loosen yours
    Trust(trust::Args),
    /// Show past decisions
    Log(log::Args),
    /// Approve a stopped call: once, for its conversation, or always
    Allow(allow::Args),
    /// List or put back the files that were saved before a call destroyed them
    Undo(undo::Args),
    /// Guard an MCP server
    Mcp(mcp::Args),
    /// Show and accept changes to the tools of MCP servers
    Pins(pins::Args),
    /// Answer events over HTTP
    Serve(serve::Args),
    /// Rehearse attacks on a simulated target, a model or a policy
    Redteam(Box<redteam::Args>),
    /// Test how an agent adapts when the rules change mid-conversation
    Scenario(scenario::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Cli {
    pub(crate) fn run(self) -> Result<Exit> {
        match self.command {
            Command::Check(args) => check::run(args),
            Command::Init(args) => init::run(args),
            Command::Test(args) => test::run(args),
            Command::Rules(args) => rules::run(args),
            Command::Eval(args) => eval::run(args),
            Command::Suggest(args) => suggest::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Hook(args) => hook::run(args),
            Command::Install(args) => install::run(args),
            Command::Uninstall(args) => uninstall::run(args),
            Command::Doctor(args) => doctor::run(args),
            Command::Trust(args) => trust::run(args),
            Command::Log(args) => log::run(args),
            Command::Allow(args) => allow::run(args),
            Command::Undo(args) => undo::run(args),
            Command::Mcp(args) => mcp::run(args),
            Command::Pins(args) => pins::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Redteam(args) => redteam::run(*args),
            Command::Scenario(args) => scenario::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

/// How a command ended. The worst wins, so these combine with `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    /// Nothing was stopped.
    Clean,
    /// Something was stopped or violated, or a threshold was missed.
    Stopped,
    /// A usage, policy or input error.
    Failed,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
