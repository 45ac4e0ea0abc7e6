//! Whether a database query destroys data wholesale.

use crate::path::listed;

/// The start of the first statement in `text` that drops or empties something.
pub(super) fn destructive(text: &str) -> Option<String> {
    let code = without_literals(text).to_ascii_lowercase();
    code.split(';').find_map(|statement| {
        let words =
            statement.split(|next: char| next.is_whitespace() || next == '(' || next == ')');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let compact = words.concat();
        let has = |word| words.contains(&word);
        let unbounded = || {
            !has("where")
                || ["where1=1", "where1", "wheretrue"].iter().any(|end| compact.ends_with(end))
        };
        let destroys = words.windows(2).any(|pair| match pair[0] {
            // Test runners drop and make such a database all the time.
            "drop"
                if pair[1] == "database"
                    && words.len() <= 5
                    && compact.trim_end_matches('"').ends_with("_test") =>
            {
                false
            }
            "drop" => listed("database schema table keyspace column owned tablespace", pair[1]),
            "delete" => pair[1] == "from" && unbounded() && words[0] != "explain",
            _ => false,
        }) || match words.first().copied()? {
            "truncate" | "flushall" | "flushdb" => true,
            "update" => has("set") && unbounded(),
            _ => {
                let calls = |list: &str| list.split(' ').any(|call| compact.contains(call));
                calls(".dropdatabase .deletemany{} .remove{} .objects.all.delete ::truncate")
                    || calls(".delete_all .destroy_all detachdelete") && !calls("where find {")
                    || compact.ends_with(".drop")
            }
        };
        destroys.then(|| words[..words.len().min(4)].join(" "))
    })
}

/// `text` without its string literals and comments.
fn without_literals(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['\'', '-', '/']) {
        code.push_str(&rest[..at]);
        rest = &rest[at..];
        let skipped =
            [("'", "'"), ("--", "\n"), ("/*", "*/")].into_iter().find_map(|(open, close)| {
                Some(rest.strip_prefix(open)?.split_once(close).map_or("", |(_, after)| after))
            });
        code.push_str(if skipped.is_some() { " " } else { &rest[..1] });
        rest = skipped.unwrap_or(&rest[1..]);
    }
    code + rest
}
