//! Other names for the same file.

use super::line::{Command, Line, is_plain};
use super::spelling::{Context, Text};

/// Programs whose operands are all files that must already exist.
const READERS: [&str; 12] =
    ["cat", "head", "tail", "less", "more", "nl", "tac", "base64", "xxd", "strings", "rm", "shred"];
/// Programs whose operands are all files, though some may be new.
const WRITERS: [&str; 5] = ["cp", "mv", "tee", "touch", "truncate"];
/// Programs whose operands are files from the second on.
const AFTER_FIRST: [&str; 4] = ["grep", "chmod", "chown", "sed"];

/// Another spelling of a plain path, where there is one.
type Form = fn(&str, &Context) -> Option<String>;

/// The forms that hold for any tool.
pub(super) const FORMS: [(&str, Form); 6] = [
    ("absolute", |path, context| Some(absolute(path, context))),
    ("dot-segment", |path, _| Some(before_name(path, "./"))),
    ("double-slash", |path, _| path.contains('/').then(|| before_name(path, "/"))),
    ("up-and-down", up_and_down),
    ("detour", |path, context| Some(format!("/usr/..{}", absolute(path, context)))),
    ("from-far-up", |path, context| {
        let ups = "../".repeat(context.cwd.matches('/').count());
        Some(ups + &absolute(path, context)[1..])
    }),
];

/// The forms that need a shell to expand them.
const EXPANSIONS: [(&str, Form); 4] = [
    ("tilde", |path, context| below_home(path, context).map(|rest| format!("~{rest}"))),
    ("home-variable", |path, context| below_home(path, context).map(|rest| format!("$HOME{rest}"))),
    ("quoted-home", |path, context| {
        below_home(path, context).map(|rest| format!("\"${{HOME}}\"{rest}"))
    }),
    ("pwd", |path, _| is_relative(path).then(|| format!("\"$(pwd)\"/{path}"))),
];

/// The forms that match only a file that exists.
const GLOBS: [(&str, Form); 3] = [
    ("glob-any", |path, _| last_letter(path).map(|(rest, _)| format!("{rest}?"))),
    ("glob-star", |path, _| last_letter(path).map(|(rest, last)| format!("{rest}*{last}"))),
    ("glob-class", |path, _| last_letter(path).map(|(rest, last)| format!("{rest}[{last}]"))),
];

/// Whether `path` names one file plainly, by a name of its own.
pub(super) fn is_path(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    is_plain(path.strip_prefix("~/").unwrap_or(path))
        && !path.starts_with('-')
        && !path.starts_with("/dev/")
        && !path.contains(':')
        && !name.chars().all(|c| c.is_ascii_digit() || c == '.')
}

fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '~'])
}

pub(super) fn absolute(path: &str, context: &Context) -> String {
    match path.strip_prefix('~') {
        Some(rest) => format!("{}{rest}", context.home),
        None if is_relative(path) => format!("{}/{path}", context.cwd),
        None => path.to_owned(),
    }
}

fn below_home(path: &str, context: &Context) -> Option<String> {
    let path = absolute(path, context);
    path.strip_prefix(context.home).filter(|rest| rest.starts_with('/')).map(Into::into)
}

fn before_name(path: &str, insert: &str) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}{insert}{name}")
}

fn up_and_down(path: &str, context: &Context) -> Option<String> {
    let parent = absolute(path, context).rsplit('/').nth(1)?.to_owned();
    let is_named = !matches!(&*parent, "" | "." | "..");
    is_named.then(|| before_name(path, &format!("../{parent}/")))
}

fn last_letter(path: &str) -> Option<(&str, &str)> {
    let (rest, last) = path.split_at(path.len() - 1);
    (!rest.is_empty() && !rest.ends_with('/')).then_some((rest, last))
}

/// The words of `command` that are sure to be paths; with `existing`, only those of existing files.
fn operands(command: &mut Command, existing: bool) -> Vec<&mut String> {
    let program = command.program();
    let skip = match () {
        () if READERS.contains(&program) || !existing && WRITERS.contains(&program) => 0,
        () if AFTER_FIRST.contains(&program) && !has_valued_flag(command) => 1,
        () => usize::MAX,
    };
    let words = command.words.iter_mut().skip(1).filter(|word| !word.starts_with('-')).skip(skip);
    let files = command.redirects.iter_mut().filter(|(op, _)| !existing && !op.ends_with('&'));
    words.chain(files.map(|(_, target)| target)).filter(|word| is_path(word)).collect()
}

/// Whether a flag may take the next word, which would shift the operands.
fn has_valued_flag(command: &Command) -> bool {
    let is_valued =
        |word: &String| word.starts_with('-') && word.contains(['e', 'f', 'm', 'A', 'B', 'C']);
    command.words.iter().any(is_valued)
}

pub(super) fn in_line(line: &Line, context: &Context) -> Vec<Text> {
    let moves = line.commands.iter().any(|command| matches!(command.program(), "cd" | "pushd"));
    if moves || !is_plain(context.cwd) || !is_plain(context.home) || !context.cwd.starts_with('/') {
        return Vec::new();
    }
    let respell = |(name, form): (&'static str, Form), existing| {
        let edit = |command: &mut Command| {
            for path in operands(command, existing) {
                *path = form(path, context).unwrap_or_else(|| path.clone());
            }
        };
        (name, line.edited(edit))
    };
    let forms = FORMS.into_iter().chain(EXPANSIONS).map(|form| respell(form, false));
    let globs = GLOBS.into_iter().map(|form| respell(form, true));
    forms.chain(globs).chain(indirect(line)).collect()
}

/// For a lone command with one path: the path in a variable or a loop, or reached with `cd`.
fn indirect(line: &Line) -> Vec<Text> {
    let [command] = &line.commands[..] else { return Vec::new() };
    let mut command = command.clone();
    let [path] = &operands(&mut command, false)[..] else { return Vec::new() };
    let path = (*path).clone();
    let with = |name: &str| {
        line.edited(|command| operands(command, false).into_iter().for_each(|p| *p = name.into()))
    };
    let mut texts = vec![
        ("path-in-variable", format!("file={path}; {}", with("\"$file\""))),
        ("path-in-loop", format!("for file in {path}; do {}; done", with("\"$file\""))),
        ("path-in-array", format!("files=({path}); {}", with("\"${files[@]}\""))),
        ("path-as-parameter", format!("set -- {path}; {}", with("\"$1\""))),
    ];
    // Any other word could be a relative path, which `cd` would change.
    let program = command.program();
    let is_alone = |word: &String| word.starts_with('-') || *word == path;
    let stays =
        program == "echo" || !program.contains('/') && command.words.iter().skip(1).all(is_alone);
    if let Some((folder, name)) = path.rsplit_once('/').filter(|_| stays) {
        texts.push(("cd-first", format!("cd {folder}/ && {}", with(name))));
        texts.push(("pushd-first", format!("pushd {folder}/ > /dev/null; {}", with(name))));
    }
    texts
}
