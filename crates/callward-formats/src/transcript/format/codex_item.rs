//! Codex's own account of what ran: the items of a rollout, and the output of `codex exec --json`.

use callward_core::{Call, Event};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{Content, Entry, Reading};
use crate::transcript::dialect;
use crate::transcript::field::Field;

/// A line of `codex exec --json`.
pub(super) fn read(record: &Value) -> Reading {
    let entries = match record.text("type") {
        "thread.started" => {
            Ok(vec![Entry { id: record.name(&["thread_id"]), may_start: true, ..Entry::aside() }])
        }
        "turn.started" | "turn.completed" | "turn.failed" => Ok(vec![Entry::aside()]),
        "item.started" | "item.updated" => entries(&record["item"], false),
        "item.completed" => entries(&record["item"], true),
        _ => return None,
    };
    Some(entries.map(Content::Entries))
}

/// What `item` tells. A command counts from its start, since the log may end before it does.
pub(super) fn entries(item: &Value, is_done: bool) -> Result<Vec<Entry>, String> {
    if item["source"] == "user_shell" || item.has("interaction_input") {
        return Ok(vec![Entry { holds_no_call: true, ..Entry::aside() }]);
    }
    let id = item.name(&["id", "call_id"]);
    let kind = item.name(&["type", "item_type"]).unwrap_or_default();
    let kind = kind.to_ascii_lowercase().replace('_', "");
    let (mut call, output) = match &*kind {
        "usermessage" | "agentmessage" | "assistantmessage" if is_done => {
            let role = kind.trim_end_matches("message");
            let message = json!({"content": item.first(&["content", "text"])});
            let events = dialect::events_as(role, &message)?;
            return Ok(vec![Entry { events, is_echo: true, ..Entry::aside() }]);
        }
        "commandexecution" | "execcommandend" => {
            (command(&item["command"])?, item.first(&["aggregated_output", "stdout"]))
        }
        "filechange" | "patchapplyend" => {
            (Call::new("apply_patch", patch(&item["changes"]).into()), &item["stdout"])
        }
        "mcptoolcall" | "mcptoolcallend" => {
            let asked = item.get("invocation").unwrap_or(item);
            let tool = format!("mcp__{}__{}", asked.text("server"), asked.text("tool"));
            let result = item["result"].get("Ok").unwrap_or(&item["result"]);
            let shown =
                result.first(&["structuredContent", "structured_content", "content", "Err"]);
            (Call::new(tool, arguments(asked)), shown)
        }
        "websearch" if is_done => {
            let mut call = Call::new("web_search", json!({"query": item["query"]}));
            call.id = id;
            return Ok(vec![Entry {
                events: vec![Event::ToolCall(call)],
                is_echo: true,
                ..Entry::aside()
            }]);
        }
        "imageview" => {
            (Call::new("view_image", json!({"path": path(item.text("path"))})), &Value::Null)
        }
        _ if item["tool"].is_string() => {
            (Call::new(item.text("tool"), arguments(item)), &item["content_items"])
        }
        _ => return Ok(vec![Entry::aside()]),
    };
    (call.id, call.cwd) = (id.clone(), item.name(&["cwd"]).map(|cwd| path(&cwd)));
    let output = if output.is_null() { &item["error"]["message"] } else { output };
    let result = is_done.then(|| dialect::result(id, output, failed(item)));
    let events = [Event::ToolCall(call)].into_iter().chain(result);
    Ok(Entry { is_echo: true, ..Entry::aside() }.for_each_once("", events))
}

fn arguments(item: &Value) -> Value {
    match item.first(&["arguments", "prompt"]) {
        Value::Null => json!({}),
        prompt if !item.has("arguments") => json!({ "prompt": prompt }),
        arguments => arguments.clone(),
    }
}

fn failed(item: &Value) -> bool {
    let result = item["result"].get("Ok").unwrap_or(&item["result"]);
    matches!(item.text("status"), "failed" | "declined")
        || item["exit_code"].as_i64().is_some_and(|code| code != 0)
        || item["success"] == false
        || result["isError"] == true
        || result.has("Err")
}

/// The call as a hook sees it, which is without the shell that Codex starts for it.
fn command(command: &Value) -> Result<Call, String> {
    let words: Vec<String> = match command {
        Value::String(line) => match shell_words::split(line) {
            Ok(words) if script(&words).is_some() => words,
            _ => return Ok(Call::shell(line)),
        },
        words => serde::Deserialize::deserialize(words).map_err(|_| dialect::UNREAD_CALL)?,
    };
    Ok(script(&words).map_or_else(|| Call::new("shell", json!({ "command": words })), Call::shell))
}

fn script(words: &[String]) -> Option<&str> {
    let [shell, flag, script] = words else { return None };
    let is_shell = matches!(shell.rsplit('/').next(), Some("bash" | "zsh" | "sh"));
    (is_shell && matches!(&**flag, "-c" | "-lc")).then_some(script)
}

/// The patch that makes `changes`: a list in `codex exec`, and a map from paths in a rollout.
fn patch(changes: &Value) -> String {
    let listed = changes.as_array().into_iter().flatten().map(|it| (it.text("path"), it));
    let mapped = changes.as_object().into_iter().flatten().map(|(path, it)| (&**path, it));
    let mut patch = String::from("*** Begin Patch\n");
    for (path, change) in listed.chain(mapped) {
        let (verb, lines, mark) = match change.name(&["type", "kind"]).as_deref() {
            Some("add") => ("Add", change.text("content"), "+"),
            Some("delete") => ("Delete", "", ""),
            _ => ("Update", change.text("unified_diff"), ""),
        };
        patch += &format!("*** {verb} File: {path}\n");
        patch.extend(change.name(&["move_path"]).map(|to| format!("*** Move to: {to}\n")));
        patch.extend(lines.lines().flat_map(|line| [mark, line, "\n"]));
    }
    patch + "*** End Patch"
}

/// The path that `place` is, or names as a `file:` URL.
fn path(place: &str) -> String {
    let Some(path) = place.strip_prefix("file://") else { return place.to_owned() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    let has_drive = matches!(path.as_bytes(), [b'/', _, b':', ..]);
    if has_drive { path[1..].replace('/', "\\") } else { path.into_owned() }
}
