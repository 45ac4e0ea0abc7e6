//! `callward undo`.

use std::collections::HashSet;
use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};
use callward_core::Policy;
use callward_host::copies::{self, Manifest, Saved, Saving, Standing};
use callward_host::folders;
use indicatif::HumanBytes;
use serde_json::json;

use super::Exit;
use super::log::time;
use crate::terminal::{self, DOUBT, FAINT, Format, GOOD, safe};

/// How many of a call's files the list names.
const NAMED: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Put back the files saved for the call with this id [default: list what is saved]
    #[arg(group = "call")]
    id: Option<String>,
    /// Put back the files saved for the latest such call in this project
    #[arg(long, group = "call")]
    last: bool,
    /// Also replace files that have changed since the call, without asking
    #[arg(long, requires = "call")]
    force: bool,
    /// List what is saved in every project
    #[arg(long, conflicts_with = "call")]
    all: bool,
    /// How to print the list
    #[arg(long, value_enum, default_value_t, conflicts_with = "call")]
    format: Format,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let cwd = env::current_dir().context("cannot find the working directory")?;
    let project = folders::project(&cwd);
    let names = Names { project, policy: Policy::pack("permissive")? };
    let mut calls = Vec::new();
    for saved in copies::list()? {
        if args.id.as_ref().is_some_and(|id| *id != saved.id) {
            continue;
        }
        let manifest = saved.manifest()?;
        // Outside a repository, the project is wherever the agent was started.
        let is_here = Path::new(&manifest.workspace).canonicalize().is_ok_and(|it| {
            it == project
                || (project == cwd
                    && cwd.starts_with(&it)
                    && folders::home().is_ok_and(|home| !home.starts_with(it)))
        });
        if args.id.is_some() || args.all || (is_here && !(args.last && manifest.is_undo)) {
            if args.last || args.id.is_some() {
                return put_back(&saved, &manifest, args.force, &names);
            }
            calls.push((saved, manifest));
        }
    }
    anyhow::ensure!(
        !args.last && args.id.is_none(),
        "nothing is saved for such a call: see `callward undo --all`"
    );
    list(&calls, args.format, &names)?;
    Ok(Exit::Clean)
}

/// How paths are shown: redacted, and from the project if they are in it.
struct Names<'a> {
    project: &'a Path,
    policy: Policy,
}

impl Names<'_> {
    fn whole(&self, path: &Path) -> String {
        self.policy.redact(&path.to_string_lossy()).into_owned()
    }

    fn short(&self, path: &Path) -> String {
        safe(&self.whole(path.strip_prefix(self.project).unwrap_or(path))).into_owned()
    }
}

fn list(calls: &[(Saved, Manifest)], format: Format, names: &Names) -> Result<()> {
    let mut out = terminal::styled();
    for (saved, Manifest { workspace, call, files, .. }) in calls.iter().rev() {
        let (id, time) = (&saved.id, time(saved.time_ms));
        if format == Format::Json {
            let files: Vec<_> = files.iter().map(|file| names.whole(&file.path())).collect();
            let (time, workspace) = (time.to_string(), names.whole(Path::new(workspace)));
            let line = json!({"id": id, "time": time, "workspace": workspace, "call": call, "bytes": saved.bytes, "files": files});
            terminal::json_line(&mut out, &line)?;
            continue;
        }
        writeln!(out, "{}  {FAINT}{}{FAINT:#}  {}", safe(id), time.strftime("%F %TZ"), safe(call))?;
        let named: Vec<_> =
            files.iter().take(NAMED).map(|file| names.short(&file.path())).collect();
        let more = files.len().checked_sub(NAMED).filter(|more| *more > 0);
        let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
        writeln!(
            out,
            "    {}{more} {FAINT}({}){FAINT:#}",
            named.join(", "),
            HumanBytes(saved.bytes)
        )?;
    }
    match (format, calls.is_empty()) {
        (Format::Json, _) => {}
        (_, true) => writeln!(out, "Nothing is saved here.")?,
        (_, false) => {
            writeln!(out, "`callward undo ID` or `callward undo --last` puts a call's files back.")?
        }
    }
    Ok(out.flush()?)
}

fn put_back(saved: &Saved, manifest: &Manifest, force: bool, names: &Names) -> Result<Exit> {
    let mut out = terminal::styled();
    writeln!(out, "{}", safe(&manifest.call))?;
    let (mut exit, mut replaced, mut intact) = (Exit::Clean, Saving::default(), 0);
    let mut due = Vec::new();
    for (number, file) in manifest.files.iter().enumerate() {
        let (path, standing) = (file.path(), saved.standing(file, number));
        let name = names.short(&path);
        if standing == Standing::Intact {
            intact += 1;
        } else if standing == Standing::Changed && !force && !agrees(&mut out, &name)? {
            writeln!(
                out,
                "  {DOUBT}left{DOUBT:#}     {name}: it has changed since; --force replaces it"
            )?;
            exit = Exit::Stopped;
        } else {
            if !path.is_dir() {
                let kept = replaced.save(&path, &|_| true, |_| HashSet::new(), true);
                kept.context("nothing is put back, as what it would replace cannot be saved: move that away first")?;
            }
            due.push((number, file, name));
        }
    }
    let undone =
        replaced.keep(&manifest.workspace, || format!("callward undo {}", saved.id), true)?;
    for (number, file, name) in due {
        match saved.restore(file, number) {
            Ok(()) => writeln!(out, "  {GOOD}put back{GOOD:#} {name}")?,
            Err(error) => {
                terminal::complain(format_args!("{error:#}"));
                exit = Exit::Failed;
            }
        }
    }
    if intact > 0 {
        writeln!(out, "  {intact} of the saved files were still as they had been")?;
    }
    if let Some(undone) = undone {
        undone.finish()?;
        writeln!(
            out,
            "What this replaced is saved too: `callward undo {}` brings it back.",
            undone.id
        )?;
    }
    out.flush()?;
    Ok(exit)
}

/// Asks whether to replace a file. With nobody there, the answer is no.
fn agrees(out: &mut impl Write, name: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    write!(out, "{name} has changed since the call. Replace it? [y/N] ")?;
    out.flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
