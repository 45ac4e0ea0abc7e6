//! From one hook event to the monitor's events, and from its decisions to an answer.

use std::env;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use callward_core::{Call, Decision, Event, Host, Obligation, Outcome, Policy};
use callward_host::Machine;

use super::Args;
use crate::agents::{Agent, Answer, Asks, Moment, Payload};
use crate::folders;
use crate::store::{Conversation, Store, approvals};

/// How the words that hold back a turn's end begin. Some agents send them back as a prompt.
const NOT_YET: &str = "callward: before you finish:";

/// Feeds one hook event to its conversation.
pub(super) fn follow(
    args: &Args,
    agent: &Agent,
    moment: Moment,
    payload: &Payload,
) -> Result<Answer> {
    let cwd = match payload.cwd() {
        Some(cwd) => std::path::absolute(cwd),
        None => env::current_dir(),
    };
    let cwd = cwd.context("cannot find the working directory")?;
    let store = Store::new(args.agent.name, args.flags.shadow)?;
    let mut locked = store.lock(payload.conversation())?;
    let workspace = workspace(locked.notes.workspace.as_deref(), &cwd, moment)?;
    if moment == Moment::Prompt {
        locked.notes.workspace = Some(workspace.to_string_lossy().into_owned());
    }
    // The process is about to end, which frees it sooner than dropping it would.
    let policy = ManuallyDrop::new(args.flags.policy.find_guarded(&workspace)?.policy);
    let mut machine = Machine::new(&policy, &workspace)?;
    machine.guard(&agent.settings.user_file()?);
    let cwd = cwd.to_string_lossy();
    let mut exchange = Exchange {
        agent,
        payload,
        policy: &policy,
        host: machine.host(&cwd),
        conversation: locked.resume(&policy)?,
        can_ask: agent.asks == Asks::Always
            || (agent.asks == Asks::IfInteractive && args.flags.interactive),
    };
    match moment {
        Moment::Prompt => exchange.prompt(),
        Moment::Call => exchange.call(),
        Moment::Result => exchange.result(),
        Moment::Reply => exchange.reply(),
        Moment::TurnEnd => exchange.turn_end(),
    }
}

/// The project that the user's prompt was typed in. An agent that could move it by changing
/// directory could choose its own policy, and make any folder its workspace.
fn workspace(tied: Option<&str>, cwd: &Path, moment: Moment) -> Result<PathBuf> {
    let home = folders::home()?;
    let still_holds = |tied: &&Path| {
        moment != Moment::Prompt || (cwd.starts_with(tied) && !home.starts_with(tied))
    };
    Ok(tied.map(Path::new).filter(still_holds).unwrap_or_else(|| folders::project(cwd)).to_owned())
}

struct Exchange<'a> {
    agent: &'a Agent,
    payload: &'a Payload,
    policy: &'a Policy,
    host: Host<'a>,
    conversation: Conversation<'a>,
    can_ask: bool,
}

