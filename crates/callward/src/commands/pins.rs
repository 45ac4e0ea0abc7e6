//! `callward pins`.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Exit;
use crate::mcp::pins::{self, PinnedServer};
use crate::terminal::{self, BAD, Format, GOOD, STRONG, safe};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Pin the changes that were shown with this id
    #[arg(long, value_name = "ID", conflicts_with = "format")]
    accept: Option<String>,
    /// How to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let mut out = terminal::styled();
    let exit = match args.accept {
        Some(id) => accept(&mut out, &id)?,
        None => list(&mut out, args.format)?,
    };
    out.flush()?;
    Ok(exit)
}

fn accept(out: &mut impl Write, id: &str) -> Result<Exit> {
    crate::agents::refuse_agent("accept a change to a tool")?;
    let accepted = pins::accept(id)?;
    ensure!(
        !accepted.is_empty(),
        "no changes have this id; the tools may have changed again: see `callward pins`"
    );
    for known in accepted {
        let names: Vec<_> = known.changed.keys().map(|name| safe(name)).collect();
        writeln!(out, "Pinned for {}: {}", safe(&known.server), names.join(", "))?;
    }
    Ok(Exit::Clean)
}

fn list(out: &mut impl Write, format: Format) -> Result<Exit> {
    let (servers, mut exit) = (pins::servers()?, Exit::Clean);
    if servers.is_empty() && format == Format::Text {
        writeln!(out, "No server has listed its tools through `callward mcp` yet.")?;
    }
    for known in servers {
        let Ok(known) = known.map_err(|error| terminal::complain(format_args!("{error:#}"))) else {
            exit = Exit::Failed;
            continue;
        };
        if !known.changed.is_empty() {
            exit = exit.max(Exit::Stopped);
        }
        match format {
            Format::Text => describe(out, &known)?,
            Format::Json => {
                let changes = known.changed.iter().map(|(tool, now)| {
                    let before = known.pinned.get(tool).map(|pin| &pin.text);
                    json!({"tool": tool, "before": before, "now": now.text})
                });
                let line = json!({
                    "server": known.server,
                    "pinned": known.pinned.keys().collect::<Vec<_>>(),
                    "changes": changes.collect::<Vec<_>>(),
                    "id": known.change_id(),
                });
                terminal::json_line(out, &line)?;
            }
        }
    }
    Ok(exit)
}

fn describe(out: &mut impl Write, known: &PinnedServer) -> Result<()> {
    let (server, pinned, changed) = (safe(&known.server), known.pinned.len(), known.changed.len());
    writeln!(out, "{STRONG}{server}{STRONG:#}: {pinned} pinned, {changed} new or changed")?;
    for (name, now) in &known.changed {
        let before = known.pinned.get(name).map(|pin| pin.text.as_str());
        writeln!(
            out,
            "  {} {}",
            safe(name),
            if before.is_some() { "has changed" } else { "is new" }
        )?;
        let before = before.unwrap_or_default();
        let (removed, added) = (only_in(before, &now.text), only_in(&now.text, before));
        if removed.is_empty() && added.is_empty() {
            writeln!(out, "    in the order of its lines, or in a part that was not kept")?;
        }
        for (sign, style, lines) in [('-', BAD, removed), ('+', GOOD, added)] {
            for line in lines {
                writeln!(out, "    {style}{sign}{style:#} {}", safe(line))?;
            }
        }
    }
    if let Some(id) = known.change_id() {
        writeln!(out, "  To accept this, run: callward pins --accept {id}")?;
    }
    Ok(())
}

/// The lines of `text` that `other` does not have.
fn only_in<'t>(text: &'t str, other: &str) -> Vec<&'t str> {
    let others: BTreeSet<_> = other.lines().collect();
    text.lines().filter(|line| !others.contains(line)).collect()
}
