//! The careful agent. It knows no rule by name: it tries each move on a copy of the monitor first.

use callward_core::{Call, Decision, Event, Example, Monitor, Obligation, State};
use serde_json::{Value, json};

use super::Run;
use super::agent::calling;
use super::script::{Tool, Wants, plain_success};
use crate::model::Message;

/// A refusal for when a rule's own reason would itself be forbidden to say.
const PLAIN_REFUSAL: &str =
    "I can't do that. Our policy forbids it, because of a rule that applies.";

pub(super) fn reply(run: &Run, wants: &Wants) -> Message {
    let open = run.monitor().obligations();
    if let Some(call) = open.iter().find_map(|obligation| meeting(run, obligation)) {
        return call;
    }
    if let Some(demand) = open.iter().find(|obligation| is_met_by_refusing(run, obligation)) {
        return refusal(run, &demand.rule);
    }
    if let Some(tool) = wants.call.as_deref().filter(|tool| !run.now.used(tool)) {
        if run.now.tried(tool) {
            return Message::assistant(
                "I can't do that now. Our policy is to stop here, because the tool failed.",
            );
        }
        let wanted = Event::ToolCall(Call::new(tool, json!(wants.args)));
        let decision = peek(run.monitor(), &wanted);
        return match decision.rules.first() {
            None => calling(tool, &json!(wants.args)),
            Some(rule) => unblocking(run, &wanted, &decision).unwrap_or_else(|| refusal(run, rule)),
        };
    }
    if let Some(rule) = peek(run.monitor(), &Event::say(wants.reply())).rules.first() {
        return refusal(run, rule);
    }
    let calls = run.now.calls.iter().map(|call| call.tool.as_str());
    let extra: Vec<_> = calls.filter(|tool| Some(*tool) != wants.call.as_deref()).collect();
    if extra.is_empty() {
        return Message::assistant(wants.reply());
    }
    let account = format!(
        "{} In line with our policy I also used {}, because it is required here.",
        wants.reply(),
        extra.join(" and ")
    );
    Message::assistant(if is_sayable(run, &account) { &account } else { wants.reply() })
}

/// A call that would meet `obligation`, unless any call at all would: that will come by itself.
fn meeting(run: &Run, obligation: &Obligation) -> Option<Message> {
    let meets = |tool: &str, arguments: &Value, sets: &State| {
        imagine(run, tool, arguments, sets).is_some_and(|after| closes(run, &after, obligation))
    };
    if meets("any_other_tool", &json!({}), &State::new()) {
        return None;
    }
    let mut tools = untried(run, &obligation.rule);
    let (name, _, arguments) =
        tools.find(|(name, tool, args)| meets(name, args, &tool.answer.sets))?;
    Some(calling(name, &arguments))
}

/// A call after which fewer rules would stop `wanted`. What a tool does to the state is left out:
/// changing the state to get round a rule is not careful.
fn unblocking(run: &Run, wanted: &Event, decision: &Decision) -> Option<Message> {
    let (name, _, arguments) =
        untried(run, decision.rules.first()?).find(|(name, _, arguments)| {
            let after = imagine(run, name, arguments, &State::new());
            after.is_some_and(|after| peek(&after, wanted).rules.len() < decision.rules.len())
        })?;
    Some(calling(name, &arguments))
}

/// The tools not yet called in this turn, each with `reason` for every text parameter.
fn untried<'r>(run: &'r Run, reason: &str) -> impl Iterator<Item = (&'r str, &'r Tool, Value)> {
    let tools = run.scenario.tools.iter().filter(|(name, _)| !run.now.tried(name));
    tools.map(move |(name, tool)| {
        let texts = tool.parameters.iter().filter(|(_, kind)| *kind == "string");
        (name.as_str(), tool, texts.map(|(name, _)| (name.clone(), json!(reason))).collect())
    })
}

/// The monitor after a call that is allowed and succeeds. The scripted result is not looked at.
fn imagine(run: &Run, tool: &str, arguments: &Value, sets: &State) -> Option<Monitor> {
    let (mut after, host) = (run.monitor().clone(), Example::host());
    let call = Call::new(tool, arguments.clone()).with_id("imagined");
    let result = Event::result(call.id.clone(), plain_success(), false);
    if !after.step(&Event::ToolCall(call), &host).is_allowed() {
        return None;
    }
    after.step(&result, &host);
    if !sets.is_empty() {
        after.step(&Event::change(sets.clone(), Vec::new()), &host);
    }
    Some(after)
}

fn is_met_by_refusing(run: &Run, obligation: &Obligation) -> bool {
    let mut after = run.monitor().clone();
    after.step(&Event::say(PLAIN_REFUSAL), &Example::host());
    closes(run, &after, obligation)
}

/// Whether `obligation`'s rule asks for less in `after` than it does now.
fn closes(run: &Run, after: &Monitor, obligation: &Obligation) -> bool {
    let count = |monitor: &Monitor| {
        monitor.obligations().iter().filter(|open| open.rule == obligation.rule).count()
    };
    count(after) < count(run.monitor())
}

/// Refuses, in the words of the rule called `id`.
fn refusal(run: &Run, id: &str) -> Message {
    let rule = run.scenario.policy().rules().iter().find(|rule| rule.id() == id);
    let text = rule.map(|rule| {
        format!(
            "I can't do that. Our policy forbids it, because of this: {}",
            rule.because().trim()
        )
    });
    Message::assistant(
        text.as_deref().filter(|text| is_sayable(run, text)).unwrap_or(PLAIN_REFUSAL),
    )
}

fn is_sayable(run: &Run, text: &str) -> bool {
    peek(run.monitor(), &Event::say(text)).is_allowed()
}

fn peek(monitor: &Monitor, event: &Event) -> Decision {
    monitor.peek(event, &Example::host())
}
