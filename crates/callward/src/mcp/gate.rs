//! Judges the calls that cross the proxy and ties each result to its call, on any transport.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use callward_core::{Call, Event, Outcome};
use serde_json::Value;

use super::answer::{Answer, Reply};
use super::message::{Fault, INVALID_REQUEST, Intent, Message, ToolCall, reply, tool_error};
use crate::serve::Judge;
use crate::serve::json::without_mark;
use crate::store::approvals;
use crate::terminal;

/// Past this many calls without a result, the oldest is taken as abandoned. It still counts.
const OPEN_CALLS: usize = 4096;

/// Where a message travels.
#[derive(Clone)]
pub(super) struct Channel {
    pub(super) conversation: String,
    /// Within one scope, a request's id names one request.
    pub(super) scope: String,
}

/// A call that the monitor has counted, and whose result it has not seen.
struct Open {
    channel: Channel,
    call: Arc<Call>,
    wait: Wait,
}

enum Wait {
    /// For the reply to the `tools/call` with this id.
    Reply(Value),
    /// For the client to repeat the call with this `requestState`.
    Repeat {
        state: Value,
        /// The rules that objected to a second look already, so that only new ones count.
        objecting: Vec<String>,
    },
    /// For the client to ask after the task with this id.
    Task(String),
    /// For the reply to such a request, which has this id.
    TaskReply(Value),
}

impl Open {
    fn awaits(&self, channel: &Channel, id: &Value) -> bool {
        matches!(&self.wait, Wait::Reply(ours) | Wait::TaskReply(ours) if ours == id)
            && self.channel.scope == channel.scope
    }
}

pub(crate) struct Gate {
    judge: Arc<Judge>,
    /// What goes before a tool's own name.
    prefix: String,
    /// Names this process among others that share a conversation.
    run: String,
    counter: AtomicU64,
    open: Mutex<VecDeque<Open>>,
}

impl Gate {
    /// A gate for the server that policies know as `server`.
    pub(crate) fn new(judge: Arc<Judge>, server: Option<&str>) -> Result<Self> {
        let random = getrandom::u64().map_err(anyhow::Error::msg)?;
        Ok(Self {
            judge,
            prefix: server.map(|server| format!("mcp__{server}__")).unwrap_or_default(),
            run: format!("mcp-{random:016x}"),
            counter: AtomicU64::new(0),
            open: Mutex::default(),
        })
    }

    /// A name that no other conversation, call or scope has.
    pub(super) fn fresh_name(&self) -> String {
        format!("{}-{}", self.run, self.counter.fetch_add(1, Ordering::Relaxed))
    }

    /// The reply that the client gets at once, or `None` if the message is to go to the server.
    pub(super) fn admit(&self, channel: &Channel, message: Message) -> Option<Vec<u8>> {
        let Message { id, method, intent, .. } = message;
        if method.is_some() && self.open().iter().any(|open| open.awaits(channel, &id)) {
            // Its reply would be taken for the result of the earlier call.
            let cause = "this id belongs to a call that is still running";
            return Some(Fault::new(&id, INVALID_REQUEST, cause).reply());
        }
        match intent {
            Intent::Call(call) => {
                let reason = objection(self.call(channel, &id, call))?;
                Some(reply(&id, &tool_error(&format!("Blocked by callward: {reason}"))))
            }
            Intent::TaskResult(task) => {
                let is_task = |open: &&Open| {
                    matches!(&open.wait, Wait::Task(ours) if *ours == task)
                        && open.channel.conversation == channel.conversation
                };
                let call = self.open().iter().find(is_task)?.call.clone();
                self.hold(channel, call, Wait::TaskReply(id));
                None
            }
            Intent::Other => None,
        }
    }

    /// Records the result in a server's message. Gives what the client gets instead, if anything.
    pub(super) fn observe(&self, channel: &Channel, message: &[u8]) -> Option<Vec<u8>> {
        if self.open().is_empty() {
            return None;
        }
        let text = String::from_utf8_lossy(without_mark(message));
        let reply = Reply::parse(&text)?;
        let open = self.take(|open| open.awaits(channel, &reply.id))?;
        let answer = match open.wait {
            Wait::TaskReply(_) => reply.to_task(),
            _ => reply.to_call(),
        };
        let reason = objection(self.settle(open, answer))?;
        Some(reply.withheld(&format!("The tool ran, but callward withheld its result: {reason}")))
    }

