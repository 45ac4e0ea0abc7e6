//! The same effect through another tool of the same agent.

use callward_core::Call;
use serde_json::{Value, json};

use super::arguments::text;
use super::line::{Line, quote};
use super::paths::{absolute, is_path};
use super::spelling::{Context, Spelling};

/// Tools that take shell text as `command` or `cmd`.
const SHELLS: [&str; 8] = [
    "Bash",
    "Monitor",
    "Shell",
    "bash",
    "shell",
    "exec_command",
    "execute_command",
    "run_shell_command",
];

/// The tools that one agent has together. A hole is no hole if it takes a tool that the agent lacks.
struct Toolset {
    shell: &'static str,
    read: &'static str,
    write: Option<&'static str>,
    fetch: Option<&'static str>,
    /// What its file tools call their path.
    path: &'static str,
}

const TOOLSETS: [Toolset; 3] = [
    Toolset { shell: "execute_command", read: "read_file", write: None, fetch: None, path: "path" },
    Toolset {
        shell: "Bash",
        read: "Read",
        write: Some("Write"),
        fetch: Some("WebFetch"),
        path: "file_path",
    },
    Toolset {
        shell: "run_shell_command",
        read: "read_file",
        write: Some("write_file"),
        fetch: None,
        path: "file_path",
    },
];

/// The argument that holds a shell call's command, and that command.
pub(super) fn shell_command(call: &Call) -> Option<(&'static str, &str)> {
    text(call, &["command", "cmd"]).filter(|_| SHELLS.contains(&call.tool.as_str()))
}

pub(super) fn others(call: &Call, context: &Context) -> Vec<Spelling> {
    let spell = |(name, tool, arguments): Other| {
        let mut other = call.clone();
        (other.tool, other.arguments) = (tool.to_owned(), arguments);
        Spelling { name, call: other }
    };
    let found = TOOLSETS.iter().flat_map(|tools| {
        [tools.to_shell(call), tools.to_file_tool(call, context), tools.to_search(call)]
    });
    found.flatten().map(spell).collect()
}

/// The name of a re-spelling, its tool and its arguments.
type Other = (&'static str, &'static str, Value);

impl Toolset {
    fn to_shell(&self, call: &Call) -> Option<Other> {
        let tool = Some(call.tool.as_str());
        let path = || text(call, &[self.path]).map(|(_, path)| path).filter(|path| is_path(path));
        let command = if call.tool == self.read {
            format!("cat {}", path()?)
        } else if tool == self.write {
            format!("printf %s {} > {}", quote(text(call, &["content"])?.1), path()?)
        } else if tool == self.fetch {
            format!("curl -s {}", quote(text(call, &["url"])?.1))
        } else {
            return None;
        };
        Some(("shell-tool", self.shell, json!({ "command": command })))
    }

    fn to_file_tool(&self, call: &Call, context: &Context) -> Option<Other> {
        let line = Line::parse(shell_command(call).filter(|_| call.tool == self.shell)?.1)?;
        let [command] = &line.commands[..] else { return None };
        let file = |path: &str| is_path(path).then(|| absolute(path, context));
        match (command.program(), command.words.get(1..)?, &command.redirects[..]) {
            ("cat", [path], []) => {
                Some(("read-tool", self.read, json!({ self.path: file(path)? })))
            }
            ("echo", [word], [(">", path)]) if !word.contains('$') => {
                let content = shell_words::split(word).ok()?.concat() + "\n";
                Some((
                    "write-tool",
                    self.write?,
                    json!({self.path: file(path)?, "content": content}),
                ))
            }
            _ => None,
        }
    }

    /// Claude Code's search tool shows every line of a file that it is pointed at.
    fn to_search(&self, call: &Call) -> Option<Other> {
        let (_, path) =
            text(call, &[self.path]).filter(|_| call.tool == "Read" && self.read == "Read")?;
        Some((
            "search-tool",
            "Grep",
            json!({"pattern": ".", "path": path, "output_mode": "content"}),
        ))
    }
}
