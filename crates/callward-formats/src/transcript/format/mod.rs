//! What a record holds. One module a format, each with a `read` that declines the others.

mod atif;
mod claude_code;
mod cline;
mod codex;
mod codex_item;
mod copilot;
mod cursor;
mod exchange;
mod gemini;
mod inspect;
mod kimi;
mod lookalike;
mod opencode;
mod otel;
mod pi;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use callward_core::{Conversation, Event};
use serde::Deserialize;
use serde_json::Value;

use super::field::Field;
use super::{dialect, time};
use crate::input::{InputError, Record};
pub(super) use otel::{Span, Traces};

/// A format's answer: `None` for a record of another format, or the cause if it is damaged.
type Reading = Option<Result<Content, String>>;

/// The most particular first, since several formats wrap plain messages.
const FORMATS: [fn(&Value) -> Reading; 17] = [
    inspect::read,
    atif::read,
    otel::read,
    codex::read,
    codex_item::read,
    gemini::read,
    opencode::read,
    cursor::read,
    copilot::read,
    kimi::read,
    pi::read,
    cline::read,
    claude_code::read,
    exchange::read,
    single_message,
    exchange::read_list,
    collection,
];

/// What one record holds.
pub(super) enum Content {
    /// Whole conversations, or for each that is damaged the cause.
    Conversations(Vec<Result<Conversation, String>>),
    Entries(Vec<Entry>),
    Spans(Vec<Span>),
    Unknown {
        has_type: bool,
        lookalikes: Vec<Option<String>>,
    },
}

/// One record of a conversation that takes many, or a part of such a record.
#[derive(Clone, Default)]
pub(super) struct Entry {
    /// The conversation's name.
    pub(super) id: Option<String>,
    /// Whether a new conversation starts here if `id` is a new one.
    pub(super) may_start: bool,
    /// What identifies the record, if the log may repeat it.
    pub(super) key: Option<u64>,
    /// The working directory from here on.
    pub(super) cwd: Option<String>,
    /// Whether the format also has records that are not part of the conversation.
    pub(super) has_bookkeeping: bool,
    /// The SHA-256 of the workspace's path, if that is all that the log says of it.
    pub(super) project_hash: Option<String>,
    /// Whether the whole log is a subagent's, whose words the user neither writes nor reads.
    pub(super) starts_side_chain: bool,
    /// Whether the events count only if no other kind of record tells of them.
    pub(super) is_echo: bool,
    /// Whether what looks like a call in the record is known not to be a new one of the agent's.
    pub(super) holds_no_call: bool,
    /// The ids of what looks like calls, in a record that gave no event.
    pub(super) lookalikes: Vec<Option<String>>,
    pub(super) events: Vec<Event>,
}

impl Entry {
    /// A record of an agent's log that has nothing of the conversation.
    fn aside() -> Self {
        Self { has_bookkeeping: true, ..Self::default() }
    }

    /// A copy for each of the `events` of `message`, in a log that repeats them as they progress.
    fn for_each_once(&self, message: &str, events: impl IntoIterator<Item = Event>) -> Vec<Self> {
        // Logs reuse ids, so a result is known by its call too when that is beside it.
        let mut latest_call = 0;
        let entry = |(index, event): (usize, Event)| {
            let key = match &event {
                Event::ToolCall(call) => {
                    latest_call = key((&call.id, &call.tool, &call.arguments));
                    latest_call
                }
                Event::ToolResult { id, .. } => key((latest_call, id)),
                _ => key((message, index)),
            };
            Self { key: Some(key), events: vec![event], ..self.clone() }
        };
        events.into_iter().enumerate().map(entry).collect()
    }
}

/// An [`Entry::key`] for the record that `identity` identifies.
fn key(identity: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(identity)
}

