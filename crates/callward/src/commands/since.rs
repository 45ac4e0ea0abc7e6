//! `--since`: leaving out what had ended by some time.

use callward_core::{Conversation, event_time};
use callward_lab::report::span;
use jiff::{Span, SpanRelativeTo, Timestamp};

#[derive(Clone, Copy)]
pub(super) struct Since(pub(super) Timestamp);

impl Since {
    /// Reads an age or a time. A bare number could be either, and is refused.
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        let ago = |age: Span| {
            let age = age.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
            Timestamp::now().checked_sub(age.abs()).ok()
        };
        let time = || event_time(text).filter(|_| text.parse::<f64>().is_err());
        let since = text.parse().map_or_else(|_| time(), ago);
        since.map(Self).ok_or("give an age such as 12h, 7d or 2w, or a date such as 2030-05-15")
    }

    /// One that gives no time is never left out.
    pub(super) fn leaves_out(self, conversation: &Conversation) -> bool {
        span(conversation).is_some_and(|(_, last)| last < self.0)
    }
}
