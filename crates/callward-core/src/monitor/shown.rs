//! A conversation made safe to show.

use std::borrow::Cow;

use callward_effects::Memory;
use callward_effects::text::find_value;
use serde_json::Value;

use crate::pattern::Subject;
use crate::policy::Compiled;
use crate::redaction::{Redactor, hide, rewrite};
use crate::text::Text;
use crate::{Conversation, Event, State};

pub(crate) fn redact_conversation(policy: &Compiled, conversation: &Conversation) -> Conversation {
    let guarded = policy
        .clauses
        .iter()
        .filter_map(|clause| clause.duty.guarded())
        .flat_map(|pattern| &pattern.0);
    let forbidden: Vec<&Text> = guarded
        .filter_map(
            |any| if let Subject::Message(_, text) = &any.subject { Some(&**text) } else { None },
        )
        .collect();
    let fields: Vec<&String> = forbidden.iter().flat_map(|text| &text.fields).collect();
    let (mut memory, mut states) = (Memory::default(), vec![&conversation.state]);
    for event in &conversation.events {
        match event {
            Event::ToolResult { result, .. } => policy.analyzer.observe(result, &mut memory),
            Event::StateChange { changes, .. } => states.push(changes),
            _ => {}
        }
    }
    let values = states
        .iter()
        .flat_map(|state| fields.iter().filter_map(|field| state.get(*field)))
        .collect();
    let mask = Mask {
        redactor: Redactor { analyzer: &policy.analyzer, memory: &memory },
        forbidden,
        fields,
        values,
    };
    let mut shown = conversation.clone();
    mask.state(&mut shown.state);
    for event in &mut shown.events {
        match event {
            Event::UserMessage { text } | Event::AgentMessage { text } => {
                *text = mask.text(text).into_owned()
            }
            Event::ToolCall(call) => mask.json(&mut call.arguments),
            Event::ToolResult { result, .. } => mask.json(result),
            Event::StateChange { changes, .. } => mask.state(changes),
        }
    }
    shown
}

struct Mask<'a> {
    redactor: Redactor<'a>,
    /// What the policy forbids saying.
    forbidden: Vec<&'a Text>,
    /// The state fields among that, and every value that they take.
    fields: Vec<&'a String>,
    values: Vec<&'a Value>,
}

impl Mask<'_> {
    fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let kinds = self.forbidden.iter().flat_map(|text| &text.pii);
        let text = kinds
            .fold(self.redactor.shown(text), |text, (_, kind)| hide(text, |rest| kind.find(rest)));
        self.values.iter().fold(text, |text, value| hide(text, |rest| find_value(rest, value)))
    }

    fn json(&self, value: &mut Value) {
        rewrite(value, &|text| self.text(text));
    }

    fn state(&self, state: &mut State) {
        for (_, value) in state.iter_mut().filter(|(field, _)| self.fields.contains(field)) {
            *value = crate::redaction::HIDDEN.into();
        }
        let mut whole = Value::Object(std::mem::take(state));
        self.json(&mut whole);
        *state = whole.as_object_mut().map(std::mem::take).unwrap_or_default();
    }
}
