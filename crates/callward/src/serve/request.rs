//! What both HTTP fronts check in a request before acting on it.

use std::net::IpAddr;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody};
use axum::http::header::{CONTENT_TYPE, HOST, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use callward_core::Outcome;
use callward_live::Error;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde_json::json;
use tokio::time::timeout;

const BODY_TIME: Duration = Duration::from_secs(10);

/// Why a request gets no answer but an error.
#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    pub(crate) cause: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into() }
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Store(_) => StatusCode::INTERNAL_SERVER_ERROR,
            Error::NoSuchAsk => StatusCode::NOT_FOUND,
            Error::Denied(_) => StatusCode::CONFLICT,
            Error::KeyReused | Error::ReplyTooLong => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        // A client that reads only `decision` must not take an error for consent.
        let body = json!({"decision": Outcome::Deny, "error": self.cause});
        let mut response = (self.status, Json(body)).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Whether `authority`, a host with an optional port, can only mean this machine.
pub(crate) fn is_loopback(authority: &str) -> bool {
    authority.parse::<Authority>().is_ok_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    })
}

/// Stops DNS rebinding: a page that points its own name at loopback still sends that name.
pub(crate) fn require_loopback_host(headers: &HeaderMap) -> Result<(), Refusal> {
    if headers.get(HOST).and_then(|host| host.to_str().ok()).is_some_and(is_loopback) {
        return Ok(());
    }
    let cause = "the Host header must be localhost or a loopback address";
    Err(Refusal::new(StatusCode::FORBIDDEN, cause))
}

/// The whole body of a JSON request, of at most `limit` bytes.
pub(crate) async fn json_body(
    headers: &HeaderMap,
    body: Body,
    limit: usize,
) -> Result<Bytes, Refusal> {
    let too_large = || {
        let cause = format!("the body is over the limit of {} MiB", limit >> 20);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let bytes = match timeout(BODY_TIME, Limited::new(body, limit).collect()).await {
        Ok(Ok(body)) => body.to_bytes(),
        Ok(Err(error)) if error.is::<LengthLimitError>() => return Err(too_large()),
        Ok(Err(_)) => return Err(Refusal::new(StatusCode::BAD_REQUEST, "the body was cut short")),
        Err(_) => {
            let cause = format!("the body did not arrive within {} seconds", BODY_TIME.as_secs());
            return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, cause));
        }
    };
    let mut types = headers.get_all(CONTENT_TYPE).iter().map(|value| value.to_str());
    match (types.next(), types.next()) {
        (Some(Ok(content_type)), None) if is_utf8_json(content_type) => Ok(bytes),
        _ => {
            let cause = "send UTF-8 with the header `Content-Type: application/json`";
            Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause))
        }
    }
}

/// A page cannot send this type across origins unasked, and under another charset a server behind
/// us would read other text than we judged.
fn is_utf8_json(content_type: &str) -> bool {
    let content_type = content_type.to_ascii_lowercase().replace([' ', '\t', '"'], "");
    matches!(
        content_type.split_once(';').unwrap_or((&content_type, "")),
        ("application/json", "" | "charset=utf-8" | "charset=utf8")
    )
}
