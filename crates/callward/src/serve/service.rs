//! What the routes share: taking a request to its conversation, off the threads that serve connections.

use std::hint::black_box;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use anyhow::anyhow;
use axum::http::StatusCode;
use callward_formats::input::STACK;
use serde::de::DeserializeOwned;
use tokio::task::spawn_blocking;

use super::Guard;
use super::access::BearerToken;
use super::body::JsonBody;
use super::guard::Present;
use super::metrics::ServiceMetrics;
use super::queue::Queues;
use super::request::Refusal;
use crate::terminal;

/// From this size on, a body is parsed on a thread of its own.
const LARGE_BODY: usize = 256 << 10;

pub(super) struct Service {
    pub(super) guard: Arc<Guard>,
    pub(super) token: Option<BearerToken>,
    metrics: Mutex<ServiceMetrics>,
    queues: Queues,
}

impl Service {
    pub(super) fn new(guard: Arc<Guard>, token: Option<BearerToken>) -> Self {
        Self { guard, token, metrics: Mutex::default(), queues: Queues::default() }
    }

    /// Runs `work` on the conversation `id`, after the earlier requests for that one alone.
    pub(super) async fn work<T: Send + 'static>(
        &self,
        id: String,
        work: impl FnOnce(&Present, &str) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.in_turn(id, |guard, id| guard.with(|now| work(now, id))).await
    }

    /// The same, with a request's body.
    pub(super) async fn work_on<B: DeserializeOwned + Send + Sync + 'static, T: Send + 'static>(
        &self,
        id: String,
        body: JsonBody<B>,
        work: impl FnOnce(&Present, &str, &B) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.in_turn(id, move |guard, id| {
            let judge = |body: &B| guard.with(|now| work(now, id, body));
            if body.len() < LARGE_BODY {
                return judge(&body.parse()?);
            }
            in_own_heap(|| body.parse(), judge)
        })
        .await
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        id: String,
        work: impl FnOnce(&Guard, &str) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (guard, place) = (self.guard.clone(), self.queues.wait(&id).await?);
        let done = spawn_blocking(move || {
            // It is given up when the work ends, not when the client hangs up.
            let _place = place;
            work(&guard, &id)
        });
        done.await.unwrap_or_else(|error| Err(anyhow!(error).into())).map_err(|refusal| {
            let mut cause = self.guard.redact(&refusal.cause);
            match refusal.status {
                StatusCode::INTERNAL_SERVER_ERROR => terminal::complain(&cause),
                StatusCode::BAD_REQUEST => cause.truncate(cause.floor_char_boundary(1000)),
                _ => {}
            }
            Refusal::new(refusal.status, cause)
        })
    }

    /// Whether the store can be reached. Checks wait in one line, as no conversation's id is empty.
    pub(super) async fn has_store(&self) -> bool {
        self.work(String::new(), |now, _| Ok(now.store.check()?)).await.is_ok()
    }

    pub(super) fn metrics(&self) -> MutexGuard<'_, ServiceMetrics> {
        self.metrics.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives `work` what `parse` makes, and then returns that memory to the system.
///
/// A parsed body can be sixty times its text. glibc has a heap for each thread, which it shrinks only
/// from the end, and only when a large block is freed. So one thread holds the body and nothing
/// that lasts, and a large block of its heap is freed after it has ended.
fn in_own_heap<B: Send + Sync, T: Send>(
    parse: impl FnOnce() -> Result<B, Refusal> + Send,
    work: impl FnOnce(&B) -> Result<T, Refusal> + Send,
) -> Result<T, Refusal> {
    let holder = || {
        let large_block = black_box(Vec::<u8>::with_capacity(96 << 10));
        let body = OnceLock::<Result<B, Refusal>>::new();
        let worker = || work(body.wait().as_ref().map_err(Refusal::clone)?);
        // Starting a thread leaves blocks behind, so the worker starts first.
        Ok((large_block, on_own_thread(worker, || drop(body.set(parse())))))
    };
    on_own_thread(holder, || ())?.1
}

fn on_own_thread<T: Send>(
    work: impl FnOnce() -> Result<T, Refusal> + Send,
    meanwhile: impl FnOnce(),
) -> Result<T, Refusal> {
    thread::scope(|scope| {
        let started = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        let started = started.map_err(anyhow::Error::from)?;
        meanwhile();
        started.join().map_err(|_| anyhow!("internal error"))?
    })
}
