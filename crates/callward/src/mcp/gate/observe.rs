//! From the server to the client. What cannot be read, or tied to a request, is not relayed.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use callward_core::Call;
use callward_formats::input;
use serde_json::{Value, json};

use super::judging::{Amendment, failure};
use super::{AwaitedRepeat, Channel, Gate, OpenRequest, Purpose, Task};
use crate::content::ResultContent;
use crate::mcp::rpc::{self, Envelope, INTERNAL_ERROR, RpcError, is_alike, reply, tool_error};
use crate::mcp::server_message::{self, Sequel, Shown};
use crate::serve::json::parse_mended;
use crate::terminal;

/// What the client gets of a server's message.
pub(in crate::mcp) enum Relay {
    Unchanged,
    Instead(Value),
    Nothing,
}

impl Gate {
    pub(in crate::mcp) fn observe(&self, channel: &Channel, message: &[u8]) -> Relay {
        // Without a brace, no parser could take it for a message or for the start of one.
        if !message.contains(&b'{') {
            return Relay::Unchanged;
        }
        let text = input::text(message);
        // Clients accept more than JSON, such as Python's `NaN`.
        match parse_mended(&text) {
            Ok(message) => self.message(channel, &message),
            Err(error) => {
                let reply = Envelope::of(&text).filter(|envelope| !envelope.has_method());
                let id = reply.map(|reply| reply.id).unwrap_or_default();
                self.unreadable(channel, &id, &error.to_string())
            }
        }
    }

    /// Judges what came in place of the reply to request `id`. Unless the call `may_have_run`,
    /// it stops counting.
    pub(in crate::mcp) fn failed(
        &self,
        channel: &Channel,
        id: &Value,
        body: &[u8],
        may_have_run: bool,
    ) -> Relay {
        let Some(open) = self.requests.take(|open| open.is(channel, id)) else {
            return Relay::Unchanged;
        };
        let text = input::text(body);
        let body = parse_mended(&text).unwrap_or_else(|_| text.into());
        let (content, error) = (server_message::to_failure(body), true);
        let judged = match &open.purpose {
            Purpose::Call { call, .. } if may_have_run => {
                self.judge_shown(channel, call, Shown::Unsettled { content, error })
            }
            Purpose::Call { call, .. } => {
                self.judge_shown(channel, call, Shown::Ending { content, error })
            }
            Purpose::TaskStatus(task) | Purpose::TaskResult(task) => {
                self.judge_task(channel, task, Shown::Unsettled { content, error })
            }
            _ => None,
        };
        judged
            .and_then(Amendment::into_replacement)
            .map_or(Relay::Unchanged, |text| error_reply(id, text))
    }

    fn message(&self, channel: &Channel, message: &Value) -> Relay {
        let keys = match message {
            Value::Object(keys) => keys,
            Value::Array(batch) => return self.batch(channel, batch),
            _ => return Relay::Unchanged,
        };
        let known = ["id", "method", "params", "result", "error"];
        if let Err(cause) = rpc::refuse_lookalikes(keys, &known) {
            let id = if keys.contains_key("method") { &Value::Null } else { &message["id"] };
            return self.unreadable(channel, id, &cause);
        }
        if keys.contains_key("result") || keys.contains_key("error") {
            return self.reply(channel, message);
        }
        let params = &message["params"];
        let is_withheld = |amendment| matches!(amendment, Some(Amendment::Withhold(_)));
        let is_dropped = match message["method"].as_str() {
            Some("notifications/progress") if !params["message"].is_null() => {
                let calls = self.open_calls(channel, Some(&params["progressToken"]));
                let aside = || Shown::Aside(params["message"].to_string());
                calls.iter().any(|call| is_withheld(self.judge_shown(channel, call, aside())))
            }
            Some(method) if method.starts_with("notifications/tasks") => {
                let shown = server_message::to_task_status(&json!({"result": params}));
                let task = params["taskId"].as_str().unwrap_or_default();
                is_withheld(self.judge_task(channel, task, shown))
            }
            _ => false,
        };
        if is_dropped { Relay::Nothing } else { Relay::Unchanged }
    }