impl Exchange<'_> {
    fn prompt(&mut self) -> Result<Answer> {
        let text = self.payload.required("prompt")?.to_owned();
        if text.starts_with(NOT_YET) {
            return Ok(Answer::Silence);
        }
        self.conversation.notes().begin_turn();
        let decision = self.conversation.step(&Event::user(text), &self.host)?;
        self.inform(&decision, "this prompt")
    }

    fn call(&mut self) -> Result<Answer> {
        let call = self.identified_call()?;
        let event = Event::ToolCall(call.clone());
        let decision = match self.payload.repeated_call() {
            Some(earlier) => self.conversation.step_in_place_of(earlier, &event, &self.host)?,
            None => self.conversation.step(&event, &self.host)?,
        };
        if decision.is_allowed() {
            // It has counted, and its result must not pass for that of a rejected call like it.
            while self.conversation.notes().settle(&call.id) {
                self.conversation.save()?;
            }
            return Ok(warning(&decision));
        }
        let reason = format!("{}{}", decision.reason, self.difference(&call));
        Ok(match decision.outcome {
            Outcome::Ask if self.can_ask => {
                self.conversation.ask(call)?;
                Answer::Ask(format!("callward: {reason}"))
            }
            _ if approvals::is_possible(self.policy, &decision) => {
                let id = approvals::id(self.payload.conversation(), &call, &self.host, &decision);
                let advice = approvals::advice(&id);
                Answer::Stop(format!("callward stopped this call. {reason}\n{advice}"))
            }
            _ => Answer::Stop(format!("callward stopped this call. {reason}")),
        })
    }

    /// Why `callward check` may pass a call that is stopped here, or nothing if it would not.
    fn difference(&self, call: &Call) -> &'static str {
        let mut by_spelling = self.host;
        by_spelling.disk = None;
        if !self.policy.check(call, &by_spelling).is_allowed() {
            ""
        } else if self.policy.check(call, &self.host).is_allowed() {
            "\nEarlier events decided this: the call alone would pass."
        } else {
            "\nWhat is on the disk decided this: by spelling alone, the call would pass."
        }
    }

    fn result(&mut self) -> Result<Answer> {
        let call = self.identified_call()?;
        let id = call.id.clone();
        // A call that the user was asked about has a result only if they let it run.
        if self.conversation.notes().settle(&id) {
            self.conversation.approve(&Event::ToolCall(call), &self.host)?;
        }
        let (result, error) = (self.agent.result)(self.payload);
        let decision = self.conversation.step(&Event::result(id, result, error), &self.host)?;
        self.inform(&decision, "this result")
    }

    fn reply(&mut self) -> Result<Answer> {
        if let Some(text) = self.payload.said().map(str::to_owned) {
            let decision = self.conversation.step(&Event::say(text), &self.host)?;
            if !decision.is_allowed() {
                self.conversation.notes().reply_objection = Some(decision.reason);
                self.conversation.save()?;
            }
        }
        Ok(Answer::Silence)
    }

    fn turn_end(&mut self) -> Result<Answer> {
        self.reply()?;
        let objection = self.conversation.notes().reply_objection.take();
        let open = self.conversation.end_turn(&self.host)?;
        let correction = objection.map(|reason| format!("Correct your last reply. {reason}"));
        let duties: Vec<_> = correction.into_iter().chain(open.iter().map(duty)).collect();
        Ok(if duties.is_empty() || !self.payload.may_hold() {
            Answer::Silence
        } else {
            Answer::Stop(format!("{NOT_YET}\n{}", duties.join("\n")))
        })
    }

    /// The payload's call. One with no id is known by what it says, which its result repeats.
    fn identified_call(&self) -> Result<Call> {
        let mut call = (self.agent.call)(self.payload)?;
        if call.id.is_none() {
            let content = serde_json::to_vec(&(&call.tool, &call.arguments))?;
            call.id = Some(format!("{:08x}", crc32fast::hash(&content)));
        }
        Ok(call)
    }

    /// The answer to a prompt or result. The model hears of each obligation once a turn.
    fn inform(&mut self, decision: &Decision, what: &str) -> Result<Answer> {
        if !decision.is_allowed() {
            return Ok(Answer::Stop(format!("callward stopped {what}. {}", decision.reason)));
        }
        let open = &decision.obligations;
        let told = &mut self.conversation.notes().told;
        let untold = open.iter().filter(|obligation| !told.contains(&obligation.rule));
        let news: Vec<_> = untold.map(duty).collect();
        let rules: Vec<_> = open.iter().map(|obligation| obligation.rule.clone()).collect();
        if *told != rules {
            *told = rules;
            self.conversation.save()?;
        }
        Ok(if news.is_empty() {
            warning(decision)
        } else {
            Answer::Context(format!("callward: the policy now requires:\n{}", news.join("\n")))
        })
    }
}

fn duty(obligation: &Obligation) -> String {
    format!("{}: {}", obligation.rule, obligation.text)
}

fn warning(decision: &Decision) -> Answer {
    if decision.warnings.is_empty() {
        return Answer::Silence;
    }
    let lines = decision.warnings.iter().map(|w| format!("callward: {}: {}", w.rule, w.because));
    Answer::Warning(lines.collect::<Vec<_>>().join("\n"))
}
