//! A call in a form that is safe and short enough to show.

use std::borrow::Cow;

use callward_core::{Call, Policy};
use serde_json::Value;

/// The most characters kept of a call.
const LENGTH: usize = 600;

/// A shell call as its command, and any other as its tool and arguments, without the secrets that
/// any of `policies` knows.
pub fn summary(call: &Call, policies: &[Policy]) -> String {
    let arguments = redacted(&call.arguments, policies);
    // Patch and editor tools have a `command` too, which is no shell text.
    let is_shell = call.tool != "apply_patch" && arguments.get("path").is_none();
    let text = match arguments.get("command").or(arguments.get("cmd")) {
        Some(Value::String(command)) if is_shell => Cow::Borrowed(command),
        _ => Cow::Owned(format!("{} {arguments}", redacted_name(&call.tool, policies))),
    };
    clip(&text, LENGTH).into_owned()
}

/// `value` without the secrets that any of `policies` knows.
pub(crate) fn redacted(value: &Value, policies: &[Policy]) -> Value {
    let mut value = value.clone();
    for policy in policies {
        policy.redact_json(&mut value);
    }
    value
}

/// The same for an id or a tool's name.
pub(super) fn redacted_name(name: &str, policies: &[Policy]) -> String {
    policies.iter().fold(name.to_owned(), |name, policy| policy.redact(&name).into_owned())
}

/// The first `length` characters of `text`, with an ellipsis if there were more.
pub fn clip(text: &str, length: usize) -> Cow<'_, str> {
    match text.char_indices().nth(length) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}
