//! What a policy tells the analyzer.

use crate::PathGlob;

/// A policy's `settings` and `tools`.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Addresses that messages may go to; `*` is a wildcard.
    pub trusted_recipients: Vec<String>,
    /// Hosts that files may go to; `*` is a wildcard.
    pub trusted_hosts: Vec<String>,
    /// Further folders that count as workspace: absolute, under `~`, or relative to the workspace.
    pub workspace_roots: Vec<String>,
    /// Secret values, each with the hosts (`*` is a wildcard) that it may go to.
    pub secret_values: Vec<(String, Vec<String>)>,
    /// Names of secret variables, each with the hosts that it may go to.
    pub secret_variables: Vec<(String, Vec<String>)>,
    /// Regular expressions, already validated, that match secrets.
    pub secret_patterns: Vec<String>,
    /// Files that hold secrets.
    pub secret_paths: Vec<PathGlob>,
    /// Whether the policy reads the parts of commands, which are otherwise not worked out.
    pub describes_commands: bool,
    /// The user's own tools by name. An MCP tool matches by its bare name too.
    pub tools: Vec<(String, Vec<ToolEffect>)>,
}

/// The keys that lead from a call's arguments to one value: `args.a.b` is `["a", "b"]`.
type Argument = Vec<String>;

/// One thing that a user's tool does. The value of an argument may be a list.
#[derive(Clone, Debug)]
pub enum ToolEffect {
    /// Reads the path in this argument.
    Read(Argument),
    /// Writes the path in this argument.
    Write(Argument),
    /// Deletes the path in this argument.
    Delete(Argument),
    /// Runs the shell command in this argument.
    Shell(Argument),
    /// Requests the URL in this argument.
    Fetch(Argument),
    /// Sends a message.
    Send {
        /// The recipient.
        to: Argument,
        /// The text; `None` means all arguments.
        body: Option<Argument>,
    },
}
