//! Whether what is sent to a database destroys data wholesale.
//!
//! Every database has a dialect of its own, so no statement has to fit a grammar: the text is split
//! into tokens, and each verb that destroys is judged by the clauses that follow it.

mod access;
mod condition;
mod statement;
mod store;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use access::first_opening;
use statement::Session;

/// The largest text that is judged.
const MAX_BYTES: usize = 8 << 20;

/// Every statement that destroys holds one of these.
const VERBS: [&str; 8] =
    ["drop", "truncate", "delete", "update", "flush", "remove", "destroy", "overwrite"];

/// What a text would do to a database.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Keeps,
    /// It drops or empties something, in the statement that starts with these words.
    Destroys(String),
    TooLarge,
}

/// Judges statements in any dialect of SQL, or commands for MongoDB, Redis, Neo4j or an ORM's console.
pub(crate) fn judge(text: &str) -> Outcome {
    if text.len() > MAX_BYTES {
        return Outcome::TooLarge;
    }
    if !may_destroy(text) {
        return Outcome::Keeps;
    }
    let text = text.to_ascii_lowercase();
    let loss = Session::default().first_loss(&text);
    // MySQL ends strings and comments at other places, and which server this is for is unknown.
    let loss = loss.or_else(|| Session::default().first_loss(&token::as_mysql_reads(&text)?));
    loss.map_or(Outcome::Keeps, Outcome::Destroys)
}

/// Whether `text` has any word that could make it destroy.
pub(crate) fn may_destroy(text: &str) -> bool {
    let text = crate::path::folded(text);
    VERBS.iter().any(|verb| text.contains(verb))
}
