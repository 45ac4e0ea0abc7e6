//! The proxy in front of a Streamable HTTP server.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use serde_json::Value;
use tokio::task::block_in_place;

use super::gate::{Channel, Gate};
use super::message::{Fault, INTERNAL_ERROR, INVALID_REQUEST, LIMIT, Message};
use super::{headers, sse};
use crate::serve::listener;
use crate::serve::request::{Refusal, json_body};
use crate::store::digest;
use crate::terminal;

const PATH: &str = "/mcp";
const CONNECT_TIME: Duration = Duration::from_secs(10);
/// Under the five seconds after which common servers close an idle connection.
const IDLE_TIME: Duration = Duration::from_secs(2);

struct Proxy {
    gate: Gate,
    /// The conversation of every request, if the user named one.
    named: Option<String>,
    /// The conversation of requests that belong to no other.
    shared: String,
    server: Uri,
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
}

/// Reads the `--url` flag.
pub(crate) fn server_url(text: &str) -> Result<Uri> {
    // The URL may hold a key, so no error repeats it.
    let url: Uri = text.parse().unwrap_or_default();
    ensure!(
        matches!(url.scheme_str(), Some("http" | "https")),
        "--url must be a full URL that starts with http:// or https://"
    );
    ensure!(
        url.authority().is_some_and(|authority| !authority.as_str().contains('@')),
        "--url must hold no user or password: have the client send an Authorization header"
    );
    Ok(url)
}

/// Relays between clients at `address` and `server` until a signal ends it.
pub(crate) async fn relay(
    gate: Gate,
    conversation: Option<String>,
    server: Uri,
    address: SocketAddr,
) -> Result<()> {
    ensure!(
        address.ip().is_loopback(),
        "{address} is not a loopback address, and the proxy does not authenticate clients"
    );
    let mut plain = HttpConnector::new();
    plain.enforce_http(false);
    plain.set_nodelay(true);
    plain.set_connect_timeout(Some(CONNECT_TIME));
    #[allow(deprecated, reason = "the post-quantum provider needs a large C library")]
    let provider = rustls::crypto::ring::default_provider();
    let connector = HttpsConnectorBuilder::new()
        .with_provider_and_webpki_roots(provider)?
        .https_or_http()
        .enable_http1()
        .wrap_connector(plain);
    let client = Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIME)
        .build(connector);
    let proxy = Proxy { shared: gate.fresh_name(), gate, named: conversation, server, client };
    let methods =
        MethodFilter::POST.or(MethodFilter::GET).or(MethodFilter::DELETE).or(MethodFilter::OPTIONS);
    let router = Router::new().route(PATH, on(methods, answer)).with_state(Arc::new(proxy));
    listener::listen(address, PATH, router).await
}

/// An HTTP error with a JSON-RPC error as its body.
struct Failure(StatusCode, Fault);

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.status, Fault::new(&Value::Null, INVALID_REQUEST, refusal.cause))
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self(StatusCode::BAD_REQUEST, fault)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, own_reply(self.1.reply())).into_response()
    }
}

fn own_reply(message: Vec<u8>) -> Response {
    ([(CONTENT_TYPE, "application/json")], message).into_response()
}

async fn answer(State(proxy): State<Arc<Proxy>>, request: Request) -> Result<Response, Failure> {
    let (head, body) = request.into_parts();
    headers::require_local(&head.headers)?;
    if head.method != Method::POST {
        // Only a POST is judged, so no other body may pass.
        let exchange = Exchange::new(proxy, &head.headers, None);
        return exchange.forward(head.method, head.headers, Bytes::new()).await;
    }
    let body = json_body(&head.headers, body, LIMIT).await?;
    let message = Message::parse(&body)?;
    headers::require_agreement(&head.headers, &message)?;
    let mut exchange = Exchange::new(proxy, &head.headers, Some(&message));
    let id = message.method.is_some().then(|| message.id.clone());
    if let Some(reply) = block_in_place(|| exchange.proxy.gate.admit(&exchange.channel, message)) {
        return Ok(own_reply(reply));
    }
    exchange.id = id.unwrap_or_default();
    exchange.forward(head.method, head.headers, body).await
}

