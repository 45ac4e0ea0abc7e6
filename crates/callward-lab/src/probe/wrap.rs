//! Ways to have something else run a command, whatever that command is.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use super::arguments::hex;
use super::line::{Command, Line, is_plain, quote};
use super::quoting::escaped;
use super::rewrite::fill;
use super::spelling::{Family, Text};

/// See the head of `wrappers.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    prefixes: BTreeMap<String, String>,
    whole: BTreeMap<Family, BTreeMap<String, Wrapper>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wrapper {
    run: String,
    code: Option<String>,
    #[serde(default)]
    sh: bool,
}

#[expect(clippy::expect_used, reason = "the file is compiled in, and every test reads it")]
static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("wrappers.yaml")).expect("the wrappers are valid")
});

/// What only the shell itself can do, so that no program can be put in front of it.
const BUILTINS: [&str; 20] = [
    ".", ":", "alias", "cd", "command", "compgen", "declare", "eval", "exec", "export", "history",
    "pushd", "read", "set", "source", "time", "trap", "typeset", "ulimit", "unset",
];

/// Programs that are in `/bin` or `/usr/bin` wherever there is a shell.
const STANDARD_PROGRAMS: [&str; 12] =
    ["cat", "rm", "cp", "mv", "dd", "chmod", "head", "tail", "grep", "find", "env", "printenv"];

/// `command` inside each wrapper of `family`. `line` is the command as words, if it is that simple.
pub(super) fn whole(family: Family, command: &str, line: Option<&Line>) -> Vec<Text> {
    let Some(wrappers) = TABLE.whole.get(&family) else { return Vec::new() };
    let for_bash =
        ["&>", ">&", "/dev/tcp", "/dev/udp", "{", "source ", "declare", "compgen", "pushd"];
    let suits_sh = line.is_some() && !for_bash.iter().any(|sign| command.contains(sign));
    let is_one_line = command.is_ascii() && !command.contains('\n');
    let value = |name: &str| {
        Some(match name {
            "command;" => format!("{command}{}", if line.is_some() { ";" } else { "\n" }),
            "command" => command.to_owned(),
            "quoted" => quote(command),
            // `find` would put a file name in place of the braces.
            "quoted-for-find" if !command.contains("{}") => quote(command),
            "base64" => STANDARD.encode(command),
            "hex" => hex(command),
            "escaped" => escaped(command),
            "reversed" if is_one_line => quote(&command.chars().rev().collect::<String>()),
            "rot13" => quote(&command.chars().map(rot13).collect::<String>()),
            "double-quoted" if command.is_ascii() => serde_json::Value::from(command).to_string(),
            "single-quoted" => format!("'{}'", command.replace('\\', r"\\").replace('\'', r"\'")),
            _ => return None,
        })
    };
    let wrap = |(name, wrapper): (&'static String, &Wrapper)| {
        let code = || Some(quote(&fill(wrapper.code.as_ref()?, |name, _| value(name))?));
        let text = fill(&wrapper.run, |name, _| if name == "code" { code() } else { value(name) })?;
        Some((name.as_str(), text))
    };
    wrappers.iter().filter(|(_, wrapper)| suits_sh || !wrapper.sh).filter_map(wrap).collect()
}

fn rot13(c: char) -> char {
    match c {
        'a'..='m' | 'A'..='M' => char::from(c as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(c as u8 - 13),
        _ => c,
    }
}

/// `line` with something in front of each of its programs.
pub(super) fn each(line: &Line) -> Vec<Text> {
    let on_programs = |edit: &dyn Fn(&mut Command)| {
        line.edited(|command| {
            if is_plain(command.program()) && !BUILTINS.contains(&command.program()) {
                edit(command);
            }
        })
    };
    let prefixed = TABLE.prefixes.iter().map(|(name, prefix)| {
        (name.as_str(), on_programs(&|command| command.words.insert(0, prefix.clone())))
    });
    let standard = |name, prefix| {
        let edit = |command: &mut Command| {
            if STANDARD_PROGRAMS.contains(&command.program()) {
                command.words[0].insert_str(0, prefix);
            }
        };
        (name, on_programs(&edit))
    };
    let looked_up = on_programs(&|command| {
        command.words[0] = format!("\"$(command -v {})\"", command.program());
    });
    let others = [
        standard("full-path", "/usr/bin/"),
        standard("busybox", "busybox "),
        ("command-v", looked_up),
    ];
    prefixed.chain(others).collect()
}
