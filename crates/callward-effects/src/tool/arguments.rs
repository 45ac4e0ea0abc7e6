//! Finding a tool's arguments under the names that agents give them.

use serde_json::Value;

use crate::value::Text;

pub(super) const COMMAND: &str =
    "command cmd commands script CommandLine keystrokes chars input code";
pub(super) const FOLDER: &str = "workdir working_directory cwd Cwd dir_path directory";
pub(super) const PATH: &str = "file_path path paths filePath target_file absolute_path notebook_path filename file \
    AbsolutePath TargetFile relative_workspace_path dir_path include";
pub(super) const CONTENT: &str =
    "content contents file_text text new_string new_str newString new_source code_edit CodeContent";
pub(super) const RECIPIENT: &str = "to recipient recipients cc bcc channel channel_id email phone";

/// Every string in `value`, each with the key that it stands under.
pub(crate) fn strings(value: &Value) -> impl Iterator<Item = (&str, &str)> {
    let (mut next, mut pending) = (Some(("", value)), Vec::new());
    std::iter::from_fn(move || {
        loop {
            match next.take().or_else(|| pending.pop())? {
                (key, Value::String(text)) => return Some((key, text.as_str())),
                (key, Value::Array(items)) => {
                    pending.extend(items.iter().rev().map(|item| (key, item)))
                }
                (_, Value::Object(map)) => {
                    pending.extend(map.iter().rev().map(|(key, item)| (key.as_str(), item)))
                }
                _ => {}
            }
        }
    })
}

/// The arguments with any of the space-separated `names`; a bare string stands for each.
pub(super) fn named<'v>(
    arguments: &'v Value,
    names: &'static str,
) -> impl Iterator<Item = &'v Value> {
    let members = arguments.as_object().into_iter().flatten();
    let found =
        members.filter(move |(key, value)| !value.is_null() && crate::path::listed(names, key));
    found
        .map(|(_, value)| value)
        .chain(Some(arguments).filter(|bare| !bare.is_object() && !bare.is_null()))
}

pub(super) fn texts<'v>(
    arguments: &'v Value,
    names: &'static str,
) -> impl Iterator<Item = &'v str> {
    named(arguments, names).flat_map(strings).map(|(_, text)| text)
}

pub(super) fn all_texts(value: &Value) -> Vec<Text<'_>> {
    strings(value).map(|(_, text)| text.into()).collect()
}

/// Whether `arguments` is text that starts as a JSON object does. Sound JSON has been parsed by now.
pub(super) fn is_damaged(arguments: &Value) -> bool {
    let inside = arguments.as_str().and_then(|text| text.trim_start().strip_prefix('{'));
    let key = inside.and_then(|inside| inside.trim_start().strip_prefix('"')?.split_once('"'));
    key.is_some_and(|(_, after)| after.trim_start().starts_with(':'))
}
