//! OpenTelemetry traces. Spans come in any order, so they are held until their trace is complete.

mod attributes;
mod span;
mod timeline;

use std::collections::HashMap;

use callward_core::Conversation;
use serde_json::Value;

use super::{Content, Reading};
use crate::input::InputError;
use crate::transcript::Recording;
use crate::transcript::assembly::Origin;
use crate::transcript::field::Field;
pub(in crate::transcript) use span::Span;

/// The lists that lead from an export down to its spans, in OTLP, Grafana Tempo and Jaeger.
const NESTING: [&str; 8] = [
    "resourceSpans",
    "resource_spans",
    "batches",
    "scopeSpans",
    "scope_spans",
    "instrumentationLibrarySpans",
    "data",
    "spans",
];

/// How many bytes of later spans show that a conversation is over. Parsed, they take about five
/// times as much memory.
const WINDOW: usize = 16 << 20;

/// The most bytes of spans that are held at once.
const MAX_HELD: usize = 1 << 30;

pub(super) fn read(record: &Value) -> Reading {
    let mut spans = Vec::new();
    let export = if record["trace"].is_object() { &record["trace"] } else { record };
    collect(export, &mut spans);
    let is_export = !spans.is_empty() || export.has("resourceSpans");
    is_export.then_some(Ok(Content::Spans(spans)))
}

fn collect(value: &Value, spans: &mut Vec<Span>) {
    spans.extend(Span::read(value));
    NESTING.iter().flat_map(|key| value.list(key)).for_each(|inner| collect(inner, spans));
}

/// The spans of one file that are not yet part of a conversation.
#[derive(Default)]
pub(in crate::transcript) struct Traces {
    first: Option<Origin>,
    open: HashMap<String, Trace>,
    /// Bytes read so far, and when the open traces were last looked through.
    read: usize,
    swept: usize,
    has_conversations: bool,
}

/// The spans of a trace, or of all the traces of one conversation.
#[derive(Default)]
struct Trace {
    spans: Vec<Span>,
    size: usize,
    /// The value of `read` at the latest span.
    touched: usize,
}

impl Traces {
    /// Adds the spans of a record, and gives the conversations that are now taken to be over.
    pub(in crate::transcript) fn add(
        &mut self,
        origin: Origin,
        spans: Vec<Span>,
    ) -> Vec<Result<Recording, InputError>> {
        let share = origin.size / spans.len().max(1);
        for mut span in spans {
            self.read += share;
            span.line = origin.line;
            let trace = self.open.entry(span.trace.clone()).or_default();
            (trace.size, trace.touched) = (trace.size + share, self.read);
            trace.spans.push(span);
        }
        let mut done = Vec::new();
        if self.read - self.swept > WINDOW / 4 {
            self.swept = self.read;
            let is_full = self.open.values().map(|trace| trace.size).sum::<usize>() > MAX_HELD;
            let cause = "over the limit of 1 GiB of unfinished traces, which are cut in two here";
            done.extend(is_full.then(|| Err(origin.error(cause))));
            done.extend(self.close(is_full).into_iter().map(Ok));
        }
        self.first.get_or_insert(origin);
        done
    }

    /// The conversations that are left at the end of the file.
    pub(in crate::transcript) fn finish(mut self) -> Vec<Result<Recording, InputError>> {
        let rest = self.close(true);
        match self.first {
            Some(first) if !self.has_conversations => vec![Err(first.error(
                "no span has messages or tool calls: turn on the capture of message content",
            ))],
            _ => rest.into_iter().map(Ok).collect(),
        }
    }

    /// Makes conversations of `all` the traces, or of those that have ended and been quiet since.
    fn close(&mut self, all: bool) -> Vec<Recording> {
        let Some(file) = self.first.as_ref().map(|first| first.file.clone()) else {
            return Vec::new();
        };
        // A chat is usually traced one turn at a time, so traces that name a conversation are one.
        let mut groups: HashMap<String, Vec<String>> = HashMap::new();
        for (id, trace) in &self.open {
            let name = trace.spans.iter().find_map(|span| span.conversation.as_ref());
            groups.entry(name.unwrap_or(id).clone()).or_default().push(id.clone());
        }
        let is_over = |trace: &Trace| {
            self.read - trace.touched > WINDOW && trace.spans.iter().any(|it| it.parent.is_none())
        };
        groups.retain(|_, ids| all || ids.iter().filter_map(|id| self.open.get(id)).all(is_over));
        let mut done = Vec::new();
        for (name, mut ids) in groups {
            ids.sort();
            let traces = ids.iter().filter_map(|id| self.open.remove(id));
            let spans: Vec<_> = traces.flat_map(|trace| trace.spans).collect();
            let order = spans.iter().map(|span| (span.line, span.start)).min().unwrap_or_default();
            let (events, lines) = timeline::events(spans);
            if !events.is_empty() {
                let conversation = Conversation::new(name, events);
                done.push((
                    order,
                    Recording { conversation, file: file.clone(), start: order.0, lines },
                ));
            }
        }
        done.sort_by(|a, b| (a.0, &a.1.conversation.id).cmp(&(b.0, &b.1.conversation.id)));
        self.has_conversations |= !done.is_empty();
        done.into_iter().map(|(_, recording)| recording).collect()
    }
}
