//! A conversation that comes a record at a time.

use std::collections::HashSet;

use callward_core::{Conversation, Event};

use super::assembly::Origin;
use super::echo::{self, Logged};
use super::format::Entry;
use super::{Recording, dialect, pairing, workspace};
use crate::input::InputError;

/// The records of one conversation so far.
pub(super) struct Log {
    start: Origin,
    conversation: Conversation,
    events: Vec<Logged>,
    keys: HashSet<u64>,
    cwd: Option<String>,
    project_hash: Option<String>,
    is_side_chain: bool,
    /// The line and id of what looked like a call in a record that gave no event.
    lookalikes: Vec<(u64, Option<String>)>,
    /// The bytes of the records that gave events.
    pub(super) size: usize,
    pub(super) has_bookkeeping: bool,
}

impl Log {
    /// A log that may have begun with the records on `unread_lines`.
    pub(super) fn new(start: Origin, unread_lines: Vec<u64>) -> Self {
        let mut conversation = Conversation::default();
        conversation.unread_lines = unread_lines;
        Self {
            start,
            conversation,
            events: Vec::new(),
            keys: HashSet::new(),
            cwd: None,
            project_hash: None,
            is_side_chain: false,
            lookalikes: Vec::new(),
            size: 0,
            has_bookkeeping: false,
        }
    }

    pub(super) fn ends_before(&self, origin: &Origin, entry: &Entry) -> bool {
        let is_another = entry.id.as_ref().is_some_and(|id| *id != self.conversation.id);
        origin.array != self.start.array
            || (entry.may_start && is_another && !self.events.is_empty())
    }

    /// Adds the entries of the record on `line`, which has `size` bytes.
    pub(super) fn add(&mut self, entries: Vec<Entry>, line: u64, size: usize) {
        let before = self.events.len();
        entries.into_iter().for_each(|entry| self.add_entry(entry, line));
        self.size += if self.events.len() > before { size } else { 0 };
    }

    fn add_entry(&mut self, entry: Entry, line: u64) {
        self.has_bookkeeping |= entry.has_bookkeeping;
        self.is_side_chain |= entry.starts_side_chain;
        self.project_hash = self.project_hash.take().or(entry.project_hash);
        self.pass_over(line, entry.lookalikes);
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
        for mut event in entry.events {
            if let Event::ToolCall(call) = &mut event {
                let cwd = call.cwd.as_ref().or(self.cwd.as_ref());
                call.cwd = cwd.filter(|cwd| Some(*cwd) != self.conversation.cwd.as_ref()).cloned();
            }
            if !self.is_side_chain || dialect::is_tool_use(&event) {
                self.events.push(Logged { event, line, is_echo: entry.is_echo });
            }
        }
    }

    /// Notes that the record on `line` gave no event, but seems to hold the calls with `ids`.
    pub(super) fn pass_over(&mut self, line: u64, ids: Vec<Option<String>>) {
        self.lookalikes.extend(ids.into_iter().map(|id| (line, id)));
    }

    /// Notes that the record on `line` could not be read.
    pub(super) fn lose(&mut self, line: u64) {
        self.conversation.unread_lines.push(line);
    }

    /// An error if calls were passed over, and the conversation unless the log is only bookkeeping.
    pub(super) fn finish(mut self) -> impl Iterator<Item = Result<Recording, InputError>> {
        let missed = self.missed_calls();
        let error = missed.first().map(|line| {
            let cause = match missed.len() - 1 {
                0 => dialect::UNREAD_CALL.to_owned(),
                more => format!("{}; so are {more} later ones", dialect::UNREAD_CALL),
            };
            InputError::new(&self.start.file, Some(*line), cause)
        });
        let is_empty =
            self.events.is_empty() && self.has_bookkeeping && self.conversation.id.is_empty();
        echo::remove_repeats(&mut self.events);
        let (events, lines) = self.events.into_iter().map(|it| (it.event, it.line)).unzip();
        let mut conversation = self.conversation;
        conversation.events = events;
        pairing::supply_ids(&mut conversation.events);
        conversation.unread_lines.extend(missed);
        conversation.unread_lines.sort_unstable();
        if conversation.cwd.is_none() {
            let hash = self.project_hash.as_deref();
            conversation.cwd = workspace::recover(&self.start.file, hash, &conversation.events);
        }
        let recording = (!is_empty).then(|| self.start.recording(conversation, lines));
        error.map(Err).into_iter().chain(recording.map(Ok))
    }

    /// The lines with a call that no other record gave.
    fn missed_calls(&self) -> Vec<u64> {
        if self.lookalikes.is_empty() {
            return Vec::new();
        }
        let read: HashSet<_> = self.events.iter().filter_map(Logged::call_id).collect();
        let is_missed = |id: &Option<String>| id.as_deref().is_none_or(|id| !read.contains(id));
        let missed = self.lookalikes.iter().filter(|(_, id)| is_missed(id));
        let mut lines: Vec<_> = missed.map(|(line, _)| *line).collect();
        lines.dedup();
        lines
    }
}
