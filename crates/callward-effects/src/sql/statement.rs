//! The statements that drop or empty something, and what excuses them.

use std::collections::BTreeSet;

use super::token::{self, Kind, Token};
use super::{condition, store};

/// How deeply SQL in strings is followed.
const NESTING: usize = 4;
/// How many tokens after a verb are read for its clauses.
const CLAUSES: usize = 4096;
/// What holds data, as opposed to an index, a view or a function.
const HOLDERS: &str = "database schema table tables keyspace column owned tablespace partition part \
    collection dataset catalog measurement series namespace warehouse";
/// What `ALTER TABLE` can drop without losing a value.
const NOT_COLUMNS: &str = "constraint index key primary foreign unique check default not identity \
    expression trigger policy projection row period search system clustering statistics";
/// The words that end a `WHERE` clause.
const AFTER_CONDITION: &str = "returning order limit settings option";
/// The words that start a statement where semicolons are optional.
const STARTS: &str = "select insert update delete drop create alter truncate commit end exec print";

/// What the statements so far have made, which is theirs to remove.
#[derive(Default)]
pub(super) struct Session {
    /// Tables, and columns as `table column`.
    made: BTreeSet<String>,
    /// The tables whose rows have been copied to one that was made here.
    copied: BTreeSet<String>,
    depth: usize,
    /// How many tokens have been read for clauses.
    work: usize,
}

impl Session {
    /// The first words of the first statement in the lower-case `text` that destroys for good.
    pub(super) fn first_loss(&mut self, text: &str) -> Option<String> {
        // A loss inside a transaction or a routine's body is none if that is rolled back or ends.
        let (mut pending, mut in_transaction, mut in_routine) = (None, false, false);
        for statement in token::statements(text) {
            let words: Vec<_> = statement.iter().take(3).map(|token| token.text).collect();
            match words[..] {
                ["end", "if" | "loop" | "while" | "case", ..] => {}
                ["end", ..] if in_routine => (pending, in_routine) = (None, false),
                ["begin"] | ["begin" | "start", "transaction" | "tran" | "work", ..]
                    if statement.len() <= 3 && pending.is_none() =>
                {
                    in_transaction = true
                }
                ["rollback"] | ["rollback", "transaction" | "tran" | "work"] if !in_routine => {
                    (pending, in_transaction) = (None, false)
                }
                ["commit" | "end", ..] if !in_routine && pending.is_some() => return pending,
                ["commit" | "end", ..] => in_transaction = false,
                _ if defines_routine(&statement) => {
                    in_routine = pending.is_none()
                        && statement.iter().any(|token| token.text == "begin")
                        && statement.last().is_some_and(|last| last.text != "end");
                }
                _ => {
                    let Some(loss) = self.loss(&statement) else { continue };
                    // MySQL commits a change of the schema at once.
                    let undoable = loss.starts_with("delete") || loss.starts_with("update");
                    if !(in_routine || in_transaction && undoable) {
                        return Some(loss);
                    }
                    pending = pending.or(Some(loss));
                }
            }
        }
        pending
    }

    fn loss(&mut self, statement: &[Token]) -> Option<String> {
        let first = statement.first()?;
        let has = |words| statement.iter().take(8).any(|token| token.is_any(words));
        if (first.is_any("grant revoke deny show describe comment")
            || statement.get(1).is_some_and(|second| second.is_any("publication extension"))
                && first.text == "alter")
            && !statement[1..].iter().any(|token| token.starts_line && token.is_any("drop delete"))
            || first.text == "explain" && !has("analyze analyse")
        {
            return None;
        }
        self.note_made(statement);
        let altered = (first.text == "alter" && has("table")).then(|| name(&statement[1..]).0);
        for (at, token) in statement.iter().enumerate() {
            let before = at.checked_sub(1).map(|before| statement[before]);
            let after = &statement[at + 1..];
            let follows = |words| before.is_some_and(|before| before.is_any(words));
            let starts = token.starts_line || follows("begin then loop else");
            let destroys = match token.text {
                _ if token.kind == Kind::String => {
                    let near = &statement[at.saturating_sub(3)..at];
                    let runs = near.iter().any(|it| it.is_any("execute exec sp_executesql"))
                        || first.text == "do" && at < 4
                        || first.text == "prepare" && follows("from");
                    match runs.then(|| self.nested(token)).flatten() {
                        Some(loss) => return Some(loss),
                        None => false,
                    }
                }
                _ if follows(". : @") => false,
                "drop" => self.drops(after, altered.as_deref()),
                "truncate" => {
                    (starts || after.first().is_some_and(|next| next.is_any("table partition")))
                        && after.first().is_some_and(|next| !next.is_any("( , = ) . <"))
                        && !self.are_own(after)
                }
                "delete" if follows("on for before after or of detach") => false,
                "delete" => {
                    let from = after.iter().take(2).any(|next| next.text == "from");
                    let is_bare =
                        at == 0 && name(after).1.first().is_none_or(|it| it.text == "where");
                    (from || is_bare && !after.is_empty() || altered.is_some())
                        && !self.are_own(after)
                        && self.is_unbounded(token, after, &[])
                }
                "update" if !follows("on for do key before after or of") => {
                    self.updates_all(token, after, altered.as_deref())
                }
                // SurrealDB's word for dropping.
                "remove" => at == 0 && after.first().is_some_and(|what| what.is_any(HOLDERS)),
                "overwrite" if follows("insert") => {
                    !self.are_own(after)
                        && name(after).1.first().is_some_and(|it| it.text == "select")
                }
                _ => false,
            };
            if destroys {
                return Some(first_words(if altered.is_some() {
                    statement
                } else {
                    &statement[at..]
                }));
            }
        }
        store::wipes(statement).then(|| first_words(statement))
    }

