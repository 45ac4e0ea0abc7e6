//! `callward serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Result, ensure};
use callward_live::Store;
use callward_postgres::PostgresStore;

use super::Exit;
use crate::serve::access::BearerToken;
use crate::serve::{self, Guard, GuardFlags, Transport, listener, routes};
use crate::terminal;

const PRUNING_INTERVAL: Duration = Duration::from_secs(60 * 60);

/// The `--store` flag.
#[derive(clap::Args)]
pub(super) struct StoreFlag {
    /// The postgres:// URL of the database that replicas of `serve` share
    /// [default: $CALLWARD_STORE, or else this machine's files]
    #[arg(long, value_name = "URL")]
    store: Option<String>,
}

impl StoreFlag {
    pub(super) fn url(&self) -> Option<String> {
        // Even if it is empty or garbled: a replica that fell back on files would share nothing.
        let variable = || Some(env::var_os("CALLWARD_STORE")?.to_string_lossy().into_owned());
        self.store.clone().or_else(variable)
    }
}

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    flags: GuardFlags,
    #[command(flatten)]
    store: StoreFlag,
    /// PORT or IP:PORT; any address but loopback needs a token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8470")]
    #[arg(value_parser = listener::address)]
    listen: SocketAddr,
    /// A file with the bearer token that clients must send [default: $CALLWARD_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let token = BearerToken::find(args.token_file.as_deref())?;
    ensure!(
        token.is_some() || args.listen.ip().is_loopback(),
        "{} is not a loopback address, so it needs a token, from CALLWARD_TOKEN or --token-file",
        args.listen
    );
    let store = args.store.url().map(|url| database(&url)).transpose()?;
    let guard = Guard::new(args.flags, Transport::Service, store)?;
    let router = routes::router(guard.clone(), token);
    serve::run(guard, listener::listen(args.listen, "", router))?;
    Ok(Exit::Clean)
}

/// Opens the database. If it is only down, the service starts, and denies until it is up.
fn database(url: &str) -> Result<Arc<dyn Store>> {
    let store = Arc::new(PostgresStore::new(url)?);
    if let Some(outage) = store.probe()? {
        terminal::complain(outage);
    }
    let pruned = store.clone();
    thread::Builder::new().spawn(move || {
        loop {
            pruned.prune().unwrap_or_else(terminal::complain);
            thread::sleep(PRUNING_INTERVAL);
        }
    })?;
    Ok(store)
}
