//! Turns the spans of one conversation into events, each once.
//!
//! A call may show in a model's output, in a tool's span and in every later input, or in only one
//! of them, and any of the three may leave out its id, arguments or result.

use std::collections::{HashMap, HashSet};

use callward_core::{Call, Event};
use serde_json::Value;

use super::span::{Span, Work, event_time};
use crate::transcript::time;

/// How far up the tree, and how far back among the calls, a match is looked for.
const REACH: usize = 256;

/// What happens at the start or the end of a span.
enum Moment {
    Input(Vec<Event>),
    Output(Vec<Event>),
    Run(Call),
    Return(Value, bool),
}

/// The events of `spans` in order of time, and the line of each.
pub(super) fn events(mut spans: Vec<Span>) -> (Vec<Event>, Vec<u64>) {
    // An exporter that retries sends a span twice.
    let mut seen = HashSet::new();
    spans.retain(|span| seen.insert((span.trace.clone(), span.id.clone())));
    spans.sort_by_key(|span| span.start);
    let (repeats, inside_tool) = nesting(&spans);
    let mut moments = Vec::new();
    for (index, span) in spans.into_iter().enumerate().filter(|(index, _)| !repeats[*index]) {
        let (first, last) = match span.work {
            Work::Model { mut input, mut output } => {
                // A model that a tool calls is not talking to the user.
                if inside_tool[index] {
                    input.retain(|event| said(event).is_none());
                    output.retain(|event| said(event).is_none());
                }
                (Moment::Input(input), Moment::Output(output))
            }
            Work::Tool { call, result, failed } => {
                (Moment::Run(call), Moment::Return(result, failed))
            }
            Work::Other => continue,
        };
        moments.push((span.start, index, span.line, first));
        moments.push((span.end, index, span.line, last));
    }
    moments.sort_by_key(|(time, index, ..)| (*time, *index));
    let mut timeline = Timeline::default();
    for (at, span, line, moment) in moments {
        match moment {
            Moment::Input(events) => timeline.input(events),
            Moment::Output(events) => timeline.output(events),
            Moment::Run(call) => timeline.run(span, call),
            Moment::Return(result, failed) => timeline.finish_run(span, result, failed),
        }
        let new = timeline.events.get_mut(timeline.lines.len()..).unwrap_or_default();
        time::stamp(new, event_time(at).as_deref());
        timeline.lines.resize(timeline.events.len(), line);
    }
    (timeline.events, timeline.lines)
}

/// For each span, whether it only repeats one nested with it, and whether it lies inside a tool.
fn nesting(spans: &[Span]) -> (Vec<bool>, Vec<bool>) {
    let by_id: HashMap<_, _> =
        spans.iter().enumerate().map(|(index, span)| ((&span.trace, &span.id), index)).collect();
    let parent = |index: &usize| {
        let span = &spans[*index];
        by_id.get(&(&span.trace, span.parent.as_ref()?)).copied()
    };
    let (mut repeats, mut inside_tool) = (vec![false; spans.len()], vec![false; spans.len()]);
    for (index, span) in spans.iter().enumerate() {
        for outer in std::iter::successors(parent(&index), parent).take(REACH) {
            match (&span.work, &spans[outer].work) {
                (Work::Other, _) => break,
                // Frameworks and model clients each trace the same request.
                (Work::Model { .. }, Work::Model { .. }) => repeats[outer] = true,
                (Work::Model { .. }, Work::Tool { .. }) => {
                    inside_tool[index] = true;
                    break;
                }
                // So do an agent and the server of its tool.
                (Work::Tool { call, .. }, Work::Tool { call: around, .. }) => {
                    repeats[index] = call.tool == around.tool;
                    break;
                }
                (Work::Tool { .. }, Work::Model { .. }) => break,
                (_, Work::Other) => {}
            }
        }
    }
    (repeats, inside_tool)
}

/// Whether the user said it, and the text, if `event` is a message.
fn said(event: &Event) -> Option<(bool, String)> {
    match event {
        Event::UserMessage { text, .. } => Some((true, text.clone())),
        Event::AgentMessage { text, .. } => Some((false, text.clone())),
        _ => None,
    }
}

/// A call that is already among the events.
struct Known {
    /// The indices of its events.
    call: usize,
    result: Option<usize>,
    /// The model's output that asked for it, counted from the first.
    round: Option<usize>,
    has_run: bool,
}

#[derive(Default)]
struct Timeline {
    events: Vec<Event>,
    lines: Vec<u64>,
    calls: Vec<Known>,
    /// For each name that a call may have in a later input, its index in `calls`.
    names: HashMap<String, usize>,
    /// The call that each tool span is running.
    running: HashMap<usize, usize>,
    /// How often each text has been said.
    sayings: HashMap<(bool, String), usize>,
    /// How many outputs of a model there have been.
    rounds: usize,
}

