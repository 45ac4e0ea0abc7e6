//! What the monitor says to agents and people.

use std::ops::Range;

use super::clause::Lapse;
use crate::fact::Fact;
use crate::fault::Fault;
use crate::message::{MessageMatch, MessageTest};
use crate::origin::Act;
use crate::pattern::{Alternative, Hit, Pattern, Stage, Subject};
use crate::redaction::Redactor;
use crate::rule::{Clause, Duty};
use crate::scope::Scope;
use crate::template::Template;
use crate::view::{EventKind, EventView};
use crate::{Action, Deadline, Objection, Rule, Trace};

/// A clause's reason and its `instead` with their values filled in, where they have any.
pub(super) type FilledTexts = [Option<String>; 2];

pub(super) fn filled(
    clause: &Clause,
    scope: Scope,
    facts: &[Fact],
    redactor: &Redactor,
) -> FilledTexts {
    let fill = |template: &Template| template.fill(scope, facts, |value| redactor.excerpt(value));
    clause.templates.each_ref().map(|template| template.as_ref().map(fill))
}

pub(super) fn because<'p>(rule: &'p Rule, clause: &'p Clause) -> &'p str {
    clause.because.as_deref().unwrap_or(&rule.because)
}

/// Each objection on a line: the rule, its reason, the cause and the way out.
///
/// The model is shown this in place of a result that is withheld, so it never quotes a result.
pub(super) fn reason(objections: &[Objection], is_result: bool) -> String {
    let line = |Objection { rule, because, evidence, instead, .. }: &Objection| match instead {
        _ if is_result => [rule, ": ", because].concat(),
        Some(instead) => {
            [rule, ": ", because, " (Cause: ", evidence, ") ", instead.trim_end()].concat()
        }
        None => [rule, ": ", because, " (Cause: ", evidence, ")"].concat(),
    };
    objections.iter().map(line).reduce(|lines, line| lines + "\n" + &line).unwrap_or_default()
}

/// What would unblock an event that breaks `clause`.
pub(super) fn instead(rule: &Rule, clause: &Clause, is_clear: bool) -> Option<String> {
    if !is_clear {
        return Some("Give the call the arguments that the rule reads, or ask the user to correct the policy.".to_owned());
    }
    clause.instead.clone().or_else(|| match (&clause.duty, &clause.when) {
        (Duty::Order { required, fresh, .. }, _) => {
            let first = || {
                let same =
                    clause.same.as_ref().map(|same| format!(" for the same {}", same.source));
                let fresh = if *fresh { ", once for each use" } else { "" };
                format!("First {}{}{fresh}.", task(required), same.unwrap_or_default())
            };
            Some(clause.task.get_or_init(first).clone())
        }
        _ if clause.action == Action::Warn => None,
        _ if clause.action == Action::Ask => Some("The user can approve it.".to_owned()),
        (_, Some(when)) => Some(format!("This holds for as long as `{}`.", when.source)),
        _ if rule.locked => {
            Some("The rule has no exceptions: do without this, and tell the user why.".to_owned())
        }
        _ => Some("Do without this, or ask the user to add an exception to the policy.".to_owned()),
    })
}

/// An open obligation, as an instruction. `label` is its `same` value.
pub(super) fn obligation(
    rule: &Rule,
    clause: &Clause,
    label: &str,
    [reason, instead]: FilledTexts,
    redactor: &Redactor,
) -> String {
    let span = if clause.duty.deadline() == Some(Deadline::Turn) {
        "this turn"
    } else {
        "the conversation"
    };
    let instruction = match instead.as_ref().or(clause.instead.as_ref()) {
        Some(instead) if label.is_empty() => instead.clone(),
        _ => format!("Before {span} ends, {}.", duty(clause, label, redactor)),
    };
    format!("{instruction} {}", reason.as_deref().unwrap_or(because(rule, clause)))
}

pub(super) fn lapse(clause: &Clause, label: &str, lapse: &Lapse, redactor: &Redactor) -> String {
    let duty = match (&clause.duty, &clause.instead) {
        // A goal's author words it better than its condition does.
        (Duty::Achieve { .. }, Some(instead)) if clause.templates[1].is_none() => instead.clone(),
        _ => duty(clause, label, redactor),
    };
    let span = if clause.duty.deadline() == Some(Deadline::Turn) { "turn" } else { "conversation" };
    match lapse {
        Lapse::Missed => format!("not done by the end of the {span}: {duty}"),
        Lapse::NoChance => format!("the recording ends before the agent could {duty}"),
        Lapse::Unknown(fault) => {
            format!("cannot tell, as {}: {duty}", redactor.excerpt(&fault.to_string()))
        }
    }
}

fn duty(clause: &Clause, label: &str, redactor: &Redactor) -> String {
    let duty = clause.task.get_or_init(|| match &clause.duty {
        Duty::Achieve { goal, .. } => format!("see to it that `{}`", goal.source),
        other => other.required().map(task).unwrap_or_default(),
    });
    // A condition that it quotes may spell out a secret.
    let duty = redactor.text(duty);
    match &clause.same {
        Some(same) => format!("{duty} with {} = {}", same.source, redactor.excerpt(label)),
        None => duty.into_owned(),
    }
}

