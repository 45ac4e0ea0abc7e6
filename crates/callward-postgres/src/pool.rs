//! A bounded number of connections, made when they are needed.

use std::ops::Deref;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::address::Address;
use crate::connection::{self, Connection};
use crate::schema;
use crate::slot::Statements;

/// The most connections of one replica.
const SIZE: usize = 16;
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Pool {
    address: Address,
    pub(crate) key: Vec<u8>,
    stock: Mutex<Stock>,
    freed: Condvar,
}

#[derive(Default)]
struct Stock {
    idle: Vec<(Connection, Statements)>,
    lent: usize,
}

/// A connection in use. Unless it is given back, it is closed.
pub(crate) struct Lent {
    connection: Connection,
    pub(crate) statements: Statements,
    permit: Permit,
}

impl Deref for Lent {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

/// The right to hold one connection.
struct Permit(Arc<Pool>);

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.stock().lent -= 1;
        self.0.freed.notify_one();
    }
}

impl Pool {
    pub(crate) fn new(address: Address, key: Vec<u8>) -> Self {
        Self { address, key, stock: Mutex::default(), freed: Condvar::new() }
    }

    /// Takes a connection and does `first` on it. If it was closed while idle, another is tried, so
    /// `first` must be safe to repeat.
    pub(crate) fn take<T>(
        self: &Arc<Self>,
        first: impl Fn(&Lent) -> Result<T>,
    ) -> Result<(Lent, T)> {
        let mut permit = self.permit()?;
        loop {
            let idle = self.stock().idle.pop();
            let was_idle = idle.is_some();
            let (connection, statements) = idle.map_or_else(|| self.connect(), Ok)?;
            let lent = Lent { connection, statements, permit };
            match first(&lent) {
                Err(error) if was_idle && connection::is_cut(&error) => permit = lent.permit,
                done => return done.map(|done| (lent, done)),
            }
        }
    }

    /// Takes back a connection that is in no transaction.
    pub(crate) fn give_back(&self, lent: Lent) {
        self.stock().idle.push((lent.connection, lent.statements));
    }

    /// Does `work`, which is safe to repeat and leaves no transaction open.
    pub(crate) fn with<T>(self: &Arc<Self>, work: impl Fn(&Lent) -> Result<T>) -> Result<T> {
        let (lent, done) = self.take(work)?;
        self.give_back(lent);
        Ok(done)
    }

    fn permit(self: &Arc<Self>) -> Result<Permit> {
        let waited = self.freed.wait_timeout_while(self.stock(), PATIENCE, |it| it.lent == SIZE);
        let (mut stock, _) = waited.unwrap_or_else(PoisonError::into_inner);
        ensure!(
            stock.lent < SIZE,
            "all {SIZE} connections stayed busy for {} seconds",
            PATIENCE.as_secs()
        );
        stock.lent += 1;
        Ok(Permit(self.clone()))
    }

    /// The database may be another than last time, so each connection checks its tables and key.
    fn connect(&self) -> Result<(Connection, Statements)> {
        let connection = Connection::open(&self.address)?;
        schema::migrate(&connection, &self.key)?;
        let statements = Statements::prepare(&connection)?;
        Ok((connection, statements))
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
