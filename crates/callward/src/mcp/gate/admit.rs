//! From the client to the server.

use std::sync::Arc;

use anyhow::Result;
use callward_core::Call;
use serde_json::Value;

use super::judging::{Stopped, failure, withdrawal};
use super::{AwaitedRepeat, Channel, Gate, OpenRequest, Purpose};
use crate::mcp::client_message::{CallParams, ClientMessage, Intent, Round};
use crate::mcp::elicitation::ApprovalForm;
use crate::mcp::rpc::{self, INVALID_REQUEST, RpcError, reply, tool_error};

/// What becomes of a client's message.
pub(in crate::mcp) enum Admission {
    Send(Route),
    /// The client gets the question's form as a request. Its answer goes to [`Gate::answered`].
    Ask(Box<CallQuestion>),
    /// It was meant for us.
    Keep,
}

/// A message, and who gets it.
pub(in crate::mcp) enum Route {
    ToServer(Vec<u8>),
    ToClient(Vec<u8>),
}

/// A call that awaits the user's approval.
pub(in crate::mcp) struct CallQuestion {
    pub(in crate::mcp) form: ApprovalForm,
    request: CallRequest,
    stopped: Stopped,
}

impl CallQuestion {
    /// The id of the request that is held.
    pub(in crate::mcp) fn id(&self) -> &Value {
        &self.request.id
    }
}

struct CallRequest {
    id: Value,
    call: Arc<Call>,
    progress_token: Value,
    bytes: Vec<u8>,
}

impl Gate {
    pub(in crate::mcp) fn admit(&self, channel: &Channel, message: ClientMessage) -> Admission {
        let is_request = message.is_request();
        let ClientMessage { id, version, intent, bytes, .. } = message;
        let is_judged =
            matches!(intent, Intent::Call(_) | Intent::TaskStatus(_) | Intent::TaskResult(_));
        if is_request && let Err(refusal) = self.claim(channel, &id, is_judged) {
            return Admission::Send(refusal);
        }
        let purpose = match intent {
            Intent::Call(params) => {
                return self.call(channel, id, params, bytes, version.is_none());
            }
            Intent::Consent(_) => return Admission::Keep,
            Intent::Initialize { has_forms } => {
                self.meet(&channel.client, has_forms);
                Purpose::Introduction
            }
            Intent::Discover => Purpose::Introduction,
            Intent::ListTools { is_first_page } => Purpose::ListTools { is_first_page },
            Intent::Text(source) => Purpose::Text(source),
            Intent::TaskStatus(task) => Purpose::TaskStatus(task),
            Intent::TaskResult(task) => Purpose::TaskResult(task),
            Intent::Cancel(_) | Intent::Other => Purpose::Other,
        };
        if is_request {
            self.requests.push(OpenRequest { channel: channel.clone(), id, purpose });
        }
        Admission::Send(Route::ToServer(bytes))
    }

    /// Carries on with a held call. It is judged again, as much may have happened meanwhile.
    pub(in crate::mcp) fn answered(
        &self,
        channel: &Channel,
        question: CallQuestion,
        is_approved: bool,
    ) -> Route {
        let CallQuestion { request, mut stopped, .. } = question;
        if !is_approved {
            stopped.text += "\nThe user was asked, and did not approve it.";
            return blocked(&request.id, &stopped);
        }
        if let Err(refusal) = self.claim(channel, &request.id, true) {
            return refusal;
        }
        let judged = self.count_approved(channel, &request.call, &stopped);
        self.route(channel, request, Stopped::or_failure(judged))
    }

    /// Frees `id` for a new request, unless one's reply would be judged as the other's.
    fn claim(&self, channel: &Channel, id: &Value, is_judged: bool) -> Result<(), Route> {
        self.requests.take(|open| {
            !is_judged && matches!(open.purpose, Purpose::Other) && open.is(channel, id)
        });
        if self.requests.find(|open| open.is(channel, id).then_some(())).is_none() {
            return Ok(());
        }
        let cause = "this id belongs to a request that is still running";
        Err(Route::ToClient(RpcError::new(id, INVALID_REQUEST, cause).to_bytes()))
    }

