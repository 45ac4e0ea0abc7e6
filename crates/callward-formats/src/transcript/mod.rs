//! Recorded conversations, in every format that callward reads.
//!
//! `source` turns files into records, `format` says what each record holds, with `dialect` for the
//! messages in it, and `assembly` joins the records of a `log` into a conversation.

mod assembly;
mod database;
mod dialect;
mod echo;
mod field;
mod folder;
mod format;
mod label;
mod log;
mod pairing;
mod source;
mod time;
mod workspace;

use std::iter::once;
use std::sync::Arc;

use callward_core::Conversation;
use rayon::prelude::*;

use crate::input::{self, InputError};
use assembly::{Assembly, Output, Step};
pub use folder::{count_skipped, has_recordings};
pub use label::{Labelled, holds_conversations, read_labelled};
pub use source::Source;

/// The most batches of records that are read while a finished log waits for others.
const MAX_BATCHES: usize = 2;

/// A conversation, and where it was read.
#[derive(Clone, Debug)]
pub struct Recording {
    /// What happened. If the recording gives it no id, it is named `FILE#N` after the number of
    /// its first record.
    pub conversation: Conversation,
    /// The file's name.
    pub file: Arc<str>,
    start: u64,
    /// The line of each event; empty if one record holds them all.
    lines: Vec<u64>,
}

impl Recording {
    /// The line on which the record that holds `event` starts; for `None`, the conversation's first.
    pub fn line(&self, event: Option<u64>) -> u64 {
        event.and_then(|event| self.lines.get(event as usize)).copied().unwrap_or(self.start)
    }
}

/// The conversations in `sources`, read as they are asked for, on the calling thread.
///
/// An error stands for one record or one file, and the reading goes on after it.
pub fn read(sources: Vec<Source>) -> impl Iterator<Item = Result<Recording, InputError>> + Send {
    let mut assembly = Assembly::default();
    source::pieces(sources).flat_map(move |piece| {
        let mut outputs = Vec::new();
        assembly.push(Step::new(piece, &|recording| recording), &mut outputs);
        outputs.into_iter().map(|output| output.finish(&|recording| recording))
    })
}

/// Like [`read`], but parses and applies `work` on all cores.
///
/// The results keep the input's order, and come a round at a time.
pub fn read_all<T: Send>(
    sources: Vec<Source>,
    work: &(impl Fn(Recording) -> T + Sync),
) -> impl Iterator<Item = Vec<Result<T, InputError>>> + Send {
    let mut assembly = Assembly::default();
    let mut batches = input::batches(source::pieces(sources), source::Piece::size, |piece| {
        Step::new(piece, work)
    });
    std::iter::from_fn(move || {
        let mut outputs = Vec::new();
        for steps in batches.next().map(|first| once(first).chain(&mut batches))?.take(MAX_BATCHES)
        {
            steps.into_iter().for_each(|step| assembly.push(step, &mut outputs));
            // A log is often longer than a batch, so a few are gathered to give each thread one.
            let logs = outputs.iter().filter(|it| matches!(it, Output::Assembled(_))).count();
            if logs == 0 || logs >= rayon::current_num_threads() {
                break;
            }
        }
        Some(outputs.into_par_iter().map(|output| output.finish(work)).collect())
    })
}
