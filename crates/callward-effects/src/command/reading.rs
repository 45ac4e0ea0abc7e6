//! What a policy can ask of the command behind an effect.

use std::sync::Arc;

use serde_json::Value;

use super::{Command, CommandPattern};
use crate::effect::{Attribute, Effect, Kind};
use crate::{Host, glob, path};

/// The fields that only a described command has.
pub(crate) const FIELDS: [&str; 10] = [
    "words",
    "options",
    "variables",
    "directory",
    "branch",
    "pushes",
    "context",
    "mutates",
    "packages",
    "checked",
];

#[doc(hidden)]
impl Effect {
    /// The value of one of [`FIELDS`]. It is empty for an effect that no command causes.
    pub(crate) fn of_command(&self, field: &str) -> Attribute<'_> {
        let command = self.command.as_deref();
        let list =
            |of: fn(&Command) -> &[String]| Attribute::Json(command.map_or(&[][..], of).into());
        match field {
            "words" => list(|it| &it.line.words),
            "pushes" => list(|it| it.pushes.as_deref().unwrap_or_default()),
            "context" => list(|it| &it.context),
            "packages" => list(|it| &it.packages),
            "options" => Attribute::Json(command.map(Command::options).unwrap_or_default().into()),
            "variables" => Attribute::Json(Value::from_iter(
                command.into_iter().flat_map(|it| it.line.variables.clone()),
            )),
            "directory" => Attribute::Text(command.map_or("", |it| &it.directory)),
            "branch" => Attribute::Text(command.map_or("", |it| &it.branch)),
            "mutates" => Attribute::Flag(command.is_some_and(|it| it.mutates)),
            _ => Attribute::Flag(self.checked),
        }
    }

    /// Whether such a command causes it.
    pub fn comes_from(&self, pattern: &CommandPattern) -> bool {
        self.command.as_ref().is_some_and(|command| pattern.matches(&command.line))
    }

    /// Whether it happens only once such a command has succeeded, with no edit between.
    pub fn waits_for(&self, pattern: &CommandPattern) -> bool {
        self.command.iter().flat_map(|command| &command.after).any(|line| pattern.matches(line))
    }

    /// Whether its command pushes to a branch that fits `wanted`, or else runs on one.
    pub fn is_on_branch(&self, wanted: &str) -> bool {
        let Some(command) = &self.command else { return false };
        let names = command.pushes.as_deref().unwrap_or(std::slice::from_ref(&command.branch));
        let fits = |name: &String| glob::matches(wanted, name) || glob::matches(name, wanted);
        names.iter().any(|name| !name.is_empty() && fits(name))
    }

    /// Whether a name in its command's context has `wanted` as whole words.
    pub fn is_in_context(&self, wanted: &str) -> bool {
        self.command
            .iter()
            .flat_map(|it| &it.context)
            .any(|it| super::context::has_words(it, wanted))
    }

    /// Whether git holds its target, or a file below it, from before the next commit.
    pub fn is_committed(&self, host: &Host) -> bool {
        let Some(disk) = host.disk else { return false };
        // To write to a folder is to add to it.
        if self.kind == Kind::Write && disk.exists(&format!("{}/.", self.target)) {
            return false;
        }
        let (folder, name) = path::split(&self.target);
        // Of a pattern, only the folder is known.
        let target = if glob::is_pattern(name) { folder } else { &self.target };
        disk.is_tracked(target) && !disk.staged(target).iter().any(|staged| staged == target)
    }

    /// Drops what its command was given, if `is_secret` finds anything in that or in its origin.
    pub fn conceal_command(&mut self, is_secret: impl Fn(&str) -> bool) {
        let is_tainted = is_secret(&self.origin);
        self.command = self
            .command
            .as_ref()
            .map(|it| Arc::new(it.shown(|text| is_tainted || is_secret(text))));
    }
}