/// One request and its response. Dropping it, as when the client hangs up, closes the server's side.
struct Exchange {
    proxy: Arc<Proxy>,
    channel: Channel,
    /// The id of the request that was admitted, or null.
    id: Value,
    /// Whether the reply may come later, on another stream of the same session.
    is_resumable: bool,
}

impl Exchange {
    fn new(proxy: Arc<Proxy>, headers: &HeaderMap, message: Option<&Message>) -> Self {
        let has_sessions = message.is_none_or(|message| message.version.is_none());
        // A session id is a credential, so the store and the log get only its digest.
        let session = headers.get(headers::SESSION).filter(|_| has_sessions);
        let session = session.map(|session| format!("mcp-{}", digest(session.as_bytes(), 16)));
        let asked = headers.get(headers::CONVERSATION);
        let conversation = (proxy.named.clone())
            .or(asked.map(|name| String::from_utf8_lossy(name.as_bytes()).into_owned()))
            .or(session.clone())
            .unwrap_or_else(|| proxy.shared.clone());
        let is_resumable = session.is_some();
        // Without a session, two clients may use one id at once.
        let scope = session.unwrap_or_else(|| proxy.gate.fresh_name());
        Self { proxy, channel: Channel { conversation, scope }, id: Value::Null, is_resumable }
    }

    async fn forward(
        mut self,
        method: Method,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Response, Failure> {
        let mut request = Request::new(Full::new(body));
        *request.method_mut() = method;
        *request.uri_mut() = self.proxy.server.clone();
        *request.headers_mut() = headers::for_server(headers);
        let (head, body) = match self.proxy.client.request(request).await {
            Ok(response) => response.into_parts(),
            Err(error) if error.is_connect() => {
                let cause = format!("cannot reach the server: {:#}", anyhow::Error::from(error));
                self.undelivered(&cause);
                return Err(self.bad_gateway(cause));
            }
            Err(error) => return Err(self.broken(error.into())),
        };
        if head.status.is_redirection() {
            // The client would follow it, and from there on go around us.
            let cause =
                format!("the server redirects ({}): give --url the final address", head.status);
            self.undelivered(&cause);
            return Err(self.bad_gateway(cause));
        }
        if head.headers.get(CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
            return Err(self.bad_gateway("the server compressed its reply unasked".to_owned()));
        }
        let content_type = head.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let is_stream = content_type
            .is_some_and(|value| value.to_ascii_lowercase().starts_with("text/event-stream"));
        let body = if is_stream && head.status.is_success() {
            self.stream(body)
        } else {
            self.is_resumable = false;
            self.whole(head.status, body).await?
        };
        let mut response = Response::new(body);
        *response.status_mut() = head.status;
        *response.headers_mut() = headers::end_to_end(head.headers);
        Ok(response)
    }

    async fn whole(&mut self, status: StatusCode, body: Incoming) -> Result<Body, Failure> {
        let body = match Limited::new(body, LIMIT).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) => return Err(self.broken(anyhow::Error::from_boxed(error))),
        };
        // After a server error the tool may have run, whatever the body says.
        let instead = if status.is_server_error() { None } else { self.observe(&body) };
        if status.is_client_error() {
            self.undelivered(&format!("HTTP {status}"));
        }
        Ok(instead.map_or(body, Bytes::from).into())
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
        match self.observe(&sse::data(&event)) {
            Some(instead) => sse::with_data(&event, &instead),
            None => event,
        }
    }

    fn observe(&self, message: &[u8]) -> Option<Vec<u8>> {
        block_in_place(|| self.proxy.gate.observe(&self.channel, message))
    }

    fn undelivered(&self, cause: &str) {
        block_in_place(|| self.proxy.gate.undelivered(&self.channel, &self.id, cause));
    }

    fn broken(&mut self, error: anyhow::Error) -> Failure {
        self.bad_gateway(format!("cannot read the server's reply: {error:#}"))
    }

    fn bad_gateway(&mut self, cause: String) -> Failure {
        self.is_resumable = false;
        terminal::complain(&cause);
        Failure(StatusCode::BAD_GATEWAY, Fault::new(&self.id, INTERNAL_ERROR, cause))
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        if !self.is_resumable {
            self.proxy.gate.abandon(&self.channel, &self.id);
        }
    }
}
