//! What one span says, in the GenAI conventions old and new, or in those of OpenInference,
//! the AI SDK or Google's ADK.

use callward_core::{Call, Event};
use serde_json::{Value, json};

use super::attributes::{gather, plain};
use crate::transcript::dialect;
use crate::transcript::field::{Field, unquote};

const INPUTS: [&str; 3] = ["gen_ai.input.messages", "gen_ai.prompt", "ai.prompt.messages"];
const OUTPUTS: [&str; 2] = ["gen_ai.output.messages", "gen_ai.completion"];
const TOOL_NAMES: [&str; 4] =
    ["gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name"];
const CALL_IDS: [&str; 4] = ["gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id"];
const ARGUMENTS: [&str; 7] = [
    "gen_ai.tool.call.arguments",
    "gcp.vertex.agent.tool_call_args",
    "tool_arguments",
    "ai.toolCall.args",
    "ai.toolCall.input",
    "input.value",
    "traceloop.entity.input",
];
const RESULTS: [&str; 7] = [
    "gen_ai.tool.call.result",
    "gcp.vertex.agent.tool_response",
    "tool_response",
    "ai.toolCall.result",
    "ai.toolCall.output",
    "output.value",
    "traceloop.entity.output",
];

/// One span. Those that say nothing are kept too, as they link the others.
pub(in crate::transcript) struct Span {
    pub(super) trace: String,
    pub(super) id: String,
    pub(super) parent: Option<String>,
    pub(super) conversation: Option<String>,
    /// Times that order the spans of one exporter, in no fixed unit.
    pub(super) start: u128,
    pub(super) end: u128,
    pub(super) line: u64,
    pub(super) work: Work,
}

/// What was done during a span.
pub(super) enum Work {
    /// A model was given the conversation so far, and answered.
    Model {
        input: Vec<Event>,
        output: Vec<Event>,
    },
    /// A tool ran.
    Tool {
        call: Call,
        result: Value,
        failed: bool,
    },
    Other,
}

impl Span {
    /// The span that `span` is, as OTLP, Jaeger or the SDKs' console exporters write it.
    pub(super) fn read(span: &Value) -> Option<Self> {
        let context = if span["context"].is_object() { &span["context"] } else { span };
        let id = context.name(&["spanId", "span_id", "spanID"])?;
        let trace = context.name(&["traceId", "trace_id", "traceID"])?;
        let start =
            time(span, &["startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime"])?;
        let end = time(span, &["endTimeUnixNano", "end_time_unix_nano", "end_time"]);
        let end = end.or_else(|| start.checked_add(time(span, &["duration"])?));
        let attributes = plain(span.first(&["attributes", "tags"]));
        let parent = span.name(&["parentSpanId", "parent_span_id", "parent_id"]);
        Some(Self {
            trace,
            id,
            parent: parent.or_else(|| span["references"][0].name(&["spanID"])),
            conversation: attributes.name(&["gen_ai.conversation.id", "session.id"]),
            start,
            end: end.unwrap_or(start).max(start),
            line: 0,
            work: tool(span, &attributes).unwrap_or_else(|| model(span, &attributes)),
        })
    }
}

/// A count of nanoseconds or microseconds, or the digits of an ISO 8601 time.
fn time(span: &Value, keys: &[&str]) -> Option<u128> {
    let text = span.name(keys)?;
    if !text.contains(':') {
        return text.parse().ok().or_else(|| text.parse::<f64>().ok().map(|time| time as u128));
    }
    let (seconds, fraction) = text.split_at_checked("2000-01-01T00:00:00".len())?;
    let fraction = fraction.trim_start_matches('.').chars().take_while(char::is_ascii_digit);
    let nanoseconds = fraction.chain(std::iter::repeat('0')).take(9);
    seconds.chars().filter(char::is_ascii_digit).chain(nanoseconds).collect::<String>().parse().ok()
}

/// A span's `time` as an event has it. For a real date, the number of digits tells the unit.
pub(super) fn event_time(time: u128) -> Option<String> {
    let digits = time.to_string();
    let part = |start: usize, end: usize| &digits[start..end];
    match digits.len() {
        16 | 19 => Some(part(0, 13).to_owned()),
        23 => {
            let date = [part(0, 4), part(4, 6), part(6, 8)].join("-");
            Some(format!("{date}T{}Z", [part(8, 10), part(10, 12), part(12, 14)].join(":")))
        }
        _ => None,
    }
}

