//! One conversation's rows, while a transaction holds its lock.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use callward_core::Sources;
use callward_formats::policy::Files;
use callward_host::store::{Seal, log};
use callward_live::{Commit, Entry, Error, Head, Key, Records, Slot, Stored, digest};
use futures_util::future::{try_join, try_join3};
use sha2::{Digest, Sha256};
use tokio_postgres::types::ToSql;
use tokio_postgres::{Row, Statement};

use crate::connection::Connection;
use crate::pool::{Lent, Pool};
use crate::{failure, needs_retries};

/// The largest state of a conversation, encrypted.
const STATE_LIMIT: usize = 24 << 20;

/// What follows the writing of the conversation's own row, `kept`, and is done only if that was.
const WITH_THE_REST: &str = "
    changed AS (SELECT kept.name AS conversation, it.*
        FROM kept, unnest($4::bytea[], $5::text[]) AS it (name, record)),
    removed AS (DELETE FROM callward_records WHERE conversation = $1
        AND name = ANY (ARRAY(SELECT name FROM changed WHERE record IS NULL))),
    written AS (INSERT INTO callward_records SELECT * FROM changed WHERE record IS NOT NULL
        ON CONFLICT (conversation, name) DO UPDATE SET record = excluded.record),
    logged AS (INSERT INTO callward_log (entry) SELECT entry::json FROM kept, unnest($6::text[]) AS entry)
    SELECT FROM kept";

/// What every event runs, prepared once for each connection.
pub(crate) struct Statements {
    lock: Statement,
    read: Statement,
    record: Statement,
    insert: Statement,
    update: Statement,
}

impl Statements {
    pub(crate) fn prepare(connection: &Connection) -> Result<Self> {
        let prepare = |query: &str| connection.wait(connection.client.prepare(query));
        let writing =
            |own| prepare(&format!("WITH kept AS ({own} RETURNING name), {WITH_THE_REST}"));
        Ok(Self {
            lock: prepare("SELECT pg_advisory_xact_lock($1)")?,
            read: prepare("SELECT revision, state FROM callward_conversations WHERE name = $1")?,
            record: prepare(
                "SELECT record FROM callward_records WHERE conversation = $1 AND name = $2",
            )?,
            insert: writing("INSERT INTO callward_conversations VALUES ($1, $2::bigint + 1, $3)")?,
            update: writing(
                "UPDATE callward_conversations SET revision = revision + 1, state = $3, \
                 changed_at = now() WHERE name = $1 AND revision = $2",
            )?,
        })
    }
}

pub(crate) struct PostgresSlot {
    rows: Arc<Rows>,
    stored: Option<Stored>,
    /// The entries of the log that go in with the next commit.
    entries: Vec<String>,
}

struct Rows {
    pool: Arc<Pool>,
    /// The digest of the conversation's id.
    name: [u8; 32],
    seal: Seal,
    hold: Mutex<Hold>,
}

struct Hold {
    /// The connection whose transaction has the lock. A commit, or an error, ends that.
    transaction: Option<Lent>,
    /// How many commits the conversation has had.
    revision: i64,
    is_released: bool,
    read: BTreeMap<Key, Option<Vec<u8>>>,
}

/// Begins a transaction that holds a conversation's lock, and gives its revision and its row.
fn begin(pool: &Arc<Pool>, name: &[u8; 32]) -> Result<(Lent, i64, Option<Row>)> {
    let (lock, name) = (name.first_chunk().map_or(0, |it| i64::from_be_bytes(*it)), &name[..]);
    let (lent, (_, _, row)) = pool.take(|it| {
        // The row is read by a statement of its own, which sees what the lock's last holder wrote.
        it.wait(try_join3(
            it.client.batch_execute("BEGIN"),
            it.client.execute(&it.statements.lock, &[&lock]),
            it.client.query_opt(&it.statements.read, &[&name]),
        ))
    })?;
    Ok((lent, row.as_ref().map_or(Ok(0), |row| row.try_get(0))?, row))
}

impl PostgresSlot {
    pub(crate) fn lock(pool: Arc<Pool>, id: &str) -> Result<Self> {
        let (name, seal) =
            (Sha256::digest(id).into(), Seal::new(&pool.key, &digest(id.as_bytes(), 32))?);
        let (lent, revision, row) = begin(&pool, &name)?;
        let open = |row: Row| -> Result<Stored> {
            let (notes, head) =
                borsh::from_slice(&seal.open(row.try_get::<_, &str>(1)?.as_bytes())?)?;
            Ok(Stored { notes, head: Head::Part(head) })
        };
        let stored = row.map(open).transpose().context("this conversation cannot be read")?;
        let hold =
            Hold { transaction: Some(lent), revision, is_released: false, read: BTreeMap::new() };
        let rows = Arc::new(Rows { pool, name, seal, hold: Mutex::new(hold) });
        Ok(Self { rows, stored, entries: Vec::new() })
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.rows.hold().revision > 0
    }

