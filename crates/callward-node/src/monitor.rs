//! One live conversation. Each method that judges an event gives its decision as JSON.

use std::sync::Mutex;

use callward_core::{Deadline, Event, Host};
use callward_host::Place;
use callward_live::{Asking, Conversation, Error, Front};
use napi::Result;
use napi_derive::napi;

use crate::policy::{self, Policy};
use crate::reply::Reply;
use crate::text::{self, json, parse, refusal};

const FRONT: Front = Front { asking: Asking::ById, shadow: false, clock: callward_host::now_ms };

/// Holds one live conversation to a policy.
#[napi]
pub struct Monitor {
    policy: callward_core::Policy,
    /// Only one thread comes here. The lock is for its poison: a panic may leave half an event behind.
    conversation: Mutex<Conversation>,
    place: Place,
}

#[napi]
impl Monitor {
    /// Begins a conversation with the host's `state`.
    #[napi(constructor, catch_unwind)]
    pub fn new(policy: &Policy, state: String, cwd: String, disk: bool) -> Result<Self> {
        let conversation = Conversation::new(&policy.engine, parse("the state", &state)?, FRONT);
        Ok(Self::around(conversation, policy::place(cwd, disk)?))
    }

    /// Continues a saved conversation.
    #[napi(factory, catch_unwind)]
    pub fn restore(policy: &Policy, saved: String, cwd: String, disk: bool) -> Result<Self> {
        let conversation = Conversation::restore(&policy.engine, &saved, FRONT).map_err(refusal)?;
        Ok(Self::around(conversation, policy::place(cwd, disk)?))
    }

    /// A copy that goes its own way from here.
    #[napi(catch_unwind)]
    pub fn copy(&self) -> Result<Monitor> {
        Ok(Self::around(self.with(|it, _| Ok(it.clone()))?, self.place.clone()))
    }

    /// The user says `text`, which starts a turn.
    #[napi(catch_unwind)]
    pub fn user(&self, text: String) -> Result<String> {
        self.decide(&Event::user(text), false)
    }

    /// The agent is about to say `text`.
    #[napi(catch_unwind)]
    pub fn say(&self, text: String, approved: bool) -> Result<String> {
        self.decide(&Event::say(text), approved)
    }

    /// Begins a reply that is streamed.
    #[napi(catch_unwind)]
    pub fn begin_reply(&self) -> Result<Reply> {
        self.with(|it, _| Ok(Reply::new(it.begin_reply())))
    }

    /// Judges the whole of `reply`, and gives what is still to be shown and the decision.
    #[napi(catch_unwind)]
    pub fn end_reply(&self, reply: &mut Reply) -> Result<Vec<String>> {
        let reply = reply.take()?;
        let end = self.with(|it, host| it.end_reply(reply, host))?;
        Ok(vec![end.rest, text::decision(&end.step)?])
    }

    /// A call is about to run.
    #[napi(catch_unwind)]
    pub fn call(
        &self,
        tool: String,
        arguments: String,
        id: Option<String>,
        cwd: Option<String>,
        approved: bool,
    ) -> Result<String> {
        let mut call = text::call(tool, &arguments)?;
        (call.id, call.cwd) = (id, cwd);
        self.decide(&Event::ToolCall(call), approved)
    }

    /// What `call` would decide. It records nothing.
    #[napi(catch_unwind)]
    pub fn peek(&self, tool: String, arguments: String) -> Result<String> {
        let event = Event::ToolCall(text::call(tool, &arguments)?);
        text::decision(&self.with(|it, host| it.peek(&event, host))?)
    }

    /// The latest unanswered call with this `id` returns.
    #[napi(catch_unwind)]
    pub fn result(
        &self,
        result: String,
        id: Option<String>,
        error: bool,
        beside: String,
    ) -> Result<String> {
        let event = Event::result(id, parse("the result", &result)?, error).with_beside(beside);
        self.decide(&event, false)
    }

    /// The host sets state fields, and resets facts.
    #[napi(catch_unwind)]
    pub fn change(&self, changes: String, reset: Vec<String>) -> Result<String> {
        self.decide(&Event::change(parse("the changes", &changes)?, reset), false)
    }

    /// The model is shown text that is not to be trusted.
    #[napi(catch_unwind)]
    pub fn outside(&self, text: String, source: String, lure: bool) -> Result<String> {
        let event = if lure { Event::lure(source, text) } else { Event::outside(source, text) };
        self.decide(&event, false)
    }

    /// The calls that wait for a person's answer.
    #[napi(catch_unwind)]
    pub fn asks(&self) -> Result<String> {
        json(&self.with(|it, _| it.questions())?)
    }

    /// The person `by` approves the ask with this id.
    #[napi(catch_unwind)]
    pub fn approve(&self, id: String, by: String) -> Result<String> {
        if by.trim().is_empty() {
            return Err(refusal("`by` must name the person who approves"));
        }
        json(&self.with(|it, _| it.approve_question(&id, &by))?)
    }

    /// Closes the ask with this id unapproved.
    #[napi(catch_unwind)]
    pub fn reject(&self, id: String) -> Result<String> {
        json(&self.with(|it, _| it.reject(&id))?)
    }

    /// What to tell the model if it ends its turn now.
    #[napi(catch_unwind)]
    pub fn due(&self) -> Result<Option<String>> {
        self.with(|it, host| it.end_turn(Deadline::Turn, host))
    }

    /// The current state.
    #[napi(catch_unwind)]
    pub fn state(&self) -> Result<String> {
        self.with(|it, _| Ok(json(it.monitor().state())))?
    }

    /// What must still happen.
    #[napi(catch_unwind)]
    pub fn obligations(&self) -> Result<String> {
        json(&self.with(|it, _| Ok(it.monitor().obligations()))?)
    }

    /// The verdict and the findings if the conversation ended now.
    #[napi(catch_unwind)]
    pub fn finish(&self) -> Result<String> {
        json(&self.with(|it, _| Ok(it.monitor().finish()))?)
    }

    /// The conversation as one line of versioned JSON, with no secret in it.
    #[napi(catch_unwind)]
    pub fn save(&self) -> Result<String> {
        self.with(|it, _| it.save())
    }
}

impl Monitor {
    fn around(conversation: Conversation, place: Place) -> Self {
        Self { policy: conversation.policy().clone(), conversation: conversation.into(), place }
    }

    fn decide(&self, event: &Event, approved: bool) -> Result<String> {
        text::decision(&self.with(|it, host| it.step_answered(event, host, approved))?)
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut Conversation, &Host) -> std::result::Result<T, Error>,
    ) -> Result<T> {
        let broken = |_| napi::Error::from_reason("this monitor failed earlier: start a new one");
        let mut conversation = self.conversation.lock().map_err(broken)?;
        work(&mut conversation, &self.place.host(&self.policy)).map_err(refusal)
    }
}
