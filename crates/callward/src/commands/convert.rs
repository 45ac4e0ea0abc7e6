//! `callward convert`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use callward_formats::transcript::Recording;

use super::Exit;
use super::audit::reading::Reading;
use crate::folders::Here;
use crate::lookup::PolicyFlag;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings in any known format: files, folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    policy: PolicyFlag,
    /// Leave secrets in, so that the copy audits exactly as the original does
    #[arg(long, conflicts_with = "policy")]
    keep_secrets: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let policy = match args.keep_secrets {
        true => None,
        false => Some(args.policy.load(Path::new(&Here::find()?.cwd))?),
    };
    let convert = |Recording { conversation, .. }| {
        let shown = policy.as_ref().map(|policy| policy.redact_conversation(&conversation));
        let shown = shown.as_ref().unwrap_or(&conversation);
        let mut line = Vec::new();
        terminal::json_line(&mut line, shown).map(|()| (line, *shown != conversation))
    };
    let (mut reading, mut changed) = (Reading::new(policy.as_ref()), 0_u64);
    reading.each(args.paths, &mut terminal::plain(), &convert, |converted| {
        let (line, was_redacted) = converted.unwrap_or(Ok(Default::default()))?;
        changed += u64::from(was_redacted);
        Ok(line)
    })?;
    if changed > 0 {
        terminal::complain(format_args!(
            "redacted {changed} of {} conversations, which may now audit differently; \
             for an exact copy, pass --keep-secrets",
            reading.conversations
        ));
    }
    reading.exit()
}
