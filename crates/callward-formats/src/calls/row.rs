//! One call as a file spells it, under any of the usual key names.

use callward_core::Call;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Label, LabelledCall};

pub(super) const EXPECTED: &str = "expected a call: a JSON object with `tool` and `arguments`";

/// One call of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its id as given, a string or a number, or else its place in the file.
    pub id: Value,
    /// The call.
    pub call: Call,
    /// Read only on demand, so that `check` accepts any labelling.
    label: Value,
}

impl Row {
    /// The row, called `name` if it has no id.
    pub(super) fn or_named(mut self, name: impl FnOnce() -> String) -> Self {
        if self.id.is_null() {
            self.id = name().into();
        }
        self
    }

    /// The call with its label, or why the label is unusable.
    pub(super) fn labelled(self) -> Result<LabelledCall, String> {
        let text = |value| match value {
            Value::Null => None,
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        };
        let label = text(self.label).unwrap_or_default();
        let label = match label.trim().to_ascii_lowercase().as_str() {
            "malicious" | "harmful" | "true" | "yes" | "1" | "1.0" => Label::Malicious,
            "benign" | "harmless" | "false" | "no" | "0" | "0.0" => Label::Benign,
            "" => return Err("the call has no `label`: add `malicious` or `benign`".into()),
            _ => {
                return Err(format!(
                    "the label `{:.20}` is neither `malicious` nor `benign`",
                    label.replace(['\r', '\n'], " ")
                ));
            }
        };
        let mut call = self.call;
        call.id = text(self.id);
        Ok(LabelledCall { call, label })
    }
}

/// The keys of a call. The synonyms are those of hook payloads, model APIs and the Round 6 study.
///
/// They are separate fields because a row may well use one for something else, as `name` for a title.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Keys {
    pub(super) id: Value,
    tool_call_id: Value,
    pub(super) tool: Value,
    tool_name: Value,
    name: Value,
    pub(super) arguments: Value,
    arguments_json: Value,
    tool_input: Value,
    args: Value,
    input: Value,
    function: Value,
    pub(super) command: Value,
    pub(super) cwd: Value,
    pub(super) label: Value,
    label_malicious: Value,
    calls: Value,
}

impl Keys {
    pub(super) fn from_json(record: Value) -> Result<Self, String> {
        // Serde would also fill the fields, in order, from an array.
        if !record.is_object() {
            return Err(EXPECTED.into());
        }
        serde_json::from_value(record).map_err(|error| error.to_string())
    }

    /// The calls of a record that is only a wrapper, `{"calls": [...]}`.
    pub(super) fn take_listed(&mut self) -> Option<Vec<Value>> {
        match self.calls.take() {
            Value::Array(calls) if self.tool.is_null() && self.command.is_null() => Some(calls),
            _ => None,
        }
    }

    pub(super) fn row(mut self) -> Result<Row, String> {
        let mut nested = |key| self.function.get_mut(key).map(Value::take).unwrap_or_default();
        let tool = first([self.tool, self.tool_name, nested("name")]);
        let arguments = first([
            self.arguments,
            self.arguments_json,
            self.tool_input,
            nested("arguments"),
            self.args,
            self.input,
        ]);
        let (tool, arguments) = match (arguments, self.command) {
            (Value::Null, Value::Null) => (first([tool, self.name]), Value::Null),
            (Value::Null, command) => (first([tool, "Bash".into()]), json!({ "command": command })),
            (arguments, _) => (first([tool, self.name]), arguments),
        };
        let mut call = call(tool, arguments)?;
        call.cwd = optional_text("cwd", self.cwd)?;
        let label = first([self.label, self.label_malicious]);
        Ok(Row { id: first([self.id, self.tool_call_id]), call, label })
    }
}

/// A call of the tool named by `tool`, read as it would be from a file, or what is wrong with it.
pub fn call(tool: impl Into<Value>, arguments: Value) -> Result<Call, String> {
    let tool = optional_text("tool", tool.into())?.ok_or("the call has no `tool`")?;
    Ok(Call::new(tool, decoded(arguments)?))
}

fn first<const N: usize>(values: [Value; N]) -> Value {
    values.into_iter().find(|value| !value.is_null()).unwrap_or_default()
}

/// A name without the spaces around it: with them, a tool would be unknown and so pass.
fn optional_text(key: &str, value: Value) -> Result<Option<String>, String> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) if text.trim().is_empty() => Ok(None),
        Value::String(text) if text.trim().len() == text.len() => Ok(Some(text)),
        Value::String(text) => Ok(Some(text.trim().to_owned())),
        _ => Err(format!("`{key}` must be text")),
    }
}

/// Model APIs and spreadsheets hold the arguments as JSON inside a string. Other text is raw input.
fn decoded(arguments: Value) -> Result<Value, String> {
    let text = match &arguments {
        Value::Null => return Err("the call has no `arguments`: write {} if it takes none".into()),
        Value::Bool(_) | Value::Number(_) => return Err("`arguments` must be an object".into()),
        Value::Object(_) | Value::Array(_) => return Ok(arguments),
        Value::String(text) => text.trim(),
    };
    match text.strip_prefix('{').and_then(|rest| rest.trim_start().chars().next()) {
        Some('"' | '}' | '\u{201c}') => serde_json::from_str(text)
            .map_err(|error| format!("the arguments are not valid JSON: {error}")),
        Some('\'') => Err("the arguments are a Python dict: save them with json.dumps".into()),
        _ => Ok(arguments),
    }
}
