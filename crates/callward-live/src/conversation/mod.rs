//! One conversation, an event at a time. `calls` judges calls, and `locked` and `keeping` open and store it.

mod application;
mod calls;
mod keeping;
mod locked;
mod reply;

use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

use callward_core::{Action, Deadline, Decision, Event, Host, Monitor, Outcome, Policy};

pub use locked::Locked;
pub use reply::{Reply, ReplyEnd};

use crate::ask::Asks;
use crate::notes::Notes;
use crate::shelf::Shelf;
use crate::{Asking, Course, Entry, Error, Front, Slot, Step, digest, wording};

/// A conversation under a policy. If it has a store, each change is there when its method returns.
///
/// After an error from the store it may be ahead of what is stored, and must be opened again.
pub struct Conversation {
    id: String,
    front: Front,
    policy: Policy,
    monitor: Monitor,
    notes: Notes,
    /// The asks, once they have been changed and until they are committed.
    asks: Option<Asks>,
    shelf: Shelf,
    slot: Option<Box<dyn Slot>>,
}

impl Conversation {
    /// Judges an event, records and logs it, and spends a person's approval if it has one.
    pub fn step(&mut self, event: &Event, host: &Host) -> Result<Step, Error> {
        self.committing(|this| this.judge(event, host))
    }

    /// Steps an event, unless it came with this idempotency key before: then its first answer stands.
    pub fn step_once(&mut self, key: &str, event: &Event, host: &Host) -> Result<Step, Error> {
        self.once(&format!("key {key}"), event, |this| this.judge(event, host))
    }

    /// As [`step_approved`](Self::step_approved), with an idempotency key. The two have keys of their own.
    pub fn step_approved_once(
        &mut self,
        key: &str,
        event: &Event,
        host: &Host,
    ) -> Result<Step, Error> {
        self.once(&format!("approval {key}"), event, |this| this.judge_approved(event, host, None))
    }

    fn once(
        &mut self,
        name: &str,
        event: &Event,
        judge: impl FnOnce(&mut Self) -> Result<Step, Error>,
    ) -> Result<Step, Error> {
        let mut sent = serde_json::to_value(event)?;
        sent.sort_all_objects();
        let sent = digest(sent.to_string().as_bytes(), 16);
        match self.shelf.get::<(String, Step)>(name)? {
            Some((first, step)) if first == sent => Ok(step),
            Some(_) => Err(Error::KeyReused),
            None => self.committing(|this| {
                let step = judge(this)?;
                this.shelf.set(name, &(sent, &step))?;
                Ok(step)
            }),
        }
    }

    /// What [`step`](Self::step) would answer. It records, logs and spends nothing.
    pub fn peek(&self, event: &Event, host: &Host) -> Result<Step, Error> {
        self.clone().committing(|copy| copy.judge(event, host))
    }

    /// The same, but logs any objection: for what is shown of a result that has not come yet.
    pub fn review(&mut self, event: &Event, host: &Host) -> Result<Step, Error> {
        let decision = self.decide(event, host);
        self.log(event, host, &decision, Entry::default())?;
        self.peek(event, host)
    }

    /// Steps an event that a person has just approved. Only a question can be approved this way.
    pub fn step_approved(
        &mut self,
        event: &Event,
        host: &Host,
        by: Option<&str>,
    ) -> Result<Step, Error> {
        self.committing(|this| this.judge_approved(event, host, by))
    }

    fn judge_approved(
        &mut self,
        event: &Event,
        host: &Host,
        by: Option<&str>,
    ) -> Result<Step, Error> {
        let decision = self.decide(event, host);
        match decision.outcome {
            Outcome::Allow => self.judge(event, host),
            Outcome::Ask => self.admit(event, host, decision, by),
            Outcome::Deny => Err(Error::Denied(decision.reason)),
        }
    }

    /// What the agent must be told before its turn ends, if anything: why its reply was stopped, and
    /// what is required `by` that deadline or sooner.
    pub fn end_turn(&mut self, by: Deadline, host: &Host) -> Result<Option<String>, Error> {
        self.committing(|this| {
            let mut obligations = this.monitor.obligations();
            obligations
                .retain(|it| it.action != Action::Warn && (it.by == by || by == Deadline::End));
            let reminder = wording::not_yet(this.notes.reply_objection.take(), &obligations);
            if !obligations.is_empty() {
                let entry = Entry { decision: Outcome::Deny, obligations, ..Entry::default() };
                this.write_log("turn_end", host, entry)?;
            }
            Ok(reminder.filter(|_| !this.front.shadow))
        })
    }

