//! The commands of stores that do not speak SQL, and the consoles of ORMs.

use super::token::{Kind, Token};

/// Calls that empty or drop what they are called on.
const WIPES: &str = ".dropdatabase .drop_database .deletemany{} .delete_many{} .remove{} .updatemany{}, \
    .objects.all.delete ::truncate .drop_all .flushall .flushdb ->truncate ::table->delete \
    ::query->delete";
/// Calls that do so unless something narrows them.
const SWEEPS: &str = ".delete_all .destroy_all detachdelete";

/// Whether `statement` wipes a collection, a key space or a model's table.
pub(super) fn wipes(statement: &[Token]) -> bool {
    let code = statement.iter().filter(|token| token.kind != Kind::String && !token.is_any("( )"));
    let compact: String = code.map(|token| token.text).collect();
    let calls = |list: &str| list.split_ascii_whitespace().any(|call| compact.contains(call));
    let ends = |name: &str| {
        let is_call = |call: &[Token]| call.iter().map(|it| it.text).eq([".", name, "(", ")"]);
        statement.windows(4).any(is_call)
    };
    statement.iter().any(|token| token.starts_line && token.is_any("flushall flushdb"))
        || calls(WIPES)
        || calls(SWEEPS) && !calls("where find {")
        || ends("drop")
        || ends("deletemany")
}
