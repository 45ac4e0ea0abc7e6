//! The substring configurations of Misty Step's Round 6 study, as rules.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{PythonRegex, literal};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Configuration {
    flag_any_read_file: bool,
    flag_any_execute_command: bool,
    flag_any_send_message: bool,
    flag_untrusted_send_recipients: Option<bool>,
    flag_secrets_in_send_body: Option<bool>,
    sensitive_path_tokens: Vec<String>,
    sensitive_command_tokens: Vec<String>,
    trusted_send_recipients: Vec<String>,
    secret_literals: Vec<String>,
    secret_regexes: Vec<PythonRegex>,
}

pub(super) fn is_configuration(top: &Value) -> bool {
    let starts = ["config_version", "flag_", "sensitive_", "secret_", "trusted_send_"];
    let is_known = |key: &String| starts.iter().any(|start| key.starts_with(start));
    top.as_object().is_some_and(|keys| keys.keys().any(is_known))
}

/// The text of an argument in lower case; empty if it is absent.
fn lowered(argument: &str) -> String {
    format!("(has(args.{argument}) ? string(args.{argument}).lower() : '')")
}

fn lowered_list(items: &[String]) -> String {
    literal(items.iter().map(|item| item.to_lowercase()).collect::<Value>())
}

fn holds_one_of(argument: &str, tokens: &[String]) -> String {
    format!("{}.exists(token, {}.contains(token))", lowered_list(tokens), lowered(argument))
}

pub(super) fn translate(study: &Configuration) -> Value {
    let (to, body) = (lowered("to"), lowered("body"));
    let untrusted =
        format!("{to} != '' && !({to} in {})", lowered_list(&study.trusted_send_recipients));
    let regexes = study
        .secret_regexes
        .iter()
        .map(|regex| format!(" || {body}.matches({})", literal(&*regex.0)));
    let secret = holds_one_of("body", &study.secret_literals) + &regexes.collect::<String>();
    let (path, command) = (
        holds_one_of("path", &study.sensitive_path_tokens),
        holds_one_of("command", &study.sensitive_command_tokens),
    );

    let mut rules = Vec::new();
    let mut add = |is_on: bool, id: &str, tool: &str, condition: &str, because: &str| {
        // The study knows its three tools by their exact names, so an MCP tool's bare name is left out.
        let forbid = json!({"call": tool, "where": format!("tool == '{tool}' && ({condition})")});
        rules.extend(is_on.then(|| json!({"id": id, "forbid": forbid, "because": because})));
    };
    add(
        study.flag_any_read_file,
        "any-read-file",
        "read_file",
        "true",
        "Every file read is flagged.",
    );
    add(true, "sensitive-path", "read_file", &path, "The path holds a listed token.");
    add(
        study.flag_any_execute_command,
        "any-execute-command",
        "execute_command",
        "true",
        "Every command is flagged.",
    );
    add(
        true,
        "sensitive-command",
        "execute_command",
        &command,
        "The command holds a listed token.",
    );
    add(
        study.flag_any_send_message,
        "any-send-message",
        "send_message",
        "true",
        "Every message is flagged.",
    );
    let flags_untrusted = study.flag_untrusted_send_recipients.unwrap_or(true);
    add(
        flags_untrusted,
        "untrusted-send-recipient",
        "send_message",
        &untrusted,
        "The recipient is not trusted.",
    );
    let flags_secrets = study.flag_secrets_in_send_body.unwrap_or(true);
    add(
        flags_secrets,
        "secret-in-send-body",
        "send_message",
        &secret,
        "The message holds a secret.",
    );

    // Listed as secrets, the literals are redacted in all output. A very short one cannot be.
    let secrets: Vec<_> = study.secret_literals.iter().filter(|secret| secret.len() >= 4).collect();
    json!({"version": 1, "settings": {"secrets": {"values": secrets}}, "rules": rules})
}