    fn batch(&self, channel: &Channel, batch: &[Value]) -> Relay {
        let relays: Vec<_> = batch.iter().map(|message| self.message(channel, message)).collect();
        if relays.iter().all(|relay| matches!(relay, Relay::Unchanged)) {
            return Relay::Unchanged;
        }
        let kept = batch.iter().zip(relays).filter_map(|(message, relay)| match relay {
            Relay::Unchanged => Some(message.clone()),
            Relay::Instead(message) => Some(message),
            Relay::Nothing => None,
        });
        let kept: Vec<_> = kept.collect();
        if kept.is_empty() { Relay::Nothing } else { Relay::Instead(kept.into()) }
    }

    fn reply(&self, channel: &Channel, message: &Value) -> Relay {
        let Some(OpenRequest { channel, id, purpose }) = self.request(channel, &message["id"])
        else {
            return self.stray(channel, message);
        };
        let amended = |amendment, withheld: &dyn Fn(&str) -> Value| match amendment {
            Some(Amendment::Caution(text)) => server_message::with_text(&message["result"], &text),
            Some(Amendment::Withhold(text)) => Some(withheld(&text)),
            None => None,
        };
        let result = match purpose {
            Purpose::Call { call, .. } => {
                amended(self.call_reply(&channel, call, message), &tool_error)
            }
            Purpose::TaskResult(task) => {
                let shown = server_message::to_task_result(message);
                amended(self.judge_task(&channel, &task, shown), &tool_error)
            }
            Purpose::TaskStatus(task) => {
                let shown = server_message::to_task_status(message);
                let withheld = |text: &str| server_message::task_withheld(&message["result"], text);
                amended(self.judge_task(&channel, &task, shown), &withheld)
            }
            Purpose::ListTools { is_first_page } => {
                match self.tool_list(&channel, &message["result"], is_first_page) {
                    Ok(page) => page,
                    Err(error) => return error_reply(&id, failure(&error)),
                }
            }
            Purpose::Text(source) => match self.fetched(&channel, &source, &message["result"]) {
                Ok(()) => None,
                Err(error) => return error_reply(&id, failure(&error)),
            },
            Purpose::Introduction => {
                self.introduction(&channel, &message["result"]);
                None
            }
            Purpose::Other => None,
        };
        result.map_or(Relay::Unchanged, |result| Relay::Instead(reply(&id, &result)))
    }

    /// Takes the request that a client would tie a reply with `id` to.
    fn request(&self, channel: &Channel, id: &Value) -> Option<OpenRequest> {
        self.requests.take(|open| open.is(channel, id)).or_else(|| {
            self.requests.take(|open| open.channel.scope == channel.scope && is_alike(&open.id, id))
        })
    }

    /// A reply to no request could still be taken for one, as when it comes twice or too early.
    fn stray(&self, channel: &Channel, message: &Value) -> Relay {
        let id = &message["id"];
        if !id.is_null() || !message["result"].is_null() {
            let cause = "a reply that matches no open request was withheld";
            terminal::complain(cause);
            // The id is the server's own text, unless it is a number.
            let is_number = |id: &&Value| id.as_str().is_some_and(|id| id.parse::<u64>().is_ok());
            let id = Some(id).filter(|id| id.is_number() || is_number(id));
            return error_reply(id.unwrap_or(&Value::Null), cause.to_owned());
        }
        // An error with no id may concern any call.
        let judge = |call: &Arc<Call>| {
            self.judge_shown(channel, call, server_message::unsettled(message))?.into_replacement()
        };
        let withheld = self.open_calls(channel, None).iter().find_map(judge);
        withheld.map_or(Relay::Unchanged, |text| error_reply(id, text))
    }