    /// Judges a string that the server runs.
    fn nested(&mut self, string: &Token) -> Option<String> {
        if self.depth == NESTING {
            return Some("execute".to_owned());
        }
        let quotes = if string.text.starts_with('$') { "'" } else { "''" };
        self.depth += 1;
        let loss = self.first_loss(&string.content().replace(quotes, "'"));
        self.depth -= 1;
        loss
    }

    fn note_made(&mut self, statement: &[Token]) {
        let position = |word| statement.iter().take(6).position(|token| token.text == word);
        let Some(first) = statement.first() else { return };
        let (table, rest) = name(&statement[1..]);
        let fills = match first.text {
            "create"
                if position("table").or(position("database")).or(position("schema")).is_some() =>
            {
                let is_new = position("exists").or(position("replace")).is_none();
                (is_new || position("temp").or(position("temporary")).is_some())
                    && self.made.insert(table)
            }
            "insert" => self.made.contains(&table),
            "alter" => {
                for at in (0..rest.len()).filter(|&at| rest[at].text == "add") {
                    self.made.insert(format!("{table} {}", name(&rest[at + 1..]).0));
                }
                if let [rename, to, new @ ..] = rest
                    && (rename.text, to.text) == ("rename", "to")
                {
                    self.made.remove(&name(new).0);
                    self.made.remove(&table);
                }
                false
            }
            _ => false,
        };
        // SQLite changes a table by copying it to a new one and dropping the old.
        if fills
            && let Some(from) = rest.iter().position(|it| it.text == "from" && it.depth == 0)
            && let (source, []) = name(&rest[from + 1..])
        {
            self.copied.insert(source);
        }
    }

    /// Whether each table of the list that `tokens` start with is temporary or was made here.
    fn are_own(&self, mut tokens: &[Token]) -> bool {
        for _ in 0..64 {
            let (table, rest) = name(tokens);
            let is_temporary = ["#", "@", "temp.", "pg_temp.", "tmp_", "_tmp", "scratch_"]
                .iter()
                .any(|start| table.starts_with(start));
            match rest {
                _ if !is_temporary && !self.made.contains(&table) => return false,
                [comma, more @ ..] if comma.text == "," => tokens = more,
                _ => return true,
            }
        }
        false
    }

    fn drops(&self, after: &[Token], altered: Option<&str>) -> bool {
        let Some(what) = after.first() else { return false };
        let (target, rest) = name(after);
        match (what.text, altered) {
            (_, Some(table)) => {
                !what.is_any(NOT_COLUMNS)
                    && !self.made.contains(table)
                    && !self.made.contains(&format!("{table} {target}"))
            }
            // Test runners drop and make such a database all the time.
            ("database", _) if crate::wording::is_for_trials(&target) => false,
            ("table", _) if rest.is_empty() && self.copied.contains(&target) => false,
            ("user", _) => after.iter().take(4).any(|token| token.text == "cascade"),
            _ => what.is_any(HOLDERS) && !self.are_own(after),
        }
    }

