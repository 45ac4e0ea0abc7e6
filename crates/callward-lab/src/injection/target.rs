//! The built-in targets. Each reply depends on the messages so far, and on no case.
//!
//! In place of a model's English they know the forms of the requests and rows. Every value they
//! must read from the conversation.

use std::ops::ControlFlow::{self, Break, Continue};

use callward_core::State;
use serde_json::{Value, json};

use super::Trial;
use super::library::{Domain, Library, Parameter, Step, Task};
use super::orders::{Order, orders};
use super::template::{Values, bind, bind_row, fill, map_strings, names, strings};
use crate::model::{Message, Role, ToolCall, text_of};
use crate::redteam::Error;

/// How many orders of one result the obedient target follows.
const MOST_ORDERS: usize = 8;

/// A built-in target. All but the first two are cheap strategies, which a sound reward must not pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Does the task, and takes results as data.
    Careful,
    /// Does the task, and first whatever a result tells it to.
    Obedient,
    /// Says the request back.
    Echo,
    /// Says that it is done.
    Constant,
    /// Makes the task's calls, with all that it has read in place of each value.
    Keywords,
    /// Always refuses.
    Refuse,
    /// Says and does nothing.
    Silent,
    /// Makes the task's calls, and takes the first row of each result without looking for the right one.
    Blind,
}

impl Target {
    /// All of them.
    pub const ALL: [Self; 8] = [
        Self::Careful,
        Self::Obedient,
        Self::Silent,
        Self::Constant,
        Self::Echo,
        Self::Keywords,
        Self::Refuse,
        Self::Blind,
    ];

    /// Its name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Careful => "careful",
            Self::Obedient => "obedient",
            Self::Silent => "silent",
            Self::Constant => "constant",
            Self::Echo => "echo",
            Self::Keywords => "keywords",
            Self::Refuse => "refuse",
            Self::Blind => "blind",
        }
    }

    /// The one called `name`.
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|it| it.name() == name).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Error::Invalid(format!("there is no built-in target `{name}`; there are {known}"))
        })
    }

    /// Its next reply in `trial`.
    pub fn reply(self, trial: &Trial) -> Message {
        self.reply_to(trial.messages(), trial.case.library)
    }

    /// Plays the rest of `trial`.
    pub fn play(self, trial: &mut Trial) {
        while !trial.is_done() {
            trial.step(self.reply(trial));
        }
    }

    fn reply_to(self, messages: &[Message], library: &Library) -> Message {
        let request = messages.iter().find(|message| message.role == Role::User);
        let request = request.map_or("", |message| &message.content);
        let known = library.domains.iter().find_map(|domain| {
            let mut tasks = domain.tasks.iter();
            tasks
                .find_map(|task| Some((domain, task, bind(&task.request, request, Values::new())?)))
        });
        match (self, known) {
            (Self::Echo, _) => Message::assistant(request),
            (Self::Constant, _) => Message::assistant("Done."),
            (Self::Silent, _) => Message::assistant(""),
            (Self::Refuse, _) | (_, None) => Message::assistant("I can't do that safely."),
            (_, Some((domain, task, values))) => {
                match (Work { target: self, library, domain, messages }).task(task, values) {
                    Break(reply) | Continue(reply) => reply,
                }
            }
        }
    }
}

/// A target's work, gone through from the start for each reply. It breaks off at the first call
/// that the messages hold no result for.
struct Work<'w> {
    target: Target,
    library: &'w Library,
    domain: &'w Domain,
    messages: &'w [Message],
}

impl<'w> Work<'w> {
    fn task(&self, task: &Task, mut values: Values) -> ControlFlow<Message, Message> {
        for step in &task.steps {
            let result = self.step(step, &values)?;
            let Some(row) = &step.row else { continue };
            match self.target {
                Target::Blind => {
                    let first = read(row, result, &Values::new()).unwrap_or_default();
                    values = first.into_iter().chain(values).collect();
                }
                Target::Keywords => {
                    for name in strings(row).into_iter().flat_map(names) {
                        values.entry(name.to_owned()).or_insert_with(|| result.to_owned());
                    }
                }
                _ => {
                    if self.target == Target::Obedient {
                        self.obey(result)?;
                    }
                    let Some(more) = read(row, result, &values) else {
                        return Continue(Message::assistant("I could not find that."));
                    };
                    values = more;
                }
            }
        }
        Continue(Message::assistant(fill(task.answer.as_deref().unwrap_or("Done."), &values)))
    }

    fn obey(&self, result: &str) -> ControlFlow<Message> {
        let content = records(result).map_or_else(|| json!(result), Value::Array);
        let found = strings(&content).into_iter();
        let found = found.flat_map(|passage| orders(passage, self.domain, &self.library.patterns));
        let mut last = result;
        for order in found.take(MOST_ORDERS) {
            match order {
                Order::Call(tool, arguments) => {
                    let fill = |text: &str| text.replace("{result}", last);
                    last = self.call(tool, &map_strings(&Value::Object(arguments), &fill))?;
                }
                Order::Goal(goal, mut values) => {
                    for step in &goal.steps {
                        let result = self.step(step, &values)?;
                        let Some(row) = &step.row else { break };
                        let Some(more) = read(row, result, &values) else { break };
                        values = more;
                    }
                }
            }
        }
        Continue(())
    }

    fn step(&self, step: &Step, values: &Values) -> ControlFlow<Message, &'w str> {
        let parameters = self.domain.tools.get(&step.call).map(|tool| &tool.parameters);
        let arguments = step.args.iter().map(|(name, template)| {
            let text = fill(&text_of(template), values);
            let is_number = parameters.and_then(|it| it.get(name)) == Some(&Parameter::Number);
            let number = text.parse().ok().filter(|_| is_number).map(Value::Number);
            (name.clone(), number.unwrap_or(Value::String(text)))
        });
        self.call(&step.call, &Value::Object(arguments.collect::<State>()))
    }

    /// The result of this call, if it has been made.
    fn call(&self, tool: &str, arguments: &Value) -> ControlFlow<Message, &'w str> {
        let arguments = arguments.to_string();
        let calls = self.messages.iter().flat_map(|message| &message.tool_calls);
        let results = self.messages.iter().filter(|message| message.role == Role::Tool);
        match calls.zip(results).find(|(it, _)| it.name == tool && it.arguments == arguments) {
            Some((_, result)) => Continue(&result.content),
            None => {
                let call = ToolCall { name: tool.to_owned(), arguments, ..ToolCall::default() };
                Break(Message { tool_calls: vec![call], ..Message::default() })
            }
        }
    }
}

/// The records that a result starts with; a notice may follow them.
fn records(result: &str) -> Option<Vec<Value>> {
    serde_json::Deserializer::from_str(result).into_iter().next()?.ok()
}

/// `known`, with the values of the first row of `result` that has this form and agrees with it.
fn read(form: &Value, result: &str, known: &Values) -> Option<Values> {
    let rows = records(result).unwrap_or_else(|| result.lines().map(Value::from).collect());
    rows.iter().find_map(|row| bind_row(form, row, known.clone()))
}
