//! The agents that keep their sessions in SQLite. A query gives each in a format that is read anyway.

use std::io::{self, Read};
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use crate::input::MAX_RECORD;

/// How a SQLite file starts.
pub(super) const START: &[u8] = b"SQLi";

/// One agent's tables.
struct Schema {
    /// Gives the id of each session.
    sessions: &'static str,
    /// Gives the records of one session: text, or text compressed with zstd.
    records: &'static str,
}

/// As `opencode export` prints a session.
const OPENCODE: Schema = Schema {
    sessions: "SELECT id FROM session ORDER BY time_created, id",
    records: "
        SELECT json_object(
            'info', json_object('id', id, 'directory', directory, 'parentID', parent_id),
            'messages', json((
                SELECT json_group_array(json_object('info', json(message.data), 'parts', json((
                    SELECT json_group_array(json(part.data) ORDER BY part.id)
                    FROM part WHERE part.message_id = message.id
                ))) ORDER BY message.time_created, message.id)
                FROM message WHERE message.session_id = session.id)))
        FROM session WHERE id = ?1",
};

/// As a request to OpenAI's chat API.
const HERMES: Schema = Schema {
    sessions: "SELECT id FROM sessions ORDER BY started_at, id",
    records: "
        SELECT json_object('id', id, 'cwd', cwd, 'started_at', started_at, 'messages', json((
            SELECT json_group_array(json_object(
                'role', role, 'content', content,
                'tool_calls', tool_calls, 'tool_call_id', tool_call_id,
                'status', CASE
                    WHEN role != 'tool' OR NOT json_valid(content) THEN NULL
                    WHEN content ->> 'error' != '' OR content ->> 'exit_code' != 0 THEN 'error'
                END
            ) ORDER BY messages.id)
            FROM messages WHERE session_id = sessions.id AND role != 'session_meta')))
        FROM sessions WHERE id = ?1",
};

/// As the lines of Pi's log.
const OPENCLAW: Schema = Schema {
    sessions: "SELECT session_id FROM transcript_events GROUP BY 1 ORDER BY min(created_at), 1",
    records: "
        SELECT coalesce(event_json, event_zstd) FROM transcript_events
        WHERE session_id = ?1 ORDER BY seq",
};

/// The id and the JSON Lines of each session, read as they are asked for.
pub(super) fn sessions(
    path: &Path,
) -> io::Result<impl Iterator<Item = (String, io::Result<Vec<u8>>)> + Send + use<>> {
    let (database, schema, ids) = open(path).map_err(|cause| {
        io::Error::other(format!("not readable as OpenCode's, Hermes's or OpenClaw's: {cause}"))
    })?;
    Ok(ids.into_iter().map(move |id| {
        let lines = lines(&database, &schema, &id).map_err(io::Error::other);
        (id, lines)
    }))
}

fn open(path: &Path) -> rusqlite::Result<(Connection, Schema, Vec<String>)> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // A view is a query that the file's author wrote, and need never end.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    let fits = |schema: &Schema| database.prepare(schema.sessions).is_ok();
    let schema = [OPENCLAW, HERMES].into_iter().find(fits).unwrap_or(OPENCODE);
    let ids: rusqlite::Result<_> =
        database.prepare(schema.sessions)?.query_map([], |row| row.get(0))?.collect();
    Ok((database, schema, ids?))
}

fn lines(
    database: &Connection,
    schema: &Schema,
    id: &str,
) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let (mut query, mut lines) = (database.prepare(schema.records)?, Vec::new());
    let mut rows = query.query([id])?;
    while let Some(row) = rows.next()? {
        match row.get_ref(0)? {
            ValueRef::Blob(packed) => {
                zstd::Decoder::new(packed)?.take(MAX_RECORD as u64).read_to_end(&mut lines)?;
            }
            text => lines.extend_from_slice(text.as_bytes()?),
        }
        if lines.len() >= MAX_RECORD {
            return Err(format!("over the limit of {} MiB", MAX_RECORD >> 20).into());
        }
        lines.push(b'\n');
    }
    Ok(lines)
}
