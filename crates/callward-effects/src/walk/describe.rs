//! Describing each command for a policy that reads commands, and following which must have succeeded.

use std::sync::Arc;

use super::Walk;
use crate::command::{Command, Known, Line, Surroundings};
use crate::effect::{Effect, Kind, Place};
use crate::syntax::{self, Form};
use crate::value::Text;

/// How many of the latest variables, and of the latest successes, a command is told of.
const MAX_RECALLED: usize = 64;

#[derive(Default)]
pub(super) struct Described {
    known: Known,
    /// The commands that have succeeded if the latest one has; `None` once a file has been edited since.
    passed: Vec<Option<Arc<Line>>>,
    /// How many effects have been searched for edits.
    searched: usize,
}

impl Described {
    /// A mark to which [`disregard`](Self::disregard) goes back.
    pub(super) fn mark(&self) -> usize {
        self.passed.len()
    }

    /// Takes the commands since `mark` as having any status at all.
    pub(super) fn disregard(&mut self, mark: usize) {
        self.passed.truncate(mark);
    }

    /// The latest successes that no edit among `effects` has followed.
    fn passed(&mut self, effects: &[Effect]) -> Vec<Arc<Line>> {
        let is_edit = |it: &Effect| {
            matches!(it.kind, Kind::Write | Kind::Delete) && it.place == Place::Workspace
        };
        if effects.iter().skip(self.searched).any(is_edit) {
            self.passed.fill(None);
        }
        self.searched = effects.len();
        self.passed.iter().rev().take(MAX_RECALLED).flatten().cloned().collect()
    }

    /// Marks the effects of the commands without whose success the call fails.
    pub(super) fn finish(&mut self, effects: &mut [Effect]) {
        let passed = self.passed(effects);
        for effect in effects {
            let line = effect.command.as_ref().map(|command| &command.line);
            effect.checked = line.is_some_and(|line| passed.iter().any(|it| Arc::ptr_eq(it, line)));
        }
    }
}

impl Walk<'_> {
    /// Runs `inner`, whose effects are those of the command with these `words`.
    pub(super) fn as_command(&mut self, words: &[Text], inner: impl FnOnce(&mut Self)) {
        if !self.analyzer.settings.describes_commands || words.is_empty() || self.log.exhausted {
            return inner(self);
        }
        let command = Arc::new(self.describe(words));
        // Its redirections come before it.
        let log = &mut self.log;
        let earlier = log
            .effects
            .iter_mut()
            .rev()
            .take_while(|it| it.kind != Kind::Run && it.origin == log.origin);
        earlier.for_each(|effect| effect.command = Some(Arc::clone(&command)));
        let outer = self.log.command.replace(Arc::clone(&command));
        let start = self.log.effects.len();
        inner(self);
        // A script whose text is known shows only as what it does.
        let is_own = |it: &Effect| it.command.as_ref().is_some_and(|it| it.line == command.line);
        if !self.log.effects.iter().skip(start).any(|it| it.kind == Kind::Run && is_own(it)) {
            self.note(Kind::Run, words.first().map_or("", |first| first));
        }
        self.log.command = outer;
        self.described.passed(&self.log.effects);
        self.described.passed.push(Some(Arc::clone(&command.line)));
    }

    fn describe(&mut self, words: &[Text]) -> Command {
        let mut variables: Vec<(String, String)> = Vec::new();
        for (name, values) in self.variables.assigned.iter().rev().take(MAX_RECALLED) {
            if variables.iter().all(|(later, _)| later != name) {
                let value =
                    values.first().map_or("", |value| &value[..value.floor_char_boundary(1024)]);
                variables.push((name.clone(), value.to_owned()));
            }
        }
        variables.retain(|(name, _)| name != "OLDPWD");
        self.log.spend(
            variables.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>() / 256,
        );
        let site = &self.files.site;
        let mut surroundings = Surroundings {
            disk: site.host.disk,
            home: &site.home,
            workspace: &site.workspace,
            cwd: &self.files.cwd,
            variables,
            source: &self.log.origin,
            known: &mut self.described.known,
        };
        let words: Vec<&str> = words.iter().map(|word| &**word).collect();
        let command = Command::new(&words, &mut surroundings);
        Command { after: self.described.passed(&self.log.effects), ..command }
    }

    /// Runs the next `command` of a list. What had passed by `floor` still has, whatever came after it.
    pub(super) fn in_list(&mut self, command: &syntax::Command, floor: &mut usize) {
        if !self.analyzer.settings.describes_commands {
            return self.in_turn(command);
        }
        let is_branch = matches!(command.form, Form::Maybe(_));
        let mut otherwise = Vec::new();
        match (command.chained, is_branch) {
            (true, _) => {}
            (false, true) => {
                otherwise = self.described.passed.split_off((*floor).min(self.described.mark()))
            }
            (false, false) if self.shell.options.exits => *floor = self.described.mark(),
            (false, false) => self.described.disregard(*floor),
        }
        let mark = self.described.mark();
        self.in_turn(command);
        if is_branch {
            self.described.disregard(*floor);
            // After `tests || exit 1`, the tests have passed.
            if command.text.contains("exit") && !command.text.contains("exit 0") {
                self.described.passed.append(&mut otherwise);
                *floor = self.described.mark();
            }
        } else if command.text.starts_with('!') || matches!(command.form, Form::Background(_)) {
            self.described.disregard(mark);
        }
    }
}