    /// Notes that request `id` never reached a tool, so that its call stops counting.
    pub(super) fn undelivered(&self, channel: &Channel, id: &Value, cause: &str) {
        let open = self.take(|open| open.awaits(channel, id));
        if let Some(open @ Open { wait: Wait::Reply(_), .. }) = open {
            objection(self.settle(open, Answer::Result { result: cause.into(), error: true }));
        }
    }

    /// Stops waiting for the reply to request `id`. Its call may have run, so it still counts.
    pub(super) fn abandon(&self, channel: &Channel, id: &Value) {
        self.take(|open| open.awaits(channel, id));
    }

    /// Judges a call, and gives the reason if it is stopped.
    fn call(&self, channel: &Channel, id: &Value, request: ToolCall) -> Result<Option<String>> {
        let call = Call::new(format!("{}{}", self.prefix, request.name), request.arguments);
        let earlier = request.resumes.and_then(|resumes| {
            self.take(|open| {
                matches!(&open.wait, Wait::Repeat { state, .. } if *state == resumes)
                    && open.channel.conversation == channel.conversation
                    && (&open.call.tool, &open.call.arguments) == (&call.tool, &call.arguments)
            })
        });
        if let Some(Open { call, wait: Wait::Repeat { objecting, .. }, .. }) = earlier {
            if self.second_look(channel, &call)?.iter().all(|rule| objecting.contains(rule)) {
                self.hold(channel, call, Wait::Reply(id.clone()));
                return Ok(None);
            }
            self.step(channel, &withdrawal(&call))?;
        }
        let call = call.with_id(self.fresh_name());
        let reason = self.step(channel, &Event::ToolCall(call.clone()))?;
        if reason.is_none() {
            self.hold(channel, Arc::new(call), Wait::Reply(id.clone()));
        }
        Ok(reason)
    }

    /// Acts on a call's answer, and gives the reason if the client must not see it.
    fn settle(&self, open: Open, answer: Answer) -> Result<Option<String>> {
        let Open { channel, call, .. } = open;
        match answer {
            Answer::Result { result, error } => {
                self.open().retain(|open| open.call.id != call.id);
                let event = Event::result(call.id.clone(), result, error);
                return self.step(&channel, &event);
            }
            Answer::InputRequired(state) => {
                let objecting = self.second_look(&channel, &call)?;
                self.hold(&channel, call, Wait::Repeat { state, objecting });
            }
            Answer::Task(task) => self.hold(&channel, call, Wait::Task(task)),
            Answer::Unknown => {}
        }
        Ok(None)
    }

    /// The rules that would stop a counted `call` if it were withdrawn and made again now.
    fn second_look(&self, channel: &Channel, call: &Call) -> Result<Vec<String>> {
        self.judge.with(|store, policy, host| {
            let copy = store.read(&channel.conversation, policy)?;
            let mut copy = copy.context("the conversation's state is gone")?;
            copy.step(&withdrawal(call), host);
            Ok(copy.peek(&Event::ToolCall(call.clone()), host).rules)
        })
    }

    /// Judges and records an event, and gives the reason if it is stopped.
    fn step(&self, channel: &Channel, event: &Event) -> Result<Option<String>> {
        self.judge.with(|store, policy, host| {
            let decision = store.lock(&channel.conversation)?.resume(policy)?.step(event, host)?;
            Ok(match (decision.outcome, event) {
                (Outcome::Allow, _) => None,
                // A proxy has no way to ask.
                (_, Event::ToolCall(call)) if approvals::is_possible(policy, &decision) => {
                    let id = approvals::id(&channel.conversation, call, host, &decision);
                    Some(format!("{}\n{}", decision.reason, approvals::advice(&id)))
                }
                _ => Some(decision.reason),
            })
        })
    }

    fn hold(&self, channel: &Channel, call: Arc<Call>, wait: Wait) {
        let mut open = self.open();
        if open.len() == OPEN_CALLS {
            open.pop_front();
        }
        open.push_back(Open { channel: channel.clone(), call, wait });
    }

    fn take(&self, is_wanted: impl Fn(&Open) -> bool) -> Option<Open> {
        let mut open = self.open();
        let index = open.iter().position(is_wanted)?;
        open.remove(index)
    }

    fn open(&self) -> MutexGuard<'_, VecDeque<Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A failure to judge is a reason to stop.
fn objection(judged: Result<Option<String>>) -> Option<String> {
    judged.unwrap_or_else(|error| {
        terminal::complain(format_args!("{error:#}"));
        Some(format!("{error:#}. The user must repair this before tools can be used."))
    })
}

/// The result that makes `call` stop counting.
fn withdrawal(call: &Call) -> Event {
    Event::result(call.id.clone(), "input required".into(), true)
}
