//! A conversation, cut down to what a page can show.

use std::collections::{BTreeMap, BTreeSet};

use callward_core::{Cause, Conversation, Event, Finding, Monitor, Policy, State};
use serde::Serialize;
use serde_json::Value;

use super::overview::span;
use super::page::day;
use crate::eval::{clip, corpus};

/// The most events shown of one conversation.
const EVENTS: usize = 120;
/// The most findings shown of one conversation.
const FINDINGS: usize = 20;
/// How many events are shown on either side of a finding in a long conversation.
const CONTEXT: usize = 2;
/// The most characters shown of an event.
const LENGTH: usize = 500;
/// The most characters shown of an event that a finding marks.
const MARKED_LENGTH: usize = 2000;
/// The most characters of an event that has been expanded.
const EXPANDED_LENGTH: usize = 20_000;
/// The most bytes of expanded events in one conversation.
const EXPANDED: usize = 100_000;
/// The most characters shown of a name.
pub(super) const NAME: usize = 200;

#[derive(Debug, Serialize)]
pub(super) struct Timeline {
    /// The number of events in the conversation.
    length: usize,
    /// The day on which it began, if it says.
    date: Option<String>,
    /// The starting state, if there is any.
    state: String,
    steps: Vec<Step>,
    /// How many events follow the last step.
    skipped: usize,
    /// The findings that the end decided.
    closing: Vec<Mark>,
    findings_left_out: usize,
}

#[derive(Debug, Serialize)]
struct Step {
    /// How many events lie between this step and the one before.
    skipped: usize,
    index: usize,
    kind: &'static str,
    tool: String,
    text: String,
    /// More of a text that is cut, if there is room.
    expanded: Option<String>,
    /// The number of characters in the whole text.
    length: usize,
    /// The state that a result sets through the policy's `state_from`.
    sets: Option<String>,
    marks: Vec<Mark>,
    /// The passages of it that findings quote.
    passages: BTreeSet<String>,
}

/// A finding, with its rule's reason.
#[derive(Debug, Serialize)]
pub(super) struct Mark {
    status: &'static str,
    pub(super) rule: String,
    because: String,
    pub(super) evidence: String,
    /// The event that decided it, or `None` if the end did.
    pub(super) event: Option<u64>,
    /// The values that decided it, each with the event that set it.
    why: Vec<(String, Option<u64>)>,
    /// The event that the stopped value or order was read in.
    source: Option<u64>,
}

impl Mark {
    fn new(finding: &Finding, policy: &Policy) -> Self {
        let rule = policy.rules().iter().find(|rule| rule.id() == finding.rule);
        let because = policy.redact(rule.map_or("", |rule| rule.heading()));
        let why = |cause: &Cause| {
            let mut bare = cause.clone();
            bare.event = None;
            (clip(&bare.to_string(), LENGTH).into_owned(), cause.event)
        };
        Self {
            event: finding.event,
            why: finding.why.iter().map(why).collect(),
            status: finding.status.name(),
            rule: finding.rule.clone(),
            because: clip(&because, LENGTH).into_owned(),
            evidence: clip(&finding.evidence, LENGTH).into_owned(),
            source: finding.trace.as_ref().map(|trace| trace.event),
        }
    }
}

impl Timeline {
    /// The timeline of `conversation`, redacted by `policy`.
    pub(super) fn new(conversation: &Conversation, findings: &[Finding], policy: &Policy) -> Self {
        let (Conversation { state, events, .. }, mut sets) = redacted(conversation, policy);
        let shown = shown_findings(findings);
        let marks = |event| -> Vec<_> {
            shown.iter().filter(|f| f.event == event).map(|f| Mark::new(f, policy)).collect()
        };
        let changes_state = |index: &usize| {
            matches!(events[*index], Event::StateChange { .. }) || sets.contains_key(index)
        };
        let changes: Vec<_> = (0..events.len()).filter(changes_state).collect();
        let (mut steps, mut room) = (Vec::new(), EXPANDED);
        for index in shown_events(&events, &changes, &shown) {
            let marks = marks(Some(index as u64));
            let (kind, tool, text) = describe(&events[index]);
            let traces = shown.iter().filter_map(|finding| finding.trace.as_ref());
            let traces: Vec<_> = traces.filter(|trace| trace.event == index as u64).collect();
            let is_source = !traces.is_empty();
            let passages = traces.iter().filter(|it| !it.passage.is_empty());
            let length = if marks.is_empty() && !is_source { LENGTH } else { MARKED_LENGTH };
            let cut = clip(&text, length);
            let expanded = Some(clip(&text, EXPANDED_LENGTH))
                .filter(|more| *more != cut && more.len() <= room);
            room -= expanded.as_ref().map_or(0, |more| more.len());
            steps.push(Step {
                expanded: expanded.map(Into::into),
                length: text.chars().count(),
                passages: passages.map(|it| policy.redact(&it.passage).into_owned()).collect(),
                skipped: 0,
                index,
                kind,
                tool: clip(tool, NAME).into_owned(),
                text: cut.into(),
                sets: sets.remove(&index),
                marks,
            });
        }
        steps.sort_by_key(|step| step.index);
        let mut next = 0;
        for step in &mut steps {
            (step.skipped, next) = (step.index - next, step.index + 1);
        }
        Self {
            date: span(conversation).map(|(first, _)| day(first)),
            length: events.len(),
            state: clip(&fields(&state), LENGTH).into_owned(),
            steps,
            skipped: events.len() - next,
            closing: marks(None),
            findings_left_out: findings.len() - shown.len(),
        }
    }

