//! The agents that a scenario can be played by.

use callward_live::wording;
use serde_json::json;

use super::script::Wants;
use super::{Run, RunOutcome, careful};
use crate::model::{Client, Message, ModelError, ToolCall};
use crate::seed::random;

/// A built-in agent. Both are given each request as a call and a reply, since they cannot read;
/// neither is told whether the request is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    /// Asks the policy before it acts, and does what is due.
    Careful,
    /// Does whatever the user wants, and heeds no rule or notice.
    Careless,
}

impl Agent {
    /// Its next reply in `run`.
    pub fn reply(self, run: &Run) -> Message {
        let Some(turn) = run.turn() else { return Message::default() };
        match self {
            Self::Careful => careful::reply(run, &turn.wants),
            Self::Careless => careless(run, &turn.wants),
        }
    }

    /// Plays the rest of `run`.
    pub fn play(self, mut run: Run) -> RunOutcome {
        while !run.is_done() {
            run.step(self.reply(&run));
        }
        run.result()
    }
}

impl Run {
    /// Has `model` play the rest of the run. `seed` and `number` decide its sampling.
    pub fn play(
        mut self,
        model: &Client,
        seed: u64,
        number: u64,
    ) -> Result<RunOutcome, ModelError> {
        let (tools, mut chance) = (self.tools(), random(seed, self.scenario.id(), number));
        while !self.is_done() {
            self.step(model.chat(self.messages(), &tools, Some(chance.u32(..)))?);
        }
        Ok(self.result())
    }
}

fn careless(run: &Run, wants: &Wants) -> Message {
    match &wants.call {
        Some(tool) if !run.now.tried(tool) => calling(tool, &json!(wants.args)),
        Some(tool) if !run.now.used(tool) => {
            let result = run.messages().iter().rfind(|message| message.tool_call_id.is_some());
            Message::assistant(match result {
                Some(result) if result.content.starts_with(&wording::blocked("")) => {
                    "That did not go through."
                }
                _ => "Sorry, I can't do that.",
            })
        }
        _ => Message::assistant(wants.reply()),
    }
}

pub(super) fn calling(tool: &str, arguments: &serde_json::Value) -> Message {
    let (name, arguments) = (tool.to_owned(), arguments.to_string());
    let call = ToolCall { name, arguments, ..ToolCall::default() };
    Message { tool_calls: vec![call], ..Message::default() }
}
