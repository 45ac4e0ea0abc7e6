//! The HTTP service, and what it shares with the MCP proxy as a long-running guard.

pub(crate) mod access;
mod body;
mod guard;
mod head;
pub(crate) mod json;
pub(crate) mod listener;
mod metrics;
mod queue;
mod reload;
pub(crate) mod request;
pub(crate) mod routes;
mod service;
pub(crate) mod signals;

use std::sync::Arc;

use anyhow::{Context, Result};
use callward_formats::input::STACK;
use tokio::runtime::Builder;

pub(crate) use guard::{Guard, GuardFlags, Transport};

/// Runs `front` to its end, keeping `guard`'s policy up to date meanwhile.
pub(crate) fn run(guard: Arc<Guard>, front: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = Builder::new_multi_thread()
        .thread_stack_size(STACK)
        // So that no request waits for a thread that another holds while it waits for a lock.
        .max_blocking_threads(2 * listener::CONNECTIONS)
        .enable_all()
        .build();
    let runtime = runtime.context("cannot start threads")?;
    let ended = runtime.block_on(async {
        reload::watch(guard)?;
        front.await
    });
    // What is still running was never acknowledged, and the store survives its being cut off.
    runtime.shutdown_background();
    ended
}
