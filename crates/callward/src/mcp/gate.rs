//! Turns the messages that cross the proxy into events, on any transport.

mod admit;
mod judging;
mod observe;
mod outside;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use callward_core::Call;
use serde_json::Value;

pub(super) use self::admit::{Admission, CallQuestion, Route};
use self::judging::Amendment;
pub(super) use self::observe::Relay;
use self::outside::Description;
use super::pins::Pins;
use super::recent::Recent;
use crate::serve::Guard;

/// Where a message travels.
#[derive(Clone)]
pub(super) struct Channel {
    pub(super) conversation: String,
    /// Within one scope, a request's id names one request.
    pub(super) scope: String,
    /// Who is at the other end, as far as can be told.
    pub(super) client: String,
}

/// A request that has gone to the server, and has no reply yet.
struct OpenRequest {
    channel: Channel,
    id: Value,
    purpose: Purpose,
}

enum Purpose {
    /// A call that the monitor has counted.
    Call {
        call: Arc<Call>,
        progress_token: Value,
    },
    TaskStatus(String),
    TaskResult(String),
    Introduction,
    ListTools {
        is_first_page: bool,
    },
    /// A resource or a prompt, as a reason would name it.
    Text(String),
    Other,
}

impl OpenRequest {
    fn is(&self, channel: &Channel, id: &Value) -> bool {
        self.id == *id && self.channel.scope == channel.scope
    }
}

/// A counted call that the client is to repeat, with input that the server required.
struct AwaitedRepeat {
    conversation: String,
    call: Arc<Call>,
    state: Value,
    /// The rules that objected to a second look already, so that only new ones count.
    objecting: Vec<String>,
}

/// A counted call that goes on as a task.
#[derive(Clone)]
struct Task {
    conversation: String,
    id: String,
    call: Arc<Call>,
    /// Once its result is recorded: a hash of that, and how it was amended.
    ended: Option<(u64, Option<Amendment>)>,
}

pub(crate) struct Gate {
    guard: Arc<Guard>,
    pins: Pins,
    /// What goes before a tool's own name.
    prefix: String,
    /// Names this process among others that share a conversation.
    run: String,
    counter: AtomicU64,
    requests: Recent<OpenRequest>,
    repeats: Recent<AwaitedRepeat>,
    tasks: Recent<Task>,
    /// The questions that were given as a call's result, by conversation.
    questions: Recent<(String, CallQuestion)>,
    /// The clients that said in their handshake that they can show a form.
    clients_with_forms: Recent<String>,
    descriptions: Recent<Description>,
    /// By conversation, the number of the latest description that it has had.
    caught_up: Recent<(String, u64)>,
}

impl Gate {
    /// A gate for the server that policies know as `server`.
    pub(crate) fn new(guard: Arc<Guard>, server: Option<&str>, pins: Pins) -> Result<Self> {
        let random = getrandom::u64().map_err(anyhow::Error::msg)?;
        Ok(Self {
            guard,
            pins,
            prefix: server.map(|server| format!("mcp__{server}__")).unwrap_or_default(),
            run: format!("mcp-{random:016x}"),
            counter: AtomicU64::new(0),
            requests: Recent::default(),
            repeats: Recent::default(),
            tasks: Recent::default(),
            questions: Recent::default(),
            clients_with_forms: Recent::default(),
            descriptions: Recent::default(),
            caught_up: Recent::default(),
        })
    }

    /// A name that no other conversation, call or scope has.
    pub(crate) fn fresh_name(&self) -> String {
        format!("{}-{}", self.run, self.counter.fetch_add(1, Ordering::Relaxed))
    }

    /// Notes what a client said of itself in its handshake.
    pub(super) fn meet(&self, client: &str, has_forms: bool) {
        self.clients_with_forms.take(|known| known == client);
        if has_forms {
            self.clients_with_forms.push(client.to_owned());
        }
    }

    /// Stops waiting for the reply to request `id`. A call may have run, so it still counts.
    pub(super) fn abandon(&self, channel: &Channel, id: &Value) {
        self.requests.take(|open| open.is(channel, id));
    }
}
