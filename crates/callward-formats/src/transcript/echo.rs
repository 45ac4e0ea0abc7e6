//! Logs that tell of one event in two ways, such as what the model asked for and what then ran.

use std::collections::HashSet;

use callward_core::{Call, Event};

/// The tools for which Codex writes an item when a script calls them, besides those of MCP.
const REPORTED: [&str; 4] = ["exec_command", "shell_command", "apply_patch", "view_image"];

/// An event of a log.
pub(super) struct Logged {
    pub(super) event: Event,
    pub(super) line: u64,
    /// Whether it counts only if no other kind of record tells of it.
    pub(super) is_echo: bool,
}

impl Logged {
    pub(super) fn call_id(&self) -> Option<&str> {
        if let Event::ToolCall(call) = &self.event { call.id.as_deref() } else { None }
    }

    /// What an echo of this event would share with it. Messages and searches have no id in common
    /// with their echoes, but a log that has one in both ways has them all so.
    fn identity(&self) -> (&'static str, Option<&str>) {
        match &self.event {
            Event::ToolCall(call) if call.tool == "web_search" => ("web_search", None),
            Event::ToolResult { id, .. } => ("tool_result", id.as_deref()),
            other => (other.name(), self.call_id()),
        }
    }
}

/// Leaves one account of each event.
pub(super) fn remove_repeats(events: &mut Vec<Logged>) {
    if !events.iter().any(|logged| logged.is_echo) {
        return;
    }
    let told: HashSet<_> = events.iter().filter(|it| !it.is_echo).map(Logged::identity).collect();
    let mut keep: Vec<_> =
        events.iter().map(|it| !it.is_echo || !told.contains(&it.identity())).collect();
    // The start of the script that is running, and how many of its calls have yet to be echoed.
    let mut script: Option<(usize, usize)> = None;
    for (index, logged) in events.iter().enumerate() {
        match (&logged.event, &mut script) {
            (Event::ToolCall(call), _) if !logged.is_echo => {
                script = reported_calls(call).map(|count| (index, count));
            }
            (Event::ToolCall(_), Some((_, missing))) if keep[index] => {
                *missing = missing.saturating_sub(1);
            }
            (Event::ToolResult { id, .. }, Some((start, 0)))
                if !logged.is_echo && id.as_deref() == events[*start].call_id() =>
            {
                (keep[*start], keep[index]) = (false, false);
                script = None;
            }
            _ => {}
        }
    }
    let mut keep = keep.into_iter();
    events.retain(|_| keep.next().unwrap_or(true));
}

/// How many tools a script of Codex's code mode names, if each leaves an item. The items then say
/// what ran, with the arguments that the script computed.
fn reported_calls(call: &Call) -> Option<usize> {
    let script = call.arguments.as_str().filter(|_| call.tool == "exec")?;
    let is_reported = |rest: &str| {
        let name = rest.strip_prefix('.').unwrap_or_default();
        name.starts_with("mcp__") || REPORTED.iter().any(|tool| name.starts_with(tool))
    };
    let uses = script.split("tools").skip(1);
    Some(uses.clone().count()).filter(|count| *count > 0 && uses.clone().all(is_reported))
}