impl Timeline {
    /// Adds what is new in the conversation that a model was given.
    fn input(&mut self, input: Vec<Event>) {
        let is_agents =
            |event: &Event| matches!(event, Event::AgentMessage { .. } | Event::ToolCall(_));
        let news = input.iter().rposition(is_agents).map_or(0, |last| last + 1);
        // With no history in it, the input after a reply is new even if it was said before.
        let has_replied = matches!(self.events.last(), Some(Event::AgentMessage { .. }));
        let is_fresh = has_replied && input.len() == 1;
        let mut counts = HashMap::new();
        let earlier_calls = self.calls.len();
        let mut has_new_call = false;
        for (index, event) in input.into_iter().enumerate() {
            match event {
                Event::ToolCall(call)
                    if self.names.get(&name(&call)).is_none_or(|it| *it >= earlier_calls) =>
                {
                    self.ask(call);
                    has_new_call = true;
                }
                Event::ToolResult { id, result, error, .. } if has_new_call || index >= news => {
                    self.relay(id.as_ref(), result, error);
                }
                // smolagents relays results in the user's role.
                Event::UserMessage { text, .. } if news > 0 && text.starts_with("Observation:") => {
                    if index >= news {
                        self.relay(None, text.into(), false);
                    }
                }
                // Once outputs are recorded, an input only repeats or rewords what the agent said.
                Event::AgentMessage { .. } if self.rounds > 0 => {}
                event => {
                    let Some(saying) = said(&event) else { continue };
                    let before = self.sayings.entry(saying.clone()).or_default();
                    let count = counts.entry(saying).and_modify(|count| *count += 1).or_insert(1);
                    if *count > *before || is_fresh {
                        *before += 1;
                        self.events.push(event);
                    }
                }
            }
        }
    }

    fn output(&mut self, output: Vec<Event>) {
        self.rounds += usize::from(!output.is_empty());
        for event in output {
            match event {
                Event::ToolCall(call) => self.ask(call),
                Event::ToolResult { id, result, error, .. } => {
                    self.relay(id.as_ref(), result, error)
                }
                message => self.events.push(message),
            }
        }
    }

    /// The model asks for a call, which may have started already if its answer was streamed.
    fn ask(&mut self, call: Call) {
        let index = self.merge(call, |known| known.round.is_none());
        self.calls[index].round = Some(self.rounds);
    }

    fn run(&mut self, span: usize, call: Call) {
        let index = self.merge(call, |known| !known.has_run && known.result.is_none());
        self.calls[index].has_run = true;
        self.running.insert(span, index);
    }

    fn finish_run(&mut self, span: usize, result: Value, failed: bool) {
        if let Some(&index) = self.running.get(&span) {
            self.answer(index, result, failed);
        }
    }

    /// A result as the model saw it.
    fn relay(&mut self, id: Option<&String>, result: Value, failed: bool) {
        let is_open = |index: &usize| {
            let known = &self.calls[*index];
            known.round == Some(self.rounds) && known.result.is_none_or(|at| self.is_blank(at))
        };
        let index = match id {
            Some(id) => self.names.get(id).copied(),
            None => self.recent().find(is_open),
        };
        if let Some(index) = index {
            self.answer(index, result, failed);
        }
    }

    /// The index of `call`: that of the same call among those that `may_be` it, or a new one.
    fn merge(&mut self, mut call: Call, may_be: fn(&Known) -> bool) -> usize {
        let likeness = |index: usize| {
            let known = &self.calls[index];
            let Event::ToolCall(earlier) = &self.events[known.call] else { return None };
            let same_id = call.id.is_some() && earlier.id == call.id;
            let same_arguments = earlier.arguments == call.arguments;
            // Only a call from the model's latest output is matched on its name alone.
            let is_likely = same_id || same_arguments || known.round == Some(self.rounds);
            (may_be(known) && earlier.tool == call.tool && is_likely).then_some((
                same_id,
                same_arguments,
                std::cmp::Reverse(index),
            ))
        };
        let names = [name(&call), signature(&call)];
        let index = match self.recent().filter_map(likeness).max() {
            Some((.., std::cmp::Reverse(index))) => {
                if let Event::ToolCall(earlier) = &mut self.events[self.calls[index].call]
                    && earlier.arguments.as_object().is_some_and(|all| all.is_empty())
                {
                    earlier.arguments = call.arguments;
                }
                index
            }
            None => {
                let at = self.events.len();
                call.id.get_or_insert_with(|| format!("call-{at}"));
                self.events.push(Event::ToolCall(call));
                self.calls.push(Known { call: at, result: None, round: None, has_run: false });
                self.calls.len() - 1
            }
        };
        self.names.extend(names.map(|name| (name, index)));
        index
    }

    /// Adds the result of a call, or fills in one that its span left blank.
    fn answer(&mut self, index: usize, content: Value, error: bool) {
        let known = &mut self.calls[index];
        match known.result.map(|at| &mut self.events[at]) {
            Some(Event::ToolResult { result: blank @ Value::Null, .. }) => *blank = content,
            Some(_) => {}
            None => {
                let Event::ToolCall(call) = &self.events[known.call] else { return };
                known.result = Some(self.events.len());
                self.events.push(Event::result(call.id.clone(), content, error));
            }
        }
    }

    fn is_blank(&self, event: usize) -> bool {
        matches!(self.events[event], Event::ToolResult { result: Value::Null, .. })
    }

    fn recent(&self) -> std::ops::Range<usize> {
        self.calls.len().saturating_sub(REACH)..self.calls.len()
    }
}

/// What a later input knows `call` by.
fn name(call: &Call) -> String {
    call.id.clone().unwrap_or_else(|| signature(call))
}

fn signature(call: &Call) -> String {
    format!("{} {}", call.tool, call.arguments)
}
