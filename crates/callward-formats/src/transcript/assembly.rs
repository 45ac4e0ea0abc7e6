//! Joins the records of a log or a trace into conversations. It sees the records in order.

use std::collections::HashSet;
use std::sync::Arc;

use callward_core::{Conversation, Event};

use super::format::{self, Content, Entry, Span, Traces};
use super::source::Piece;
use super::{Recording, pairing};
use crate::input::{InputError, Record};

/// The most bytes of records that one conversation of a log is made from.
const MAX_LOG: usize = 1 << 30;

/// Where a record was, and its size.
pub(super) struct Origin {
    pub(super) file: Arc<str>,
    pub(super) line: u64,
    pub(super) size: usize,
    number: u64,
    array: Option<u64>,
}

impl Origin {
    /// `conversation` as a recording that starts here.
    fn recording(&self, mut conversation: Conversation, lines: Vec<u64>) -> Recording {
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
    Entry(Origin, Entry),
    Spans(Origin, Vec<Span>),
    Unknown { origin: Origin, has_type: bool },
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
        let Record { file, line, number, array, text } = record;
        let origin = Origin { file, line, size: text.len(), number, array };
        drop(text);
        let finish = |conversation: Result<_, String>| {
            let conversation = conversation.map_err(|cause| origin.error(cause))?;
            Ok(work(origin.recording(conversation, Vec::new())))
        };
        match content {
            Ok(Content::Conversations(all)) => Self::Whole(all.into_iter().map(finish).collect()),
            Ok(Content::Entry(entry)) => Self::Entry(origin, entry),
            Ok(Content::Spans(spans)) => Self::Spans(origin, spans),
            Ok(Content::Unknown { has_type }) => Self::Unknown { origin, has_type },
            Err(error) => Self::Error(error),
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
                outputs.extend(results.into_iter().map(Output::Done));
            }
            Step::Entry(origin, entry) => self.extend_log(origin, entry, outputs),
            Step::Spans(origin, spans) => {
                outputs.extend(self.traces.add(origin, spans).into_iter().map(Output::from));
            }
            // Each release of a coding agent adds new types of record for its own bookkeeping.
            Step::Unknown { has_type: true, .. }
                if self.log.as_ref().is_some_and(|log| log.has_bookkeeping) => {}
            Step::Unknown { origin, .. } => self.unknown.get_or_insert((origin, 0)).1 += 1,
            Step::Error(error) => outputs.push(Err(error).into()),
            Step::EndOfFile => {
                self.end_log(outputs);
                let traces = std::mem::take(&mut self.traces);
                outputs.extend(traces.finish().into_iter().map(Output::from));
            }
        }
    }

    fn extend_log<T>(&mut self, origin: Origin, entry: Entry, outputs: &mut Vec<Output<T>>) {
        if let Some(log) = &self.log {
            if log.size > MAX_LOG {
                let cause = "a conversation is over the limit of 1 GiB, and is cut in two here";
                outputs.push(Err(origin.error(cause)).into());
                self.end_log(outputs);
            } else if log.ends_before(&origin, &entry) {
                self.end_log(outputs);
            }
        }
        let (line, size) = (origin.line, origin.size);
        self.log.get_or_insert_with(|| Log::new(origin)).add(entry, line, size);
    }

    fn end_log<T>(&mut self, outputs: &mut Vec<Output<T>>) {
        outputs.extend(self.log.take().and_then(Log::finish).map(|it| Ok(it).into()));
    }
}

/// A conversation that comes a record at a time.
struct Log {
    start: Origin,
    conversation: Conversation,
    lines: Vec<u64>,
    keys: HashSet<String>,
    cwd: Option<String>,
    size: usize,
    has_bookkeeping: bool,
}

impl Log {
    fn new(start: Origin) -> Self {
        Self {
            start,
            conversation: Conversation::default(),
            lines: Vec::new(),
            keys: HashSet::new(),
            cwd: None,
            size: 0,
            has_bookkeeping: false,
        }
    }

    fn ends_before(&self, origin: &Origin, entry: &Entry) -> bool {
        let is_another = entry.id.as_ref().is_some_and(|id| *id != self.conversation.id);
        origin.array != self.start.array
            || (entry.may_start && is_another && !self.lines.is_empty())
    }

    fn add(&mut self, entry: Entry, line: u64, size: usize) {
        self.has_bookkeeping |= entry.has_bookkeeping;
        if self.conversation.id.is_empty() {
            self.conversation.id = entry.id.unwrap_or_default();
        }
        if let Some(cwd) = entry.cwd {
            self.conversation.cwd.get_or_insert_with(|| cwd.clone());
            self.cwd = Some(cwd);
        }
        if entry.events.is_empty() || entry.key.is_some_and(|key| !self.keys.insert(key)) {
            return;
        }
        self.size += size;
        for mut event in entry.events {
            if let Event::ToolCall(call) = &mut event
                && self.cwd != self.conversation.cwd
            {
                call.cwd = self.cwd.clone();
            }
            self.conversation.events.push(event);
            self.lines.push(line);
        }
    }

    /// The conversation, unless the log is only an agent's bookkeeping.
    fn finish(mut self) -> Option<Recording> {
        if self.lines.is_empty() && self.has_bookkeeping && self.conversation.id.is_empty() {
            return None;
        }
        pairing::supply_ids(&mut self.conversation.events);
        Some(self.start.recording(self.conversation, self.lines))
    }
}
