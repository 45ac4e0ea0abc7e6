//! The time of a rehearsal's events.

use callward_core::{Event, Policy};

/// Milliseconds since 1970.
pub(crate) fn now_ms() -> u64 {
    jiff::Timestamp::now().as_millisecond().try_into().unwrap_or(0)
}

/// `event` at the present time, if `policy` reads it. If not, a transcript is the same on every run.
pub(crate) fn stamped(event: Event, policy: &Policy) -> Event {
    if policy.reads_time() { event.at(jiff::Timestamp::now().to_string()) } else { event }
}
