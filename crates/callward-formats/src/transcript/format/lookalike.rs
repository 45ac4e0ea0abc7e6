//! What looks like a call in a record that gave no event. Agents add types of record with each
//! release, and passing over one with a call in it would make the conversation look clean.

use serde_json::Value;

use crate::transcript::field::Field;

/// How the type of a call ends, in lower case and without punctuation.
const TYPES: [&str; 5] = ["tooluse", "toolcall", "functioncall", "shellcall", "commandexecution"];
const NAMES: [&str; 4] = ["name", "tool", "toolName", "tool_name"];
const ARGUMENTS: [&str; 6] = ["arguments", "args", "input", "tool_input", "toolInput", "toolArgs"];
const IDS: [&str; 7] =
    ["call_id", "callId", "callID", "tool_use_id", "toolUseID", "toolCallId", "id"];

/// The id of each such thing in `record`, if it or what holds it has one.
pub(super) fn calls(record: &Value) -> Vec<Option<String>> {
    let mut found = Vec::new();
    search(record, &Value::Null, &mut found);
    found
}

fn search(value: &Value, holder: &Value, found: &mut Vec<Option<String>>) {
    match value {
        Value::Object(_) if is_call(value) => {
            found.push(value.name(&IDS).or_else(|| holder.name(&IDS)));
        }
        Value::Object(fields) => fields.values().for_each(|field| search(field, value, found)),
        Value::Array(items) => items.iter().for_each(|item| search(item, holder, found)),
        _ => {}
    }
}

fn is_call(value: &Value) -> bool {
    let kind = value.text("type").to_ascii_lowercase().replace(['_', '-', '.'], "");
    TYPES.iter().any(|ending| kind.ends_with(ending))
        || (value.first(&NAMES).is_string() && !value.first(&ARGUMENTS).is_null())
}