    fn store(&mut self, Commit { stored, records }: Commit) -> Result<()> {
        let (rows, entries) = (&self.rows, std::mem::take(&mut self.entries));
        let Head::Part(head) = stored.head else { bail!("it keeps no saved monitors") };
        let state = rows.seal.close(borsh::to_vec(&(stored.notes, head))?)?;
        ensure!(
            state.len() <= STATE_LIMIT,
            "a conversation's state is limited to {} MiB",
            STATE_LIMIT >> 20
        );
        let records = BTreeMap::from_iter(records);
        let names: Vec<_> = records.keys().map(|key| rows.record_name(key)).collect();
        let seal = |(key, record): (&Key, &Option<Vec<u8>>)| {
            record.as_ref().map(|record| rows.seal.close([&key[..], record].concat())).transpose()
        };
        let sealed = records.iter().map(seal).collect::<Result<Vec<_>>>()?;
        let mut hold = rows.hold();
        let (lent, revision) = (rows.transaction(&mut hold)?, hold.revision);
        let write = if revision == 0 { &lent.statements.insert } else { &lent.statements.update };
        let values: [&(dyn ToSql + Sync); 6] =
            [&rows.name.as_slice(), &revision, &state, &names, &sealed, &entries];
        let (written, ()) = lent.wait(try_join(
            lent.client.execute(write, &values),
            lent.client.batch_execute("COMMIT"),
        ))?;
        rows.pool.give_back(lent);
        ensure!(written == 1, "this conversation has just been removed for its age");
        hold.revision += 1;
        hold.read.extend(records);
        Ok(())
    }

    /// Ends the transaction, with the entries of the log that no commit has taken.
    fn finish(&mut self, is_removed: bool) -> Result<()> {
        let (rows, entries) = (&self.rows, std::mem::take(&mut self.entries));
        let mut hold = rows.hold();
        if hold.transaction.is_none() && entries.is_empty() && !is_removed {
            return Ok(());
        }
        let lent = rows.transaction(&mut hold)?;
        if !entries.is_empty() {
            let insert = "INSERT INTO callward_log (entry) SELECT unnest($1::text[])::json";
            lent.wait(lent.client.execute(insert, &[&entries]))?;
        }
        if is_removed {
            let delete = "DELETE FROM callward_conversations WHERE name = $1";
            lent.wait(lent.client.execute(delete, &[&rows.name.as_slice()]))?;
        }
        lent.execute("COMMIT")?;
        rows.pool.give_back(lent);
        Ok(())
    }
}

impl Drop for PostgresSlot {
    fn drop(&mut self) {
        // On an error the connection is closed, which gives up the lock as well.
        let _ = self.finish(false);
        self.rows.hold().is_released = true;
    }
}

impl Rows {
    /// Takes the transaction. If that has ended, another begins, provided that no other writer came between.
    fn transaction(&self, hold: &mut Hold) -> Result<Lent> {
        ensure!(!hold.is_released, "this conversation is no longer locked");
        if let Some(lent) = hold.transaction.take() {
            return Ok(lent);
        }
        let (lent, revision, _) = begin(&self.pool, &self.name)?;
        ensure!(
            revision == hold.revision,
            "another replica has changed this conversation meanwhile"
        );
        Ok(lent)
    }

    /// The records that `query` gives, each with its key.
    fn fetch(
        &self,
        hold: &mut Hold,
        query: impl FnOnce(&Lent) -> Result<Vec<Row>>,
    ) -> Result<Vec<(Key, Vec<u8>)>> {
        let lent = self.transaction(hold)?;
        let found = query(&lent)?;
        hold.transaction = Some(lent);
        let open = |row: &Row| {
            let content = self.seal.open(row.try_get::<_, &str>(0)?.as_bytes())?;
            let (key, record) = content.split_first_chunk().context("a record is damaged")?;
            Ok((*key, record.to_vec()))
        };
        found.iter().map(open).collect()
    }

    /// A record's own key is a plain hash of a value, which could be guessed.
    fn record_name(&self, key: &Key) -> Vec<u8> {
        let name =
            Sha256::new().chain_update(&self.pool.key).chain_update(self.name).chain_update(key);
        name.finalize()[..16].to_vec()
    }

    fn hold(&self) -> MutexGuard<'_, Hold> {
        self.hold.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Records for Rows {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, Error> {
        let mut hold = self.hold();
        if hold.revision == 0 || hold.read.contains_key(key) {
            return Ok(hold.read.get(key).cloned().flatten());
        }
        let (conversation, name) = (self.name.as_slice(), self.record_name(key));
        let query =
            |it: &Lent| it.wait(it.client.query(&it.statements.record, &[&conversation, &name]));
        let record = self.fetch(&mut hold, query).map_err(failure)?.pop().map(|(_, record)| record);
        hold.read.insert(*key, record.clone());
        Ok(record)
    }

    fn all(&self) -> Result<Vec<(Key, Vec<u8>)>, Error> {
        let select = "SELECT record FROM callward_records WHERE conversation = $1";
        let query = |it: &Lent| it.wait(it.client.query(select, &[&self.name.as_slice()]));
        self.fetch(&mut self.hold(), query).map_err(failure)
    }
}

impl Slot for PostgresSlot {
    fn stored(&mut self) -> Option<Stored> {
        self.stored.take()
    }

    fn records(&self) -> Arc<dyn Records> {
        self.rows.clone()
    }

    fn commit(&mut self, commit: Commit) -> Result<(), Error> {
        self.store(commit).map_err(failure)
    }

    fn expect_commit(&mut self) -> Result<(), Error> {
        Err(needs_retries())
    }

    fn log(&mut self, entry: Entry) -> Result<(), Error> {
        let entry = log::signed(Entry { source: "serve".to_owned(), ..entry });
        self.entries.push(serde_json::to_string(&entry)?);
        Ok(())
    }

    fn take_approval(&mut self, _: &str) -> Result<bool, Error> {
        Ok(false)
    }

    fn sources(&self) -> &dyn Sources {
        &Files
    }

    fn unusable(&self, cause: &str) -> Error {
        Error::Store(format!("this conversation cannot be read: {cause}"))
    }

    fn remove(mut self: Box<Self>) -> Result<(), Error> {
        self.finish(true).map_err(failure)
    }
}
