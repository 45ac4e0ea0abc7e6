//! Going through recordings, with progress and errors on standard error.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use callward_core::Policy;
use callward_formats::input::{self, InputError, STACK};
use callward_formats::transcript::{self, Recording, Source};

use crate::commands::Exit;
use crate::terminal;

pub(super) const CANNOT_WRITE: &str = "cannot write the output";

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

    /// Applies `work` to each conversation on all cores. Then, in order, `take` is given each
    /// result or error, and what it returns is written to `out`.
    pub(crate) fn each<T: Send>(
        &mut self,
        paths: Vec<PathBuf>,
        out: &mut dyn Write,
        work: &(impl Fn(Recording) -> T + Sync),
        mut take: impl FnMut(Result<T, InputError>) -> io::Result<Vec<u8>>,
    ) -> Result<()> {
        for (count, first) in paths.iter().filter_map(|path| transcript::count_skipped(path)) {
            let others =
                if count > 1 { format!(", with {} more", count - 1) } else { String::new() };
            let cause = format!("skipped{others}: in a folder, only recordings' endings are read");
            terminal::complain(self.redact(InputError::new(&input::name(&first), None, cause)));
        }
        let progress = terminal::progress("conversations", None);
        if !progress.is_hidden() {
            progress.enable_steady_tick(Duration::from_millis(100));
        }
        let shares_screen = io::stdout().is_terminal();
        let sources = paths.into_iter().map(Source::Path).collect();
        let write = |result: Result<T, InputError>| {
            let result = result.map_err(|error| self.redact(error));
            if let Err(error) = &result {
                self.errors += 1;
                progress.suspend(|| terminal::complain(error));
            } else {
                self.conversations += 1;
                progress.inc(1);
            }
            let text = take(result)?;
            if shares_screen && !text.is_empty() {
                progress.suspend(|| out.write_all(&text).and_then(|()| out.flush()))
            } else {
                out.write_all(&text)
            }
        };
        // The cores go on with the next round while this thread writes. A round of one
        // conversation is judged on the reading thread.
        let written = thread::scope(|scope| {
            let (sender, rounds) = mpsc::sync_channel(0);
            let mut all = transcript::read_all(sources, work);
            let read = move || all.try_for_each(|round| sender.send(round));
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, read)?;
            rounds.into_iter().flatten().try_for_each(write)
        });
        progress.finish_and_clear();
        written.and_then(|()| out.flush()).context(CANNOT_WRITE)
    }

    fn redact(&self, error: InputError) -> InputError {
        let Some(policy) = self.policy else { return error };
        InputError::new(&policy.redact(&error.file), error.line, policy.redact(&error.cause))
    }

    /// How the reading ended. Finding nothing at all is an error, never a clean result.
    pub(crate) fn exit(&self) -> Result<Exit> {
        ensure!(self.conversations + self.errors > 0, "the input holds no conversations");
        Ok(if self.errors > 0 { Exit::Failed } else { Exit::Clean })
    }
}
