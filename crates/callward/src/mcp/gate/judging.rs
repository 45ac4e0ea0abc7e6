//! What the gate asks of the live conversation, and the course that this gives a call or a result.

use anyhow::{Context, Result};
use callward_core::{Call, Event, Outcome};
use callward_live::{Course, Entry, Locked, Step, wording};
use serde_json::json;

use super::{Channel, Gate};
use crate::mcp::elicitation::ApprovalForm;
use crate::terminal;

/// Who approved a call by answering a form, for the log.
const APPROVER: &str = "the MCP client's user";

/// A call that goes no further.
pub(super) struct Stopped {
    /// What the model reads.
    pub(super) text: String,
    /// If the policy wants the user asked: the ask's id, and its reason.
    ask: Option<(String, String)>,
}

impl Stopped {
    pub(super) fn because(reason: &str) -> Self {
        Self { text: wording::blocked(reason), ask: None }
    }

    /// A failure to judge is a reason to stop.
    pub(super) fn or_failure(judged: Result<Option<Self>>) -> Option<Self> {
        judged.unwrap_or_else(|error| Some(Self::because(&failure(&error))))
    }

    pub(super) fn is_question(&self) -> bool {
        self.ask.is_some()
    }

    fn of(step: Step) -> Option<Self> {
        let (Course::Stop(text) | Course::Ask(text) | Course::Withhold(text)) = step.course else {
            return None;
        };
        let id = step.ask.filter(|_| step.decision.outcome == Outcome::Ask);
        Some(Self { text, ask: id.map(|id| (id, step.decision.reason)) })
    }
}

/// How a result is changed on its way to the client.
#[derive(Clone)]
pub(super) enum Amendment {
    /// It gains this warning for the model.
    Caution(String),
    /// This is shown in its place.
    Withhold(String),
}

impl Amendment {
    pub(super) fn withhold(reason: &str) -> Self {
        Self::Withhold(wording::withheld(reason))
    }

    /// MCP has no turns, so of a reminder only the warning about the result itself is passed on.
    pub(super) fn of(judged: Result<Step>) -> Option<Self> {
        match judged {
            Err(error) => Some(Self::withhold(&failure(&error))),
            Ok(Step { course: Course::Proceed, .. }) => None,
            Ok(Step { course: Course::Remind(_), decision, .. }) => {
                wording::warnings(&decision).map(Self::Caution)
            }
            Ok(Step {
                course: Course::Stop(text) | Course::Ask(text) | Course::Withhold(text),
                ..
            }) => Some(Self::Withhold(text)),
        }
    }

    /// What is shown in place of the result, if it is withheld.
    pub(super) fn into_replacement(self) -> Option<String> {
        match self {
            Self::Caution(_) => None,
            Self::Withhold(text) => Some(text),
        }
    }
}

/// Reports an error, and words it for the model.
pub(super) fn failure(error: &anyhow::Error) -> String {
    terminal::complain(format_args!("{error:#}"));
    format!("{error:#}. The user must repair this before tools can be used.")
}

impl Gate {
    /// Judges a call, and counts it unless it is stopped.
    pub(super) fn count(&self, channel: &Channel, call: &Call) -> Result<Option<Stopped>> {
        let event = Event::ToolCall(call.clone());
        self.guard
            .with(|now| Ok(Stopped::of(now.open(&channel.conversation)?.step(&event, &now.host)?)))
    }

    /// The same for a call that the user has approved. That holds only for the rules they were shown.
    pub(super) fn count_approved(
        &self,
        channel: &Channel,
        call: &Call,
        asked: &Stopped,
    ) -> Result<Option<Stopped>> {
        let event = Event::ToolCall(call.clone());
        let id = |stopped: &Stopped| stopped.ask.as_ref().map(|(id, _)| id.clone());
        self.guard.with(|now| {
            let mut conversation = now.open(&channel.conversation)?;
            let again = Stopped::of(conversation.peek(&event, &now.host)?);
            Ok(Stopped::of(if again.as_ref().and_then(id) == id(asked) {
                conversation.step_approved(&event, &now.host, Some(APPROVER))?
            } else {
                conversation.step(&event, &now.host)?
            }))
        })
    }

    /// Judges and records what a server has sent, and will not send again.
    pub(super) fn record(&self, channel: &Channel, event: &Event) -> Result<Step> {
        self.guard.with(|now| {
            let open = if now.front.shadow { Locked::open } else { Locked::open_expecting };
            let locked = open(now.store, &channel.conversation)?;
            Ok(locked.resume(now.policy, now.front)?.step(event, &now.host)?)
        })
    }

    /// Records events that no rule can stop.
    pub(super) fn record_all(
        &self,
        channel: &Channel,
        events: impl IntoIterator<Item = Event>,
    ) -> Result<()> {
        self.guard.with(|now| {
            let mut conversation = now.open(&channel.conversation)?;
            for event in events {
                conversation.step(&event, &now.host)?;
            }
            Ok(())
        })
    }

    /// Judges an event, and neither records nor logs it.
    pub(super) fn peek(&self, channel: &Channel, event: &Event) -> Result<Step> {
        self.guard.with(|now| Ok(now.view(&channel.conversation)?.peek(event, &now.host)?))
    }

    /// Judges an event and logs any objection, but does not record it.
    pub(super) fn review(&self, channel: &Channel, event: &Event) -> Result<Step> {
        self.guard.with(|now| Ok(now.view(&channel.conversation)?.review(event, &now.host)?))
    }

    /// Tells the user of a change to the server's tools, on standard error and in the decision log.
    pub(super) fn report(&self, channel: &Channel, change: &str) {
        terminal::complain(change);
        let logged: Result<()> = self.guard.with(|now| {
            let warning =
                json!({"rule": "tool-pins", "action": "warn", "because": change, "evidence": ""});
            Ok(now.store.lock(&channel.conversation)?.log(Entry {
                time_ms: (now.front.clock)(),
                conversation: now.policy.redact(&channel.conversation).into_owned(),
                policy: now.policy.name().to_owned(),
                event: "tool_list".to_owned(),
                cwd: now.policy.redact(now.host.cwd).into_owned(),
                warnings: vec![serde_json::from_value(warning)?],
                ..Entry::default()
            })?)
        });
        logged.unwrap_or_else(|error| terminal::complain(format_args!("{error:#}")));
    }

    /// The rules that would stop a counted `call` if it were withdrawn and made again now.
    pub(super) fn second_look(&self, channel: &Channel, call: &Call) -> Result<Vec<String>> {
        self.guard.with(|now| {
            let stored = now.existing(&channel.conversation)?;
            let stored = stored.context("the conversation's state is gone")?;
            let mut copy = stored.monitor().clone();
            copy.step(&withdrawal(call), &now.host);
            Ok(copy.peek(&Event::ToolCall(call.clone()), &now.host).rules)
        })
    }

    /// The form that asks the user about a stopped call.
    pub(super) fn form(
        &self,
        channel: &Channel,
        call: &Call,
        stopped: &Stopped,
    ) -> Result<ApprovalForm> {
        let (_, reason) = stopped.ask.as_ref().context("this call cannot be approved")?;
        self.guard.with(|now| {
            let conversation = now.view(&channel.conversation)?;
            let (monitor, mut arguments) = (conversation.monitor(), call.arguments.clone());
            monitor.redact_json(&mut arguments);
            ApprovalForm::new(&monitor.redact(&call.tool), &arguments.to_string(), reason)
        })
    }
}

/// The result that makes `call` stop counting.
pub(super) fn withdrawal(call: &Call) -> Event {
    Event::result(call.id.clone(), "input required".into(), true)
}