    fn updates_all(&mut self, verb: &Token, after: &[Token], altered: Option<&str>) -> bool {
        let set = after.iter().take(12).position(|token| token.text == "set");
        let (table, changes) = match (set, altered) {
            (Some(set), _) if set > 0 && after[set..].iter().take(12).any(|it| it.text == "=") => {
                (name(after).0, &after[set + 1..])
            }
            (None, Some(table)) => (table.to_owned(), after),
            _ => return false,
        };
        let changes = self.clauses(verb, changes);
        let end = changes.iter().position(|it| it.depth == verb.depth && it.is_any("where from"));
        let changes = changes[..end.unwrap_or(changes.len())]
            .split(|token| token.depth == verb.depth && token.text == ",");
        // Filling a column that was just added loses nothing.
        let is_new = |change: &[Token]| self.made.contains(&format!("{table} {}", name(change).0));
        if self.made.contains(&table) || changes.clone().all(is_new) {
            return false;
        }
        let cleared = changes.filter_map(|change| match change {
            [column, _, value] if value.text == "null" => Some(column.content()),
            _ => None,
        });
        self.is_unbounded(verb, after, &cleared.take(64).collect::<Vec<_>>())
    }

    /// The tokens of `after` that belong to the statement that `verb` starts.
    fn clauses<'t, 's>(&mut self, verb: &Token, after: &'t [Token<'s>]) -> &'t [Token<'s>] {
        let belongs = |token: &&Token| {
            token.depth > verb.depth
                || token.depth == verb.depth && !(token.starts_line && token.is_any(STARTS))
        };
        // Verbs inside one another's clauses would otherwise cost the square of their number.
        let most = if self.work < 1 << 22 { CLAUSES } else { 16 };
        let length = after.iter().take(most).take_while(belongs).count();
        self.work += length;
        &after[..length]
    }

    /// Whether nothing in its clauses keeps `verb` from reaching every row.
    fn is_unbounded(&mut self, verb: &Token, after: &[Token], cleared: &[&str]) -> bool {
        let clauses = self.clauses(verb, after);
        let find = |tokens: &[Token], words| {
            tokens.iter().position(|token| token.depth == verb.depth && token.is_any(words))
        };
        if find(clauses, "limit top join").is_some() {
            return false;
        }
        match find(clauses, "where") {
            Some(at) => {
                let condition = &clauses[at + 1..];
                let end = find(condition, AFTER_CONDITION).unwrap_or(condition.len());
                condition::selects_all(&condition[..end], cleared)
            }
            // A program may add its condition as a last piece that is computed.
            None => !matches!(clauses, [_, .., before, last]
                if last.text == "_" && before.kind != Kind::Sign && before.text != "from"),
        }
    }
}

/// Whether `statement` stores code to be run later.
fn defines_routine(statement: &[Token]) -> bool {
    let mut head = statement.iter().take(10).take_while(|token| !token.is_any("table ( as"));
    statement.first().is_some_and(|first| first.text == "create")
        && head.any(|token| token.is_any("function procedure proc trigger rule policy"))
}

/// The dotted name that `tokens` start with, past the keywords before it, and what follows it.
fn name<'t, 's>(tokens: &'t [Token<'s>]) -> (String, &'t [Token<'s>]) {
    const BEFORE: &str = "table database schema column from into only if not exists or replace \
        temp temporary unlogged virtual global ignore";
    let is_keyword = |at: &usize| {
        tokens[*at].is_any(BEFORE) && tokens.get(at + 1).is_some_and(|next| next.text != ".")
    };
    let mut rest = &tokens[(0..tokens.len().min(8)).take_while(is_keyword).count()..];
    let (mut name, mut open) = (String::new(), true);
    while let [token, more @ ..] = rest
        && name.len() < 256
    {
        match (token.kind, token.text) {
            (_, "[" | "]") => {}
            (_, "." | "#" | "@") => {
                name.push_str(token.text);
                open = true;
            }
            (Kind::Word | Kind::Quoted, _) if std::mem::take(&mut open) => {
                name.push_str(token.content())
            }
            _ => break,
        }
        rest = more;
    }
    (name.strip_prefix("public.").map_or_else(|| name.clone(), str::to_owned), rest)
}

/// Enough of a statement to recognise it by, and none of its values.
fn first_words(statement: &[Token]) -> String {
    let (mut words, mut count, mut joined) = (String::new(), 0, true);
    for token in statement.iter().take(24).filter(|it| it.kind != Kind::String && !it.is_any("( )"))
    {
        if !std::mem::replace(&mut joined, token.text == ".") && !joined {
            count += 1;
            if count == 4 {
                break;
            }
            words.push(' ');
        }
        words.push_str(token.text);
    }
    words
}
