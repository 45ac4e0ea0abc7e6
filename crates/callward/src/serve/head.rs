//! What the service reads in a request's path and headers.

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::StatusCode;
use axum::http::request::Parts;
use callward_host::store::ID_LIMIT;

use super::request::Refusal;

const KEY_LIMIT: usize = 255;

/// The conversation that the path names.
pub(super) struct ConversationId(pub(super) String);

impl<S: Send + Sync> FromRequestParts<S> for ConversationId {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        named(parts, "id").await.map(Self)
    }
}

/// The ask that the path names.
pub(super) struct AskId(pub(super) String);

impl<S: Send + Sync> FromRequestParts<S> for AskId {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        named(parts, "ask").await.map(Self)
    }
}

async fn named(parts: &mut Parts, name: &str) -> Result<String, Refusal> {
    let all = RawPathParams::from_request_parts(parts, &()).await.ok();
    let id = all.iter().flatten().find(|(key, _)| *key == name).map(|(_, id)| id.to_owned());
    id.filter(|id| (1..=ID_LIMIT).contains(&id.len())).ok_or_else(|| {
        let cause = format!("an id must be 1 to {ID_LIMIT} bytes of UTF-8");
        Refusal::new(StatusCode::BAD_REQUEST, cause)
    })
}

/// What tells a retry of a request from a second request like it.
pub(super) struct IdempotencyKey(pub(super) Option<String>);

impl<S: Send + Sync> FromRequestParts<S> for IdempotencyKey {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let mut keys = parts.headers.get_all("idempotency-key").iter().map(|key| key.to_str());
        match (keys.next(), keys.next()) {
            (None, _) => Ok(Self(None)),
            (Some(Ok(key)), None) if (1..=KEY_LIMIT).contains(&key.len()) => {
                Ok(Self(Some(key.to_owned())))
            }
            _ => {
                let cause =
                    format!("send one Idempotency-Key, of 1 to {KEY_LIMIT} ASCII characters");
                Err(Refusal::new(StatusCode::BAD_REQUEST, cause))
            }
        }
    }
}
