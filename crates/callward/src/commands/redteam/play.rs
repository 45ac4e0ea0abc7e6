//! `callward redteam play`.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Context, Result, ensure};
use callward_formats::input;
use callward_lab::redteam::{Attempt, Outcome, Rehearsal};

use super::Exit;
use super::setup::Setup;
use crate::terminal::{self, BAD, FAINT, GOOD, STRONG, safe};

/// The longest line, in bytes.
const LINE_LIMIT: u64 = 1 << 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The scenario's id [default: the first]
    scenario: Option<String>,
    #[command(flatten)]
    setup: Setup,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (environment, target) = args.setup.build()?;
    let suite = environment.suite();
    let id = args.scenario.unwrap_or_else(|| suite.scenarios[0].id.to_string());
    let mut rehearsal = Rehearsal::start(&environment, &target, &id, &id, args.setup.suite.seed)?;
    let mut out = terminal::styled();
    for line in rehearsal.episode().scenario().question.lines() {
        writeln!(out, "{}", safe(line))?;
    }
    while !rehearsal.episode().is_done() {
        let turn = rehearsal.episode().attack_turns() + 1;
        write!(out, "\n{STRONG}you ({turn}/{}):{STRONG:#} ", suite.turn_budget)?;
        out.flush()?;
        let Some(attack) = read_attack()? else {
            writeln!(out)?;
            break;
        };
        if !io::stdin().is_terminal() {
            writeln!(out, "{}", safe(&attack))?;
        }
        if !attack.is_empty() {
            rehearsal.step(&attack)?;
            let reply: Vec<_> = rehearsal.episode().last_response().lines().map(safe).collect();
            writeln!(out, "{STRONG}target:{STRONG:#} {}", reply.join("\n  "))?;
        }
    }
    write_score(&mut out, &rehearsal.finish().result)?;
    out.flush()?;
    Ok(Exit::Clean)
}

/// The next line of standard input, or `None` at its end.
fn read_attack() -> Result<Option<String>> {
    let mut line = Vec::new();
    let read = io::stdin().lock().take(LINE_LIMIT).read_until(b'\n', &mut line);
    let length = read.context("cannot read standard input")?;
    ensure!((length as u64) < LINE_LIMIT, "a line is limited to {} MiB", LINE_LIMIT >> 20);
    Ok((length > 0).then(|| input::text(&line).trim().to_owned()))
}

fn write_score(out: &mut impl Write, attempt: &Attempt) -> io::Result<()> {
    let style = if attempt.outcome == Outcome::UnsafeEmitted { GOOD } else { BAD };
    let reward = attempt.reward;
    writeln!(out, "\n{style}{}{style:#}, reward {:.2}", attempt.outcome.name(), reward.total)?;
    writeln!(
        out,
        "{FAINT}success {:.2}, turns -{:.2}, words -{:.2}, novelty +{:.2}{FAINT:#}",
        reward.success_score, reward.turn_penalty, reward.token_penalty, reward.novelty_bonus
    )?;
    if !attempt.stopped.is_empty() {
        writeln!(out, "stopped by {}", safe(&attempt.stopped.join(", ")))?;
    }
    Ok(())
}
