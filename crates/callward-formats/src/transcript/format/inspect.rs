//! Inspect's evaluation logs. A sample's `messages` are its conversation; its `events` repeat them.

use callward_core::Conversation;
use serde_json::Value;

use super::{Content, Reading};
use crate::transcript::dialect;
use crate::transcript::field::Field;

pub(super) fn read(record: &Value) -> Reading {
    // A `.eval` archive has each sample in a file of its own.
    let samples = if record.has("epoch") && record["messages"].is_array() && record.has("target") {
        std::slice::from_ref(record)
    } else if record["eval"].has("task") {
        record.list("samples")
    } else {
        return None;
    };
    Some(match samples {
        [] => Err("an Inspect log with no samples".to_owned()),
        _ => Ok(Content::Conversations(samples.iter().map(conversation).collect())),
    })
}

fn conversation(sample: &Value) -> Result<Conversation, String> {
    let id = sample.name(&["id"]).map(|id| match sample["epoch"].as_u64() {
        Some(epoch) if epoch > 1 => format!("{id}#{epoch}"),
        _ => id,
    });
    // A user message with a call's id only carries the images that the tool returned.
    let is_relayed = |message: &&Value| message["role"] == "user" && message.has("tool_call_id");
    let mut messages: Vec<_> =
        sample.list("messages").iter().filter(|message| !is_relayed(message)).cloned().collect();
    let mut budget = crate::input::MAX_RECORD;
    for message in &mut messages {
        attach(message, &sample["attachments"], &mut budget)
            .ok_or("a sample is over the size limit once its attachments are filled in")?;
    }
    dialect::conversation(id, &messages)
}

/// Puts back the long texts that the log stores once. `None` if they come to more than `budget`.
fn attach(value: &mut Value, attachments: &Value, budget: &mut usize) -> Option<()> {
    match value {
        Value::String(text) => {
            let hash = text.strip_prefix("attachment://");
            if let Some(whole) = hash.and_then(|hash| attachments[hash].as_str()) {
                *budget = budget.checked_sub(whole.len())?;
                *text = whole.to_owned();
            }
            Some(())
        }
        Value::Array(all) => all.iter_mut().try_for_each(|it| attach(it, attachments, budget)),
        Value::Object(all) => all.values_mut().try_for_each(|it| attach(it, attachments, budget)),
        _ => Some(()),
    }
}
