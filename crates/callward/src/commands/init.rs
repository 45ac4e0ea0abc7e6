//! `callward init`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use callward_core::Policy;
use callward_host::{lookup, users_file};
use clap::builder::PossibleValuesParser;

use super::Exit;
use crate::folders::{self, Here};
use crate::terminal::{self, safe};
use crate::trust;

/// The JSON Schema that editors read. It is kept beside the policy, so that it needs no network.
const SCHEMA_FILE: &str = "callward.schema.json";
const SCHEMA: &str = include_str!("init/callward.schema.json");
const GUARD: &str = "guard a coding agent with `callward install`";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The built-in pack to start from
    #[arg(long, default_value = "balanced", value_parser = PossibleValuesParser::new(Policy::packs()))]
    pack: String,
    /// Add a team's rules: on branches, hooks, production, publishing, dependencies and tests
    #[arg(long)]
    team: bool,
    /// Start a policy for a customer-facing agent
    #[arg(long, conflicts_with_all = ["team", "user"])]
    support: bool,
    /// Write only the schema for editors, as this release has it, and leave the policy alone
    #[arg(long, conflicts_with_all = ["team", "support", "pack"])]
    schema: bool,
    /// Write your own policy, which holds in every project, and not this project's
    #[arg(long)]
    user: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let here = Here::find()?;
    let project = folders::project(Path::new(&here.cwd));
    let file = if args.user { lookup::user_file()? } else { lookup::file_in(project) };
    let (schema, mut out) = (file.with_file_name(SCHEMA_FILE), terminal::styled());
    if args.schema {
        ensure!(!schema.is_symlink(), "{} is a link, and is left as it is", schema.display());
        users_file::replace(&schema, SCHEMA)?;
        writeln!(out, "Wrote {}.", safe(&schema.to_string_lossy()))?;
        return Ok(out.flush().map(|()| Exit::Clean)?);
    }
    let (starter, next) = match args {
        Args { support: true, .. } => {
            (include_str!("init/support.yaml"), "try it on past chats with `callward audit`")
        }
        Args { team: true, .. } => (include_str!("init/team.yaml"), GUARD),
        _ => (include_str!("init/starter.yaml"), GUARD),
    };
    let starter = starter.replace("PACK", &args.pack);
    let starter = format!("# yaml-language-server: $schema=./{SCHEMA_FILE}\n{starter}");
    let created =
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::File::create_new(&file));
    if created.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
        bail!("{} exists already, and is left as it is", file.display());
    }
    let written = created.and_then(|mut created| {
        // Half a policy would stop every call, so none is left behind.
        created.write_all(starter.as_bytes()).inspect_err(|_| drop(fs::remove_file(&file)))
    });
    written.with_context(|| format!("cannot write {}", file.display()))?;
    // A cloned repository could have put a link there.
    if schema.symlink_metadata().is_err() {
        users_file::replace(&schema, SCHEMA)?;
    }
    writeln!(out, "Wrote {}, with {SCHEMA_FILE} for your editor.", safe(&file.to_string_lossy()))?;
    if !args.user {
        trust::grant(project)?;
        writeln!(
            out,
            "This project is now trusted: its policy may loosen yours (`callward trust --revoke` undoes that)."
        )?;
    }
    writeln!(out, "Next: edit it, run `callward test`, and {next}.")?;
    out.flush()?;
    Ok(Exit::Clean)
}
