//! What a program sends to a database, whichever client it uses.

use super::run::Run;
use super::value::{Arguments, HOLE, Shape, Value};
use super::{Language, Step};

/// Whether a method of this name, in some database's client, runs the SQL that it is given.
fn sends_sql(name: &str) -> bool {
    matches!(
        name,
        "execute"
            | "executemany"
            | "executescript"
            | "execute_sql"
            | "exec_driver_sql"
            | "run_sql"
            | "fetch"
            | "fetchval"
            | "exec"
            | "query"
            | "run"
            | "all"
            | "prepare"
            | "batch"
            | "none"
            | "any"
            | "raw"
            | "sql"
            | "unsafe"
            | "executeSql"
            | "execAsync"
            | "runAsync"
            | "$executeRaw"
            | "$executeRawUnsafe"
            | "$queryRaw"
            | "$queryRawUnsafe"
    )
}

/// Whether a method of this name empties a store, a collection or a table when nothing narrows it.
fn wipes(name: &str) -> bool {
    matches!(
        name,
        "deleteMany"
            | "delete_many"
            | "dropDatabase"
            | "drop_database"
            | "drop_collection"
            | "drop_all"
            | "drop"
            | "truncate"
            | "flushall"
            | "flushAll"
            | "flushdb"
            | "flushDb"
            | "recursiveDelete"
    )
}

/// Whether a method of this name may change a database.
pub(super) fn is_method(name: &str) -> bool {
    sends_sql(name) || wipes(name) || name == "delete"
}

impl Run<'_> {
    /// Notes what the unknown method `name` of `object` sends, if a database's client has it.
    pub(super) fn query(&mut self, object: &Value, name: &str, arguments: Arguments) {
        if self.uses_sdk && !wipes(name) {
            self.operate(name, arguments);
        }
        let is_empty =
            |filter: &Value| matches!(&filter.shape, Shape::List(filter) if filter.is_empty());
        let is_wipe = match name {
            // In Python, files have this method.
            "truncate" => self.language == Language::Node && arguments.0.is_empty(),
            "drop" | "deleteMany" | "delete_many" => {
                arguments.0.iter().all(|it| is_empty(&it.value))
            }
            "sync" if arguments.0.len() == 1 => arguments
                .0
                .iter()
                .flat_map(|it| it.value.items())
                .chain(arguments.0)
                .any(|it| it.key == "force" && !it.value.is_false()),
            _ => wipes(name),
        };
        let text = match arguments.get(0, &["sql", "query", "text", "statement", "statements"]) {
            _ if object.text().is_some() || matches!(object.shape, Shape::Output(_)) => return,
            _ if is_wipe => return self.steps.push(Step::Wipe(name.to_owned())),
            Some(statement) if sends_sql(name) => {
                statement.each().filter_map(Value::text).collect::<Vec<_>>().join(";\n")
            }
            _ => return,
        };
        let file =
            if let Shape::Database(file) = &object.shape { Some(file.to_string()) } else { None };
        if text.is_empty() || !self.spend(text.len()) {
            return;
        }
        // What one statement makes, a later one may drop, so they are judged together.
        let earlier = self.steps.iter_mut().rev().take(256).find_map(|step| match step {
            Step::Query { text, file: known } if *known == file => Some(text),
            _ => None,
        });
        match earlier {
            Some(earlier) => earlier.extend(["\n;", &text.replace(HOLE, "_")]),
            None => self.steps.push(Step::Query { text: text.replace(HOLE, "_"), file }),
        }
    }

    /// The connection that is made with these `arguments`, if they name a file.
    pub(super) fn connect<'s>(&mut self, arguments: Arguments) -> Option<Value<'s>> {
        let address = arguments
            .get(0, &["database", "url", "filename"])
            .map_or(Some(":memory:"), Value::text)?;
        let file = match address.split_once("://") {
            Some((scheme, path)) if scheme.starts_with("sqlite") => {
                path.strip_prefix('/').unwrap_or(":memory:")
            }
            Some(_) => return None,
            None => address,
        };
        let file = if file.contains(":memory:") {
            ":memory:".to_owned()
        } else {
            self.path(&file.into())?
        };
        Some(Shape::Database(file.into()).into())
    }
}
