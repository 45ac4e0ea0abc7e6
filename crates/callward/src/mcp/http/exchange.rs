//! One request to the server, and its response.

use std::sync::Arc;
use std::{io, mem};

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::header::CONTENT_ENCODING;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use callward_host::digest;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use serde_json::Value;
use tokio::task::block_in_place;

use super::{HttpError, Proxy, own_reply};
use crate::mcp::client_message::{ClientMessage, Intent};
use crate::mcp::gate::{Channel, Relay, Route};
use crate::mcp::rpc::{self, INTERNAL_ERROR, LIMIT, RpcError};
use crate::mcp::{headers, sse};
use crate::terminal;

/// Dropping it, as when the client hangs up, closes the server's side.
pub(super) struct HttpExchange {
    pub(super) proxy: Arc<Proxy>,
    pub(super) channel: Channel,
    head: Parts,
    /// The id of the client's request, or null.
    id: Value,
    /// Whether the gate waits for a reply that cannot come once this is dropped.
    is_awaited: bool,
    /// Whether the reply may come later, on another stream of the same session.
    is_resumable: bool,
    /// Whether this is the handshake of a client that can show a form.
    offers_forms: bool,
}

/// A session id is a credential, so the store and the log get only its digest.
fn session(headers: &HeaderMap) -> Option<String> {
    headers.get(headers::SESSION).map(|session| format!("mcp-{}", digest(session.as_bytes(), 16)))
}

impl HttpExchange {
    pub(super) fn new(proxy: Arc<Proxy>, head: Parts, message: Option<&ClientMessage>) -> Self {
        let has_sessions = message.is_none_or(|message| message.version.is_none());
        let session = session(&head.headers).filter(|_| has_sessions);
        let asked = head.headers.get(headers::CONVERSATION);
        let conversation = (proxy.named.clone())
            .or(asked.map(|name| String::from_utf8_lossy(name.as_bytes()).into_owned()))
            .or(session.clone())
            .unwrap_or_else(|| proxy.shared.clone());
        let is_resumable = session.is_some();
        let client = session.clone().unwrap_or_else(|| conversation.clone());
        // Without a session, two clients may use one id at once.
        let scope = session.unwrap_or_else(|| proxy.gate.fresh_name());
        let request = message.filter(|message| message.is_request());
        Self {
            proxy,
            channel: Channel { conversation, scope, client },
            head,
            id: request.map(|request| request.id.clone()).unwrap_or_default(),
            is_awaited: false,
            is_resumable,
            offers_forms: request
                .is_some_and(|it| matches!(it.intent, Intent::Initialize { has_forms: true })),
        }
    }

    pub(super) async fn follow(self, route: Route) -> Result<Response, HttpError> {
        match route {
            Route::ToServer(message) => self.forward(message).await,
            Route::ToClient(message) => Ok(own_reply(message)),
        }
    }

    pub(super) async fn forward(mut self, body: Vec<u8>) -> Result<Response, HttpError> {
        self.is_awaited = !self.is_resumable;
        let mut request = Request::new(Full::new(Bytes::from(body)));
        *request.method_mut() = self.head.method.clone();
        *request.uri_mut() = self.proxy.server.clone();
        *request.headers_mut() = headers::for_server(mem::take(&mut self.head.headers));
        let (mut head, body) = match self.proxy.client.request(request).await {
            Ok(response) => response.into_parts(),
            Err(error) if error.is_connect() => {
                let cause = format!("cannot reach the server: {:#}", anyhow::Error::from(error));
                return Err(self.undelivered(cause));
            }
            Err(error) => return Err(self.broken(error.into())),
        };
        if head.status.is_redirection() {
            // The client would follow it, and from there on go around us.
            let cause =
                format!("the server redirects ({}): give --url the final address", head.status);
            return Err(self.undelivered(cause));
        }
        if head.headers.get_all(CONTENT_ENCODING).iter().any(|encoding| encoding != "identity") {
            return Err(self.bad_gateway("the server compressed its reply unasked".to_owned()));
        }
        if let Some(session) = session(&head.headers).filter(|_| self.offers_forms) {
            self.proxy.gate.meet(&session, true);
        }
        let body = if headers::is_stream(&head.headers) && head.status.is_success() {
            self.stream(body)
        } else {
            self.is_awaited = true;
            self.whole(head.status, &mut head.headers, body).await?
        };
        let mut response = Response::new(body);
        *response.status_mut() = head.status;
        *response.headers_mut() = headers::end_to_end(head.headers);
        Ok(response)
    }

