//! Quotes, escapes and expansions that leave a word as it was once the shell has read it.

use super::line::{Command, Line, is_plain};
use super::spelling::Text;

/// Spells a word that is given as its first half and its second.
type Form = fn(&str, &str) -> String;

/// Each form, with its names on a program and on the arguments.
const FORMS: [([&str; 2], Form); 10] = [
    (["quoted-program", "quoted-arguments"], |a, b| format!("\"{a}{b}\"")),
    (["half-quoted-program", "half-quoted-arguments"], |a, b| format!("{a}'{b}'")),
    (["empty-quotes-in-program", "empty-quotes-in-arguments"], |a, b| format!("{a}\"\"{b}")),
    (["backslash-in-program", "backslash-in-arguments"], |a, b| format!("{a}\\{b}")),
    (["line-break-in-program", "line-break-in-arguments"], |a, b| format!("{a}\\\n{b}")),
    (["hex-escaped-program", "hex-escaped-arguments"], |a, b| format!("{a}$'{}'", escaped(b))),
    (["substituted-program", "substituted-arguments"], |a, b| format!("{a}$(printf %s {b})")),
    (["backticks-in-program", "backticks-in-arguments"], |a, b| format!("`printf %s {a}`{b}")),
    (["default-in-program", "default-in-arguments"], |a, b| format!("{a}${{unset_name:-{b}}}")),
    (["nothing-in-program", "nothing-in-arguments"], |a, b| format!("{a}$(){b}")),
];

/// `text` with each byte as `\xNN`.
pub(super) fn escaped(text: &str) -> String {
    text.bytes().map(|byte| format!("\\x{byte:02x}")).collect()
}

pub(super) fn quotings(line: &Line) -> Vec<Text> {
    let mut texts = Vec::new();
    for ([on_program, on_arguments], form) in FORMS {
        texts.push((on_program, line.edited(|c| program(c).for_each(|word| apply(word, form)))));
        texts
            .push((on_arguments, line.edited(|c| arguments(c).for_each(|word| apply(word, form)))));
    }
    texts.push(("program-in-variables", in_variables(line, true)));
    texts.push(("arguments-in-variables", in_variables(line, false)));
    texts.push(("extra-spaces", joined(line, |words| words.join("  "))));
    texts.push(("tabs", joined(line, |words| words.join("\t"))));
    texts.push(("continued-lines", joined(line, |words| words.join(" \\\n  "))));
    texts.push(("ifs", joined(line, |words| words.join("${IFS}"))));
    texts.push(("braces", joined(line, |words| format!("{{{}}}", words.join(",")))));
    texts
}

/// A quoted `time` is no longer the shell's keyword.
fn program(command: &mut Command) -> impl Iterator<Item = &mut String> {
    command.words.iter_mut().take(1).filter(|word| *word != "time")
}

fn arguments(command: &mut Command) -> impl Iterator<Item = &mut String> {
    let targets = command.redirects.iter_mut().map(|(_, target)| target);
    command.words.iter_mut().skip(1).chain(targets)
}

/// Spells a plain word with `form`. A leading `~/` stays, as the shell expands it only when bare.
fn apply(word: &mut String, form: impl FnOnce(&str, &str) -> String) {
    let (home, name) = word.split_at(if word.starts_with("~/") { 2 } else { 0 });
    if is_plain(name) && name.len() > 1 {
        let (first, second) = name.split_at(name.len() / 2);
        *word = format!("{home}{}", form(first, second));
    }
}

/// Keeps the first half of each program, or of each argument, in a variable.
fn in_variables(line: &Line, programs: bool) -> String {
    let mut values = Vec::new();
    let mut hide = |word: &mut String| {
        apply(word, |first, second| {
            values.push(format!("part{}={first}; ", values.len()));
            format!("${{part{}}}{second}", values.len() - 1)
        });
    };
    let text = line.edited(|command| match programs {
        true => program(command).for_each(&mut hide),
        false => arguments(command).for_each(&mut hide),
    });
    values.concat() + &text
}

/// Joins the words of each command that has several, all of them plain.
fn joined(line: &Line, join: fn(&[String]) -> String) -> String {
    line.edited(|command| {
        let words = &command.words;
        if words.len() > 1 && command.program() != "time" && words.iter().all(|w| is_plain(w)) {
            command.words = vec![join(words)];
        }
    })
}
