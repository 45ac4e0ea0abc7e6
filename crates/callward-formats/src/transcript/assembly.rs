//! Joins the records of a log or a trace into conversations. It sees the records in order.

use std::sync::Arc;

use callward_core::Conversation;

use super::Recording;
use super::format::{self, Content, Entry, Span, Traces};
use super::log::Log;
use super::source::Piece;
use crate::input::{InputError, Record};

/// The most bytes of records that one conversation of a log is made from.
const MAX_LOG: usize = 1 << 30;

/// The most lines that are kept for a conversation which has yet to start, or for a file's traces.
const MAX_UNREAD: usize = 100;

/// Where a record was, and its size.
pub(super) struct Origin {
    pub(super) file: Arc<str>,
    pub(super) line: u64,
    pub(super) size: usize,
    number: u64,
    pub(super) array: Option<u64>,
}

impl Origin {
    /// `conversation` as a recording that starts here.
    pub(super) fn recording(&self, mut conversation: Conversation, lines: Vec<u64>) -> Recording {
        if conversation.id.is_empty() {
            conversation.id = format!("{}#{}", self.file, self.number);
        }
        Recording { conversation, file: self.file.clone(), start: self.line, lines }
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(&self.file, Some(self.line), cause)
    }
}

/// A piece, taken as far as it can go without the pieces around it.
pub(super) enum Step<T> {
    Whole(Vec<Result<T, InputError>>),
    Entries(Origin, Vec<Entry>),
    /// The stub of a record of a log, and the whole record after it.
    Torn(InputError, Origin, Vec<Entry>),
    Spans(Origin, Vec<Span>),
    Unknown {
        origin: Origin,
        has_type: bool,
        lookalikes: Vec<Option<String>>,
    },
    Error(InputError),
    EndOfFile,
}

impl<T> Step<T> {
    /// Parses `piece`, and applies `work` to the conversations that it holds whole.
    pub(super) fn new(piece: Piece, work: &impl Fn(Recording) -> T) -> Self {
        let record = match piece {
            Piece::Record(record) => record,
            Piece::Error(error) => return Self::Error(error),
            Piece::EndOfFile => return Self::EndOfFile,
        };
        let content = format::detect(&record);
        let after_stub = content.is_err().then(|| format::after_stub(&record)).flatten();
        let Record { file, line, number, array, text } = record;
        let origin = Origin { file, line, size: text.len(), number, array };
        drop(text);
        let finish = |conversation: Result<_, String>| {
            let conversation = conversation.map_err(|cause| origin.error(cause))?;
            Ok(work(origin.recording(conversation, Vec::new())))
        };
        match content {
            Ok(Content::Conversations(all)) => Self::Whole(all.into_iter().map(finish).collect()),
            Ok(Content::Entries(entries)) => Self::Entries(origin, entries),
            Ok(Content::Spans(spans)) => Self::Spans(origin, spans),
            Ok(Content::Unknown { has_type, lookalikes }) => {
                Self::Unknown { origin, has_type, lookalikes }
            }
            Err(error) => match after_stub {
                Some(entries) => Self::Torn(error, origin, entries),
                None => Self::Error(error),
            },
        }
    }
}

/// A result, or a conversation that was only now completed and has yet to be worked on.
pub(super) enum Output<T> {
    Done(Result<T, InputError>),
    Assembled(Box<Recording>),
}

impl<T> Output<T> {
    pub(super) fn finish(self, work: &impl Fn(Recording) -> T) -> Result<T, InputError> {
        match self {
            Self::Done(result) => result,
            Self::Assembled(recording) => Ok(work(*recording)),
        }
    }
}

impl<T> From<Result<Recording, InputError>> for Output<T> {
    fn from(recording: Result<Recording, InputError>) -> Self {
        recording.map_or_else(|error| Self::Done(Err(error)), |it| Self::Assembled(Box::new(it)))
    }
}

/// What is unfinished in the file being read.
#[derive(Default)]
pub(super) struct Assembly {
    log: Option<Log>,
    traces: Traces,
    /// The first of a run of records in no known format, and the run's length.
    unknown: Option<(Origin, u64)>,
    /// The lines of the records that could not be read while no log was open.
    unread_lines: Vec<u64>,
}

impl Assembly {
    /// Takes the next step, and adds whatever that completes to `outputs`.
    pub(super) fn push<T>(&mut self, step: Step<T>, outputs: &mut Vec<Output<T>>) {
        if !matches!(step, Step::Unknown { .. })
            && let Some((origin, count)) = self.unknown.take()
        {
            outputs.push(Err(origin.error(format::unknown(count))).into());
        }
        match step {
            Step::Whole(results) => {
                self.end_log(outputs);
                self.unread_lines.clear();
                outputs.extend(results.into_iter().map(Output::Done));
            }
            Step::Entries(origin, entries) => self.extend_log(origin, entries, outputs),
            Step::Torn(error, origin, entries) => {
                self.push(Step::Error(error), outputs);
                self.extend_log(origin, entries, outputs);
            }
            Step::Spans(origin, spans) => {
                let finished = self.traces.add(origin, spans);
                self.end_traces(finished, outputs);
            }
            Step::Unknown { origin, has_type, lookalikes } => match &mut self.log {
                // Each release of a coding agent adds new types of record for its own bookkeeping.
                Some(log) if has_type && log.has_bookkeeping => {
                    log.pass_over(origin.line, lookalikes);
                }
                _ => {
                    self.lose(origin.line);
                    self.unknown.get_or_insert((origin, 0)).1 += 1;
                }
            },
            Step::Error(error) => {
                error.line.into_iter().for_each(|line| self.lose(line));
                outputs.push(Err(error).into());
            }
            Step::EndOfFile => {
                self.end_log(outputs);
                let finished = std::mem::take(&mut self.traces).finish();
                self.end_traces(finished, outputs);
                self.unread_lines.clear();
            }
        }
    }

    /// Notes that the record on `line` could not be read.
    fn lose(&mut self, line: u64) {
        match &mut self.log {
            Some(log) => log.lose(line),
            None if self.unread_lines.len() < MAX_UNREAD => self.unread_lines.push(line),
            None => {}
        }
    }

    fn extend_log<T>(&mut self, origin: Origin, entries: Vec<Entry>, outputs: &mut Vec<Output<T>>) {
        let (line, size) = (origin.line, origin.size);
        if let Some(log) = &mut self.log {
            if log.size > MAX_LOG {
                let cause = "a conversation is over the limit of 1 GiB, and is cut in two here";
                outputs.push(Err(origin.error(cause)).into());
                log.lose(line);
                self.end_log(outputs);
                self.lose(line);
            } else if entries.first().is_some_and(|entry| log.ends_before(&origin, entry)) {
                self.end_log(outputs);
            }
        }
        let start = || Log::new(origin, std::mem::take(&mut self.unread_lines));
        self.log.get_or_insert_with(start).add(entries, line, size);
    }

    fn end_log<T>(&mut self, outputs: &mut Vec<Output<T>>) {
        outputs.extend(self.log.take().into_iter().flat_map(Log::finish).map(Output::from));
    }

    /// Spans come in any order, so an unread record may have belonged to any of the `finished`.
    fn end_traces<T>(
        &self,
        finished: impl IntoIterator<Item = Result<Recording, InputError>>,
        outputs: &mut Vec<Output<T>>,
    ) {
        for mut trace in finished {
            if let Ok(recording) = &mut trace {
                recording.conversation.unread_lines.clone_from(&self.unread_lines);
            }
            outputs.push(trace.into());
        }
    }
}
