//! `callward allow`.

mod exception;
mod policy_text;

use std::env;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use callward_core::Outcome;
use callward_host::now_ms;
use callward_host::store::FileStore;
use callward_host::store::log::{self, Entry};

use super::Exit;
use super::log::{summary, write_reasons};
use crate::terminal::{self, safe};
use crate::{agents, folders};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("call").required(true))]
pub(crate) struct Args {
    /// The stopped call's id, as its denial and `callward log` give it
    #[arg(group = "call")]
    id: Option<String>,
    /// The call that was stopped last
    #[arg(long, group = "call")]
    last: bool,
    /// Add a narrow exception to the policy, instead of approving the call once
    #[arg(long)]
    always: bool,
    /// Who approves, for the log [default: $USER]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    agents::refuse_agent("approve a call")?;
    let state = folders::state()?;
    let is_wanted = |entry: &Entry| {
        entry.tool.is_some()
            && entry.decision != Outcome::Allow
            && (args.last || entry.id == args.id)
    };
    let entry = log::read(&state)?.into_iter().rfind(is_wanted);
    let entry = entry.context("the log has no such stopped call: see `callward log --stopped`")?;
    let mut out = terminal::styled();
    writeln!(out, "{}\n    in {}", summary(&entry, usize::MAX), safe(&entry.cwd))?;
    write_reasons(&mut out, &entry)?;
    // Nothing is allowed unless the user has been shown what.
    out.flush()?;
    let id =
        entry.id.as_deref().context("a locked rule denies this call, so it cannot be allowed")?;
    if args.always {
        let (file, exceptions) = exception::add(&entry, id)?;
        writeln!(out, "Added to the exceptions in {}:", safe(&file.to_string_lossy()))?;
        exceptions.iter().try_for_each(|exception| writeln!(out, "  - {}", safe(exception)))?;
    } else {
        ensure!(!entry.shadow, "shadow mode let this call run; --always adds an exception for it");
        let by = args.by.or_else(|| env::var("USER").ok()).unwrap_or_else(|| "the user".to_owned());
        let locked =
            FileStore::lock_logged(&entry)?.context("the call's conversation has ended")?;
        locked.approve(id, &by, now_ms())?;
        writeln!(
            out,
            "Approved once, for the next hour. Tell the agent to repeat the call unchanged."
        )?;
    }
    out.flush()?;
    Ok(Exit::Clean)
}
