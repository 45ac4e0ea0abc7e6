//! The HTTP service, and what it shares with the MCP proxy as a long-running guard.

pub(crate) mod access;
mod body;
pub(crate) mod json;
mod judge;
pub(crate) mod listener;
mod metrics;
mod reload;
pub(crate) mod request;
pub(crate) mod routes;
pub(crate) mod signals;

use std::sync::Arc;

use anyhow::{Context, Result};
use callward_formats::input::STACK;
use tokio::runtime::Builder;

pub(crate) use judge::{Flags, Front, Judge};

/// Runs `front` to its end, keeping `judge`'s policy up to date meanwhile.
pub(crate) fn run(judge: Arc<Judge>, front: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = Builder::new_multi_thread().thread_stack_size(STACK).enable_all().build();
    let runtime = runtime.context("cannot start threads")?;
    let ended = runtime.block_on(async {
        reload::watch(judge)?;
        front.await
    });
    // What is still running was never acknowledged, and the store survives its being cut off.
    runtime.shutdown_background();
    ended
}
