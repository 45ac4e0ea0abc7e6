//! Accepting HTTP connections within limits, until a signal ends it.

use std::io::Write;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use super::signals::Shutdown;
use crate::terminal;

/// Further connections wait in the system's queue.
pub(super) const CONNECTIONS: usize = 1024;
const HEAD_BYTES: usize = 64 << 10;
/// How long a connection may take to send its next request head, idle time included.
const HEAD_TIME: Duration = Duration::from_secs(75);
/// How long requests in progress get to finish at shutdown.
const GRACE: Duration = Duration::from_secs(5);

/// Reads the `--listen` flag: a port alone means loopback.
pub(crate) fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse::<u16>();
    port.map(|port| SocketAddr::from(([127, 0, 0, 1], port)))
        .or_else(|_| text.parse())
        .map_err(|_| "expected PORT or IP:PORT, such as 8080, 127.0.0.1:8080 or [::1]:8080")
}

/// Prints the URL of `path` and answers with `router` until SIGTERM or SIGINT.
pub(crate) async fn listen(address: SocketAddr, path: &str, router: Router) -> Result<()> {
    allow_more_files();
    let mut stop = Shutdown::catch()?;
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    announce(listener.local_addr()?, path).context("cannot write to standard output")?;

    let room = Arc::new(Semaphore::new(CONNECTIONS));
    let (closing, _) = watch::channel(());
    loop {
        let next = async { (room.clone().acquire_owned().await, accept(&listener).await) };
        let (place, stream) = tokio::select! {
            next = next => next,
            () = stop.requested() => break,
        };
        let connection = converse(stream, router.clone(), closing.subscribe());
        tokio::spawn(async move {
            connection.await;
            drop(place);
        });
    }

    drop(listener);
    closing.send_replace(());
    // Streams that never end are cut off after the grace, or at a second signal.
    tokio::select! {
        _ = timeout(GRACE, closing.closed()) => {}
        () = stop.requested() => {}
    }
    Ok(())
}

/// The usual soft limit of 1,024 files would let connections starve the store.
fn allow_more_files() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = (8 * CONNECTIONS as u64).min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        // Under the lower limit, a store that cannot open its file still fails closed.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

fn announce(address: SocketAddr, path: &str) -> std::io::Result<()> {
    let mut out = terminal::plain();
    writeln!(out, "Listening on http://{address}{path}")?;
    out.flush()
}

async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(error) => {
                terminal::complain(format_args!("cannot accept a connection: {error}"));
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

/// Answers one connection's requests. A broken connection concerns its client alone.
async fn converse(stream: TcpStream, router: Router, mut closing: watch::Receiver<()>) {
    let _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    tokio::pin!(connection);
    tokio::select! {
        _ = &mut connection => return,
        _ = closing.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