    /// The monitor, to read.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// The policy that it is held to.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    fn judge(&mut self, event: &Event, host: &Host) -> Result<Step, Error> {
        if let Event::ToolCall(call) = event {
            return self.judge_call(call, event, host, &[]);
        }
        if matches!(event, Event::UserMessage { .. }) {
            self.notes.begin_turn();
        }
        let decision = self.enforce(event, host);
        self.log(event, host, &decision, Entry::default())?;
        let decision =
            if self.front.shadow { passed(decision, Lifted::ToWarnings) } else { decision };
        let course = match event {
            Event::AgentMessage { .. } if decision.is_allowed() => Course::Proceed,
            _ if decision.is_allowed() => self.remind(event, &decision),
            Event::AgentMessage { .. } => {
                // A hook hears of a reply once it is shown; an application shows the stand-in instead.
                if self.front.asking != Asking::ById {
                    self.notes.reply_objection = Some(decision.reason.clone());
                }
                Course::Withhold(self.policy.fallback_reply().to_owned())
            }
            Event::ToolResult { .. } => Course::Withhold(wording::withheld(&decision.reason)),
            Event::UserMessage { .. } => Course::Stop(wording::stopped_prompt(&decision.reason)),
            _ => Course::Stop(wording::blocked(&decision.reason)),
        };
        Ok(Step { course, decision, ask: None })
    }

    fn tell_time(&mut self) {
        self.monitor.set_time(UNIX_EPOCH + Duration::from_millis((self.front.clock)()));
    }

    /// The monitor's decision, with nothing recorded.
    fn decide(&mut self, event: &Event, host: &Host) -> Decision {
        self.tell_time();
        self.monitor.peek(event, host)
    }

    /// The monitor's decision, with the event recorded unless it is stopped.
    fn enforce(&mut self, event: &Event, host: &Host) -> Decision {
        self.tell_time();
        if self.front.shadow {
            self.monitor.record(event, host)
        } else {
            self.monitor.step(event, host)
        }
    }

    /// Records and logs an event that `decision` stopped and a person let pass.
    fn admit(
        &mut self,
        event: &Event,
        host: &Host,
        mut decision: Decision,
        by: Option<&str>,
    ) -> Result<Step, Error> {
        self.monitor.approve(event, host);
        let id = self.ask_id(event, host, &decision);
        if let Some(id) = &id {
            self.change_asks(|asks| asks.close(id))?;
        }
        let approved_by = by.map(|by| self.monitor.redact(by).into_owned());
        let entry = Entry { id, approved: true, approved_by, ..Entry::default() };
        self.log(event, host, &decision, entry)?;
        decision.obligations = self.monitor.obligations();
        Ok(Step::proceed(passed(decision, Lifted::Wholly)))
    }

    /// The model hears of each obligation once a turn, and of each warning about a result that it is given.
    fn remind(&mut self, event: &Event, decision: &Decision) -> Course {
        let (open, told) = (&decision.obligations, &mut self.notes.told);
        let news = wording::now_required(open.iter().filter(|it| !told.contains(&it.rule)));
        *told = open.iter().map(|obligation| obligation.rule.clone()).collect();
        let caution =
            wording::warnings(decision).filter(|_| matches!(event, Event::ToolResult { .. }));
        let note =
            caution.into_iter().chain(news).reduce(|caution, news| format!("{caution}\n{news}"));
        note.filter(|_| !self.front.shadow).map_or(Course::Proceed, Course::Remind)
    }

    /// Logs every call, and any other event that a rule objected to, beside what `entry` says already.
    fn log(
        &mut self,
        event: &Event,
        host: &Host,
        decision: &Decision,
        mut entry: Entry,
    ) -> Result<(), Error> {
        let mut host = *host;
        match event {
            _ if self.slot.is_none() => return Ok(()),
            Event::ToolCall(call) => {
                host.cwd = call.cwd.as_deref().unwrap_or(host.cwd);
                let Entry { tool, arguments, clipped, .. } = Entry::of_call(call, &self.monitor);
                entry = Entry { tool, arguments, clipped, ..entry };
            }
            _ if decision.is_allowed() && decision.warnings.is_empty() => return Ok(()),
            _ => {}
        }
        entry.decision = decision.outcome;
        entry.objections.clone_from(&decision.objections);
        entry.warnings.clone_from(&decision.warnings);
        self.write_log(event.name(), &host, entry)
    }

    /// The log comes before the commit: if it fails, the call is refused, and so must not have counted.
    fn write_log(&mut self, event: &str, host: &Host, entry: Entry) -> Result<(), Error> {
        let Some(slot) = &mut self.slot else { return Ok(()) };
        let redacted = |text| self.monitor.redact(text).into_owned();
        slot.log(Entry {
            time_ms: (self.front.clock)(),
            conversation: redacted(&self.id),
            policy: self.policy.name().to_owned(),
            policy_digest: Some(self.policy.digest()),
            event: event.to_owned(),
            cwd: redacted(host.cwd),
            workspace: host.workspace.filter(|workspace| *workspace != host.cwd).map(redacted),
            shadow: self.front.shadow,
            ..entry
        })
    }
}

/// What becomes of the objections to an event that passes all the same.
enum Lifted {
    Wholly,
    ToWarnings,
}

fn passed(decision: Decision, lifted: Lifted) -> Decision {
    let mut passed = Decision::default();
    if matches!(lifted, Lifted::ToWarnings) {
        passed.warnings = decision.objections;
    }
    passed.warnings.extend(decision.warnings);
    passed.obligations = decision.obligations;
    passed
}

/// A copy is stored nowhere. It may still read its original's records, so must not outlive the lock.
impl Clone for Conversation {
    fn clone(&self) -> Self {
        Self {
            id: self.id.clone(),
            front: self.front,
            policy: self.policy.clone(),
            monitor: self.monitor.clone(),
            notes: self.notes.clone(),
            asks: self.asks.clone(),
            shelf: self.shelf.clone(),
            slot: None,
        }
    }
}

impl fmt::Debug for Conversation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Conversation").field(&self.monitor).finish()
    }
}
