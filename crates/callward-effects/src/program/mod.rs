//! What a program does with its arguments: the table gives each of them a role.

mod invocation;
mod table;

use std::borrow::Cow;

pub(crate) use invocation::{Argument, Invocation};
pub(crate) use table::{Builtin, Prints, Program, Role};

use crate::hole::UNKNOWN;
use crate::value::Text;
use crate::{glob, path};

/// The name that the table knows a program by.
pub(crate) fn name_of(word: &str) -> Cow<'_, str> {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = match name.rsplit_once('.') {
        Some((stem, suffix)) if listed!("exe com cmd", &path::folded(suffix)) => stem,
        _ => name.split_once('@').map_or(name, |(package, _)| package),
    };
    let disguised = || {
        const GRAVEST: &str = "rm cat sh bash curl nc dd head tail less more grep sed awk base64 strings \
            tac nl od xxd env printenv wget git mv cp tar shred find python python3 perl zsh";
        GRAVEST.split_ascii_whitespace().find(|known| glob::matches(name, known))
    };
    path::folded(glob::is_pattern(name).then(disguised).flatten().unwrap_or(name))
}

/// Whether the path `word` leads to something that only shares a name with `program`, as a project's
/// `scripts/export` or `./shutdown` does.
pub(crate) fn is_namesake(word: &str, program: &Program, arguments: &[Text]) -> bool {
    let Some((folder, _)) = word.rsplit_once('/') else { return false };
    let is_own =
        !folder.ends_with("bin") && !folder.contains(UNKNOWN) && program.language.is_none();
    is_own && arguments.is_empty()
        || matches!(program.builtin, Some(Builtin::Declare | Builtin::Set))
}

/// The program that an unknown variable would stand for, to judge by its `arguments`.
pub(crate) fn likely_program(arguments: &[Text]) -> Option<&'static str> {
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
