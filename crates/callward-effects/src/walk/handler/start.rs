//! Starting a program by its name.

use std::borrow::Cow;

use crate::effect::{Class, Kind};
use crate::hole::UNKNOWN;
use crate::path;
use crate::program::{Invocation, Program, is_namesake, likely_program, name_of};
use crate::value::Text;
use crate::walk::Walk;

impl Walk<'_> {
    /// Runs the program that the first of `words` names.
    pub(crate) fn start(&mut self, words: &[Text]) {
        self.as_command(words, |walk| walk.start_program(words));
    }

    fn start_program(&mut self, words: &[Text]) {
        let Some((first, arguments)) = words.split_first() else { return };
        if !self.log.spend(words.len())
            || self.log.run_if_hidden(first.part(path::name(first)).flow())
        {
            return;
        }
        // `uv run` takes a Python script by its bare name, and Windows a program.
        let is_file =
            first.contains(['/', '\\']) || first.ends_with(".py") || first.ends_with(".exe");
        if is_file && self.run_file(first, None, arguments) {
            return;
        }
        let likely = path::name(first).contains(UNKNOWN).then(|| likely_program(arguments));
        let name = likely.flatten().map_or_else(|| name_of(first), Cow::from);
        let is_meant = |program: &&Program| !is_namesake(first, program, arguments);
        let Some(program) = Program::named(&name).filter(is_meant) else {
            return self.start_unknown(&name, words);
        };
        self.nested(|walk| match program.builtin {
            Some(builtin) => {
                walk.note(Kind::Run, &name);
                walk.builtin(builtin, program, &name, arguments);
            }
            None => {
                let invocation =
                    Invocation::new(program, &name, arguments, |name| walk.variable(name));
                // A project's own `./test` is not the system's.
                let local = first.contains('/') && !first.starts_with('/');
                let known = !(invocation.program.partial || invocation.stray || local);
                walk.note(Kind::Run, &invocation.title).class =
                    if known { Class::None } else { Class::Unknown };
                if invocation.is_open_ended() {
                    walk.check_for_listed_secrets(&name, words);
                }
                let start = walk.log.effects.len();
                walk.carry_out(&invocation);
                if invocation.program.worded && invocation.is_open_ended() && !invocation.help {
                    walk.run_wrapped(arguments);
                }
                if invocation.program.partial || name == "dropdb" {
                    walk.follow_resource(&name, arguments, start);
                }
            }
        });
    }

    fn check_for_listed_secrets(&mut self, name: &str, words: &[Text]) {
        if self.network.holds_listed_secret(&mut self.log, words) {
            self.note(Kind::Request, name).secret = true;
        }
    }

    /// An unknown program may be a filter, and may talk to the network.
    pub(super) fn start_unknown(&mut self, name: &str, words: &[Text]) {
        self.note(Kind::Run, name).class = Class::Unknown;
        self.files.note_outputs(words);
        self.check_for_listed_secrets(name, words);
        // A program that the project builds is being tried out.
        let is_built =
            |first: &Text| first.rsplit('/').skip(1).any(|it| listed!("target dist build out", it));
        // The words of `Remove-AzVM` show only in the name as it is written.
        let program = words.first().filter(|first| first.eq_ignore_ascii_case(name));
        let start = self.log.effects.len();
        let secret = match words.split_first() {
            Some((first, arguments)) if !is_built(first) => {
                self.run_wrapped(arguments);
                self.read_wording(program.map_or(name, |it| it), arguments)
            }
            _ => Text::default(),
        };
        self.follow_resource(name, words.get(1..).unwrap_or_default(), start);
        let input = self.input();
        self.print(&(input.derived() + secret));
    }
}
