//! A store that several replicas of the service share: conversations, asks and the log in PostgreSQL.
//!
//! An event is one transaction, under an advisory lock on its conversation. It is answered only once
//! that has committed. Every method blocks, and must not be called from async code.
//!
//! This crate is internal to callward, and any release may change it. The supported API is
//! `callward-core`.

mod address;
mod connection;
mod pool;
mod schema;
mod slot;

use std::sync::Arc;

use anyhow::{Context, Result};
use callward_host::store::key_in_environment;
use callward_live::{Entry, Error, Slot, Store};

use self::address::Address;
use self::connection::Connection;
use self::pool::Pool;
use self::slot::PostgresSlot;

/// How long an idle conversation, or an entry of the log, is kept.
const RETENTION: &str = "interval '30 days'";
/// How many rows are removed in one transaction.
const BATCH: u64 = 1000;

/// The conversations in one database.
pub struct PostgresStore(Arc<Pool>);

impl PostgresStore {
    /// The store at `url`, encrypted with `CALLWARD_STATE_KEY`. It is not connected to until it is used.
    pub fn new(url: &str) -> Result<Self> {
        let address = Address::parse(url)?;
        let key = key_in_environment()?.context(
            "a database needs CALLWARD_STATE_KEY, the same on every replica, to encrypt \
             conversations; `openssl rand -hex 32` makes one",
        )?;
        Ok(Self(Arc::new(Pool::new(address, key))))
    }

    /// Connects once. An error says that the settings are wrong, and `Some` why the database is down.
    pub fn probe(&self) -> Result<Option<String>> {
        match self.0.take(|connection| connection.execute("SELECT 1")) {
            Ok((connection, ())) => {
                self.0.give_back(connection);
                Ok(None)
            }
            Err(error) if connection::is_outage(&error) => Ok(Some(failure(error).to_string())),
            Err(error) => Err(failure(error).into()),
        }
    }

    /// Removes the conversations and the entries of the log that are past their age.
    pub fn prune(&self) -> Result<(), Error> {
        for (table, key, time) in [
            ("callward_conversations", "name", "changed_at"),
            ("callward_log", "number", "logged_at"),
        ] {
            let delete = format!(
                "DELETE FROM {table} WHERE {key} IN (SELECT {key} FROM {table} \
                 WHERE {time} < now() - {RETENTION} LIMIT {BATCH} FOR UPDATE SKIP LOCKED)"
            );
            while self.0.with(|it| it.wait(it.client.execute(&delete, &[]))).map_err(failure)?
                == BATCH
            {}
        }
        Ok(())
    }
}

impl Store for PostgresStore {
    fn lock(&self, id: &str) -> Result<Box<dyn Slot>, Error> {
        Ok(Box::new(PostgresSlot::lock(self.0.clone(), id).map_err(failure)?))
    }

    fn lock_existing(&self, id: &str) -> Result<Option<Box<dyn Slot>>, Error> {
        let slot = PostgresSlot::lock(self.0.clone(), id).map_err(failure)?;
        Ok(slot.has_begun().then(|| Box::new(slot) as Box<dyn Slot>))
    }

    fn mark_lost(&self, _: &str) -> Result<(), Error> {
        Err(needs_retries())
    }

    fn check(&self) -> Result<(), Error> {
        self.0.with(|connection| connection.execute("SELECT 1")).map_err(failure)
    }
}

/// The latest `limit` entries of the log at `url`, oldest first. They are redacted, so need no key.
pub fn read_log(url: &str, limit: i64) -> Result<Vec<Entry>> {
    let address = Address::parse(url)?;
    let read = || -> Result<Vec<Entry>> {
        let connection = Connection::open(&address)?;
        schema::require_known(&connection)?;
        let select = "SELECT entry::text FROM callward_log ORDER BY number DESC LIMIT $1";
        let rows = connection.wait(connection.client.query(select, &[&limit]))?;
        rows.iter().rev().map(|row| Ok(serde_json::from_str(row.try_get(0)?)?)).collect()
    };
    Ok(read().map_err(failure)?)
}

fn failure(error: anyhow::Error) -> Error {
    Error::Store(format!("cannot use the database: {error:#}"))
}

/// A database that is down can note no loss either, so the sender must hear of it and try again.
fn needs_retries() -> Error {
    Error::Store("a database serves only fronts that can send an event again".to_owned())
}
