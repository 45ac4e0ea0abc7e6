//! `callward allow`.

mod exception;
mod scope;

use std::collections::HashSet;
use std::env;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use callward_core::Outcome;
use callward_host::now_ms;
use callward_host::store::FileStore;
use callward_host::store::log::{self, Entry};
use callward_live::Exception;

use self::scope::Reach;
use super::Exit;
use super::log::{summary, time, write_reasons};
use crate::terminal::{self, Format, safe};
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
    /// Approve nothing, and list the stopped calls that wait for approval
    #[arg(long, group = "call", conflicts_with_all = ["always", "reach", "by"])]
    list: bool,
    /// Approve the same file, host or tool for the rest of the conversation
    #[arg(long, group = "reach", conflicts_with = "always")]
    conversation: bool,
    /// Approve this whole folder, for the rest of the conversation or --always
    #[arg(long, group = "reach", value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Approve this host, for the rest of the conversation or --always
    #[arg(long, group = "reach", value_name = "HOST")]
    host: Option<String>,
    /// Add an exception to the policy, so that the approval never ends
    #[arg(long)]
    always: bool,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Who approves, for the log [default: $USER]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let entries = log::read(&folders::state()?)?;
    if args.list {
        list(&entries, args.format)?;
        return Ok(Exit::Clean);
    }
    agents::refuse_agent("approve a call")?;
    let is_wanted = |entry: &Entry| {
        entry.tool.is_some()
            && entry.decision != Outcome::Allow
            && (args.last || entry.id == args.id)
    };
    let entry = entries.into_iter().rfind(is_wanted);
    let entry = entry.context("the log has no such stopped call: see `callward log --stopped`")?;
    let mut out = terminal::styled();
    writeln!(out, "{}\n    in {}", summary(&entry, usize::MAX), safe(&entry.cwd))?;
    write_reasons(&mut out, &entry)?;
    // Nothing is allowed unless the user has been shown what.
    out.flush()?;
    let id =
        entry.id.as_deref().context("a locked rule denies this call, so it cannot be allowed")?;
    let reach = match (args.folder, args.host) {
        (Some(folder), _) => Some(Reach::Folder(std::path::absolute(folder)?)),
        (_, Some(host)) => Some(Reach::Host(host)),
        _ => args.conversation.then_some(Reach::Target),
    };
    if args.always || reach.is_some() {
        exception::refuse_locked(&entry)?;
    }
    if args.always {
        let (file, exceptions) = exception::add(&entry, id, reach.as_ref())?;
        writeln!(out, "Added to the exceptions in {}:", safe(&file.to_string_lossy()))?;
        exceptions.iter().try_for_each(|exception| writeln!(out, "  - {}", safe(exception)))?;
        out.flush()?;
        return Ok(Exit::Clean);
    }
    ensure!(!entry.shadow, "shadow mode let this call run; --always adds an exception for it");
    let locked = FileStore::lock_logged(&entry)?.context("the call's conversation has ended")?;
    if let Some(reach) = reach {
        let tool = entry.tool.as_deref().unwrap_or_default();
        let lifted = entry.objections.iter().map(|objection| {
            Ok(Exception {
                rule: objection.rule.clone(),
                scope: reach.scope(objection, tool, None)?,
            })
        });
        let exceptions = lifted.collect::<Result<Vec<_>>>()?;
        let is_whole = exceptions.iter().all(|it| !it.scope.contains("[redacted"));
        ensure!(
            is_whole,
            "the log hides what this call is about, as it has a secret in it: approve it once"
        );
        locked.except(id, exceptions.clone())?;
        writeln!(out, "Approved for the rest of this conversation:")?;
        for Exception { rule, scope } in &exceptions {
            writeln!(out, "  - {}, {}", safe(rule), safe(scope))?;
        }
    } else {
        let by = args.by.or_else(|| env::var("USER").ok()).unwrap_or_else(|| "the user".to_owned());
        locked.approve(id, &by, now_ms())?;
        writeln!(
            out,
            "Approved once, for the next hour. Tell the agent to repeat the call unchanged."
        )?;
    }
    out.flush()?;
    Ok(Exit::Clean)
}

/// Prints the asks of each conversation in which the log has a stopped call, oldest first.
fn list(entries: &[Entry], format: Format) -> Result<()> {
    let (mut seen, mut asks) = (HashSet::new(), Vec::new());
    for entry in entries.iter().filter(|entry| entry.id.is_some() && !entry.shadow) {
        if seen.insert((&entry.source, &entry.conversation, &entry.stored_as))
            && let Some(locked) = FileStore::lock_logged(entry)?
        {
            asks.extend(locked.asks()?.into_iter().map(|ask| (ask, entry)));
        }
    }
    asks.sort_by_key(|(ask, _)| ask.time_ms);
    let mut out = terminal::styled();
    if asks.is_empty() && format == Format::Text {
        writeln!(out, "No call waits for approval.")?;
    }
    for (ask, Entry { source, conversation, .. }) in asks {
        if format == Format::Json {
            let mut line = serde_json::to_value(ask)?;
            (line["source"], line["conversation"]) =
                (source.as_str().into(), conversation.as_str().into());
            terminal::json_line(&mut out, &line)?;
        } else {
            let call = Entry { tool: Some(ask.tool), arguments: ask.arguments, ..Entry::default() };
            let (time, rules) = (time(ask.time_ms).strftime("%F %TZ"), ask.rules.join(", "));
            writeln!(
                out,
                "{}  {time}  {}  {}\n    {}",
                ask.id,
                safe(source),
                summary(&call, 160),
                safe(&rules)
            )?;
        }
    }
    Ok(out.flush()?)
}
