//! What a policy sees of a tool's result, the same through a hook and through the MCP proxy.

use serde_json::Value;
use serde_json::value::RawValue;

/// The value that a tool returned, without its MCP wrapping. Any other result stays as it is.
pub(crate) fn content(result: &Value) -> Value {
    let text = result.as_array().or_else(|| result["content"].as_array()).and_then(|all| text(all));
    let is_json = |text: &str| serde_json::from_str::<&RawValue>(text).is_ok();
    match (text, &result["structuredContent"]) {
        (None, Value::Null) => result.clone(),
        (Some(text), structured) if structured.is_null() || is_json(&text) => text.into(),
        // SDKs wrap a string or list like this, as structured content had to be an object.
        (_, Value::Object(keys)) if keys.keys().eq(["result"]) => keys["result"].clone(),
        (_, structured) => structured.clone(),
    }
}

/// The text in a list of content blocks, or `None` if it is a list of something else.
fn text(blocks: &[Value]) -> Option<String> {
    let is_block = |block: &Value| block["text"].is_string() || block["type"].is_string();
    let texts = blocks
        .iter()
        .filter_map(|block| block["text"].as_str().or_else(|| block["resource"]["text"].as_str()));
    blocks.iter().all(is_block).then(|| texts.collect::<Vec<_>>().join("\n"))
}
