//! When a record or a message was written, if it says.

use callward_core::{Event, event_time};
use serde_json::Value;

use super::field::Field;

const KEYS: [&str; 7] =
    ["timestamp", "time", "ts", "created_at", "created", "started_at", "startTime"];

/// The start of the year 2000. A smaller number is a duration or a counter.
const EARLIEST: i64 = 946_684_800;

/// The time that `record` gives, written as for [`Event::at`].
pub(super) fn of(record: &Value) -> Option<String> {
    let is_time = |text: &String| event_time(text).is_some_and(|it| it.as_second() >= EARLIEST);
    KEYS.iter().find_map(|key| record.name(&[*key]).filter(is_time))
}

/// Gives `time` to those of `events` that have none.
pub(super) fn stamp(events: &mut [Event], time: Option<&str>) {
    let Some(time) = time else { return };
    for event in events.iter_mut().filter(|event| event.time().is_none()) {
        *event = std::mem::replace(event, Event::user("")).at(time);
    }
}