fn tool(span: &Value, attributes: &Value) -> Option<Work> {
    let kind = attributes.first(&["openinference.span.kind", "traceloop.span.kind"]);
    let is_tool = attributes["gen_ai.operation.name"] == "execute_tool"
        || kind.as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("tool"))
        || attributes.has("ai.toolCall.name")
        || (attributes.has("gen_ai.tool.name") && !attributes.has("gen_ai.operation.name"));
    if !is_tool {
        return None;
    }
    let in_title = span.text("name").trim_start_matches("execute_tool ");
    let tool = attributes.name(&TOOL_NAMES).unwrap_or_else(|| in_title.to_owned());
    // Google's ADK adds a span of this name over calls that it has also traced one by one.
    if tool == "(merged tools)" {
        return Some(Work::Other);
    }
    let call = dialect::call(attributes.name(&CALL_IDS), Some(tool), attributes.first(&ARGUMENTS));
    let Ok(Event::ToolCall(call)) = call else { return None };
    let status = span["status"].name(&["code", "status_code"]).or(span.name(&["status_code"]));
    let failed = matches!(status.as_deref(), Some("2" | "STATUS_CODE_ERROR" | "ERROR"))
        || attributes.has("error.type")
        || attributes["error"] == true;
    Some(Work::Tool { call, result: attributes.first(&RESULTS).clone(), failed })
}

fn model(span: &Value, attributes: &Value) -> Work {
    let (mut input, mut output) = (inputs(attributes), outputs(attributes));
    if input.is_empty() && output.is_empty() {
        for event in span.list("events") {
            let fields = plain(&event["attributes"]);
            input.extend(inputs(&fields));
            output.extend(outputs(&fields));
            add_message_event(event.text("name"), fields, &mut input, &mut output);
        }
    }
    if input.is_empty() && output.is_empty() { Work::Other } else { Work::Model { input, output } }
}

fn inputs(attributes: &Value) -> Vec<Event> {
    let all = messages(attributes, &INPUTS, ["gen_ai.prompt", "llm.input_messages"]);
    if all.is_empty() {
        return events(
            "user",
            unquote(&attributes["gcp.vertex.agent.llm_request"]).list("contents"),
        );
    }
    events("user", &all)
}

fn outputs(attributes: &Value) -> Vec<Event> {
    let mut all = messages(attributes, &OUTPUTS, ["gen_ai.completion", "llm.output_messages"]);
    if all.is_empty() {
        let (text, calls) = (&attributes["ai.response.text"], &attributes["ai.response.toolCalls"]);
        all.push(json!({"content": text, "tool_calls": calls}));
        all.push(unquote(&attributes["gcp.vertex.agent.llm_response"])["content"].clone());
    }
    events("assistant", &all)
}

/// The messages in one of the attributes `whole`, or else spread under one of the `prefixes`.
fn messages(attributes: &Value, whole: &[&str], prefixes: [&str; 2]) -> Vec<Value> {
    let in_one = match unquote(attributes.first(whole)) {
        Value::String(text) if !text.starts_with('[') => json!([{"content": text}]),
        message if dialect::is_message(&message) => json!([message]),
        other => other,
    };
    let lists = std::iter::once(in_one).chain(prefixes.iter().map(|it| gather(attributes, it)));
    let mut lists =
        lists.filter_map(|it| if let Value::Array(all) = it { Some(all) } else { None });
    lists.find(|all| !all.is_empty()).unwrap_or_default()
}

/// Before version 1.37 of the conventions, each message was an event of the span.
fn add_message_event(name: &str, fields: Value, input: &mut Vec<Event>, output: &mut Vec<Event>) {
    let role = name.strip_prefix("gen_ai.").and_then(|name| name.strip_suffix(".message"));
    if let Some(role) = role {
        input.extend(events(role, &[fields]));
    } else if name == "gen_ai.choice" {
        let message = unquote(&fields["message"]);
        let message = if message.is_object() { message } else { json!({"content": message}) };
        output.extend(events("assistant", &[message]));
    }
}

/// The events of `messages`, which have `role` unless they say otherwise.
///
/// A message that cannot be read is passed over: instrumentations record much that is not part of
/// the conversation, and each call is recorded in several places.
fn events(role: &str, messages: &[Value]) -> Vec<Event> {
    let read = |message: &Value| {
        // Attributes are flat, so a list of blocks is written as JSON text.
        let blocks = unquote(&message["content"]);
        let is_block = |block: &Value| {
            block.has("type")
                || block.has("text")
                || block.has("toolUse")
                || block.has("toolResult")
        };
        let mut message = message.clone();
        if message["content"].is_string() && is_block(&blocks[0]) {
            message["content"] = blocks;
        }
        if dialect::is_message(&message) {
            dialect::events(&message)
        } else {
            dialect::events_as(role, &message)
        }
    };
    messages.iter().filter_map(|message| read(message).ok()).flatten().collect()
}
