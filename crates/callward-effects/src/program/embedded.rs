//! Commands, files and addresses that sit inside another argument.

use crate::path::{self, listed};
use crate::secret::is_secret_variable;
use crate::walk::{Change, Outgoing, Walk};

/// Follows the shell commands and files that an `awk` or `sed` program names.
pub(super) fn look_into(walk: &mut Walk, program: &str, outgoing: &mut Outgoing) {
    // sed: an optional line number, a letter, and its argument.
    match program
        .trim_start_matches(|next: char| next.is_ascii_digit() || next == '$')
        .split_once(' ')
    {
        Some(("r" | "R", file)) => return outgoing.add(walk.read(file, false)),
        Some(("w" | "W", file)) => return walk.change(file, Change::Replace, ""),
        Some(("e", code)) => return walk.run_in_subshell(code),
        _ if !program.contains('{') => return,
        _ => {}
    }
    if program.contains(" in ENVIRON") {
        outgoing.add(walk.secret_named("*"));
    }
    let pieces: Vec<_> = program.split('"').collect();
    for at in (1..pieces.len().saturating_sub(1)).step_by(2) {
        let (before, literal, after) =
            (pieces[at - 1].trim_end(), pieces[at], pieces[at + 1].trim_start());
        if before.ends_with("system(")
            || after.strip_prefix('|').is_some_and(|rest| rest.trim_start().starts_with("getline"))
        {
            walk.leniently(|walk| walk.run_in_subshell(literal));
        } else if before.ends_with('<') && before.contains("getline") {
            outgoing.add(walk.read(literal, false));
        } else if before.ends_with('>') && before.contains("print") && literal.contains(['/', '.'])
        {
            walk.change(literal, Change::Replace, "");
        } else if before.ends_with("ENVIRON[") {
            outgoing.add(walk.variable(literal).into_owned());
        }
    }
}

/// The command that a `key=value` setting of git or ssh would run.
pub(super) fn command_in_setting(setting: &str) -> Option<String> {
    let (key, value) = setting.split_once(['=', ' '])?;
    let key = path::folded(key);
    match value.strip_prefix('!') {
        Some(code) => Some(code.to_owned()),
        None if key.starts_with("alias.") => Some(format!("git {value}")),
        None => ["command", "pager", "editor", "fsmonitor", "external"]
            .iter()
            .any(|end| key.ends_with(end))
            .then(|| value.to_owned()),
    }
}

/// Whether a package is named by its address rather than taken from a registry.
pub(super) fn is_remote_package(package: &str) -> bool {
    let remote = ["http://", "https://", "ssh://", "git://", "github:", "git@"];
    remote.iter().any(|scheme| package.contains(scheme)) && !package.contains("://localhost")
}

/// Whether a search for `pattern` picks out only variables that are not secret, as `grep PATH` does.
pub(super) fn is_narrow_pattern(pattern: &str) -> bool {
    const HINTS: &str = "key tok secr pass pwd auth cred api aws azure gcp google git gh_ openai anthropic \
        claude stripe slack npm database db_ url uri dsn redis mongo postgres sql priv cookie session sk-";
    pattern.split('|').all(|word| {
        let word = word.trim_matches(['^', '$', '(', ')', '\\', '=']);
        let folded = path::folded(word);
        word.len() > 1
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !is_secret_variable(word)
            && !listed("db gh", &folded)
            && !HINTS.split_ascii_whitespace().any(|hint| folded.contains(hint))
    })
}
