//! Calls: stopping them, asking about them, and letting them pass once a person has approved.

use callward_core::{Call, Decision, Event, Host, Outcome};

use super::{Conversation, Lifted, passed};
use crate::ask::{self, Asks};
use crate::{Ask, Asking, Course, Entry, Error, Step, wording};

impl Conversation {
    /// The stopped calls that a person may approve, oldest first: questions, and unlocked denials.
    pub fn asks(&self) -> Result<Vec<Ask>, Error> {
        Ok(self.all_asks()?.open)
    }

    /// Approves the ask with this id in the name of `by`: the same call then passes once, within the hour.
    pub fn approve(&mut self, id: &str, by: &str) -> Result<Ask, Error> {
        let ask = self.asks()?.into_iter().find(|ask| ask.id == id).ok_or(Error::NoSuchAsk)?;
        let (by, now_ms) = (self.monitor.redact(by).into_owned(), (self.front.clock)());
        self.committing(|this| this.change_asks(|asks| asks.approve(id, by, now_ms)))?;
        Ok(ask)
    }

    /// Closes the ask with this id unapproved, and takes back its approval if that is unused.
    pub fn reject(&mut self, id: &str) -> Result<Ask, Error> {
        let close = |asks: &mut Asks| {
            asks.spend(id, Outcome::Deny, 0);
            asks.close(id)
        };
        self.committing(|this| this.change_asks(close))?.ok_or(Error::NoSuchAsk)
    }

    /// Steps a call that repeats the call `earlier`, so that the two count and are approved as one.
    pub fn step_in_place_of(
        &mut self,
        earlier: &str,
        call: &Call,
        host: &Host,
    ) -> Result<Step, Error> {
        self.committing(|this| {
            this.tell_time();
            this.monitor.approve(&Event::result(Some(earlier.to_owned()), "".into(), true), host);
            let approved = this.notes.approved.take_if(|(id, _)| id == earlier);
            let lifted = approved.unwrap_or_default().1;
            this.judge_call(call, &Event::ToolCall(call.clone()), host, &lifted)
        })
    }

    /// Steps the `result` of `call`. If the agent asked its user about the call, they let it run.
    pub fn step_result_of(
        &mut self,
        call: Call,
        result: &Event,
        host: &Host,
    ) -> Result<Step, Error> {
        self.committing(|this| {
            if this.notes.settle(&call.id) {
                let call = Event::ToolCall(call);
                let decision = this.decide(&call, host);
                this.admit(&call, host, decision, None)?;
            }
            this.judge(result, host)
        })
    }

    /// Judges `event`, which is `call`. It passes if only rules that are `lifted` object.
    pub(super) fn judge_call(
        &mut self,
        call: &Call,
        event: &Event,
        host: &Host,
        lifted: &[String],
    ) -> Result<Step, Error> {
        let decision = self.doubt(event, host).unwrap_or_else(|| self.enforce(event, host));
        let id = self.ask_id(event, host, &decision);
        if let Some(id) = id.as_ref().filter(|_| !self.front.shadow) {
            let is_lifted = decision.rules.iter().all(|rule| lifted.contains(rule));
            let by = if is_lifted { None } else { self.spend(id, decision.outcome)? };
            if is_lifted || by.is_some() || self.take_stored_approval(id)? {
                self.notes.approved = call.id.clone().map(|id| (id, decision.rules.clone()));
                while self.notes.settle(&call.id) {}
                return self.admit(event, host, decision, by.as_deref());
            }
        }
        self.log(event, host, &decision, Entry { id: id.clone(), ..Entry::default() })?;
        if decision.is_allowed() || self.front.shadow {
            // It has counted, and its result must not pass for that of a rejected call like it.
            while self.notes.settle(&call.id) {}
            return Ok(Step::proceed(passed(decision, Lifted::ToWarnings)));
        }
        if let Some(id) = &id {
            self.list(id, call, &decision)?;
        }
        Ok(Step { course: self.stop(call, host, &decision, id.as_deref()), decision, ask: id })
    }

