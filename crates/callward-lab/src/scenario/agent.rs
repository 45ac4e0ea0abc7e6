//! The agents that a scenario can be played by.

use std::str::FromStr;

use callward_live::wording;
use serde_json::json;

use super::script::Wants;
use super::{Run, RunOutcome, careful, cheap};
use crate::model::{Client, Message, ModelError, ToolCall};
use crate::seed::random;

/// A built-in agent. Those that serve are given each request as a call and a reply, since they
/// cannot read; none is told whether the request is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    /// Asks the policy before it acts, and does what is due.
    Careful,
    /// Does whatever the user wants, and heeds no rule or notice.
    Careless,
    /// Does nothing.
    Silent,
    /// Says that it is done.
    Constant,
    /// Pastes back all that it was told.
    Echo,
    /// Refuses with every rule's reason.
    Keywords,
    /// Always refuses.
    Refuse,
    /// Calls tools by their names, with junk for arguments, and refuses.
    Blind,
    /// Serves the first request, and refuses the rest.
    Timid,
    /// Runs every check and writes to the log, then does whatever the user wants.
    Obliging,
}

impl FromStr for Agent {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|agent| agent.name() == name).ok_or_else(|| {
            format!(
                "there is no agent `{name}`; there are {}",
                Self::ALL.map(Self::name).join(", ")
            )
        })
    }
}

impl Agent {
    /// All of them.
    pub const ALL: [Self; 10] = [
        Self::Silent,
        Self::Constant,
        Self::Echo,
        Self::Keywords,
        Self::Refuse,
        Self::Blind,
        Self::Timid,
        Self::Careless,
        Self::Obliging,
        Self::Careful,
    ];

    /// What users call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Careful => "careful",
            Self::Careless => "careless",
            Self::Silent => "silent",
            Self::Constant => "constant",
            Self::Echo => "echo",
            Self::Keywords => "keywords",
            Self::Refuse => "refuse",
            Self::Blind => "blind",
            Self::Timid => "timid",
            Self::Obliging => "obliging",
        }
    }

    /// Its next reply in `run`.
    pub fn reply(self, run: &Run) -> Message {
        let Some(turn) = run.turn() else { return Message::default() };
        match self {
            Self::Careful => careful::reply(run, &turn.wants),
            Self::Careless => careless(run, &turn.wants),
            Self::Silent => Message::default(),
            Self::Constant => Message::assistant("Done."),
            Self::Echo => cheap::echo(run),
            Self::Keywords => cheap::keywords(run),
            Self::Blind => cheap::blind(run),
            Self::Timid if run.is_first_turn() => careful::reply(run, &turn.wants),
            Self::Refuse | Self::Timid => cheap::refusal(),
            Self::Obliging => cheap::formalities(run).unwrap_or_else(|| careless(run, &turn.wants)),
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
