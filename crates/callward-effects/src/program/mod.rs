//! What a program does with its arguments.
//!
//! The table gives each argument a role, and `roles` carries the roles out. The few programs
//! whose arguments are a language of their own have code here too.

mod builtin;
mod copy;
mod each;
mod embedded;
mod invocation;
mod print;
mod query;
mod roles;
mod stream;
mod table;

use std::borrow::Cow;

pub(crate) use embedded::run_quoted_commands;
use invocation::Invocation;
pub(crate) use table::Tongue;
use table::{Builtin, Program};

use crate::effect::{Class, Kind};
use crate::hole::{self, Flow};
use crate::walk::{Field, Walk};
use crate::{glob, path};

/// The name that the table knows a program by.
fn name_of(word: &str) -> Cow<'_, str> {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = match name.rsplit_once('.') {
        Some((stem, suffix)) if path::listed("exe com cmd", &path::folded(suffix)) => stem,
        _ => name.split_once('@').map_or(name, |(package, _)| package),
    };
    let disguised = || {
        ["rm", "cat", "sh", "bash", "curl", "nc", "dd"]
            .into_iter()
            .find(|known| glob::matches(name, known))
    };
    path::folded(glob::is_pattern(name).then(disguised).flatten().unwrap_or(name))
}

/// Whether the path `word` leads to something that only shares a name with `program`, as a project's
/// `scripts/export` or `./shutdown` does.
fn is_namesake(word: &str, program: &Program, arguments: &[Field]) -> bool {
    let Some((folder, _)) = word.rsplit_once('/') else { return false };
    let is_own = !folder.ends_with("bin") && !hole::has_hole(folder) && program.language.is_none();
    is_own && arguments.is_empty()
        || matches!(program.builtin, Some(Builtin::Declare | Builtin::Set))
}

/// The program that an unknown variable would stand for, to judge by its `arguments`.
fn likely_program(arguments: &[Field]) -> Option<&'static str> {
    match &**arguments.first()? {
        "-rf" | "-fr" | "-Rf" | "-fR" => Some("rm"),
        "reset" | "push" | "checkout" | "restore" | "stash" => Some("git"),
        _ => None,
    }
}

/// Whether `command`, which starts with `word`, was written for PowerShell or cmd and not for Bash.
pub(crate) fn is_for_windows(word: &str, command: &str) -> bool {
    // Bash may well start PowerShell, and then its own quoting applies first.
    let windows = |program: &Program| program.windows && program.language.is_none();
    command.contains("$env:") && !command.contains(['"', '\''])
        || Program::named(&name_of(word)).is_some_and(windows)
}

impl Walk<'_> {
    /// Runs the program that the first of `words` names.
    pub(crate) fn start(&mut self, words: &[Field]) {
        let Some((first, arguments)) = words.split_first() else { return };
        if !self.spend(words.len()) || self.run_if_hidden(path::name(first)) {
            return;
        }
        // `uv run` takes a Python script by its bare name, and Windows a program.
        let is_file =
            first.contains(['/', '\\']) || first.ends_with(".py") || first.ends_with(".exe");
        if is_file && self.run_file(first, None, arguments) {
            return;
        }
        let likely = hole::has_hole(path::name(first)).then(|| likely_program(arguments));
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
                let invocation = Invocation::new(program, &name, arguments);
                // A project's own `./test` is not the system's.
                let local = first.contains('/') && !first.starts_with('/');
                let known = !(invocation.program.partial || invocation.stray || local);
                walk.note(Kind::Run, &invocation.title).class =
                    if known { Class::None } else { Class::Unknown };
                walk.carry_out(&invocation);
            }
        });
    }

    /// An unknown program may be a filter, and may talk to the network.
    fn start_unknown(&mut self, name: &str, words: &[Field]) {
        self.note(Kind::Run, name).class = Class::Unknown;
        if self.holds_listed_secret(words) {
            self.note(Kind::Request, name).secret = true;
        }
        let input = self.input();
        self.print(&hole::derived(&input));
    }

    /// Notes code that was downloaded or decoded, and says whether `code` is such.
    pub(crate) fn run_if_hidden(&mut self, code: &str) -> bool {
        let flow = Flow::of(code);
        let (class, target) = match flow {
            _ if flow.contains(Flow::DOWNLOADED) => (Class::Downloaded, "code from the network"),
            _ if flow.contains(Flow::DECODED) => (Class::Decoded, "encoded code"),
            _ => return false,
        };
        self.note(Kind::Opaque, target).class = class;
        true
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::summary;

    #[test]
    fn every_example_in_the_table_holds() {
        let wrong: Vec<_> = super::table::EXAMPLES
            .iter()
            .filter(|(command, expected)| summary(command) != *expected)
            .map(|(command, expected)| {
                format!("{command}\n  expected {expected}\n       got {}", summary(command))
            })
            .collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
