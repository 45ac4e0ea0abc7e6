//! Finding a tool's arguments under the names that agents give them.

use serde_json::Value;

use super::known::PATH;
use crate::value::Text;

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

/// Whether `key` is one of the space-separated `names`, which have no capitals, `_` or `-`.
pub(super) fn is_named(names: &str, key: &str) -> bool {
    let letters = key.bytes().filter(|byte| !matches!(byte, b'_' | b'-'));
    let letters = letters.map(|it| it.to_ascii_lowercase());
    let Some(first) = letters.clone().next().filter(|_| key.len() < 64) else { return false };
    let names = names.as_bytes();
    memchr::memchr_iter(first, names)
        .filter(|at| *at == 0 || names[at - 1] == b' ')
        .any(|at| names[at..].iter().copied().take_while(|byte| *byte != b' ').eq(letters.clone()))
}

pub(super) fn has(arguments: &Value, names: &'static str) -> bool {
    named(arguments, names).next().is_some()
}

/// The arguments with any of the space-separated `names`; a bare string stands for each.
pub(super) fn named<'v>(
    arguments: &'v Value,
    names: &'static str,
) -> impl Iterator<Item = &'v Value> {
    let members = arguments.as_object().into_iter().flatten();
    let found = members.filter(move |(key, value)| !value.is_null() && is_named(names, key));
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

/// The paths that a file tool is given: as arguments, or else in a list of operations.
pub(super) fn paths(arguments: &Value) -> Vec<&str> {
    let is_path = |(key, _): &(&str, &str)| key.is_empty() || is_named(PATH, key);
    let mut found: Vec<_> = named(arguments, PATH).flat_map(strings).filter(is_path).collect();
    if found.is_empty() {
        found.extend(strings(arguments).filter(is_path));
    }
    found.into_iter().map(|(_, path)| path).collect()
}

/// Whether the arguments of a tool that edits are a patch, which names its own files.
pub(super) fn is_patch(arguments: &Value) -> bool {
    texts(arguments, "patch patchtext input")
        .any(|text| text.contains("*** ") && text.contains(" File:"))
}

/// The short arguments as a command's options: `{"dryRun": true, "size": 0}` is `--dry-run --size=0`.
pub(super) fn as_options(arguments: &Value) -> Vec<String> {
    let option = |(key, value): (&String, &Value)| {
        let name = crate::wording::words(key).join("-");
        match value {
            Value::Bool(true) => Some(format!("--{name}")),
            Value::String(text) => (text.len() < 100).then(|| format!("--{name}={text}")),
            Value::Bool(_) | Value::Number(_) => Some(format!("--{name}={value}")),
            _ => None,
        }
    };
    arguments.as_object().into_iter().flatten().take(64).filter_map(option).collect()
}

/// The words of `command` with each `$name` replaced by that argument, as `data/tools.yaml` describes.
pub(super) fn filled(command: &'static str, arguments: &Value) -> Vec<String> {
    let mut words = Vec::new();
    for word in command.split(' ') {
        let Some((start, names)) = word.split_once('$') else {
            words.push(word.to_owned());
            continue;
        };
        match names.split('|').find_map(|name| named(arguments, name).next()) {
            None | Some(Value::Bool(false)) => {}
            Some(value @ (Value::Bool(_) | Value::Number(_))) => {
                words.push(format!("{start}{value}"))
            }
            Some(value) => words.extend(strings(value).map(|(_, text)| format!("{start}{text}"))),
        }
    }
    words
}