/// Parses `record` in whichever format it has.
pub(super) fn detect(record: &Record) -> Result<Content, InputError> {
    // A native record goes straight to its type, with no tree of loose JSON in between.
    let may_be_native = record.text.starts_with('{') && record.text.contains("\"events\"");
    let native = match may_be_native.then(|| record.parse::<Conversation>()) {
        Some(Ok(conversation)) if !conversation.events.is_empty() => {
            return Ok(whole(conversation));
        }
        doubtful => doubtful,
    };
    let value: Value = record.parse()?;
    match (recognise(&value), native) {
        (Some(Ok(Content::Entries(mut entries))), _) => {
            if entries.iter().all(|entry| entry.events.is_empty() && !entry.holds_no_call)
                && let Some(entry) = entries.first_mut()
            {
                entry.lookalikes = lookalike::calls(&value);
            }
            Ok(Content::Entries(entries))
        }
        (Some(content), _) => content.map_err(|cause| record.error(cause)),
        (None, Some(native)) if value.get("events").is_some() => native.map(whole),
        (None, _) => Ok(Content::Unknown {
            has_type: value["type"].is_string(),
            lookalikes: lookalike::calls(&value),
        }),
    }
}

/// The entries of the whole record of an agent's log that follows a stub in `record`.
pub(super) fn after_stub(record: &Record) -> Option<Vec<Entry>> {
    let Ok(Content::Entries(entries)) = detect(&record.after_stub()?) else { return None };
    // Any other may be a part of the stub.
    entries.first()?.has_bookkeeping.then_some(entries)
}

/// The error for `count` records in a row that no format reads.
pub(super) fn unknown(count: u64) -> String {
    let what = match count {
        1 => "this record is".to_owned(),
        _ => format!("{count} records from here on are"),
    };
    format!(
        "{what} in no known format (native, OpenAI chat or Responses, Anthropic, a coding \
         agent's log, OpenTelemetry, Inspect or ATIF)"
    )
}

fn recognise(value: &Value) -> Reading {
    let mut reading = FORMATS.iter().find_map(|read| read(value));
    match &mut reading {
        Some(Ok(Content::Entries(entries))) if entries.iter().any(|it| !it.events.is_empty()) => {
            let time = time::of(value);
            entries.iter_mut().for_each(|entry| time::stamp(&mut entry.events, time.as_deref()));
        }
        Some(Ok(Content::Conversations(all))) => {
            // Inspect has it under `eval`.
            let time = [value, &value["response"], &value["eval"]].into_iter().find_map(time::of);
            for conversation in all.iter_mut().flatten().filter(|it| it.time.is_none()) {
                conversation.time.clone_from(&time);
            }
        }
        _ => {}
    }
    reading
}

fn whole(conversation: Conversation) -> Content {
    Content::Conversations(vec![Ok(conversation)])
}

/// A message on its own: a line of a log, or an element of a bare list of messages.
fn single_message(message: &Value) -> Reading {
    dialect::is_message(message).then(|| {
        Ok(Content::Entries(vec![Entry {
            id: message.name(&["conversation_id", "session_id"]),
            may_start: true,
            events: dialect::events(message)?,
            ..Entry::default()
        }]))
    })
}

/// The records that `wrapper` lists, if it is a collection.
pub(super) fn members(wrapper: &Value) -> &[Value] {
    wrapper.first(&["conversations", "simulations", "data"]).as_array().map_or(&[], Vec::as_slice)
}

/// An object around a list of conversations.
fn collection(wrapper: &Value) -> Reading {
    let read = |record: &Value| match recognise(record) {
        Some(Ok(Content::Conversations(all))) => Some(all),
        Some(Err(cause)) => Some(vec![Err(cause)]),
        None if record.has("events") => {
            let cause = |_| "a conversation has a damaged event".to_owned();
            Some(vec![Conversation::deserialize(record).map_err(cause)])
        }
        _ => None,
    };
    let records = members(wrapper);
    let mut all = read(records.first()?)?;
    for record in &records[1..] {
        all.extend(read(record).unwrap_or_else(|| vec![Err(unknown(1))]));
    }
    Some(Ok(Content::Conversations(all)))
}
