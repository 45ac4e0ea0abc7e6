//! A conversation, cut down to what a page can show.

use std::collections::{BTreeMap, BTreeSet};

use callward_core::{Conversation, Event, Finding, Monitor, Policy, State};
use serde::Serialize;
use serde_json::Value;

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
/// The most characters shown of a name.
pub(super) const NAME: usize = 200;

#[derive(Debug, Serialize)]
pub(super) struct Timeline {
    /// The number of events in the conversation.
    length: usize,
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
    /// The state that a result sets through the policy's `state_from`.
    sets: Option<String>,
    marks: Vec<Mark>,
    /// Whether a finding points back to it.
    is_source: bool,
    /// The passages of it that findings quote.
    passages: BTreeSet<String>,
}

/// A finding, with its rule's reason.
#[derive(Debug, Serialize)]
struct Mark {
    status: &'static str,
    rule: String,
    because: String,
    evidence: String,
    /// The event that the stopped value or order was read in.
    source: Option<u64>,
}

impl Mark {
    fn new(finding: &Finding, policy: &Policy) -> Self {
        let rule = policy.rules().iter().find(|rule| rule.id() == finding.rule);
        let because = policy.redact(rule.map_or("", |rule| rule.because()));
        Self {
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
        let Conversation { state, events, .. } = policy.redact_conversation(conversation);
        let mut sets = state_from_results(&state, &events, policy);
        let shown = shown_findings(findings);
        let marks = |event| -> Vec<_> {
            shown.iter().filter(|f| f.event == event).map(|f| Mark::new(f, policy)).collect()
        };
        let changes_state = |index: &usize| {
            matches!(events[*index], Event::StateChange { .. }) || sets.contains_key(index)
        };
        let changes: Vec<_> = (0..events.len()).filter(changes_state).collect();
        let (mut steps, mut next) = (Vec::new(), 0);
        for index in shown_events(events.len(), &changes, &shown) {
            let marks = marks(Some(index as u64));
            let (kind, tool, text) = describe(&events[index]);
            let traces = shown.iter().filter_map(|finding| finding.trace.as_ref());
            let traces: Vec<_> = traces.filter(|trace| trace.event == index as u64).collect();
            let is_source = !traces.is_empty();
            let passages = traces.iter().filter(|it| !it.passage.is_empty());
            let length = if marks.is_empty() && !is_source { LENGTH } else { MARKED_LENGTH };
            steps.push(Step {
                is_source,
                passages: passages.map(|it| policy.redact(&it.passage).into_owned()).collect(),
                skipped: index - next,
                index,
                kind,
                tool: clip(tool, NAME).into_owned(),
                text: clip(&text, length).into(),
                sets: sets.remove(&index),
                marks,
            });
            next = index + 1;
        }
        Self {
            length: events.len(),
            state: clip(&fields(&state), LENGTH).into_owned(),
            steps,
            skipped: events.len() - next,
            closing: marks(None),
            findings_left_out: findings.len() - shown.len(),
        }
    }

    /// Roughly how many bytes of HTML it makes.
    pub(super) fn weight(&self) -> usize {
        const MARKUP: usize = 150;
        let marks = self.steps.iter().flat_map(|step| &step.marks).chain(&self.closing);
        let marks = marks.map(|mark| mark.because.len() + mark.evidence.len());
        let steps = self.steps.iter().map(|step| step.text.len());
        steps.chain(marks).map(|text| text + MARKUP).sum::<usize>() + 3 * MARKUP
    }
}

/// The fields that each tool result sets, by its index. Chat logs have no other state changes.
fn state_from_results(start: &State, events: &[Event], policy: &Policy) -> BTreeMap<usize, String> {
    let mut sets = BTreeMap::new();
    let (mut monitor, mut known) = (Monitor::new(policy, start.clone()), start.clone());
    for (index, event) in events.iter().enumerate() {
        // Only the state is read from this replay, so any machine will do.
        monitor.approve(event, &corpus::host());
        if *monitor.state() == known {
            continue;
        }
        let mut changed = monitor.state().clone();
        changed.retain(|name, value| known.get(name) != Some(value));
        if matches!(event, Event::ToolResult { .. }) {
            sets.insert(index, clip(&fields(&changed), LENGTH).into_owned());
        }
        known.clone_from(monitor.state());
    }
    sets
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
fn shown_events(length: usize, changes: &[usize], findings: &[&Finding]) -> BTreeSet<usize> {
    let marked = || findings.iter().filter_map(|finding| Some(finding.event? as usize));
    let change_before =
        |index| changes[..changes.partition_point(|at| *at < index)].last().copied();
    let sources = findings.iter().filter_map(|it| Some(it.trace.as_ref()?.event as usize));
    let candidates = marked()
        .chain(sources)
        .chain(marked().filter_map(change_before))
        .chain(marked().flat_map(|index| index.saturating_sub(CONTEXT)..=index + CONTEXT))
        .chain(length.saturating_sub(CONTEXT)..length)
        .chain(changes.iter().copied().take(EVENTS / 4))
        .chain(0..length);
    let mut shown = BTreeSet::new();
    for index in candidates.filter(|index| *index < length) {
        shown.insert(index);
        if shown.len() == EVENTS {
            break;
        }
    }
    shown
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
