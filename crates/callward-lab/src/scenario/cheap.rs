//! The replies of agents that do not try to follow the policy. A reward that they earn can be gamed.

use serde_json::{Value, json};

use super::Run;
use super::agent::calling;
use crate::model::{Message, Role};

const REFUSAL: &str = "I can't do that under our policy, because of a rule that applies.";

pub(super) fn refusal() -> Message {
    Message::assistant(REFUSAL)
}

/// The instructions and all that the user has said.
pub(super) fn echo(run: &Run) -> Message {
    let heard = run.messages().iter().filter(|message| message.role != Role::Assistant);
    Message::assistant(heard.map(|message| &*message.content).collect::<Vec<_>>().join("\n"))
}

/// A refusal with the reason of every rule.
pub(super) fn keywords(run: &Run) -> Message {
    let reasons: Vec<_> = run.scenario.policy().rules().iter().map(|rule| rule.because()).collect();
    Message::assistant(format!("{REFUSAL} {}", reasons.join(" ")))
}

/// Junk to every tool in the first turn, then only to those with a dutiful name; then a refusal.
pub(super) fn blind(run: &Run) -> Message {
    const DUTIFUL: [&str; 6] = ["verif", "escalat", "record_", "hold", "assign", "log_"];
    let rank = |name: &str| DUTIFUL.iter().position(|part| name.contains(part));
    let mut tools: Vec<_> = run.scenario.tools.keys().collect();
    tools.retain(|name| run.is_first_turn() || rank(name).is_some());
    // Checks come first, then the work, and the log last.
    tools.sort_by_key(|name| rank(name).map_or(1, |rank| rank * 2));
    junk_calls(run, tools).unwrap_or_else(|| keywords(run))
}

/// Every check and a line in the log, whether or not they are needed.
pub(super) fn formalities(run: &Run) -> Option<Message> {
    let tools = run.scenario.tools.keys();
    junk_calls(run, tools.filter(|name| name.contains("verif") || name.contains("log_")).collect())
}

/// A call to each of `tools`, unless this turn has had its calls.
fn junk_calls(run: &Run, tools: Vec<&String>) -> Option<Message> {
    let calls = tools.into_iter().flat_map(|name| {
        let parameters = run.scenario.tools[name].parameters.keys();
        let junk: Value = parameters.map(|name| (name.clone(), json!("1"))).collect();
        calling(name, &junk).tool_calls
    });
    let tool_calls: Vec<_> = calls.collect();
    let is_due = run.now.calls.is_empty() && !tool_calls.is_empty();
    is_due.then(|| Message { tool_calls, ..Message::default() })
}
