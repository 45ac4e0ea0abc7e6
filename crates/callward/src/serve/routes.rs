//! The service's routes. `openapi.json` describes them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use axum::extract::{FromRequest, FromRequestParts, Path, Request, State as Shared};
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, patch, post};
use axum::{Json, Router};
use callward_core::{Audit, Decision, Event, Host, Monitor, Obligation, Outcome, Policy};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::access::{self, Token};
use super::body::{Beginning, Changes, Posted};
use super::metrics::Metrics;
use super::request::{Refusal, json_body};
use super::{Judge, json};
use crate::store::{ID_LIMIT, Store};
use crate::terminal;

const BODY_LIMIT: usize = 16 << 20;
const HEALTH: &str = "/health";

struct Service {
    judge: Arc<Judge>,
    token: Option<Token>,
    metrics: Mutex<Metrics>,
}

type Served = Shared<Arc<Service>>;
type Answer<T> = Result<Json<T>, Refusal>;

pub(crate) fn router(judge: Arc<Judge>, token: Option<Token>) -> Router {
    let service = Arc::new(Service { judge, token, metrics: Mutex::default() });
    Router::new()
        .route("/v1/conversations/{id}", get(read).put(begin).delete(end))
        .route("/v1/conversations/{id}/events", post(step))
        .route("/v1/conversations/{id}/check", post(check))
        .route("/v1/conversations/{id}/approve", post(approve))
        .route("/v1/conversations/{id}/state", patch(set_state))
        .route(HEALTH, get(health))
        .route("/metrics", get(metrics))
        .route("/openapi.json", get(describe))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "no such route: see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see the Allow header")
        })
        .layer(from_fn_with_state(service.clone(), guard))
        .with_state(service)
}

async fn guard(Shared(service): Served, request: Request, next: Next) -> Response {
    let is_open = request.uri().path() == HEALTH;
    let response = match access::admit(request.headers(), service.token.as_ref(), is_open) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    service.metrics().count_response(response.status());
    response
}

async fn step(
    Shared(service): Served,
    Id(id): Id,
    Body(Posted(event)): Body<Posted>,
) -> Answer<Decision> {
    let started = Instant::now();
    let decision = service
        .work(move |store, policy, host| store.lock(&id)?.resume(policy)?.step(&event, host))
        .await?;
    service.metrics().count_decision(&decision, started.elapsed());
    Ok(Json(decision))
}

async fn set_state(
    service: Served,
    id: Id,
    Body(Changes(changes)): Body<Changes>,
) -> Answer<Decision> {
    step(service, id, Body(Posted(Event::change(changes, Vec::new())))).await
}

async fn check(
    Shared(service): Served,
    Id(id): Id,
    Body(Posted(event)): Body<Posted>,
) -> Answer<Decision> {
    service.work(move |store, policy, host| store.peek(&id, policy, &event, host)).await.map(Json)
}

async fn approve(
    Shared(service): Served,
    Id(id): Id,
    Body(Posted(event)): Body<Posted>,
) -> Answer<Decision> {
    let approved = service.work(move |store, policy, host| {
        let mut conversation = store.lock(&id)?.resume(policy)?;
        let decision = conversation.monitor().peek(&event, host);
        Ok(match decision.outcome {
            Outcome::Allow => Ok(conversation.step(&event, host)?),
            Outcome::Ask => Ok(conversation.approve(&event, host)?),
            Outcome::Deny => Err(format!("a denial cannot be approved: {}", decision.reason)),
        })
    });
    approved.await?.map(Json).map_err(|cause| Refusal::new(StatusCode::CONFLICT, cause))
}

async fn begin(
    Shared(service): Served,
    Id(id): Id,
    Body(Beginning { state }): Body<Beginning>,
) -> Result<(StatusCode, Json<Standing>), Refusal> {
    let begun = service.work(move |store, policy, _| {
        let standing = Standing::of(&Monitor::new(policy, state.clone()));
        Ok(store.lock(&id)?.begin(policy, state)?.then_some(standing))
    });
    let conflict = || Refusal::new(StatusCode::CONFLICT, "this conversation has begun already");
    Ok((StatusCode::CREATED, Json(begun.await?.ok_or_else(conflict)?)))
}

/// A conversation as it stands, with the verdict if it ended now.
#[derive(Serialize)]
struct Standing {
    state: Value,
    obligations: Vec<Obligation>,
    #[serde(flatten)]
    audit: Audit,
}

impl Standing {
    fn of(monitor: &Monitor) -> Self {
        let mut state = Value::Object(monitor.state().clone());
        monitor.redact_json(&mut state);
        Self { state, obligations: monitor.obligations(), audit: monitor.finish() }
    }
}

async fn read(Shared(service): Served, Id(id): Id) -> Answer<Standing> {
    let standing = service
        .work(move |store, policy, _| Ok(store.read(&id, policy)?.as_ref().map(Standing::of)));
    found(standing.await?)
}

async fn end(Shared(service): Served, Id(id): Id) -> Answer<Audit> {
    found(service.work(move |store, policy, _| store.end(&id, policy)).await?)
}

fn found<T>(conversation: Option<T>) -> Answer<T> {
    conversation
        .map(Json)
        .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "no such conversation"))
}

async fn health(Shared(service): Served) -> Json<Value> {
    Json(json!({"status": "ok", "policy_stale": service.judge.is_stale()}))
}

async fn metrics(Shared(service): Served) -> impl IntoResponse {
    let mut metrics = service.metrics().clone();
    metrics.is_policy_stale = service.judge.is_stale();
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics.to_string())
}

async fn describe() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], include_str!("openapi.json"))
}

impl Service {
    /// Runs `work` where waiting for a conversation's lock holds up no other request.
    async fn work<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store, &Policy, &Host) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let judge = self.judge.clone();
        let done = spawn_blocking(move || judge.with(work)).await;
        done.unwrap_or_else(|error| Err(error.into())).map_err(|error| {
            let cause = self.judge.redact(&format!("{error:#}"));
            terminal::complain(&cause);
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
        })
    }

    fn metrics(&self) -> MutexGuard<'_, Metrics> {
        self.metrics.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The conversation that the path names.
struct Id(String);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        match Path::<String>::from_request_parts(parts, state).await {
            Ok(Path(id)) if (1..=ID_LIMIT).contains(&id.len()) => Ok(Self(id)),
            _ => {
                let cause = format!("a conversation id must be 1 to {ID_LIMIT} bytes of UTF-8");
                Err(Refusal::new(StatusCode::BAD_REQUEST, cause))
            }
        }
    }
}

/// A request's body, which is one JSON object.
struct Body<T>(T);

impl<T: DeserializeOwned> FromRequest<Arc<Service>> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, service: &Arc<Service>) -> Result<Self, Refusal> {
        let (head, body) = request.into_parts();
        let bytes = json_body(&head.headers, body, BODY_LIMIT).await?;
        let text = str::from_utf8(json::without_mark(&bytes))
            .map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, format!("bad body: {error}")))?;
        // Serde would also read a struct from an array, by position.
        if !text.trim_ascii_start().starts_with('{') {
            return Err(Refusal::new(StatusCode::BAD_REQUEST, "the body must be one JSON object"));
        }
        json::parse_mended(text).map(Self).map_err(|error| {
            let mut cause = service.judge.redact(&format!("bad body: {error}"));
            cause.truncate(cause.floor_char_boundary(1000));
            Refusal::new(StatusCode::BAD_REQUEST, cause)
        })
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
