//! What an application may do through a library: it can answer a question, and a denial stands.

use callward_core::{Event, Host, Outcome};

use super::Conversation;
use crate::{Ask, Error, Step};

impl Conversation {
    /// The asks that an application may approve, oldest first.
    pub fn questions(&self) -> Result<Vec<Ask>, Error> {
        let mut asks = self.asks()?;
        asks.retain(|ask| ask.decision == Outcome::Ask);
        Ok(asks)
    }

    /// As [`approve`](Self::approve), for one of the [`questions`](Self::questions) alone.
    pub fn approve_question(&mut self, id: &str, by: &str) -> Result<Ask, Error> {
        self.questions()?.iter().find(|ask| ask.id == id).ok_or(Error::NoSuchAsk)?;
        self.approve(id, by)
    }

    /// Steps an event, which passes if it raises a question and a person has `approved` it.
    pub fn step_answered(
        &mut self,
        event: &Event,
        host: &Host,
        approved: bool,
    ) -> Result<Step, Error> {
        // An approval by id is spent first, or it would be left over for a second call.
        if approved && self.peek(event, host)?.decision.outcome == Outcome::Ask {
            return self.step_approved(event, host, None);
        }
        self.step(event, host)
    }
}