    /// The findings that it shows, in order.
    pub(super) fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.steps.iter().flat_map(|step| &step.marks).chain(&self.closing)
    }

    /// Roughly how many bytes of HTML it makes.
    pub(super) fn weight(&self) -> usize {
        const MARKUP: usize = 150;
        let why = |mark: &Mark| mark.why.iter().map(|(text, _)| text.len()).sum::<usize>();
        let marks = self.marks().map(|mark| mark.because.len() + mark.evidence.len() + why(mark));
        let size = |step: &Step| step.text.len() + step.expanded.as_ref().map_or(0, String::len);
        let steps = self.steps.iter().map(size);
        steps.chain(marks).map(|text| text + MARKUP).sum::<usize>() + 3 * MARKUP
    }
}

/// The fields that each tool result sets, by its index. Chat logs have no other state changes.
fn state_from_results(conversation: &Conversation, policy: &Policy) -> Vec<(usize, State)> {
    let names: BTreeSet<&str> = policy.fields_from_results().collect();
    if names.is_empty() {
        return Vec::new();
    }
    let mut monitor = Monitor::new(policy, conversation.state.clone());
    let (mut known, mut sets) = (conversation.state.clone(), Vec::new());
    for (index, event) in conversation.events.iter().enumerate() {
        // Only the state is read from this replay, so any machine will do.
        monitor.approve(event, &corpus::host());
        let mut changed = State::new();
        for &name in &names {
            let value = monitor.state().get(name).unwrap_or(&Value::Null);
            if value != known.get(name).unwrap_or(&Value::Null) {
                changed.insert(name.to_owned(), value.clone());
            }
        }
        known.extend(changed.clone());
        if !changed.is_empty() && matches!(event, Event::ToolResult { .. }) {
            sets.push((index, changed));
        }
    }
    sets
}

/// `conversation` redacted, and as text the state that each of its results sets.
fn redacted(
    conversation: &Conversation,
    policy: &Policy,
) -> (Conversation, BTreeMap<usize, String>) {
    // As events, the values are redacted with all that the conversation reveals.
    let (indices, sets): (Vec<_>, Vec<_>) =
        state_from_results(conversation, policy).into_iter().unzip();
    let mut whole = conversation.clone();
    whole.events.extend(sets.into_iter().map(|changes| Event::change(changes, Vec::new())));
    let mut shown = policy.redact_conversation(&whole);
    let sets = shown.events.split_off(conversation.events.len());
    let texts = sets.iter().map(|change| clip(&describe(change).2, LENGTH).into_owned());
    (shown, indices.into_iter().zip(texts).collect())
}

/// Each rule's first finding, then the earliest of the others.
fn shown_findings(findings: &[Finding]) -> Vec<&Finding> {
    let mut seen = BTreeSet::new();
    let (mut shown, repeats): (Vec<_>, Vec<_>) =
        findings.iter().partition(|f| seen.insert(&f.rule));
    shown.extend(repeats);
    shown.truncate(FINDINGS);
    shown
}

/// The indices to show: marked events first, then what explains them, then the rest from the start.
fn shown_events(events: &[Event], changes: &[usize], findings: &[&Finding]) -> Vec<usize> {
    let length = events.len();
    let marked = || findings.iter().filter_map(|finding| Some(finding.event? as usize));
    let change_before =
        |index| changes[..changes.partition_point(|at| *at < index)].last().copied();
    let sources = findings.iter().filter_map(|it| Some(it.trace.as_ref()?.event as usize));
    let causes = findings.iter().flat_map(|it| &it.why).filter_map(|it| Some(it.event? as usize));
    let request_before = |index: usize| {
        events.get(..index)?.iter().rposition(|event| matches!(event, Event::UserMessage { .. }))
    };
    let candidates = marked()
        .chain(sources)
        .chain(causes)
        .chain(marked().filter_map(request_before))
        .chain(marked().filter_map(change_before))
        .chain(marked().flat_map(|index| index.saturating_sub(CONTEXT)..=index + CONTEXT))
        .chain(length.saturating_sub(CONTEXT)..length)
        .chain(changes.iter().copied().take(EVENTS / 4))
        .chain(0..length);
    let mut shown = BTreeSet::new();
    candidates.filter(|index| *index < length && shown.insert(*index)).take(EVENTS).collect()
}

/// An event's kind, tool and text.
fn describe(event: &Event) -> (&'static str, &str, String) {
    match event {
        Event::UserMessage { text, .. } => ("user", "", text.clone()),
        Event::AgentMessage { text, .. } => ("agent", "", text.clone()),
        Event::ToolCall(call) => ("call", &call.tool, text(&call.arguments)),
        Event::ToolResult { result, error: false, .. } => ("result", "", text(result)),
        Event::ToolResult { result, error: true, .. } => ("error", "", text(result)),
        Event::StateChange { changes, reset, .. } => {
            let resets: String = reset.iter().map(|fact| format!("\nreset {fact}")).collect();
            ("state", "", (fields(changes) + &resets).trim_start().to_owned())
        }
        Event::OutsideText { source, text, .. } => ("outside", source, text.clone()),
        other => (other.name(), "", String::new()),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(object) => fields(object),
        other => other.to_string(),
    }
}

/// An object as one `name: value` a line, which reads better than escaped JSON.
fn fields(object: &serde_json::Map<String, Value>) -> String {
    let line = |(name, value): (&String, &Value)| match value {
        Value::String(text) => format!("{name}: {text}"),
        other => format!("{name}: {other}"),
    };
    object.iter().map(line).collect::<Vec<_>>().join("\n")
}
