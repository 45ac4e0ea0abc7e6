//! Going through recordings, with progress and errors on standard error.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use callward_core::Policy;
use callward_formats::input::InputError;
use callward_formats::transcript::{self, Recording, Source};

use crate::commands::Exit;
use crate::terminal;

/// What has been read so far.
pub(crate) struct Reading<'p> {
    /// Knows the secrets to keep out of error messages.
    policy: Option<&'p Policy>,
    pub(crate) conversations: u64,
    pub(crate) errors: u64,
}

impl<'p> Reading<'p> {
    pub(crate) fn new(policy: Option<&'p Policy>) -> Self {
        Self { policy, conversations: 0, errors: 0 }
    }

    /// Applies `work` to each conversation on all cores, and gives the results to `write` in order.
    pub(crate) fn each<T: Send>(
        &mut self,
        paths: Vec<PathBuf>,
        work: &(impl Fn(Recording) -> T + Sync),
        mut write: impl FnMut(Result<T, &InputError>) -> io::Result<()>,
    ) -> Result<()> {
        let progress = terminal::progress("conversations", None);
        let shares_screen = io::stdout().is_terminal();
        let sources = paths.into_iter().map(Source::Path).collect();
        let written = transcript::read_all(sources, work).try_for_each(|result| match result {
            Ok(result) => {
                self.conversations += 1;
                progress.inc(1);
                if shares_screen {
                    progress.suspend(|| write(Ok(result)))
                } else {
                    write(Ok(result))
                }
            }
            Err(mut error) => {
                self.errors += 1;
                if let Some(policy) = self.policy {
                    error.file = policy.redact(&error.file).into_owned();
                    error.cause = policy.redact(&error.cause).into_owned();
                }
                progress.suspend(|| terminal::complain(&error));
                write(Err(&error))
            }
        });
        progress.finish_and_clear();
        written.context("cannot write the output")
    }

    /// How the reading ended. Finding nothing at all is an error, never a clean result.
    pub(crate) fn exit(&self) -> Result<Exit> {
        ensure!(self.conversations + self.errors > 0, "the input holds no conversations");
        Ok(if self.errors > 0 { Exit::Failed } else { Exit::Clean })
    }
}
