//! `callward hook`: one process for each event of a coding agent.

mod exchange;
mod failure;

use std::env;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, anyhow, bail};
use clap::Parser;

use super::{Cli, Command, Exit};
use crate::agents::{self, Agent, Answer, Moment, Payload};
use crate::lookup::PolicyFlag;
pub(crate) use failure::ignore_file_size_signal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The agent whose payload is on standard input
    #[arg(value_parser = Agent::parser())]
    agent: &'static Agent,
    #[command(flatten)]
    flags: Flags,
}

/// The flags of the hook, which `install` passes on.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct Flags {
    #[command(flatten)]
    pub(super) policy: PolicyFlag,
    /// Log decisions and stop nothing
    #[arg(long)]
    pub(super) shadow: bool,
    /// Let Gemini CLI put an `ask` to you; it then hangs if it runs with nobody there
    #[arg(long)]
    pub(super) interactive: bool,
}

impl Flags {
    /// Reads the flags as `install` writes them, without the cost of clap.
    pub(super) fn plain(mut words: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let mut flags = Self::default();
        while let Some(word) = words.next() {
            match word.as_ref() {
                "--shadow" => flags.shadow = true,
                "--interactive" => flags.interactive = true,
                "--policy" if flags.policy.policy.is_none() => {
                    let name = words.next().filter(|name| !name.as_ref().starts_with('-'))?;
                    flags.policy.policy = Some(name.as_ref().to_owned());
                }
                _ => return None,
            }
        }
        Some(flags)
    }
}

/// Runs the hook if that is the command, ahead of clap: building its tree takes longer than judging.
pub(crate) fn shortcut() -> Option<Exit> {
    let mut words = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    words.next().filter(|command| command == "hook")?;
    let agent = words.next().and_then(|name| Agent::named(&name));
    let args = match agent.zip(Flags::plain(words)) {
        Some((agent, flags)) => Ok(Args { agent, flags }),
        None => match Cli::try_parse() {
            Ok(Cli { command: Command::Hook(args) }) => Ok(args),
            Err(error) if error.use_stderr() && !io::stdin().is_terminal() => {
                Err(anyhow!("the hook's command line is wrong: {}", error.to_string().trim_end()))
            }
            _ => return None,
        },
    };
    Some(respond(args))
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    Ok(respond(Ok(args)))
}

fn respond(args: Result<Args>) -> Exit {
    failure::arm();
    if args.as_ref().is_ok_and(|args| args.flags.shadow) {
        failure::stop_nothing();
    }
    let mut payload = Payload::read(io::stdin().lock());
    if let (Ok(args), Ok(payload)) = (&args, &mut payload) {
        (args.agent.translate)(payload);
    }
    let event = payload.as_ref().map_or("", Payload::event);
    // To stop the end of a turn is to make the agent go on, and fail here again for ever.
    if agents::ALL.iter().any(|agent| agent.moment(event) == Some(Moment::TurnEnd)) {
        failure::stop_nothing();
    }
    args.and_then(|args| answer(&args, &payload?)).unwrap_or_else(failure::report)
}

fn answer(args: &Args, payload: &Payload) -> Result<Exit> {
    let agent = args.agent.sender(payload);
    let event = payload.required("hook_event_name")?;
    let Some(moment) = agent.moment(event) else {
        return match agents::ALL.iter().find(|other| other.moment(event).is_some()) {
            Some(other) => bail!("`{event}` is an event of `callward hook {}`", other.name),
            None => Ok(Exit::Clean),
        };
    };
    let answer = exchange::follow(args, agent, moment, payload)?;
    let answer = if args.flags.shadow { Answer::SILENCE } else { answer };
    if let (None, Answer::Stop(reason)) = (agent.decision, &answer) {
        writeln!(io::stderr(), "{reason}").context("cannot write the answer")?;
        return Ok(Exit::Failed);
    }
    let Some(reply) = (agent.reply)(payload, moment, answer) else { return Ok(Exit::Clean) };
    let mut out = io::stdout().lock();
    let written = out.write_all(format!("{reply}\n").as_bytes()).and_then(|()| out.flush());
    written.map(|()| Exit::Clean).context("cannot write the answer")
}
