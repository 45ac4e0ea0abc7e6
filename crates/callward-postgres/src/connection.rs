//! One connection, driven by the thread that uses it, on which no wait is endless.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::runtime::{Builder, Runtime};
use tokio::time::error::Elapsed;
use tokio::time::timeout;
use tokio_postgres::Client;
use tokio_postgres::error::SqlState;

use crate::address::Address;

/// Longer than the server's own limits below, whose errors say more.
const PATIENCE: Duration = Duration::from_secs(12);

/// A replica that freezes loses its locks before another gives up on them, and what is committed is on disk.
const SETTINGS: &str = "SET idle_in_transaction_session_timeout = '8s';
    SET statement_timeout = '11s';
    SET lock_timeout = '10s';
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'";

/// Dropping it closes it, which ends its transaction.
pub(crate) struct Connection {
    pub(crate) client: Client,
    driver: Driver,
}

/// A runtime that can be dropped anywhere, even while it waits for a name to resolve.
struct Driver(Option<Runtime>);

impl Drop for Driver {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Driver {
    fn wait<T>(&self, work: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
        let runtime = self.0.as_ref().context("the connection is closed")?;
        let done = runtime.block_on(async { timeout(PATIENCE, work).await });
        Ok(done.with_context(|| format!("no answer in {} seconds", PATIENCE.as_secs()))??)
    }
}

impl Connection {
    pub(crate) fn open(address: &Address) -> Result<Self> {
        let driver = Driver(Some(Builder::new_current_thread().enable_io().enable_time().build()?));
        let client = driver.wait(async {
            let (client, traffic) = address.config.connect(address.tls.clone()).await?;
            tokio::spawn(traffic);
            client.batch_execute(SETTINGS).await?;
            Ok(client)
        })?;
        Ok(Self { client, driver })
    }

    /// Runs queries of [`client`](Self::client) to their end. Those that are joined go in one round trip.
    pub(crate) fn wait<T>(
        &self,
        work: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        self.driver.wait(work)
    }

    pub(crate) fn execute(&self, statements: &str) -> Result<()> {
        self.wait(self.client.batch_execute(statements))
    }
}

/// Whether the connection had been closed, as the database does when it stops.
pub(crate) fn is_cut(error: &anyhow::Error) -> bool {
    error.downcast_ref::<tokio_postgres::Error>().is_some_and(|error| match error.code() {
        Some(code) => code.code().starts_with("57P"),
        None => error.is_closed() || io_cause(error).is_some(),
    })
}

/// Whether waiting may cure this, unlike a wrong password, certificate or key.
pub(crate) fn is_outage(error: &anyhow::Error) -> bool {
    let database = error.downcast_ref::<tokio_postgres::Error>();
    let is_tls =
        database.and_then(io_cause).is_some_and(|it| it.kind() == std::io::ErrorKind::InvalidData);
    (is_cut(error) && !is_tls)
        || error.is::<Elapsed>()
        || database.is_some_and(|error| error.code() == Some(&SqlState::TOO_MANY_CONNECTIONS))
}

fn io_cause(error: &tokio_postgres::Error) -> Option<&std::io::Error> {
    std::error::Error::source(error)?.downcast_ref()
}
