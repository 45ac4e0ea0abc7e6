//! `callward trust`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use callward_core::Rule;

use super::Exit;
use crate::lookup::PolicyFlag;
use crate::terminal::{self, safe};
use crate::{folders, trust};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder in the project
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Stop trusting it
    #[arg(long)]
    revoke: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let folder = args
        .folder
        .canonicalize()
        .with_context(|| format!("cannot find {}", args.folder.display()))?;
    let project = folders::project(&folder);
    let name = project.to_string_lossy();
    let mut out = terminal::styled();
    if args.revoke {
        trust::revoke(project)?;
        writeln!(out, "The policy of {} can now only tighten yours.", safe(&name))?;
    } else {
        let untrusted = PolicyFlag::default().find_guarded(project)?.policy;
        trust::grant(project)?;
        writeln!(out, "The policy of {} can now loosen yours.", safe(&name))?;
        for granted in untrusted.ignored() {
            writeln!(out, "  now in force: {}", safe(granted))?;
        }
        let trusted = PolicyFlag::default().find_guarded(project)?.policy;
        let kept: HashSet<_> = trusted.rules().iter().map(Rule::id).collect();
        let ids = untrusted.rules().iter().map(Rule::id);
        let lost: Vec<_> =
            ids.filter(|id| !kept.contains(id.trim_start_matches("project:"))).collect();
        if !lost.is_empty() {
            writeln!(out, "  no longer in force: {}", safe(&lost.join(", ")))?;
        }
    }
    out.flush()?;
    Ok(Exit::Clean)
}
