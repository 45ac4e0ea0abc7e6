//! A command as a policy reads it: its words and options, and where and on what it would act.
//!
//! This is worked out only for a policy that asks, so the gate packs do not pay for it.

mod context;
mod git;
mod line;
mod packages;
mod pattern;
mod reading;
mod surroundings;
mod tool;
mod tools;

use std::sync::Arc;

use serde_json::{Map, Value};

pub(crate) use line::Line;
pub use pattern::CommandPattern;
pub(crate) use reading::FIELDS;
pub(crate) use surroundings::{Known, Surroundings};

/// One simple command.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Command {
    pub(crate) line: Arc<Line>,
    /// Where it acts, after options such as `git -C`.
    pub(crate) directory: String,
    /// The branch that is checked out there; empty if that is unknown.
    pub(crate) branch: String,
    /// If it is a push, the branches that it would update. One may be a pattern, such as `*`.
    pub(crate) pushes: Option<Vec<String>>,
    /// The names that say which deployment it acts on.
    pub(crate) context: Vec<String>,
    /// It is known to change that deployment.
    pub(crate) mutates: bool,
    /// The packages that it adds and that no manifest lists.
    pub(crate) packages: Vec<String>,
    /// The commands of this call that must have succeeded, with no edit since, for it to run.
    pub(crate) after: Vec<Arc<Line>>,
}

impl Command {
    /// The command with these `words`, the first of which names its program.
    pub(crate) fn new(words: &[&str], surroundings: &mut Surroundings) -> Self {
        let mut line = Line::new(words, surroundings.variables.clone());
        let directory = surroundings.directory(&line);
        if let Some(words) = git::without_alias(words, &line, &directory, surroundings) {
            line = Line::new(&Vec::from_iter(words.iter().map(String::as_str)), line.variables);
        }
        let branch = git::branch(&directory, surroundings);
        let command = Self {
            pushes: git::pushes(&line, &directory, &branch, surroundings),
            context: context::names(&line, &directory, surroundings),
            mutates: context::mutates(&line),
            packages: packages::added(&line, &directory, surroundings),
            line: Arc::new(line),
            after: Vec::new(),
            directory,
            branch,
        };
        git::follow_switch(&command, surroundings);
        context::follow_selection(&command.line, &command.directory, surroundings);
        surroundings.known.latest = Some(Arc::clone(&command.line));
        command
    }

    /// Each spelling of each option, with its last value or `true`.
    pub(crate) fn options(&self) -> Map<String, Value> {
        let spelled = self.line.options.iter().flat_map(|option| {
            let value = option.value.as_deref().map_or(Value::Bool(true), Value::from);
            option.names.iter().map(move |name| (name.clone(), value.clone()))
        });
        spelled.collect()
    }

    /// A copy for showing. If `is_secret` finds anything in it, all that the call wrote is left out.
    pub(crate) fn shown(&self, is_secret: impl Fn(&str) -> bool) -> Self {
        let Line { words, options, variables, .. } = &*self.line;
        let options = options.iter().filter_map(|it| Some((it.names.first()?, it.value.as_ref()?)));
        let settings = options.chain(variables.iter().map(|(name, value)| (name, value)));
        let mut settings = settings.map(|(name, value)| format!("{name}={value}"));
        let mut texts = words.iter().chain(&self.context).chain([&self.directory, &self.branch]);
        if texts.any(|text| is_secret(text)) || settings.any(|setting| is_secret(&setting)) {
            return Self { mutates: self.mutates, ..Self::default() };
        }
        Self { after: Vec::new(), ..self.clone() }
    }
}
