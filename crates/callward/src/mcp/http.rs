//! The proxy in front of a Streamable HTTP server.

mod exchange;
mod question;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::Router;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use http_body_util::Full;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::task::block_in_place;

use self::exchange::HttpExchange;
use super::client_message::{ClientMessage, Intent};
use super::elicitation::HeldCalls;
use super::gate::{Admission, Gate};
use super::headers;
use super::rpc::{INVALID_REQUEST, LIMIT, RpcError};
use crate::serve::listener;
use crate::serve::request::{Refusal, json_body};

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
    /// Where the user's answer to each held call goes.
    held: HeldCalls<oneshot::Sender<bool>>,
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
    let (shared, held) = (gate.fresh_name(), HeldCalls::new());
    let proxy = Proxy { gate, named: conversation, shared, server, client, held };
    let methods =
        MethodFilter::POST.or(MethodFilter::GET).or(MethodFilter::DELETE).or(MethodFilter::OPTIONS);
    let router = Router::new().route(PATH, on(methods, answer)).with_state(Arc::new(proxy));
    listener::listen(address, PATH, router).await
}

/// An HTTP error with a JSON-RPC error as its body.
struct HttpError(StatusCode, RpcError);

impl From<Refusal> for HttpError {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.status, RpcError::new(&Value::Null, INVALID_REQUEST, refusal.cause))
    }
}

impl From<RpcError> for HttpError {
    fn from(error: RpcError) -> Self {
        Self(StatusCode::BAD_REQUEST, error)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.0, own_reply(self.1.to_bytes())).into_response()
    }
}

fn own_reply(message: Vec<u8>) -> Response {
    ([(CONTENT_TYPE, "application/json")], message).into_response()
}

async fn answer(State(proxy): State<Arc<Proxy>>, request: Request) -> Result<Response, HttpError> {
    let (head, body) = request.into_parts();
    headers::require_local(&head.headers)?;
    if head.method != Method::POST {
        // Only a POST is judged, so no other body may pass.
        return HttpExchange::new(proxy, head, None).forward(Vec::new()).await;
    }
    let message = ClientMessage::parse(json_body(&head.headers, body, LIMIT).await?.into())?;
    headers::require_agreement(&head.headers, &message)?;
    let exchange = HttpExchange::new(proxy.clone(), head, Some(&message));
    // Dropping the sender, as a cancellation does, withdraws the question.
    if let Some(sender) = proxy.held.release(&exchange.channel, &message) {
        if let Intent::Consent(consent) = &message.intent {
            // If the call's own stream has closed, the call is over.
            let _ = sender.send(consent.is_given);
        }
        return Ok(StatusCode::ACCEPTED.into_response());
    }
    match block_in_place(|| proxy.gate.admit(&exchange.channel, message)) {
        Admission::Send(route) => exchange.follow(route).await,
        Admission::Ask(question) => Ok(question::put(exchange, *question)),
        Admission::Keep => Ok(StatusCode::ACCEPTED.into_response()),
    }
}
