//! Whether a `WHERE` clause lets every row through.

use super::token::{Kind, Token};

/// How deeply parentheses are looked into.
const NESTING: usize = 8;

/// Whether `condition` holds for every row that matters. `cleared` are columns being set to null.
pub(super) fn selects_all(condition: &[Token], cleared: &[&str]) -> bool {
    holds(condition, cleared, NESTING)
}

fn holds(condition: &[Token], cleared: &[&str], levels: usize) -> bool {
    let Some(depth) = condition.first().map(|first| first.depth) else { return false };
    let at_top = |word: &'static str| move |next: &Token| next.depth == depth && next.text == word;
    condition.split(at_top("or")).any(|terms| {
        terms.split(at_top("and")).all(|term| match term {
            [open, inside @ .., _]
                if open.text == "(" && inside.iter().all(|next| next.depth > depth) =>
            {
                levels > 0 && holds(inside, cleared, levels - 1)
            }
            _ => term.len() < 12 && is_always_true(term, cleared),
        })
    })
}

fn is_always_true(term: &[Token], cleared: &[&str]) -> bool {
    // Of `users.id`, only the column counts.
    let term = match term {
        [_, dot, rest @ ..] if dot.text == "." && rest.iter().all(|next| next.text != ".") => rest,
        _ => term,
    };
    let Some((left, rest)) = term.split_first() else { return false };
    let Some((right, operator)) = rest.split_last() else {
        return left.text == "true" || left.kind == Kind::Number && left.text != "0";
    };
    let operator: String = operator.iter().map(|sign| sign.text).collect();
    let is_key = listed!("id rowid pk ctid", left.content());
    let numbers = left.text.parse::<f64>().ok().zip(right.text.parse::<f64>().ok());
    match (operator.as_str(), right.text) {
        ("=" | "==" | ">=" | "<=" | "like", same) if same == left.text => same != "?",
        ("", "false" | "0") => left.text == "not",
        ("isnot", "null") => is_key || cleared.contains(&left.content()),
        ("like" | "ilike", "'%'" | "'%%'") => true,
        (">" | ">=" | "<>" | "!=", "0" | "''" | "'00000000-0000-0000-0000-000000000000'")
        | (">-" | "<>-" | "!=-" | ">=", "1")
            if is_key =>
        {
            true
        }
        // It spares only what it names.
        ("<>" | "!=" | "notlike" | "notilike", _)
            if left.kind == Kind::Word && right.kind == Kind::String =>
        {
            true
        }
        (list, ")") if list.starts_with("notin(") => rest
            .iter()
            .skip(3)
            .all(|it| matches!(it.kind, Kind::Number | Kind::String) || it.is_any(", )")),
        ("<>" | "!=", _) => numbers.is_some_and(|(left, right)| left != right),
        ("<" | "<=", _) => numbers.is_some_and(|(left, right)| left < right),
        (">" | ">=", _) => numbers.is_some_and(|(left, right)| left > right),
        _ => false,
    }
}
