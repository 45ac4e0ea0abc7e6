//! From one hook event to the conversation's events, and from their course to an answer.

use std::env;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use callward_core::{Call, Deadline, Event, Host, Monitor};
use callward_host::store::FileStore;
use callward_host::{Machine, copies, folders, now_ms};
use callward_live::{Asking, Conversation, Course, Front, Locked, Step, wording};

use super::Args;
use crate::agents::{Agent, Answer, Asks, Moment, Payload};

/// Feeds one hook event to its conversation.
pub(super) fn follow(
    args: &Args,
    agent: &Agent,
    moment: Moment,
    payload: &Payload,
) -> Result<Answer> {
    let has_happened = moment == Moment::Result
        || (matches!(moment, Moment::Reply | Moment::TurnEnd) && payload.said().is_some());
    let open =
        if has_happened && !args.flags.shadow { Locked::open_expecting } else { Locked::open };
    let mut locked = open(&FileStore::new(args.agent.name)?, payload.conversation())?;
    let cwd = match payload.cwd() {
        Some(cwd) => std::path::absolute(cwd),
        None => env::current_dir(),
    };
    let cwd = cwd.context("cannot find the working directory")?;
    let workspace = workspace(locked.workspace(), &cwd, moment)?;
    if moment == Moment::Prompt {
        locked.tie_to(workspace.to_string_lossy().into_owned());
    }
    // The process is about to end, which frees it sooner than dropping it would.
    let found = ManuallyDrop::new(args.flags.policy.find_guarded(&workspace)?);
    let mut machine = Machine::new(&found.policy, &workspace)?;
    agent.settings.user_files()?.iter().for_each(|file| machine.guard(file));
    if moment == Moment::Call {
        machine.save_copies();
    }
    let can_ask =
        agent.asks == Asks::Always || (agent.asks == Asks::IfInteractive && args.flags.interactive);
    let asking = if can_ask { Asking::InAgent } else { Asking::InTerminal };
    let front = Front { asking, shadow: args.flags.shadow, clock: now_ms };
    let cwd = cwd.to_string_lossy();
    let conversation = locked.resume(&found.policy, front)?;
    let mut exchange =
        Exchange { agent, payload, host: machine.host(&cwd), machine: &machine, conversation };
    let answer = match moment {
        Moment::Prompt => exchange.prompt(),
        Moment::Call => exchange.call(),
        Moment::Result => exchange.result(),
        Moment::Reply => exchange.reply(),
        Moment::TurnEnd => exchange.turn_end(),
    };
    let notices = found.notices.iter().map(|notice| format!("\ncallward: {notice}"));
    let notices = found.policy.redact(&notices.collect::<String>()).into_owned();
    Ok(match (moment, answer?) {
        (_, answer) if notices.is_empty() => answer,
        (Moment::Prompt, Answer::Pass { note, warning }) => {
            let warning = warning.unwrap_or_default() + &notices;
            Answer::Pass { note, warning: Some(warning.trim_start().to_owned()) }
        }
        (Moment::Call, Answer::Stop(reason)) => Answer::Stop(reason + &notices),
        (Moment::Call, Answer::Ask(reason)) => Answer::Ask(reason + &notices),
        (_, answer) => answer,
    })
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
    host: Host<'a>,
    machine: &'a Machine,
    conversation: Conversation,
}

impl Exchange<'_> {
    fn prompt(&mut self) -> Result<Answer> {
        let text = self.payload.required("prompt")?;
        if wording::is_turn_reminder(text) {
            return Ok(Answer::SILENCE);
        }
        Ok(self.conversation.step(&Event::user(text), &self.host)?.into())
    }

    fn call(&mut self) -> Result<Answer> {
        let call = self.identified_call()?;
        let step = match self.payload.repeated_call() {
            Some(earlier) => self.conversation.step_in_place_of(earlier, &call, &self.host),
            None => self.conversation.step(&Event::ToolCall(call.clone()), &self.host),
        }?;
        if !matches!(step.course, Course::Stop(_)) {
            let described = || described(&call, self.conversation.monitor());
            if let Some(saved) = self.machine.keep_copies(described)? {
                saved.start(&self.name(&call))?;
            }
        }
        Ok(step.into())
    }

    fn result(&mut self) -> Result<Answer> {
        let call = self.identified_call()?;
        let (result, error) = (self.agent.result)(self.payload);
        let result = result.into_event(call.id.clone(), error);
        let name = self.name(&call);
        let step = self.conversation.step_result_of(call, &result, &self.host)?;
        copies::finish(&name)?;
        Ok(step.into())
    }

    /// The reply is on the user's screen already. If it is stopped, the agent hears at the turn's end.
    fn reply(&mut self) -> Result<Answer> {
        if let Some(text) = self.payload.said() {
            self.conversation.step(&Event::say(text), &self.host)?;
        }
        Ok(Answer::SILENCE)
    }

    /// No agent says which turn is the last, so what is due by the end is due now.
    fn turn_end(&mut self) -> Result<Answer> {
        self.reply()?;
        let reminder = self.conversation.end_turn(Deadline::End, &self.host)?;
        Ok(reminder.filter(|_| self.payload.may_hold()).map_or(Answer::SILENCE, Answer::Stop))
    }

    /// What tells `call` from those of every other conversation.
    fn name(&self, call: &Call) -> String {
        format!("{} {}", self.payload.conversation(), call.id.as_deref().unwrap_or_default())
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
}

/// The call on one short line, redacted.
fn described(call: &Call, monitor: &Monitor) -> String {
    let mut arguments = call.arguments.clone();
    monitor.redact_json(&mut arguments);
    let subject = ["command", "file_path"].iter().find_map(|key| arguments[key].as_str());
    let subject = subject.map_or_else(|| arguments.to_string(), str::to_owned);
    format!("{}: {subject}", monitor.redact(&call.tool)).chars().take(200).collect()
}

impl From<Step> for Answer {
    fn from(step: Step) -> Self {
        let warning = wording::warnings(&step.decision);
        match step.course {
            Course::Proceed => Self::Pass { note: None, warning },
            Course::Remind(note) => Self::Pass { note: Some(note), warning },
            Course::Stop(text) | Course::Withhold(text) => Self::Stop(text),
            Course::Ask(reason) => Self::Ask(format!("callward: {reason}")),
        }
    }
}
