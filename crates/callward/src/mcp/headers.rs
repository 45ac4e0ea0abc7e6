//! The headers of a proxied HTTP exchange.

use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::client_message::{ClientMessage, Intent};
use super::rpc::{HEADER_MISMATCH, RpcError};
use crate::serve::request::{Refusal, is_loopback, require_loopback_host};

pub(super) const SESSION: &str = "mcp-session-id";
/// Names the conversation, since the 2026-07-28 protocol has no sessions.
pub(super) const CONVERSATION: &str = "callward-conversation";

/// Refuses a web page, unless it is served from this machine, as an MCP inspector is.
pub(super) fn require_local(headers: &HeaderMap) -> Result<(), Refusal> {
    let is_local = |origin: &HeaderValue| {
        let origin = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        origin.is_some_and(|(_, authority)| is_loopback(authority))
    };
    if !headers.get_all(header::ORIGIN).iter().all(is_local) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "requests from other origins are refused"));
    }
    require_loopback_host(headers)
}

/// We judge the body, but something behind us may route by the headers, so they must agree.
pub(super) fn require_agreement(
    headers: &HeaderMap,
    message: &ClientMessage,
) -> Result<(), RpcError> {
    let tool = match &message.intent {
        Intent::Call(call) => Some(&call.name),
        _ => None,
    };
    let mirrored = [
        ("Mcp-Method", message.method.as_ref()),
        ("Mcp-Name", tool),
        ("MCP-Protocol-Version", message.version.as_ref()),
    ];
    for (name, in_body) in mirrored {
        let Some(in_body) = in_body else { continue };
        if !headers.get_all(name).iter().all(|value| says(value.as_bytes(), in_body)) {
            let cause = format!("the {name} header does not match the body");
            return Err(RpcError::new(&message.id, HEADER_MISMATCH, cause));
        }
    }
    Ok(())
}

fn says(value: &[u8], text: &str) -> bool {
    match value.strip_prefix(b"=?base64?").and_then(|rest| rest.strip_suffix(b"?=")) {
        Some(encoded) => {
            BASE64_STANDARD.decode(encoded).is_ok_and(|value| value == text.as_bytes())
        }
        None => value == text.as_bytes(),
    }
}

/// Whether a response is a stream of events, to every client.
pub(super) fn is_stream(headers: &HeaderMap) -> bool {
    let mut types = headers.get_all(header::CONTENT_TYPE).iter();
    let only = types.next().filter(|_| types.next().is_none());
    let only = only.and_then(|value| value.to_str().ok()).map(str::to_ascii_lowercase);
    only.is_some_and(|only| only.starts_with("text/event-stream") && !only.contains("json"))
}

pub(super) fn mark_as_json(headers: &mut HeaderMap) {
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
}

/// The client's headers as the server gets them.
pub(super) fn for_server(mut headers: HeaderMap) -> HeaderMap {
    for name in [header::HOST.as_str(), header::EXPECT.as_str(), CONVERSATION] {
        headers.remove(name);
    }
    // Results must be readable on their way back.
    headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
    end_to_end(headers)
}

/// `headers` without those that describe one connection.
pub(super) fn end_to_end(mut headers: HeaderMap) -> HeaderMap {
    let listed = headers.get_all(header::CONNECTION).iter().filter_map(|list| list.to_str().ok());
    let listed: Vec<HeaderName> = listed
        .flat_map(|list| list.split(','))
        .filter_map(|name| name.trim().parse().ok())
        .collect();
    let always = [
        header::CONNECTION,
        header::CONTENT_LENGTH,
        header::PROXY_AUTHENTICATE,
        header::PROXY_AUTHORIZATION,
        header::TE,
        header::TRAILER,
        header::TRANSFER_ENCODING,
        header::UPGRADE,
        HeaderName::from_static("keep-alive"),
    ];
    for name in listed.iter().chain(&always) {
        headers.remove(name);
    }
    headers
}