    fn call(
        &self,
        channel: &Channel,
        id: Value,
        params: CallParams,
        bytes: Vec<u8>,
        is_handshake_era: bool,
    ) -> Admission {
        let CallParams { name, arguments, progress_token, has_forms, round } = params;
        let call = Call::new(format!("{}{name}", self.prefix), arguments);
        let call = Arc::new(call.with_id(self.fresh_name()));
        let mut request = CallRequest { id, call, progress_token, bytes };
        if let Some(stopped) =
            Stopped::or_failure(self.catch_up(channel).and_then(|()| self.check_pin(&name)))
        {
            return Admission::Send(blocked(&request.id, &stopped));
        }
        let is_same = |conversation: &str, call: &Call| {
            conversation == channel.conversation
                && (&call.tool, &call.arguments) == (&request.call.tool, &request.call.arguments)
        };
        match round {
            Round::First => {}
            Round::ForUs(consent) => {
                // An answer to no open question about this very call approves nothing.
                let asked = self.questions.take(|(conversation, question)| {
                    question.form.token == consent.token
                        && is_same(conversation, &question.request.call)
                });
                if let Some((_, question)) = asked {
                    let question = CallQuestion { request, ..question };
                    return Admission::Send(self.answered(channel, question, consent.is_given));
                }
            }
            Round::ForServer(state) => {
                let earlier = (self.repeats).take(|repeat| {
                    repeat.state == state && is_same(&repeat.conversation, &repeat.call)
                });
                // A question now would displace the server's own state and input.
                let stopped = Stopped::or_failure(self.repeat(channel, &mut request, earlier));
                return Admission::Send(self.route(channel, request, stopped));
            }
        }
        let has_forms = if is_handshake_era {
            self.clients_with_forms.find(|known| (*known == channel.client).then_some(())).is_some()
        } else {
            has_forms
        };
        let stopped = match Stopped::or_failure(self.count(channel, &request.call)) {
            Some(stopped) if has_forms && stopped.is_question() => stopped,
            stopped => return Admission::Send(self.route(channel, request, stopped)),
        };
        let question = match self.form(channel, &request.call, &stopped) {
            Ok(form) => CallQuestion { form, request, stopped },
            Err(error) => {
                return Admission::Send(blocked(&request.id, &Stopped::because(&failure(&error))));
            }
        };
        if is_handshake_era {
            return Admission::Ask(Box::new(question));
        }
        let result = rpc::bytes(&reply(question.id(), &question.form.as_result()));
        self.questions.push((channel.conversation.clone(), question));
        Admission::Send(Route::ToClient(result))
    }

    /// Judges a call that may repeat an `earlier` one, so that the two count once.
    fn repeat(
        &self,
        channel: &Channel,
        request: &mut CallRequest,
        earlier: Option<AwaitedRepeat>,
    ) -> Result<Option<Stopped>> {
        if let Some(AwaitedRepeat { call, objecting, .. }) = earlier {
            if self.second_look(channel, &call)?.iter().all(|rule| objecting.contains(rule)) {
                request.call = call;
                return Ok(None);
            }
            self.record(channel, &withdrawal(&call))?;
        }
        self.count(channel, &request.call)
    }

    fn check_pin(&self, tool: &str) -> Result<Option<Stopped>> {
        Ok(self
            .pins
            .objection(tool, &|text| self.guard.redact(text))?
            .as_deref()
            .map(Stopped::because))
    }

    fn route(&self, channel: &Channel, request: CallRequest, stopped: Option<Stopped>) -> Route {
        let CallRequest { id, call, progress_token, bytes } = request;
        if let Some(stopped) = stopped {
            return blocked(&id, &stopped);
        }
        let purpose = Purpose::Call { call, progress_token };
        self.requests.push(OpenRequest { channel: channel.clone(), id, purpose });
        Route::ToServer(bytes)
    }
}

fn blocked(id: &Value, stopped: &Stopped) -> Route {
    Route::ToClient(rpc::bytes(&reply(id, &tool_error(&stopped.text))))
}
