//! The shell's own commands, which change the walk's state.

use super::print;
use crate::effect::{Class, Kind};
use crate::language::Language;
use crate::program::{Builtin, Invocation, Program};
use crate::syntax;
use crate::value::Text;
use crate::walk::Walk;
use crate::walk::variables::ITEM_SEPARATOR;

impl Walk<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        program: &'static Program,
        name: &str,
        words: &[Text],
    ) {
        let parsed = || Invocation::new(program, name, words, |_| Text::unknown());
        match builtin {
            Builtin::Cd => {
                let folder = match parsed().operands.first().copied() {
                    _ if name == "popd" => self.variable("OLDPWD"),
                    Some("-") => self.variable("OLDPWD"),
                    folder => folder.unwrap_or("~").to_owned().into(),
                };
                self.enter(&folder);
            }
            Builtin::Declare => self.declare(&parsed()),
            Builtin::Unset => {
                parsed().operands.iter().for_each(|name| self.assign(name, Text::default()))
            }
            Builtin::Read => self.read_variables(&parsed()),
            Builtin::Set => self.set(words),
            Builtin::Shift => {
                drop(self.variables.arguments.drain(..self.variables.arguments.len().min(1)))
            }
            Builtin::Alias => {
                for word in words {
                    if let Some((name, code)) = self.stand_ins.source(word).split_once('=') {
                        self.define(name, &format!("command {code} \"$@\""));
                    }
                }
            }
            Builtin::Eval => self.run_text(Language::Shell, &Text::join(words, " "), &[]),
            Builtin::Source => {
                // A trace prints each assignment with its value.
                if let Some(file) = words
                    .first()
                    .filter(|file| self.shell.options.traces && self.files.is_secret(file))
                {
                    self.read(file, false);
                }
                if let Some((file, arguments)) = words.split_first()
                    && !self.run_file(file, Some(Language::Shell), arguments)
                {
                    self.note(Kind::Run, file).class = Class::Unknown;
                }
            }
            Builtin::Echo => self.print(&print::echo(words)),
            Builtin::Printf => match words {
                [option, name, rest @ ..] if option == "-v" => {
                    self.assign(name, print::printf(rest))
                }
                _ => self.print(&print::printf(words)),
            },
            Builtin::Wait => self.wait_for_jobs(),
            Builtin::Pause => (self.jobs.paused, self.shell.left) = (true, name != "sleep"),
            Builtin::Mktemp => self.make_temporary(&parsed()),
            Builtin::Find => self.find(words),
            Builtin::Fd => self.fd(&parsed()),
            Builtin::Xargs => self.xargs(&parsed()),
            Builtin::Parallel => self.parallel(&parsed()),
            Builtin::Tar => self.tar(program, words),
            Builtin::Dd => self.dd(words),
            Builtin::Socat => self.socat(&parsed()),
        }
    }

    fn declare(&mut self, invocation: &Invocation) {
        let prints = invocation.option("-p").is_some();
        if invocation.operands.is_empty() && invocation.option("-f").is_none() {
            let environment = Text::secret("*");
            self.print(&environment);
        }
        for operand in &invocation.operands {
            match syntax::assignment(operand) {
                Some((name, value)) => self.assign(name, invocation.text(value)),
                None if prints => {
                    let value = self.variable(operand);
                    self.print(&value);
                }
                None => {}
            }
        }
    }

    /// Each line of the input is a value that the variables may take.
    fn read_variables(&mut self, invocation: &Invocation) {
        let descriptor = invocation.option("-u").and_then(|number| number.parse().ok());
        let input = self.drain(descriptor.unwrap_or(0));
        let lines: Vec<_> = if input.is_empty() {
            vec![Text::unknown()]
        } else {
            input.lines().map(|line| input.part(line).into_owned()).collect()
        };
        for name in
            invocation.operands.iter().copied().chain(invocation.option("-a")).chain(["REPLY"])
        {
            self.variables.assign_any(&mut self.log, name, lines.clone());
        }
    }

    fn set(&mut self, words: &[Text]) {
        let mut on = true;
        for word in words.iter().take_while(|word| *word != "--") {
            let letters = word.strip_prefix(['-', '+']).unwrap_or_default();
            if !letters.is_empty() {
                on = word.starts_with('-');
            }
            if letters.contains('e') || word == "errexit" {
                self.shell.options.exits = on;
            }
            if word == "pipefail" {
                self.shell.options.pipes_fail = on;
            }
            if letters.contains(['x', 'v']) || word == "xtrace" {
                self.shell.options.traces = on;
            }
        }
        match words.iter().position(|word| word == "--") {
            _ if words.is_empty() => {
                let environment = Text::secret("*");
                self.print(&environment);
            }
            Some(end) => {
                self.variables.arguments =
                    words[end + 1..].iter().map(|word| word.borrowed().into_owned()).collect()
            }
            // In cmd, `set NAME=value` assigns.
            None => {
                if let Some((name, value)) = syntax::assignment(&words[0]) {
                    self.assign(
                        name,
                        words[0].part(value).replaced(ITEM_SEPARATOR, &" ".into(), usize::MAX),
                    );
                }
            }
        }
    }

    fn make_temporary(&mut self, invocation: &Invocation) {
        let template = invocation.operands.first().filter(|_| {
            invocation.option("-t").is_none() && invocation.option("--tmpdir").is_none()
        });
        let folder =
            invocation.option("-p").unwrap_or(if template.is_some() { "." } else { "/tmp" });
        let name = format!("{}.{}", template.unwrap_or(&"tmp"), self.log.effects.len());
        let path = self.files.locate(&if name.starts_with('/') {
            name
        } else {
            format!("{folder}/{name}")
        });
        self.files.make_folder(&mut self.log, &path);
        self.print(&path.into());
    }
}
