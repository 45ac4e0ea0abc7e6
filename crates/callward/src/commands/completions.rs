//! `callward completions`.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit};
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to complete in; for bash, add `source <(callward completions bash)` to ~/.bashrc
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "callward", &mut script);
    let mut out = terminal::plain();
    out.write_all(&script)?;
    out.flush()?;
    Ok(Exit::Clean)
}
