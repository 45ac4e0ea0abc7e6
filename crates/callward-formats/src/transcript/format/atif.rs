//! The Agent Trajectory Interchange Format, which Harbor writes.

use callward_core::Conversation;
use serde_json::{Value, json};

use super::{Content, Reading};
use crate::transcript::dialect;
use crate::transcript::field::Field;

pub(super) fn read(record: &Value) -> Reading {
    record.text("schema_version").starts_with("ATIF").then(|| {
        let mut all = Vec::new();
        collect(record, &mut all);
        Ok(Content::Conversations(all))
    })
}

/// Adds a trajectory, and those of the subagents that it embeds.
fn collect(trajectory: &Value, all: &mut Vec<Result<Conversation, String>>) {
    all.push(conversation(trajectory));
    trajectory.list("subagent_trajectories").iter().for_each(|inner| collect(inner, all));
}

fn conversation(trajectory: &Value) -> Result<Conversation, String> {
    let steps = trajectory["steps"].as_array().ok_or("an ATIF trajectory with no steps")?;
    let mut messages = Vec::new();
    let mut follows_summary = false;
    for step in steps {
        let (source, results) = (step.text("source"), step["observation"].list("results"));
        // After the harness has summarised the context, it hands the summary over as the user.
        if !(follows_summary && source == "user") {
            let calls: Vec<_> = step.list("tool_calls").iter().map(call).collect();
            messages.push(json!({"role": source, "content": step["message"], "tool_calls": calls}));
        }
        follows_summary = source == "system"
            && (step["extra"].has("context_management")
                || results.iter().any(|result| result.has("subagent_trajectory_ref")));
        // With no call before it, an observation is the harness speaking, as about a parse error.
        let has_calls = !step.list("tool_calls").is_empty();
        let answers = results.iter().filter(|result| has_calls || result.has("source_call_id"));
        messages.extend(answers.map(|result| {
            let (id, failed) = (&result["source_call_id"], &result["extra"]["is_error"]);
            json!({"role": "tool", "tool_call_id": id, "content": result["content"], "is_error": failed})
        }));
    }
    dialect::conversation(trajectory.name(&["trajectory_id", "session_id"]), &messages)
}

fn call(call: &Value) -> Value {
    json!({"id": call["tool_call_id"], "name": call["function_name"], "arguments": call["arguments"]})
}
