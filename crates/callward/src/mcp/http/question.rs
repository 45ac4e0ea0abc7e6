//! Asking the user in the handshake era: the call's response is a stream that begins with the form.

use std::future::ready;

use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{StreamExt, once};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::task::block_in_place;

use super::exchange::HttpExchange;
use crate::mcp::gate::CallQuestion;
use crate::mcp::rpc::{INTERNAL_ERROR, LIMIT, RpcError};
use crate::mcp::{headers, sse};

/// The response that asks `question`, waits for the answer, and then ends as the call does.
pub(super) fn put(exchange: HttpExchange, question: CallQuestion) -> Response {
    let (sender, answer) = oneshot::channel();
    let (id, token) = (question.id().clone(), question.form.token.clone());
    exchange.proxy.held.hold(&exchange.channel, id.clone(), token, sender);
    let form = Bytes::from(sse::event(&question.form.as_request()));
    let rest = async move {
        let Ok(is_approved) = answer.await else {
            return sse::event(&question.form.withdrawal()).into();
        };
        let gate = &exchange.proxy.gate;
        let route = block_in_place(|| gate.answered(&exchange.channel, question, is_approved));
        as_events(&id, exchange.follow(route).await.into_response()).await
    };
    let events = once(ready(Ok(form))).chain(once(rest).flat_map(Body::into_data_stream));
    let headers = [(CONTENT_TYPE, "text/event-stream"), (CACHE_CONTROL, "no-cache")];
    (headers, Body::from_stream(events)).into_response()
}

/// A judged `response` to request `id`, as the rest of a stream that has its status already.
async fn as_events(id: &Value, response: Response) -> Body {
    let (head, body) = response.into_parts();
    if head.status.is_success() && headers::is_stream(&head.headers) {
        return body;
    }
    let body = to_bytes(body, LIMIT).await.unwrap_or_default();
    if head.status.is_success() && !body.is_empty() {
        return sse::event(&body).into();
    }
    let cause = format!("HTTP {}: {:.1000}", head.status, String::from_utf8_lossy(&body));
    sse::event(&RpcError::new(id, INTERNAL_ERROR, cause).to_bytes()).into()
}
