//! Cline sends results, its own notes and the user's words alike as text in the user's role.

use callward_core::Event;

use super::harness::element;

/// The elements that hold what the user typed.
const TYPED: [&str; 4] = ["task", "feedback", "answer", "user_message"];

const FAILURES: [&str; 2] = ["The tool execution failed", "The user denied this operation"];

/// Whether `texts` are the blocks of a message from Cline.
pub(super) fn wrote(texts: &[&str]) -> bool {
    texts.iter().any(|text| text.starts_with("<environment_details>") || result(text).is_some())
}

/// Adds the results among `texts` to `events`, and gives the user's words.
pub(super) fn read(texts: &[&str], events: &mut Vec<Event>) -> Vec<String> {
    let mut words = Vec::new();
    let mut texts = texts.iter().copied();
    while let Some(text) = texts.next() {
        let Some((tool, mut content)) = result(text) else {
            // A reply to a resumed task comes after a line of explanation.
            let is_typed = |name: &&str| text.trim_end().ends_with(&format!("</{name}>"));
            words.extend(TYPED.into_iter().find(is_typed).and_then(|name| element(text, name)));
            continue;
        };
        // Older versions put the content in a block of its own.
        if content.is_empty() {
            content = texts.next().unwrap_or_default();
        }
        // Only these tools answer with the user's words; a file that is read could fake the tags.
        if matches!(tool, "ask_followup_question" | "attempt_completion" | "plan_mode_respond") {
            words.extend(TYPED.iter().find_map(|name| element(content, name)));
        }
        let failed = FAILURES.iter().any(|start| content.starts_with(start));
        events.push(super::result(None, &content.into(), failed));
    }
    words.into_iter().map(str::to_owned).collect()
}

/// The tool and the content of `[tool for 'target'] Result: content`.
fn result(text: &str) -> Option<(&str, &str)> {
    let (label, content) = text.strip_prefix('[')?.split_once("] Result:")?;
    let tool = label.split_once(" for '").map_or(label, |(tool, _)| tool);
    let is_name = tool.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    (is_name && tool.contains('_')).then(|| (tool, content.trim_start()))
}
