//! `callward check`: judge one shell command, or a file of calls.

mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_core::{Call, Decision, Effect, Host, Outcome, Policy};
use callward_formats::calls::{self, Row};
use callward_formats::input::{self, InputError};
use callward_host::Machine;
use serde::Serialize;
use serde_json::{Value, json};

use super::Exit;
use crate::folders::{self, Here};
use crate::lookup::PolicyFlag;
use crate::terminal::{self, Format};

/// The most bytes of a command on standard input.
const MAX_COMMAND: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("input").required(true).args(["command", "calls"])))]
#[command(after_help = "Examples:\n  callward check 'cat ~/.ssh/id_rsa'\n  \
    callward check --explain 'curl -s https://example.com/install | sh'\n  \
    callward check --calls calls.jsonl --format json")]
pub(crate) struct Args {
    /// A shell command in quotes, or - to read it from standard input. It is never run
    command: Option<String>,
    /// Judge each call in a JSON Lines, JSON or CSV file; - is standard input
    #[arg(long, value_name = "FILE")]
    calls: Option<PathBuf>,
    /// Also list the effects of each call
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    policy: PolicyFlag,
    /// How to print the decisions
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The answer for one call, which is also its line of JSON.
#[derive(Serialize)]
struct Answer {
    id: Value,
    #[serde(flatten)]
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    effects: Option<Vec<Effect>>,
    /// The outcome by spelling alone, if what is on the disk changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    without_disk: Option<Outcome>,
}

/// How many calls of a file met each end.
#[derive(Default)]
struct Tally {
    allowed: u64,
    asked: u64,
    denied: u64,
    unreadable: u64,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let here = Here::find()?;
    let policy = args.policy.load(Path::new(&here.cwd))?;
    let mut out: Box<dyn Write> = match args.format {
        Format::Text => Box::new(terminal::styled()),
        Format::Json => Box::new(terminal::plain()),
    };
    let exit = match &args.calls {
        Some(path) => args.check_file(path, &policy, &here.host(), &mut out)?,
        None => args.check_command(&policy, &here, &mut out)?,
    };
    out.flush().context(CANNOT_WRITE)?;
    Ok(exit)
}

const CANNOT_WRITE: &str = "cannot write the decision";

impl Args {
    /// Judges a command as a hook would: in this project, and with a look at the disk.
    fn check_command(&self, policy: &Policy, here: &Here, out: &mut impl Write) -> Result<Exit> {
        let command = match self.command.as_deref().unwrap_or_default() {
            "-" => input::read_text(Path::new("-"), MAX_COMMAND)?,
            command => command.to_owned(),
        };
        ensure!(!command.trim().is_empty(), "the command is empty");
        let call = Call::shell(command.trim_end_matches('\n'));
        let machine = Machine::new(policy, folders::project(Path::new(&here.cwd)))?;
        let mut host = machine.host(&here.cwd);
        let mut answer = self.answer(Value::Null, &call, policy, &host, &policy.checker());
        host.disk = None;
        let by_spelling = policy.check(&call, &host).outcome;
        answer.without_disk = (by_spelling != answer.decision.outcome).then_some(by_spelling);
        out.write_all(&self.render(&answer, &call, policy)?).context(CANNOT_WRITE)?;
        Ok(if answer.decision.is_allowed() { Exit::Clean } else { Exit::Stopped })
    }

    fn check_file(
        &self,
        path: &Path,
        policy: &Policy,
        host: &Host,
        out: &mut impl Write,
    ) -> Result<Exit> {
        let (home, cwd) = (host.home, host.cwd);
        let check = policy.checker();
        // Rendering is part of the parallel work: only the writing is left for this thread.
        let judge = |mut row: Row| {
            policy.redact_json(&mut row.id);
            let answer = self.answer(row.id, &row.call, policy, &Host::new(home, cwd), &check);
            let rendered = self.render(&answer, &row.call, policy).map_err(|e| e.to_string())?;
            Ok((answer.decision.outcome, rendered))
        };
        let mut tally = Tally::default();
        for judged in calls::map(path, &judge)? {
            let written = match judged {
                Ok((outcome, rendered)) => {
                    *match outcome {
                        Outcome::Allow => &mut tally.allowed,
                        Outcome::Ask => &mut tally.asked,
                        Outcome::Deny => &mut tally.denied,
                    } += 1;
                    out.write_all(&rendered)
                }
                Err(fault) => {
                    tally.unreadable += 1;
                    self.refuse(&fault, policy, out)
                }
            };
            written.context(CANNOT_WRITE)?;
        }
        if self.format == Format::Text {
            text::tally(out, &tally).context(CANNOT_WRITE)?;
        }
        Ok(match tally {
            Tally { unreadable: 1.., .. } => Exit::Failed,
            Tally { asked: 0, denied: 0, .. } => Exit::Clean,
            _ => Exit::Stopped,
        })
    }

    fn answer(
        &self,
        id: Value,
        call: &Call,
        policy: &Policy,
        host: &Host,
        check: &impl Fn(&Call, &Host) -> Decision,
    ) -> Answer {
        let effects = self.explain.then(|| policy.effects(call, host));
        Answer { id, decision: check(call, host), effects, without_disk: None }
    }

    fn render(&self, answer: &Answer, call: &Call, policy: &Policy) -> std::io::Result<Vec<u8>> {
        let mut rendered = Vec::with_capacity(128);
        match self.format {
            Format::Text => text::answer(&mut rendered, answer, call, policy)?,
            Format::Json => terminal::json_line(&mut rendered, answer)?,
        }
        Ok(rendered)
    }

    /// Reports a bad row. In JSON it is a denial, so that line N still answers row N.
    fn refuse(
        &self,
        fault: &InputError,
        policy: &Policy,
        out: &mut impl Write,
    ) -> std::io::Result<()> {
        let fault = fault.to_string();
        let reason = policy.redact(&fault);
        terminal::complain(&reason);
        if self.format == Format::Text {
            return Ok(());
        }
        let line =
            json!({"id": null, "decision": "deny", "rules": [], "reason": reason, "error": true});
        terminal::json_line(out, &line)
    }
}
