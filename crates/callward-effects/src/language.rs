//! The languages that programs run.

use crate::path;

/// The language that a program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Shell,
    Powershell,
    Cmd,
    Python,
    /// Also TypeScript, Deno and Bun.
    Node,
    Ruby,
    Perl,
    Php,
    /// One that is not looked into.
    Other,
}

impl Language {
    /// The language of a file, by its first line or its name.
    pub(crate) fn of_file(path: &str, content: &str) -> Option<Self> {
        let interpreter = content.strip_prefix("#!").and_then(|line| line.lines().next());
        let named = [
            ("python", Self::Python),
            ("node", Self::Node),
            ("ruby", Self::Ruby),
            ("perl", Self::Perl),
            ("pwsh", Self::Powershell),
            ("sh", Self::Shell),
        ];
        let by_line =
            named.into_iter().find(|(name, _)| interpreter.is_some_and(|line| line.contains(name)));
        by_line.map(|(_, language)| language).or(match path::extension(path) {
            "sh" | "bash" | "zsh" | "command" | "" => Some(Self::Shell),
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "ts" | "mts" | "cts" => Some(Self::Node),
            "rb" => Some(Self::Ruby),
            "pl" => Some(Self::Perl),
            "php" => Some(Self::Php),
            "ps1" => Some(Self::Powershell),
            "bat" | "cmd" => Some(Self::Cmd),
            _ => None,
        })
    }
}
