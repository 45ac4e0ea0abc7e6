//! The examples in a policy.

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, Node, Parsed};
use crate::time::parse_time;
use crate::{Call, Conversation, Event, Host, State};

/// A conversation, often of one call, that a policy or one of its rules must pass or must fail.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    /// The pack or file that gives it.
    pub source: String,
    /// The rule that it belongs to; `None` for the whole policy.
    pub rule: Option<String>,
    /// Whether it must break the rule, or any rule.
    pub must_fail: bool,
    /// What happens.
    pub conversation: Conversation,
}

impl Example {
    /// The host that examples run on, so that they give the same result on every machine.
    #[doc(hidden)]
    pub fn host() -> Host<'static> {
        Host::new("/home/user", "/home/user/project")
    }
}

/// The examples of `document`'s rules, then its own. `rule_id` gives a rule's id in the whole policy.
pub(super) fn examples(
    document: &Document,
    rule_id: impl Fn(&str) -> String,
) -> Parsed<Vec<Example>> {
    let mut examples = Vec::new();
    for owner in document.root().items_of("rules").chain([document.root()]) {
        let Some(lists) = owner.section("examples") else { continue };
        lists.only("pass fail")?;
        for (list, must_fail) in [("pass", false), ("fail", true)] {
            for node in lists.items_of(list) {
                let rule = owner.text_of("id")?.map(&rule_id);
                examples.push(Example {
                    source: document.name.clone(),
                    rule,
                    must_fail,
                    conversation: conversation(node)?,
                });
            }
        }
    }
    Ok(examples)
}

fn conversation(node: Node) -> Parsed<Conversation> {
    if !node.value.is_object() {
        return Ok(Conversation::new("", vec![Event::ToolCall(Call::shell(node.text()?))]));
    }
    if node.only("tool arguments cwd state time events")?.one_of("tool events")?.0 == "tool" {
        let mut call = Call::new(node.require("tool")?.text()?, arguments(node.get("arguments")));
        call.cwd = node.text_of("cwd")?.map(str::to_owned);
        return Ok(Conversation {
            time: time(node)?,
            state: fields(node, "state")?,
            ..Conversation::new("", vec![Event::ToolCall(call)])
        });
    }
    let mut events = Vec::new();
    for event in node.items_of("events") {
        add_event(event, &mut events)?;
    }
    let cwd = node.text_of("cwd")?.map(str::to_owned);
    Ok(Conversation {
        state: fields(node, "state")?,
        cwd,
        time: time(node)?,
        ..Conversation::new("", events)
    })
}

fn add_event(node: Node, events: &mut Vec<Event>) -> Parsed<()> {
    if node.get("type").is_some() {
        events.push(Event::deserialize(node.value).map_err(|error| node.error(error.to_string()))?);
        return Ok(());
    }
    let (kind, subject) =
        node.only("user say change call args result error time")?.one_of("user say change call")?;
    if kind != "call" {
        node.without("args result error", "belongs to a `call`")?;
    }
    let first = events.len();
    match kind {
        "user" => events.push(Event::user(subject.text()?)),
        "say" => events.push(Event::say(subject.text()?)),
        "change" => events.push(Event::change(fields(node, "change")?, Vec::new())),
        _ => {
            let id = events.len().to_string();
            events.push(Event::ToolCall(
                Call::new(subject.text()?, arguments(node.get("args"))).with_id(&id),
            ));
            if node.get("result").or(node.get("error")).is_some() {
                let result = node.get("result").map_or(Value::Null, |result| result.value.clone());
                events.push(Event::result(Some(id), result, node.flag("error")?));
            }
        }
    }
    if let Some(time) = time(node)? {
        events[first] = events[first].clone().at(time);
    }
    Ok(())
}

fn time(owner: Node) -> Parsed<Option<String>> {
    match owner.get("time") {
        Some(node) if parse_time(node.text()?).is_none() => {
            Err(node.error("expected a time, such as `2030-05-15T15:00:00Z`"))
        }
        _ => Ok(owner.text_of("time")?.map(str::to_owned)),
    }
}

fn arguments(node: Option<Node>) -> Value {
    node.map_or_else(|| json!({}), |node| node.value.clone())
}

fn fields(node: Node, key: &str) -> Parsed<State> {
    Ok(node.entries_of(key)?.map(|(name, field)| (name.to_owned(), field.value.clone())).collect())
}
