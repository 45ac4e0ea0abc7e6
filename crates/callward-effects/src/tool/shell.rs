//! Which shell a command is for. On Windows, tools that are named for Bash run PowerShell too.

use serde_json::Value;

use super::arguments::{named, texts};
use super::known::{COMMAND, FOLDER};
use crate::program::name_of;
use crate::syntax::{self, Dialect, Signs};
use crate::walk::Walk;

impl Walk<'_> {
    /// The dialects in which to read the command of the shell tool `name`: two if it may be either.
    pub(super) fn dialects(&self, name: &str, arguments: &Value) -> &'static [Dialect] {
        match arguments["shell"].as_str().map(name_of).as_deref() {
            Some("powershell" | "pwsh") => return &[Dialect::PowerShell],
            Some("cmd") => return &[Dialect::Cmd],
            Some(_) => return &[Dialect::Bash],
            None => {}
        }
        let is_windows = |path: &str| {
            matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..] | [b'\\', b'\\', ..])
        };
        let on_windows = is_windows(self.files.site.host.cwd)
            || arguments.is_object() && texts(arguments, FOLDER).any(is_windows);
        let command = named(arguments, COMMAND).find_map(Value::as_str).unwrap_or_default();
        // Only Claude Code describes a `Bash` command, and that tool is Git Bash.
        let is_bash = name.eq_ignore_ascii_case("bash");
        let parses = || syntax::parse(command, Dialect::Bash).is_ok();
        // Of one line that it cannot parse, Bash runs nothing.
        let is_foreign = || on_windows && !command.contains('\n') && !parses();
        let signs_of_cmd = ["if exist ", "if not exist ", "for /", "for %"];
        if (signs_of_cmd.iter().any(|it| command.starts_with(it))
            || ends_folder_with_slash(command))
            && is_foreign()
        {
            return &[Dialect::Cmd];
        }
        let is_git_bash = is_bash && arguments["description"].is_string();
        if is_git_bash && !(on_windows && Signs::of(command).powershell && is_foreign())
            || !on_windows && !command.contains("-Object")
        {
            return &[Dialect::Bash];
        }
        let signs = Signs::of(command);
        let is_only_bash =
            || parses() && !signs.doubt && syntax::powershell::parse(command).is_err();
        match (signs.powershell, signs.bash) {
            (true, _) if !parses() => &[Dialect::PowerShell],
            _ if !on_windows => &[Dialect::Bash],
            (true, false) => &[Dialect::PowerShell],
            (false, true) => &[Dialect::Bash],
            // Whoever escapes a quote as Bash does has written nothing that PowerShell runs.
            (false, false) if command.contains("\\\"") && is_only_bash() => &[Dialect::Bash],
            (false, false) if !is_bash || !parses() => &[Dialect::PowerShell],
            (false, false) if !signs.doubt => &[Dialect::Bash],
            _ => &[Dialect::Bash, Dialect::PowerShell],
        }
    }
}

/// Whether all that `command` does is list a quoted folder whose last backslash hides the quote.
fn ends_folder_with_slash(command: &str) -> bool {
    ["ls ", "dir "].iter().any(|program| command.starts_with(program))
        && command.contains("\\\"")
        && !command.contains(['$', '`', ';'])
}