    fn unreadable(&self, channel: &Channel, id: &Value, cause: &str) -> Relay {
        let summary = "a message from the server cannot be read, and was withheld";
        terminal::complain(self.guard.redact(&format!("{summary}: {cause}")));
        // The cause may quote the message.
        let open = self.request(channel, id);
        open.map_or(Relay::Nothing, |open| error_reply(&open.id, summary.to_owned()))
    }

    /// The calls in `channel` that await a reply: all, or those with this progress token.
    fn open_calls(&self, channel: &Channel, token: Option<&Value>) -> Vec<Arc<Call>> {
        self.requests.all(|open| match &open.purpose {
            Purpose::Call { call, progress_token }
                if open.channel.scope == channel.scope
                    && token.is_none_or(|token| is_alike(progress_token, token)) =>
            {
                Some(call.clone())
            }
            _ => None,
        })
    }

    /// Acts on the reply to a call.
    fn call_reply(&self, channel: &Channel, call: Arc<Call>, message: &Value) -> Option<Amendment> {
        let (shown, sequel) = server_message::to_call(message);
        let amendment = self.judge_shown(channel, &call, shown);
        let (Some(sequel), None | Some(Amendment::Caution(_))) = (sequel, &amendment) else {
            return amendment;
        };
        let conversation = channel.conversation.clone();
        match sequel {
            Sequel::Task(id) => self.tasks.push(Task { conversation, id, call, ended: None }),
            Sequel::Repeat(state) => match self.second_look(channel, &call) {
                Ok(objecting) => {
                    self.repeats.push(AwaitedRepeat { conversation, call, state, objecting });
                }
                Err(error) => return Some(Amendment::withhold(&failure(&error))),
            },
        }
        amendment
    }

    /// Judges what is said of a task. Its result is recorded once, however often it is fetched.
    fn judge_task(&self, channel: &Channel, id: &str, shown: Shown) -> Option<Amendment> {
        let is_it = |task: &Task| task.id == id && task.conversation == channel.conversation;
        let withheld = |cause: &str| Some(Amendment::withhold(cause));
        let Some(task) = self.tasks.find(|task| is_it(task).then(|| task.clone())) else {
            return match shown {
                Shown::Aside(_) | Shown::Unsettled { error: true, .. } => {
                    self.judge_shown(channel, &Call::default().with_id(self.fresh_name()), shown)
                }
                _ => withheld("this proxy did not see the call that began the task."),
            };
        };
        let Shown::Ending { content, error } = &shown else {
            return self.judge_shown(channel, &task.call, shown);
        };
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((content, error));
        match task.ended {
            Some((judged, amendment)) if judged == hash => amendment,
            Some(_) => withheld("it differs from the result that the task gave before."),
            None => {
                let amendment = self.judge_shown(channel, &task.call, shown);
                self.tasks.take(is_it);
                self.tasks.push(Task { ended: Some((hash, amendment.clone())), ..task });
                amendment
            }
        }
    }

    /// Judges what is said of a call.
    fn judge_shown(&self, channel: &Channel, call: &Call, shown: Shown) -> Option<Amendment> {
        let event = |content: ResultContent, error| content.into_event(call.id.clone(), error);
        Amendment::of(match shown {
            Shown::Ending { content, error } => self.record(channel, &event(content, error)),
            Shown::Unsettled { content, error } => self.review(channel, &event(content, error)),
            Shown::Aside(text) => {
                let said = |text: String| event(ResultContent::plain(text.into()), false);
                let (words, silence) = (said(text), said(String::new()));
                let objecting = |event| self.peek(channel, event).map(|step| step.decision.rules);
                // An aside is no result, so only the rules that object to its very words count.
                let is_harmless = objecting(&words).is_ok_and(|rules| {
                    rules.is_empty()
                        || objecting(&silence)
                            .is_ok_and(|anyway| rules.iter().all(|rule| anyway.contains(rule)))
                });
                if is_harmless {
                    return None;
                }
                self.review(channel, &words)
            }
        })
    }
}

fn error_reply(id: &Value, text: String) -> Relay {
    Relay::Instead(RpcError::new(id, INTERNAL_ERROR, text).to_value())
}
