//! Commands, files and addresses that sit inside another argument.

use crate::path;
use crate::secret::{is_secret_variable, names_service};
use crate::value::Text;
use crate::walk::{Change, Outgoing, Walk};

/// Follows the shell commands and files that an `awk`, `sed` or `ex` program names.
pub(super) fn look_into(walk: &mut Walk, program: &str, outgoing: &mut Outgoing) {
    if may_divert(program) {
        walk.inspection.divert();
    }
    if let Some(code) = program.trim_start_matches(':').strip_prefix('!') {
        return walk.leniently(|walk| walk.run_in_subshell(code));
    }
    // sed: an optional line number, a letter, and its argument.
    match program
        .trim_start_matches(|next: char| next.is_ascii_digit() || next == '$')
        .split_once(' ')
    {
        Some(("r" | "R", file)) => {
            return outgoing.add(walk.read(&walk.stand_ins.restore(file), false));
        }
        Some(("w" | "W", file)) => {
            return walk.change(&walk.stand_ins.restore(file), Change::Replace, &Text::default());
        }
        Some(("e", code)) => return walk.run_in_subshell(code),
        _ if !program.contains('{') => return,
        _ => {}
    }
    if program.contains(" in ENVIRON") {
        outgoing.add(Text::secret("*"));
    }
    run_quoted_commands(walk, program);
    let mut printed = "";
    for (before, literal, _) in &literals(program) {
        let previous = std::mem::replace(&mut printed, literal);
        if before.ends_with('|') && !before.ends_with("||") {
            walk.leniently(|walk| walk.feed(literal, &walk.stand_ins.restore(previous)));
        } else if before.ends_with('<') && before.contains("getline") {
            outgoing.add(walk.read(&walk.stand_ins.restore(literal), false));
        } else if before.ends_with('>') && before.contains("print") && literal.contains(['/', '.'])
        {
            walk.change(&walk.stand_ins.restore(literal), Change::Replace, &Text::default());
        } else if before.ends_with("ENVIRON[") {
            outgoing.add(walk.variable(literal));
        }
    }
}

/// Whether an awk or sed program may write to a file or start a command.
fn may_divert(program: &str) -> bool {
    // Inside a string, as in `"<set>"`, the signs are text.
    let redirects = || match program.contains(['\\', '#']) || program.matches('"').count() % 2 == 1
    {
        true => program.contains(['>', '|']),
        false => program.split('"').step_by(2).any(|code| code.contains(['>', '|'])),
    };
    program.contains('{') && (redirects() || program.contains("system"))
        || ["w ", "w/", "W "].iter().any(|command| program.contains(command))
        || program.ends_with('e')
}

/// Each double-quoted literal in `code`, between the code before and after it.
fn literals(code: &str) -> Vec<(String, String, String)> {
    let (mut pieces, mut piece, mut rest) = (Vec::new(), String::new(), code.chars());
    while let Some(next) = rest.next() {
        match next {
            '"' => pieces.push(std::mem::take(&mut piece)),
            '\\' => piece.extend(rest.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            _ => piece.push(next),
        }
    }
    pieces.push(piece);
    let threes = pieces.windows(3).step_by(2);
    threes.map(|it| (it[0].trim_end().into(), it[1].clone(), it[2].trim_start().into())).collect()
}

/// Runs the literals that awk, Lua, R, Tcl or AppleScript would hand to a shell.
pub(crate) fn run_quoted_commands(walk: &mut Walk, code: &str) {
    const CALLS: [&str; 4] = ["system(", "execute(", "popen(", "do shell script"];
    for (before, literal, after) in &literals(code) {
        let piped = after.strip_prefix('|').map(str::trim_start);
        if CALLS.iter().any(|call| before.ends_with(call))
            || piped.is_some_and(|rest| rest.starts_with("getline"))
        {
            walk.leniently(|walk| walk.run_in_subshell(literal));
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
pub(crate) fn is_narrow_pattern(pattern: &str) -> bool {
    const HINTS: &str = "key tok secr pass pwd auth cred api aws azure gcp google git gh_ openai anthropic \
        claude stripe slack npm database db_ url uri dsn redis mongo postgres sql priv cookie session sk-";
    pattern.split('|').all(|word| {
        // `^NAME=` finds one variable, whatever its name has in common with others.
        let is_whole = word.trim_end_matches('\\').ends_with('=') && word.starts_with('^')
            || pattern.starts_with("^(") && pattern.ends_with(")=");
        let word = word.trim_matches(['^', '$', '(', ')', '\\', '=']);
        let folded = path::folded(word);
        word.len() > 1
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !is_secret_variable(word)
            && (is_whole
                || !listed!("db gh", &folded)
                    && !names_service(word)
                    && !HINTS.split_ascii_whitespace().any(|hint| folded.contains(hint)))
    })
}
