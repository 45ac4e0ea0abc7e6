//! The items of OpenAI's Responses API that are not messages.

use callward_core::Event;
use serde_json::{Value, json};

use crate::transcript::field::Field;

/// Items that are neither said nor done.
const SILENT: [&str; 6] = [
    "reasoning",
    "compaction",
    "item_reference",
    "mcp_list_tools",
    "mcp_approval_request",
    "mcp_approval_response",
];

/// Tools that the provider runs, so that the call's item has the result too.
const HOSTED: [&str; 5] =
    ["mcp", "web_search", "file_search", "code_interpreter", "image_generation"];

pub(super) fn is_item(item: &Value) -> bool {
    let kind = item.text("type");
    // `tool_call` is callward's own event.
    (kind.ends_with("_call") && kind != "tool_call") || is_output(kind) || SILENT.contains(&kind)
}

fn is_output(kind: &str) -> bool {
    kind.ends_with("_call_output") || matches!(kind, "tool_search_output" | "function_call_result")
}

pub(super) fn events(item: &Value) -> Result<Vec<Event>, String> {
    let (kind, id) = (item.text("type"), item.name(&["call_id", "callId", "id"]));
    if is_output(kind) {
        let is_bad_exit = |run: &Value| {
            run.has("outcome") && run["outcome"].name(&["exit_code"]).is_none_or(|code| code != "0")
        };
        let failed = super::failed(item) || item.list("output").iter().any(is_bad_exit);
        return Ok(vec![super::result(id, &item["output"], failed)]);
    }
    let Some(kind) = kind.strip_suffix("_call") else { return Ok(Vec::new()) };
    let arguments = match kind {
        "code_interpreter" => &json!({"code": item["code"]}),
        "file_search" => &json!({"queries": item["queries"]}),
        _ => item.first(&["arguments", "input", "action", "actions", "operation"]),
    };
    let mut events = vec![super::call(id.clone(), tool(kind, item), arguments)?];
    let content = item.first(&["output", "outputs", "results", "error"]);
    let is_running =
        matches!(item.text("status"), "in_progress" | "incomplete" | "searching" | "calling");
    if HOSTED.contains(&kind) && !is_running {
        events.push(super::result(id, content, super::failed(item)));
    }
    Ok(events)
}

fn tool(kind: &str, item: &Value) -> Option<String> {
    if !matches!(kind, "function" | "custom_tool" | "mcp") {
        return item.name(&["name"]).or_else(|| Some(kind.to_owned()));
    }
    let name = item.name(&["name"])?;
    // Codex splits the name of a tool served over MCP, which its hooks see whole.
    Some(match item.text("namespace").trim_end_matches('_') {
        server if server.starts_with("mcp__") => {
            format!("{server}__{}", name.trim_start_matches('_'))
        }
        _ => name,
    })
}
