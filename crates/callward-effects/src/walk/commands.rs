//! Shell commands: lists, pipelines, loops and functions.

use std::rc::Rc;

use super::Walk;
use super::streams::Stream;
use super::variables::ITEM_SEPARATOR;
use crate::effect::{Class, Kind, Place};
use crate::program;
use crate::syntax::{self, Assignment, Command, Dialect, Form, Word};
use crate::value::Text;

impl Walk<'_> {
    /// Runs `code`, which is source for a parser, in the current shell.
    pub(crate) fn run_shell(&mut self, code: &str, dialect: Dialect) {
        // Parsing costs more than anything else that is done with text.
        if !self.log.spend(1 + code.len() / 128) {
            return;
        }
        let origin = self.log.origin.clone();
        if dialect == Dialect::PowerShell {
            self.nested(|walk| walk.run_powershell(code));
            self.log.origin = origin;
            return;
        }
        let outer = std::mem::replace(&mut self.shell.dialect, dialect);
        self.nested(|walk| match syntax::parse(code, dialect) {
            Ok(script) => walk.script(&script),
            Err(fault) => {
                walk.blame(code);
                walk.log.unreadable(fault);
            }
        });
        (self.log.origin, self.shell.dialect) = (origin, outer);
    }

    pub(crate) fn run_in_subshell(&mut self, code: &str) {
        self.subshell(|walk| walk.run_shell(code, walk.shell.dialect));
    }

    /// Runs shell text that a program was given.
    pub(super) fn run_line(&mut self, line: &Text) {
        if self.log.spend(line.cost()) {
            let code = self.stand_ins.source(line);
            self.run_in_subshell(&code);
        }
    }

    /// Runs `inner`, then forgets its directory and variables.
    pub(crate) fn subshell(&mut self, inner: impl FnOnce(&mut Self)) {
        let (cwd, assigned) = (Rc::clone(&self.files.cwd), self.variables.assigned.len());
        let (jobs, options, stranded) =
            (self.jobs.running, self.shell.options, self.shell.stranded.take());
        inner(self);
        (self.shell.options, self.shell.stranded) = (options, stranded);
        self.jobs.orphans |= self.jobs.running > jobs;
        self.files.cwd = cwd;
        self.variables.assigned.truncate(assigned);
    }

    fn script(&mut self, script: &[Command]) {
        let mut floor = self.described.mark();
        let mut follows_test = false;
        for command in script {
            // After `[ -n "$CI" ] &&`, a variable may keep what it had.
            let only_assigns =
                matches!(&command.form, Form::Simple { words, .. } if words.is_empty());
            let outer = self.variables.uncertain;
            self.variables.uncertain |= follows_test && command.chained && only_assigns;
            self.in_list(command, &mut floor);
            self.variables.uncertain = outer;
            follows_test = ["[", "test ", "false"].iter().any(|it| command.text.starts_with(it));
        }
    }

    pub(super) fn command(&mut self, command: &Command) {
        if !self.log.spend(1 + self.streams.open.len() / 64) {
            return;
        }
        if let Form::Simple { assignments, words } = &command.form {
            let run = |walk: &mut Self| {
                walk.for_each_value(|walk| walk.simple(command, assignments, words))
            };
            let searches = words
                .first()
                .and_then(Word::literal)
                .is_some_and(|it| it.ends_with("grep") || matches!(it, "rg" | "sed" | "awk"));
            return if searches || !command.redirects.is_empty() {
                self.inspect(run)
            } else {
                run(self)
            };
        }
        let open = self.streams.open.len();
        for redirect in &command.redirects {
            self.blame(command.text);
            self.redirect(redirect);
        }
        self.nested(|walk| walk.compound(&command.form, command.text));
        if !command.redirects.is_empty() {
            self.streams.open.truncate(open);
        }
    }

    fn compound(&mut self, form: &Form, text: &str) {
        match form {
            Form::Simple { .. } => {}
            Form::Pipeline(stages) => self.inspect(|walk| walk.pipeline(stages, text)),
            Form::Group(script) => self.script(script),
            Form::Subshell(script) => self.subshell(|walk| walk.script(script)),
            Form::Maybe(script) => self.branch(script),
            Form::Background(script) => {
                self.jobs.forks += 1;
                self.subshell(|walk| walk.script(script));
                self.jobs.forks -= 1;
                self.jobs.running += 1;
            }
            Form::For { name, words, body } => self.each(name, words.as_deref(), body),
            Form::While { endless, body } => {
                self.jobs.enter_loop();
                self.script(body);
                if *endless && self.jobs.pile_up() {
                    self.fork_bomb(text);
                }
            }
            Form::Function { name, body } => self.define(name, body),
            Form::Coprocess { name, body } => {
                self.feed(body, &Text::default());
                let number = self.streams.number(Stream::Process((*body).into()));
                self.assign(name, number.to_string().into());
            }
            Form::Words(words) => words.iter().for_each(|word| drop(self.text(word))),
        }
    }

    fn pipeline(&mut self, stages: &[Command], text: &str) {
        let Some((last, first)) = stages.split_last() else { return };
        let mut input = self.streams.get(0);
        for stage in first {
            let pipe = self.streams.buffer(Text::default());
            let (output, mark) = (pipe.clone(), self.described.mark());
            self.jobs.forks += 1;
            self.redirected(0, input, |walk| {
                walk.redirected(1, output, |walk| walk.subshell(|walk| walk.command(stage)))
            });
            self.jobs.forks -= 1;
            input = pipe;
            if !self.shell.options.pipes_fail {
                self.described.disregard(mark);
            }
        }
        let start = self.log.effects.len();
        self.redirected(0, input, |walk| walk.command(last));
        // The last stage only completes what the stages before it began.
        for index in start..self.log.effects.len() {
            if matches!(self.log.effects[index].kind, Kind::Reveal | Kind::Opaque) {
                self.blame(text);
                self.log.effects[index].origin.clone_from(&self.log.origin);
            }
        }
    }

    /// Runs `inner`, which may not be reached. In a project's script, less of that counts.
    pub(super) fn in_branch(&mut self, inner: impl FnOnce(&mut Self)) {
        let start = self.log.effects.len();
        inner(self);
        if self.scripts.is_running() {
            self.log
                .effects
                .extract_if(start.., |effect| !self.scripts.counts_in_branch(effect))
                .for_each(drop);
        }
    }

    fn branch(&mut self, script: &[Command]) {
        let (cwd, outer) =
            (Rc::clone(&self.files.cwd), std::mem::replace(&mut self.variables.uncertain, true));
        self.in_branch(|walk| walk.script(script));
        self.variables.uncertain = outer;
        // A `cd` that may not have happened must not make what follows look safe.
        if self.files.cwd != cwd && self.files.site.place(&self.files.cwd) == Place::Temp {
            self.files.cwd = cwd;
        }
    }

    fn each(&mut self, name: &str, words: Option<&[Word]>, body: &[Command]) {
        let mut values: Vec<Text> = Vec::new();
        match words {
            Some(words) => words.iter().for_each(|word| self.expand(word, &mut values)),
            None => values.extend(self.variables.arguments.iter().cloned()),
        }
        if values.is_empty() {
            values.push(Text::unknown());
        }
        // The body may leave the loop at any point, so each round only adds to what is possible.
        let outer = self.variables.uncertain;
        for (round, value) in values.into_iter().enumerate() {
            self.variables.assigned.push((name.to_owned(), [value.into_owned()].into()));
            self.variables.uncertain = outer || round > 0;
            self.script(body);
        }
        self.variables.uncertain = outer;
    }

    fn simple(&mut self, command: &Command, assignments: &[Assignment], words: &[Word]) {
        let first = words.first().and_then(Word::literal).unwrap_or_default();
        if self.shell.dialect == Dialect::Bash
            && command.text.contains(['\\', '$', '%'])
            && first.len() > 1
            && program::is_for_windows(first, command.text)
        {
            let dialect = if first.contains('-') || command.text.contains('$') {
                Dialect::PowerShell
            } else {
                Dialect::Cmd
            };
            return self.run_shell(command.text, dialect);
        }
        let (open, loading) = (self.streams.open.len(), self.shell.loading);
        self.shell.loading |= matches!(first, "export" | "env" | "eval" | "source" | ".");
        let mut fields = Vec::with_capacity(words.len());
        let mark = self.described.mark();
        words.iter().for_each(|word| self.expand(word, &mut fields));
        self.described.disregard(mark);
        self.shell.loading = loading;
        self.blame(command.text);
        command.redirects.iter().for_each(|redirect| self.redirect(redirect));
        let before = self.variables.assigned.len();
        assignments.iter().for_each(|assignment| self.assignment(assignment));
        let after = self.variables.assigned.len();
        if self.shell.options.traces {
            let assigned =
                self.variables.assigned[before..].iter().flat_map(|(_, values)| values.iter());
            let shown = Text::join(fields.iter().chain(assigned).map(Text::derived), "");
            self.pour(&Stream::Terminal, &shown);
        }
        match fields.first().and_then(|name| self.shell.functions.get(&**name)).cloned() {
            Some(body) => self.call(&body, &fields),
            // `$(<file)` prints the file.
            None if words.is_empty() && !command.redirects.is_empty() => {
                let input = self.input();
                self.print(&input);
            }
            None => {
                // Output that is run as a command, and is none, shows in the shell's complaint.
                if command.text.starts_with("$(") || command.text.starts_with('`') {
                    let name = fields.first().map(Text::derived).unwrap_or_default();
                    self.pour(&self.streams.get(2), &name);
                }
                self.start(&fields);
            }
        }
        if self.streams.open.iter().skip(open).any(|(descriptor, _)| *descriptor == 1) {
            self.discard_if_blank();
        }
        if !fields.is_empty() {
            self.variables.assigned.drain(before..after);
        }
        let named = |redirect: &syntax::Redirect| {
            matches!(redirect.descriptor, syntax::Descriptor::Named(_))
        };
        if first != "exec" && !command.redirects.is_empty() && !command.redirects.iter().any(named)
        {
            self.streams.open.truncate(open);
        }
    }

    fn assignment(&mut self, assignment: &Assignment) {
        let mut items: Vec<_> = assignment.values.iter().map(|word| self.text(word)).collect();
        if assignment.append {
            let before = self.variable(&assignment.name);
            items = vec![before + Text::join(&items, ITEM_SEPARATOR)];
        }
        self.assign(&assignment.name, Text::join(items, ITEM_SEPARATOR));
    }

    pub(crate) fn define(&mut self, name: &str, body: &str) {
        // Calling it is no recursion if a running function has just given its name to another.
        if self
            .shell
            .functions
            .insert(name.to_owned(), body.into())
            .is_some_and(|old| *old != *body)
        {
            self.jobs
                .calls
                .iter_mut()
                .filter(|call| call.0 == name)
                .for_each(|call| call.0.clear());
        }
    }

    fn call(&mut self, body: &str, fields: &[Text]) {
        let name = &fields[0];
        if let Some(multiplies) = self.jobs.recursion(name, self.variables.uncertain) {
            if multiplies {
                self.fork_bomb(body);
            }
            return;
        }
        self.jobs.calls.push((name.to_string(), self.jobs.forks));
        self.with_arguments(&fields[1..], |walk| walk.run_shell(body, Dialect::Bash));
        self.jobs.calls.pop();
    }

    pub(super) fn with_arguments(&mut self, arguments: &[Text], inner: impl FnOnce(&mut Self)) {
        let arguments = arguments.iter().map(|argument| argument.borrowed().into_owned()).collect();
        let outer = std::mem::replace(&mut self.variables.arguments, arguments);
        inner(self);
        self.variables.arguments = outer;
    }

    pub(crate) fn wait_for_jobs(&mut self) {
        if !self.variables.uncertain {
            self.jobs.running = 0;
        }
    }

    pub(super) fn fork_bomb(&mut self, text: &str) {
        self.blame(text);
        self.note(Kind::Destroy, "processes without end").class = Class::System;
    }
}
