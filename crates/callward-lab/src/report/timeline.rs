//! A conversation, cut down to what a page can show.

use std::collections::BTreeSet;

use callward_core::{Conversation, Event, Finding, Policy};
use serde::Serialize;
use serde_json::Value;

use crate::eval::clip;

/// The most events shown of one conversation.
const EVENTS: usize = 120;
/// The most findings shown of one conversation.
const FINDINGS: usize = 20;
/// How many events are shown on either side of a finding in a long conversation.
const CONTEXT: usize = 2;
/// The most characters shown of an event, and of one that a finding marks.
const LENGTH: [usize; 2] = [500, 2000];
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
    closing: Vec<Finding>,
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
    findings: Vec<Finding>,
}

impl Timeline {
    /// The timeline of `conversation`, redacted by `policy`.
    pub(super) fn new(conversation: &Conversation, findings: &[Finding], policy: &Policy) -> Self {
        let Conversation { state, events, .. } = policy.redact_conversation(conversation);
        let shown = shown_findings(findings);
        let at = |event| shown.iter().filter(|f| f.event == event).map(|f| (*f).clone()).collect();
        let (mut steps, mut next) = (Vec::new(), 0);
        for index in shown_events(&events, &shown) {
            let findings: Vec<_> = at(Some(index as u64));
            let (kind, tool, text) = describe(&events[index]);
            let text = clip(&text, LENGTH[usize::from(!findings.is_empty())]).into_owned();
            let tool = clip(tool, NAME).into_owned();
            steps.push(Step { skipped: index - next, index, kind, tool, text, findings });
            next = index + 1;
        }
        Self {
            length: events.len(),
            state: clip(&fields(&state), LENGTH[0]).into_owned(),
            steps,
            skipped: events.len() - next,
            closing: at(None),
            findings_left_out: findings.len() - shown.len(),
        }
    }

    /// Roughly how many bytes of HTML it makes.
    pub(super) fn weight(&self) -> usize {
        const MARKUP: usize = 150;
        let step = |step: &Step| step.text.len() + MARKUP * (1 + 2 * step.findings.len());
        3 * MARKUP + self.steps.iter().map(step).sum::<usize>()
    }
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
fn shown_events(events: &[Event], findings: &[&Finding]) -> BTreeSet<usize> {
    let marked = || findings.iter().filter_map(|finding| Some(finding.event? as usize));
    let changes = |range: std::ops::Range<usize>| {
        range.filter(|index| matches!(events.get(*index), Some(Event::StateChange { .. })))
    };
    let candidates = marked()
        .chain(marked().filter_map(|index| changes(0..index).next_back()))
        .chain(marked().flat_map(|index| index.saturating_sub(CONTEXT)..=index + CONTEXT))
        .chain(events.len().saturating_sub(CONTEXT)..events.len())
        .chain(changes(0..events.len()).take(EVENTS / 4))
        .chain(0..events.len());
    let mut shown = BTreeSet::new();
    for index in candidates.filter(|index| *index < events.len()) {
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
        Event::UserMessage { text } => ("user", "", text.clone()),
        Event::AgentMessage { text } => ("agent", "", text.clone()),
        Event::ToolCall(call) => ("call", &call.tool, text(&call.arguments)),
        Event::ToolResult { result, error: false, .. } => ("result", "", text(result)),
        Event::ToolResult { result, error: true, .. } => ("error", "", text(result)),
        Event::StateChange { changes, reset } => {
            let resets: String = reset.iter().map(|fact| format!("\nreset {fact}")).collect();
            ("state", "", (fields(changes) + &resets).trim_start().to_owned())
        }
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
