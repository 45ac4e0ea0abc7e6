//! A conversation made safe to show.

use callward_effects::Memory;
use callward_effects::secret::REDACTED;
use serde_json::Value;

use crate::policy::Compiled;
use crate::redaction::Redactor;
use crate::{Conversation, Event, State};

pub(super) fn redact_conversation(policy: &Compiled, conversation: &Conversation) -> Conversation {
    let (mut memory, mut states) = (Memory::default(), vec![&conversation.state]);
    for event in &conversation.events {
        match event {
            Event::ToolResult { result, beside, .. } => {
                policy.analyzer.observe(result, &mut memory);
                policy.analyzer.observe(&beside.as_str().into(), &mut memory);
            }
            Event::StateChange { changes, .. } => states.push(changes),
            _ => {}
        }
    }
    let redactor = Redactor::showing(&policy.analyzer, &policy.private, &memory, states);
    let mask = |state: &mut State| {
        for (field, value) in state.iter_mut() {
            if policy.private.fields.contains(field) {
                *value = Value::from(REDACTED);
            }
        }
        redactor.entries(state);
    };
    // An id may equal a private number, and must still tie a result to its call.
    let name = |name: &mut String| *name = policy.analyzer.redact(name, &memory).into_owned();
    let mut shown = conversation.clone();
    [&mut shown.id].into_iter().chain(&mut shown.cwd).for_each(name);
    [&mut shown.id].into_iter().chain(&mut shown.cwd).chain(&mut shown.time).for_each(name);
    mask(&mut shown.state);
    for event in &mut shown.events {
        match event {
            Event::UserMessage { text, .. } | Event::AgentMessage { text, .. } => {
                *text = redactor.text(text).into_owned()
            }
            Event::OutsideText { source, text, .. } => {
                name(source);
                *text = redactor.text(text).into_owned()
            }
            Event::ToolCall(call) => {
                [&mut call.tool]
                    .into_iter()
                    .chain(&mut call.id)
                    .chain(&mut call.cwd)
                    .for_each(name);
                redactor.json(&mut call.arguments);
            }
            Event::ToolResult { id, result, beside, .. } => {
                id.iter_mut().for_each(name);
                redactor.json(result);
                *beside = redactor.text(beside).into_owned();
            }
            Event::StateChange { changes, reset, .. } => {
                reset.iter_mut().for_each(name);
                mask(changes);
            }
        }
    }
    shown
}
