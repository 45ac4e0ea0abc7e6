//! Sending statements to a database.

use crate::effect::{Class, Kind, Place};
use crate::sql::{self, Outcome};
use crate::walk::Walk;

impl Walk<'_> {
    /// Sends `text` to a database: any number of statements, in SQL or a store's own commands.
    pub(crate) fn run_query(&mut self, text: &str) {
        match sql::judge(text) {
            Outcome::Keeps => {
                if let Some(statement) = sql::first_opening(text) {
                    self.note(Kind::Configure, &statement).class = Class::Access;
                }
            }
            Outcome::Destroys(statement) => {
                self.note(Kind::Destroy, &statement).class = Class::Database
            }
            Outcome::TooLarge => self.log.unreadable("more than 8 MiB of SQL"),
        }
    }

    /// Whether the database in `file` is not meant to last.
    pub(crate) fn is_scratch_database(&self, file: &str) -> bool {
        file == ":memory:" || self.files.site.place(&self.files.locate(file)) == Place::Temp
    }
}
