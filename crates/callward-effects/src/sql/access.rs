//! The statements that open a database to more people.

use super::token::{self, Token};

/// Roles that stand for anybody.
const EVERYONE: &str = "public anon anonymous";

/// The first words of the first statement in `text` that removes a protection, grants too much
/// or replaces a password.
pub(crate) fn first_opening(text: &str) -> Option<String> {
    let text = crate::path::folded(text);
    if !["grant", "disable", "superuser", "bypassrls", "password", "identified"]
        .iter()
        .any(|word| text.contains(word))
    {
        return None;
    }
    let statement = token::statements(&text).find(|statement| opens(statement))?;
    Some(statement.iter().take(4).map(|token| token.text).collect::<Vec<_>>().join(" "))
}

fn opens(statement: &[Token]) -> bool {
    let has = |words| statement.iter().any(|token| token.is_any(words));
    match statement.first().map(|first| first.text) {
        Some("grant") => {
            let mut receivers = statement.iter().skip_while(|token| token.text != "to");
            has("all insert update delete truncate") && receivers.any(|it| it.is_any(EVERYONE))
        }
        Some("alter") => {
            has("disable") && has("security")
                || has("user role")
                    && !has("table")
                    && has("superuser bypassrls password identified")
        }
        _ => false,
    }
}