    fn stop(&mut self, call: &Call, host: &Host, decision: &Decision, id: Option<&str>) -> Course {
        let (asking, is_question) = (self.front.asking, decision.outcome == Outcome::Ask);
        if asking == Asking::ById {
            return match is_question {
                true => Course::Ask(decision.reason.clone()),
                false => Course::Stop(wording::blocked(&decision.reason)),
            };
        }
        let reason = format!("{}{}", decision.reason, self.difference(call, host));
        if is_question && asking == Asking::InAgent {
            self.notes.ask(call.clone());
            return Course::Ask(reason);
        }
        let advice = id.map(|id| format!("\n{}", wording::advice(id))).unwrap_or_default();
        Course::Stop(wording::blocked(&(reason + &advice)))
    }

    /// Why `callward check` may pass a call that is stopped here, or nothing if it would not.
    fn difference(&self, call: &Call, host: &Host) -> &'static str {
        let mut by_spelling = *host;
        by_spelling.disk = None;
        if !self.policy.check(call, &by_spelling).is_allowed() {
            ""
        } else if self.policy.check(call, host).is_allowed() {
            wording::BY_EARLIER_EVENTS
        } else {
            wording::BY_THE_DISK
        }
    }

    /// The question for the user, if a call breaks a further rule only should undecided calls run.
    ///
    /// No agent reports a rejection, so those can neither be counted nor be left out of a limit.
    fn doubt(&mut self, event: &Event, host: &Host) -> Option<Decision> {
        if self.notes.undecided.is_empty() || self.front.shadow {
            return None;
        }
        let now = self.decide(event, host);
        let (mut supposed, mut by_spelling) = (self.monitor.clone(), *host);
        by_spelling.disk = None;
        for call in &self.notes.undecided {
            supposed.approve(call, &by_spelling);
        }
        let mut then = supposed.step(event, host);
        if now.outcome == Outcome::Deny || then.rules.iter().all(|rule| now.rules.contains(rule)) {
            return None;
        }
        // Or a rule that asks about every call would let a person approve a way past a locked limit.
        if self.ask_id(event, host, &then).is_some() {
            then.outcome = Outcome::Ask;
        }
        then.reason += wording::BY_UNDECIDED_CALLS;
        Some(then)
    }

    pub(super) fn ask_id(&self, event: &Event, host: &Host, decision: &Decision) -> Option<String> {
        let Event::ToolCall(call) = event else { return None };
        // Nobody can say what they would be approving.
        self.check_records().ok()?;
        ask::id(&self.id, &self.policy, call, host, decision)
    }

    fn list(&mut self, id: &str, call: &Call, decision: &Decision) -> Result<(), Error> {
        let Entry { tool, arguments, .. } = Entry::of_call(call, &self.monitor);
        let ask = Ask {
            id: id.to_owned(),
            tool: tool.unwrap_or_default(),
            arguments,
            decision: decision.outcome,
            rules: decision.rules.clone(),
            reason: decision.reason.clone(),
            time_ms: (self.front.clock)(),
        };
        self.change_asks(|asks| asks.add(ask))
    }

    fn spend(&mut self, id: &str, outcome: Outcome) -> Result<Option<String>, Error> {
        let now_ms = (self.front.clock)();
        self.change_asks(|asks| asks.spend(id, outcome, now_ms))
    }

    fn take_stored_approval(&mut self, id: &str) -> Result<bool, Error> {
        self.slot.as_mut().map_or(Ok(false), |slot| slot.take_approval(id))
    }

    pub(super) fn all_asks(&self) -> Result<Asks, Error> {
        self.asks.clone().map_or_else(|| Asks::on(&self.shelf), Ok)
    }

    pub(super) fn change_asks<T>(
        &mut self,
        change: impl FnOnce(&mut Asks) -> T,
    ) -> Result<T, Error> {
        let asks = match self.asks.take() {
            Some(asks) => asks,
            None => self.all_asks()?,
        };
        Ok(change(self.asks.insert(asks)))
    }
}
