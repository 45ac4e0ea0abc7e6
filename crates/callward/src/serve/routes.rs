//! The service's routes. `openapi.json` describes them.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, patch, post};
use axum::{Json, Router};
use callward_core::{Audit, Decision, Event, Monitor, Obligation, Outcome};
use callward_live::{Ask, Conversation, Course, Error, Locked, Step};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Guard;
use super::access::{self, BearerToken};
use super::body::{Approver, Beginning, JsonBody, PostedChanges, PostedEvent};
use super::head::{AskId, ConversationId, IdempotencyKey};
use super::request::Refusal;
use super::service::Service;

const HEALTH: &str = "/health";

type Served = State<Arc<Service>>;
type Routed<T> = Result<Json<T>, Refusal>;

pub(crate) fn router(guard: Arc<Guard>, token: Option<BearerToken>) -> Router {
    let service = Arc::new(Service::new(guard, token));
    Router::new()
        .route("/v1/conversations/{id}", get(read).put(begin).delete(end))
        .route("/v1/conversations/{id}/events", post(step::<PostedEvent>))
        .route("/v1/conversations/{id}/check", post(check))
        .route("/v1/conversations/{id}/approve", post(approve_event))
        .route("/v1/conversations/{id}/state", patch(step::<PostedChanges>))
        .route("/v1/conversations/{id}/asks", get(list_asks))
        .route("/v1/conversations/{id}/asks/{ask}", delete(reject_ask))
        .route("/v1/conversations/{id}/asks/{ask}/approve", post(approve_ask))
        .route(HEALTH, get(health))
        .route("/metrics", get(metrics))
        .route("/openapi.json", get(describe))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "no such route: see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see the Allow header")
        })
        .layer(from_fn_with_state(service.clone(), check_access))
        .with_state(service)
}

async fn check_access(State(service): Served, request: Request, next: Next) -> Response {
    let is_open = request.uri().path() == HEALTH;
    let response = match access::admit(request.headers(), service.token.as_ref(), is_open) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    service.metrics().count_response(response.status());
    response
}

/// A decision, and what the client needs to follow its course.
#[derive(Serialize)]
struct StepBody {
    #[serde(flatten)]
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    ask: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reminder: Option<String>,
}

impl From<Step> for StepBody {
    fn from(Step { course, decision, ask }: Step) -> Self {
        let mut body = Self { decision, ask: None, replacement: None, reminder: None };
        match course {
            Course::Proceed | Course::Stop(_) => {}
            Course::Ask(_) => body.ask = ask,
            Course::Withhold(text) => body.replacement = Some(text),
            Course::Remind(text) => body.reminder = Some(text),
        }
        body
    }
}

async fn step<B: AsRef<Event> + DeserializeOwned + Send + Sync + 'static>(
    State(service): Served,
    ConversationId(id): ConversationId,
    IdempotencyKey(key): IdempotencyKey,
    body: JsonBody<B>,
) -> Routed<StepBody> {
    let started = Instant::now();
    let step = service.work_on(id, body, move |now, id, posted| {
        let (mut conversation, event) = (now.open(id)?, posted.as_ref());
        Ok(match &key {
            Some(key) => conversation.step_once(key, event, &now.host)?,
            None => conversation.step(event, &now.host)?,
        })
    });
    let step = step.await?;
    service.metrics().count_decision(&step.decision, started.elapsed());
    Ok(Json(step.into()))
}

async fn check(
    State(service): Served,
    ConversationId(id): ConversationId,
    body: JsonBody<PostedEvent>,
) -> Routed<StepBody> {
    let step = service
        .work_on(id, body, |now, id, posted| Ok(now.view(id)?.peek(posted.as_ref(), &now.host)?));
    // No ask has been opened, so none can be approved.
    Ok(Json(StepBody { ask: None, ..step.await?.into() }))
}

async fn approve_event(
    State(service): Served,
    ConversationId(id): ConversationId,
    IdempotencyKey(key): IdempotencyKey,
    body: JsonBody<PostedEvent>,
) -> Routed<StepBody> {
    let step = service.work_on(id, body, move |now, id, posted| {
        let (mut conversation, event) = (now.open(id)?, posted.as_ref());
        Ok(match &key {
            Some(key) => conversation.step_approved_once(key, event, &now.host)?,
            None => conversation.step_approved(event, &now.host, None)?,
        })
    });
    Ok(Json(step.await?.into()))
}