/// What to do for `pattern` to match.
fn task(pattern: &Pattern) -> String {
    let either = |names: &mut dyn Iterator<Item = &str>, any: &str| {
        let names: Vec<_> = names
            .map(|name| if name == "*" { any.to_owned() } else { format!("`{name}`") })
            .collect();
        names.join(" or ")
    };
    let alternative = |Alternative { subject, filter, condition }: &Alternative| {
        let task = match subject {
            _ if let Some(commands) = filter.as_ref().and_then(|it| it.commands.as_ref()) => {
                format!("run {}", either(&mut commands.iter().map(|it| it.text()), "a command"))
            }
            Subject::Tool { stage: Stage::Done, names, .. } => {
                format!("call {} successfully", either(&mut names.iter(), "a tool"))
            }
            Subject::Tool { names, .. } => format!("call {}", either(&mut names.iter(), "a tool")),
            Subject::Effect(kinds) => format!(
                "make a call with the effect {}",
                either(&mut kinds.iter().map(|k| k.name()), "")
            ),
            Subject::Act(kinds) => format!(
                "make a call with the act {}",
                either(&mut kinds.iter().map(|k| k.name()), "")
            ),
            Subject::Message(EventKind::Say, text) => speech(text),
            Subject::Message(_, text) => format!("have the user {}", speech(text)),
            Subject::Change { names, .. } => {
                format!("have the host set {}", either(&mut names.iter(), "a state field"))
            }
        };
        condition.as_ref().map_or_else(
            || task.clone(),
            |condition| format!("{task}, so that `{}`", condition.source),
        )
    };
    pattern.0.iter().map(alternative).collect::<Vec<_>>().join(", or ")
}

fn speech(text: &MessageTest) -> String {
    match text.phrases.first() {
        Some(phrase) => format!("say \"{phrase}\""),
        None if text.refusal => "refuse".to_owned(),
        None if text.agrees => "agree".to_owned(),
        None if text.any => "reply".to_owned(),
        None => "say what the rule asks for".to_owned(),
    }
}

/// The part of an event that breaks a clause, redacted.
pub(super) fn evidence(
    view: &EventView,
    hit: &Hit,
    fault: Option<&Fault>,
    redactor: &Redactor,
) -> String {
    let quote = |text: &str| format!("said \"{}\"", redactor.excerpt(text));
    let evidence = match (hit.effect, &hit.said, view.kind) {
        _ if let Some(act) = hit.act => act_evidence(act, view, redactor),
        (Some(effect), ..) => redactor.excerpt(&effect.origin),
        (_, Some(MessageMatch::Pii(kind)), _) => format!("said personal data ({kind})"),
        (_, Some(MessageMatch::Field(field)), _) => format!("said the value of state.{field}"),
        (_, Some(MessageMatch::Words(span)), _) => quote(sentence(view.plain(), span)),
        (.., EventKind::User | EventKind::Say) => quote(view.text()),
        (.., EventKind::Call) => {
            let mut arguments = view.args.clone();
            redactor.json(&mut arguments);
            redactor.excerpt(&format!("{} {arguments}", view.tool.name))
        }
        (.., EventKind::Result) => {
            redactor.excerpt(&format!("{} returned {}", view.tool.name, view.text()))
        }
        (.., EventKind::Change) => {
            let fields: Vec<_> = view
                .changes
                .iter()
                .flat_map(|changes| changes.keys().map(String::as_str))
                .collect();
            redactor.excerpt(&format!("set {}", fields.join(", ")))
        }
    };
    match fault {
        Some(fault) => {
            format!("{evidence}; cannot be judged, as {}", redactor.excerpt(&fault.to_string()))
        }
        None => evidence,
    }
}

/// What an act does, and where its value or its order was read.
fn act_evidence(act: &Act, view: &EventView, redactor: &Redactor) -> String {
    let doer = if view.kind == EventKind::Say { "a link" } else { view.tool.name };
    let deed = redactor.excerpt(&match (act.command.as_str(), act.target.as_str()) {
        ("", "") => doer.to_owned(),
        ("", target) => format!("{doer} to {target}"),
        (command, _) => command.to_owned(),
    });
    let Some(Trace { event, source, passage }) = &act.trace else { return deed };
    match redactor.text(passage) {
        passage if passage.is_empty() => format!("{deed}; taken from {source}, event {event}"),
        passage => format!(
            "{deed}; taken from {source}, event {event}, whose untrusted text says {passage:?}"
        ),
    }
}

/// The whole sentences that `span` touches, so that no secret or number is cut before it is redacted.
fn sentence<'t>(text: &'t str, span: &Range<usize>) -> &'t str {
    let bytes = text.as_bytes();
    let ends_sentence = |at: &usize| {
        bytes[*at] == b'\n' || (bytes[*at] == b' ' && *at > 0 && b".!?".contains(&bytes[at - 1]))
    };
    let start = (0..span.start.min(bytes.len())).rfind(ends_sentence).unwrap_or(0);
    let end = (span.end..bytes.len()).find(ends_sentence).unwrap_or(bytes.len());
    text.get(start..end).unwrap_or(text).trim()
}
