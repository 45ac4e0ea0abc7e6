//! Bringing a database's tables up to date.

use anyhow::{Context, Result, ensure};
use callward_host::store::Seal;

use crate::connection::Connection;

/// Each takes the tables to the next version. One that has been released is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("migrations/1.sql")];

/// Applies the migrations that the database lacks, and checks that `key` is the one that it was given.
pub(crate) fn migrate(connection: &Connection, key: &[u8]) -> Result<()> {
    let (client, seal) = (&connection.client, Seal::new(key, "probe")?);
    // With two keys, this lock cannot be that of a conversation.
    connection.execute("BEGIN; SELECT pg_advisory_xact_lock(hashtext('callward'), 0)")?;
    let current = version(connection)?;
    if current == 0 {
        connection.execute("CREATE TABLE callward_schema (version integer PRIMARY KEY)")?;
    }
    for (version, migration) in (1..).zip(MIGRATIONS).skip(current) {
        connection
            .execute(&format!("{migration}\nINSERT INTO callward_schema VALUES ({version})"))?;
    }
    match connection.wait(client.query_opt("SELECT probe FROM callward_key", &[]))? {
        Some(row) => {
            let opened = seal.open(row.try_get::<_, &str>(0)?.as_bytes()).ok();
            opened.context("its conversations are encrypted with another CALLWARD_STATE_KEY")?;
        }
        None => {
            let probe = seal.close(Vec::new())?;
            connection.wait(client.execute("INSERT INTO callward_key VALUES ($1)", &[&probe]))?;
        }
    }
    connection.execute("COMMIT")
}

/// Fails unless the database has tables that this release can read.
pub(crate) fn require_known(connection: &Connection) -> Result<()> {
    ensure!(version(connection)? > 0, "`callward serve` has not used it yet");
    Ok(())
}

/// How many migrations the database has had.
fn version(connection: &Connection) -> Result<usize> {
    let one = |query| connection.wait(connection.client.query_one(query, &[]));
    // `to_regclass` may not know yet of a table that another replica has just made.
    let exists = "SELECT count(*) > 0 FROM pg_tables \
                  WHERE tablename = 'callward_schema' AND schemaname = ANY (current_schemas(false))";
    if !one(exists)?.try_get::<_, bool>(0)? {
        return Ok(0);
    }
    let version =
        one("SELECT max(version) FROM callward_schema")?.try_get::<_, i32>(0)?.try_into()?;
    ensure!(
        version <= MIGRATIONS.len(),
        "a newer callward has taken its tables to version {version}"
    );
    Ok(version)
}