async fn list_asks(State(service): Served, ConversationId(id): ConversationId) -> Routed<Value> {
    let asks = service.work(id, |now, id| Ok(found(now.existing(id)?)?.asks()?));
    let questions = asks.await?.into_iter().filter(|ask| ask.decision == Outcome::Ask);
    Ok(Json(json!({"asks": questions.collect::<Vec<_>>()})))
}

async fn approve_ask(
    State(service): Served,
    ConversationId(id): ConversationId,
    AskId(ask): AskId,
    body: JsonBody<Approver>,
) -> Routed<Ask> {
    let approved = service.work_on(id, body, move |now, id, approver| {
        let mut conversation = found(now.existing(id)?)?;
        refuse_denial(&conversation, &ask)?;
        Ok(conversation.approve(&ask, &approver.by)?)
    });
    approved.await.map(Json)
}

/// Here, as on the `approve` route, only a question can be approved.
fn refuse_denial(conversation: &Conversation, id: &str) -> Result<(), Error> {
    let is_denial = |ask: &Ask| ask.id == id && ask.decision == Outcome::Deny;
    let denial = conversation.asks()?.into_iter().find(is_denial);
    denial.map_or(Ok(()), |denial| Err(Error::Denied(denial.reason)))
}

async fn reject_ask(
    State(service): Served,
    ConversationId(id): ConversationId,
    AskId(ask): AskId,
) -> Routed<Ask> {
    service.work(id, move |now, id| Ok(found(now.existing(id)?)?.reject(&ask)?)).await.map(Json)
}

async fn begin(
    State(service): Served,
    ConversationId(id): ConversationId,
    body: JsonBody<Beginning>,
) -> Result<(StatusCode, Json<ConversationBody>), Refusal> {
    let begun = service.work_on(id, body, |now, id, Beginning { state }| {
        let begun = Locked::open(now.store, id)?.begin(now.policy, state.clone(), now.front)?;
        Ok(begun.map(|conversation| ConversationBody::of(conversation.monitor())))
    });
    let conflict = || Refusal::new(StatusCode::CONFLICT, "this conversation has begun already");
    Ok((StatusCode::CREATED, Json(begun.await?.ok_or_else(conflict)?)))
}

/// A conversation as it stands, with the verdict if it ended now.
#[derive(Serialize)]
struct ConversationBody {
    state: Value,
    obligations: Vec<Obligation>,
    #[serde(flatten)]
    audit: Audit,
}

impl ConversationBody {
    fn of(monitor: &Monitor) -> Self {
        let mut state = Value::Object(monitor.state().clone());
        monitor.redact_json(&mut state);
        Self { state, obligations: monitor.obligations(), audit: monitor.finish() }
    }
}

async fn read(
    State(service): Served,
    ConversationId(id): ConversationId,
) -> Routed<ConversationBody> {
    let read =
        service.work(id, |now, id| Ok(ConversationBody::of(found(now.existing(id)?)?.monitor())));
    read.await.map(Json)
}

async fn end(State(service): Served, ConversationId(id): ConversationId) -> Routed<Audit> {
    service.work(id, |now, id| Ok(found(now.existing(id)?)?.end()?)).await.map(Json)
}

fn found(conversation: Option<Conversation>) -> Result<Conversation, Refusal> {
    conversation.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "no such conversation"))
}

async fn health(State(service): Served) -> (StatusCode, Json<Value>) {
    let mut body = json!({"status": "ok", "policy_stale": service.guard.is_stale()});
    if service.has_store().await {
        return (StatusCode::OK, Json(body));
    }
    // This route needs no token, so the cause is left to the other routes and to standard error.
    (body["status"], body["error"]) = ("unavailable".into(), "cannot use the database".into());
    (StatusCode::SERVICE_UNAVAILABLE, Json(body))
}

async fn metrics(State(service): Served) -> impl IntoResponse {
    let mut metrics = service.metrics().clone();
    metrics.is_policy_stale = service.guard.is_stale();
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics.to_string())
}

async fn describe() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], include_str!("openapi.json"))
}
