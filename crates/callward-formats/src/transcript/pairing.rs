//! Ties results to calls in recordings that leave ids out.

use std::collections::{HashSet, VecDeque};

use callward_core::Event;

/// Gives each call an id, and each result that lacks one the id of the call that it answers.
///
/// Such results follow their calls in order, whereas the monitor gives a result to the latest call.
pub(super) fn supply_ids(events: &mut [Event]) {
    let (mut waiting, mut answered) = (VecDeque::new(), HashSet::new());
    let mut follows_result = false;
    for (index, event) in events.iter_mut().enumerate() {
        match event {
            Event::ToolCall(call) => {
                // The calls of an earlier round that got no result never will.
                if std::mem::take(&mut follows_result) {
                    waiting.clear();
                    answered.clear();
                }
                waiting.push_back(&*call.id.get_or_insert_with(|| format!("call-{index}")));
            }
            Event::ToolResult { id, .. } => {
                follows_result = true;
                while id.is_none()
                    && let Some(call) = waiting.pop_front()
                {
                    *id = (!answered.contains(call)).then(|| call.clone());
                }
                answered.extend(id.as_ref());
            }
            Event::UserMessage { .. } => follows_result = true,
            _ => {}
        }
    }
}
