//! Code mode: JavaScript whose `tools.name(arguments)` are the agent's tool calls.

use serde_json::Value as Json;

use super::Step;
use super::run::Run;
use super::value::{Arguments, HOLE, Item, Origin, Shape, Value};

/// The arguments that hold a command.
const COMMAND: &[&str] = &["cmd", "command"];

/// Whether `text` looks like a program for code mode, and not like a shell command.
pub(crate) fn calls_tools(text: &str) -> bool {
    const STARTS: [&str; 11] = [
        "const ",
        "await ",
        "var ",
        "let ",
        "for (let",
        "//",
        "text(",
        "try {",
        "async ",
        "store(",
        "for (const",
    ];
    let is_call = |(at, _): (usize, &str)| {
        let after = &text[at + "tools".len()..];
        let name = after
            .trim_start_matches('?')
            .strip_prefix('.')
            .map(|name| name.trim_start_matches(is_in_name));
        after.starts_with('[') || name.is_some_and(|rest| rest.starts_with(['(', '.', '?']))
    };
    STARTS.iter().any(|start| text.trim_start().starts_with(start))
        || text.contains("ALL_TOOLS")
        || text.match_indices("tools").any(is_call)
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl Run<'_> {
    pub(super) fn use_tool<'s>(&mut self, name: &str, items: &[Item<'s>]) -> Value<'s> {
        let given = items.first().map(|first| first.value.clone());
        let command = Arguments(items).named(COMMAND);
        // A tool that is picked as the program runs is known only by its arguments.
        let name = match name.contains(is_in_name) {
            true => name,
            false if command.is_some() => "exec_command",
            false => "tool",
        };
        let acts = matches!(name, "exec_command" | "shell_command" | "shell" | "apply_patch");
        let subject = command.or(given.as_ref()).filter(|_| acts);
        let is_hidden = |value: &Value| match &value.shape {
            Shape::Text(text) => {
                text.split(HOLE).all(|piece| piece.trim().is_empty()) && !text.is_empty()
            }
            Shape::List(items) => {
                items.iter().all(|item| !item.key.is_empty()) && name != "apply_patch"
            }
            _ => true,
        };
        if subject.is_some_and(|it| it.origin.contains(Origin::DECODED)) {
            self.steps.push(Step::RunHidden);
        } else if subject.is_some_and(is_hidden) {
            self.steps.push(Step::Computed);
        } else {
            let arguments = given.map_or(Json::Null, |given| self.json(&given, "_"));
            self.steps.push(Step::Tool { name: name.to_owned(), arguments });
        }
        Value::default()
    }

    /// `value` as an argument, with `hole` for each piece of a text that is computed.
    fn json(&mut self, value: &Value, hole: &str) -> Json {
        if !self.spend(value.spelling().len() + 8) {
            return Json::Null;
        }
        match &value.shape {
            Shape::Name("", word @ ("true" | "false")) => (*word == "true").into(),
            Shape::Text(text) => text.replace(HOLE, hole).into(),
            Shape::List(items) if items.iter().any(|item| item.key.is_empty()) => {
                items.iter().map(|item| self.json(&item.value, hole)).collect()
            }
            Shape::List(items) => {
                let entry = |item: &Item| {
                    // Bash and PowerShell both take this for a value that they do not know.
                    let hole = if COMMAND.contains(&item.key) { "${computed}" } else { hole };
                    (item.key.to_owned(), self.json(&item.value, hole))
                };
                Json::Object(items.iter().map(entry).collect())
            }
            _ => Json::Null,
        }
    }
}
