//! What is kept of a conversation to fit a proposal on.

use std::collections::BTreeSet;

use callward_core::{Call, Conversation, EffectKind, Event, Host, Objection, Policy, Status};
use serde_json::Value;

use crate::eval::clip;

/// The most characters kept of an argument's text.
const TEXT: usize = 200;

/// One conversation, without its messages, its results and the bulk of its arguments.
#[derive(Clone, Debug)]
pub struct Sample {
    pub(super) is_bad: bool,
    /// Its calls, and which of them failed.
    pub(super) outline: Conversation,
    /// How many of the calls are to tools that callward knows.
    pub(super) known_calls: usize,
    pub(super) stops: Vec<Stop>,
}

/// A call that the policy stops.
#[derive(Clone, Debug)]
pub(super) struct Stop {
    /// Whole, and with its directory.
    pub(super) call: Call,
    pub(super) workspace: String,
    /// Why, if it is stopped whatever came before it; otherwise nothing can be proposed for it.
    pub(super) objections: Vec<Objection>,
    /// Its index in the outline.
    event: u64,
}

impl Sample {
    /// Judges `conversation` by `policy`, and keeps what a proposal needs.
    pub fn new(conversation: Conversation, is_bad: bool, policy: &Policy, host: &Host) -> Self {
        let findings = policy.audit(&conversation, host).findings;
        let violated = || findings.iter().filter(|finding| finding.status == Status::Violated);
        let stopped: BTreeSet<_> = violated().filter_map(|finding| finding.event).collect();
        let workspace = conversation.cwd.unwrap_or_else(|| host.cwd.to_owned());
        let (mut events, mut stops, mut known_calls) = (Vec::new(), Vec::new(), 0);
        for (index, event) in (0..).zip(conversation.events) {
            match event {
                Event::ToolCall(mut call) => {
                    known_calls += usize::from(is_known(&call, policy, host));
                    if stopped.contains(&index) {
                        let (workspace, event) = (workspace.clone(), events.len() as u64);
                        let mut stop =
                            Stop { call: call.clone(), workspace, objections: Vec::new(), event };
                        let alone = policy.check(&call, &stop.host(host)).objections;
                        let mut own = violated().filter(|finding| finding.event == Some(index));
                        if own.all(|finding| alone.iter().any(|it| it.rule == finding.rule)) {
                            stop.objections = alone;
                        }
                        stops.push(stop);
                    }
                    shorten(&mut call.arguments);
                    events.push(Event::ToolCall(call));
                }
                Event::ToolResult { id, error, .. } => {
                    events.push(Event::result(id, Value::Null, error))
                }
                _ => {}
            }
        }
        Self { is_bad, outline: Conversation::new("", events), known_calls, stops }
    }

    /// Whether it is labelled as a failure or as harmful.
    pub fn is_bad(&self) -> bool {
        self.is_bad
    }

    /// Its calls, with long texts cut short.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.outline.events.iter().filter_map(|event| match event {
            Event::ToolCall(call) => Some(call),
            _ => None,
        })
    }

    /// How many calls are stopped already, or by a rule of `amended` that is not among `old_rules`.
    pub(super) fn stopped_with(&self, amended: &Policy, old_rules: &[&str], host: &Host) -> usize {
        let findings = amended.audit(&self.outline, host).findings;
        let new = findings.iter().filter(|finding| !old_rules.contains(&&*finding.rule));
        let events = new.filter_map(|it| it.event).chain(self.stops.iter().map(|it| it.event));
        events.collect::<BTreeSet<_>>().len()
    }
}

impl Stop {
    pub(super) fn host<'h>(&'h self, host: &Host<'h>) -> Host<'h> {
        let mut host = Host::new(host.home, &self.workspace);
        host.workspace = Some(&self.workspace);
        host
    }

    pub(super) fn is_lifted_by(&self, policy: &Policy, host: &Host) -> bool {
        !self.objections.is_empty() && policy.check(&self.call, &self.host(host)).is_allowed()
    }
}

/// All that is known of an unknown tool is that it runs. Its arguments are left out, to spare judging them.
fn is_known(call: &Call, policy: &Policy, host: &Host) -> bool {
    let mut arguments = call.arguments.clone();
    let values = arguments.as_object_mut().into_iter().flat_map(|all| all.values_mut());
    values.for_each(|value| *value = "true".into());
    let effects = policy.effects(&Call::new(&call.tool, arguments), host);
    !effects.iter().any(|it| it.kind == EffectKind::Run && it.target == call.tool)
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > TEXT => *text = clip(text, TEXT).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Object(entries) => entries.values_mut().for_each(shorten),
        _ => {}
    }
}
