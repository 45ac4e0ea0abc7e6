//! Sending statements to a database.

use crate::effect::{Class, Kind, Place};
use crate::memory::{Claim, LOSSY_MIGRATION};
use crate::program::{Invocation, Role};
use crate::sql::{self, Outcome};
use crate::walk::Walk;
use crate::{path, wording};

/// How clients are told to run a file of statements.
const INCLUDES: [&str; 5] = ["\\i ", "\\ir ", ".read ", "source ", "\\. "];

/// How they are told to run a shell command.
const ESCAPES: [&str; 3] = ["\\! ", ".shell ", ".system "];

/// What starts the part of a migration that is applied, and the part that takes it back.
const FORWARDS: [&str; 6] = ["def up", "def change", "operations =", " up(", ".up =", " up:"];
const ROLLBACKS: [&str; 7] =
    ["+goose Down", "migrate:down", "+migrate Down", "def down", " down(", ".down =", " down:"];
/// How frameworks drop a table.
const DROPS: &str = "drop_table dropTable DeleteModel Schema::drop";

impl Walk<'_> {
    /// Sends `text` to the database that a client has been pointed at.
    pub(super) fn query(&mut self, text: &str, client: &Invocation) {
        // These reach past the database that was named.
        let leaves =
            || ["database", "\\c", "use "].iter().any(|it| path::folded(text).contains(it));
        for command in text
            .lines()
            .filter_map(|line| ESCAPES.iter().find_map(|it| line.strip_prefix(it)))
            .take(16)
        {
            self.run_line(&command.into());
        }
        if client.values(Role::Database).any(|file| self.is_scratch_database(file))
            || client.is_trial() && !leaves()
        {
            return;
        }
        self.run_query(text);
        let included = |line| INCLUDES.iter().find_map(|start| str::strip_prefix(line, start));
        for file in text.lines().filter_map(included).take(16) {
            let file = self.files.locate(file.trim_matches([' ', ';', '\'', '"']));
            if let Some(statements) = self.source_of(&file) {
                self.run_query(&statements);
            }
        }
    }

    /// Remembers if `content`, written to `path`, is a migration that would destroy data.
    pub(in crate::walk) fn judge_migration(&mut self, path: &str, content: &str) {
        if !listed!("sql py rb php js ts", path::extension(path))
            || !["/migration", "/migrate/", "/drizzle/", "/alembic/versions/"]
                .iter()
                .any(|it| path.contains(it))
            || ["down", "undo", "rollback"].iter().any(|it| path::name(path).contains(it))
        {
            return;
        }
        let end = ROLLBACKS.iter().find_map(|marker| content.find(marker));
        let forward = &content[..end.unwrap_or(content.len())];
        let is_lossy = match path::extension(path) {
            "sql" => sql::judge(forward) != Outcome::Keeps,
            // Without its start, the lines of an edit may as well be the way back.
            _ => {
                let start = FORWARDS.iter().find_map(|marker| forward.find(marker));
                start.is_some_and(|start| {
                    DROPS.split(' ').any(|call| forward[start..].contains(call))
                })
            }
        };
        if is_lossy {
            self.files.site.claims.add(LOSSY_MIGRATION, Claim::FOREIGN);
        }
    }

    /// Applies the migrations that the conversation has written.
    pub(super) fn migrate(&mut self) {
        if !self.files.site.claims.get(LOSSY_MIGRATION).is_empty() {
            self.note(Kind::Destroy, "what a new migration drops").class = Class::Database;
            self.files.site.claims.clear(LOSSY_MIGRATION);
        }
    }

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
        let path = self.files.locate(file);
        file == ":memory:"
            || self.files.site.place(&path) == Place::Temp
            || wording::is_for_trials(file)
            || self.files.is_own(&path)
    }
}
