//! OpenCode's SQLite database, with each session as `opencode export` would print it.

use std::io;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

/// How a SQLite file starts.
pub(super) const START: &[u8] = b"SQLi";

const SESSIONS: &str = "SELECT id FROM session ORDER BY time_created, id";

const EXPORT: &str = "
    SELECT json_object(
        'info', json_object('id', id, 'directory', directory, 'parentID', parent_id),
        'messages', json((
            SELECT json_group_array(json_object('info', json(message.data), 'parts', json((
                SELECT json_group_array(json(part.data) ORDER BY part.id)
                FROM part WHERE part.message_id = message.id
            ))) ORDER BY message.time_created, message.id)
            FROM message WHERE message.session_id = session.id)))
    FROM session WHERE id = ?1";

/// The id and the JSON of each session, read as they are asked for.
pub(super) fn sessions(
    path: &Path,
) -> io::Result<impl Iterator<Item = (String, io::Result<String>)> + Send + use<>> {
    let open = || -> rusqlite::Result<_> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // A view is a query that the file's author wrote, and need never end.
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        let ids: rusqlite::Result<Vec<String>> =
            database.prepare(SESSIONS)?.query_map([], |row| row.get(0))?.collect();
        Ok((ids?, database))
    };
    let (ids, database) = open().map_err(|cause| {
        io::Error::other(format!("a SQLite database, but not readable as OpenCode's: {cause}"))
    })?;
    Ok(ids.into_iter().map(move |id| {
        let export = database.query_row(EXPORT, [&id], |row| row.get(0));
        (id, export.map_err(io::Error::other))
    }))
}