    async fn whole(
        &mut self,
        status: StatusCode,
        headers: &mut HeaderMap,
        body: Incoming,
    ) -> Result<Body, HttpError> {
        let body = match Limited::new(body, LIMIT).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) => return Err(self.broken(anyhow::Error::from_boxed(error))),
        };
        let relay = if status.is_client_error() && body.is_empty() {
            self.failed(format!("HTTP {status}").as_bytes(), false);
            Relay::Unchanged
        } else if body.is_empty() {
            Relay::Unchanged
        } else if status.is_success() && body.contains(&b'{') {
            self.observe(&body)
        } else {
            // Only a refusal shows that the tool did not run, whatever the body says.
            self.failed(&body, !status.is_client_error())
        };
        match relay {
            Relay::Unchanged => Ok(body.into()),
            Relay::Instead(message) => {
                headers::mark_as_json(headers);
                Ok(rpc::bytes(&message).into())
            }
            Relay::Nothing => Err(self.bad_gateway("the server's reply was withheld".to_owned())),
        }
    }

    /// Passes each event on as soon as it is whole and its result is recorded.
    fn stream(self, body: Incoming) -> Body {
        let start = Some((self, body, sse::Splitter::default()));
        Body::from_stream(futures_util::stream::unfold(start, async |state| {
            let (exchange, mut body, mut splitter) = state?;
            let Some(frame) = body.frame().await else {
                return Some((Ok(exchange.pass(splitter.finish())), None));
            };
            let chunk = match frame {
                Ok(_) if splitter.held() > LIMIT => {
                    let cause = format!("an event is over the limit of {} MiB", LIMIT >> 20);
                    terminal::complain(&cause);
                    return Some((Err(io::Error::other(cause)), None));
                }
                Ok(frame) => frame.into_data().unwrap_or_default(),
                Err(error) => return Some((Err(io::Error::other(error)), None)),
            };
            let events = splitter.push(&chunk).into_iter();
            let passed = events.map(|event| exchange.pass(event)).collect::<Vec<_>>().concat();
            Some((Ok(passed), Some((exchange, body, splitter))))
        }))
    }

    fn pass(&self, event: Vec<u8>) -> Vec<u8> {
        match self.observe(sse::data(&event).as_bytes()) {
            Relay::Unchanged => event,
            Relay::Instead(message) => sse::with_data(&event, Some(&rpc::bytes(&message))),
            Relay::Nothing => sse::with_data(&event, None),
        }
    }

    fn observe(&self, message: &[u8]) -> Relay {
        block_in_place(|| self.proxy.gate.observe(&self.channel, message))
    }

    fn failed(&self, body: &[u8], may_have_run: bool) -> Relay {
        block_in_place(|| self.proxy.gate.failed(&self.channel, &self.id, body, may_have_run))
    }

    fn undelivered(&mut self, cause: String) -> HttpError {
        self.failed(cause.as_bytes(), false);
        self.bad_gateway(cause)
    }

    fn broken(&mut self, error: anyhow::Error) -> HttpError {
        self.bad_gateway(format!("cannot read the server's reply: {error:#}"))
    }

    fn bad_gateway(&mut self, cause: String) -> HttpError {
        self.is_awaited = true;
        terminal::complain(&cause);
        HttpError(StatusCode::BAD_GATEWAY, RpcError::new(&self.id, INTERNAL_ERROR, cause))
    }
}

impl Drop for HttpExchange {
    fn drop(&mut self) {
        if self.is_awaited {
            self.proxy.gate.abandon(&self.channel, &self.id);
        }
    }
}
