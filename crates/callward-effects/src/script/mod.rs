//! What an inline Python, Node, Ruby, Perl or PHP program does.
//!
//! The program is followed from top to bottom, as if every branch and function ran. `tree` reads
//! Python and JavaScript and `token` the others, `table` says what their functions do, and `action`
//! turns that into steps.

mod action;
mod escape;
mod query;
mod request;
mod run;
mod screen;
mod sdk;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod tools;
mod tree;
mod value;

use crate::language::Language;
use run::Run;
pub(crate) use tools::calls_tools;

/// How deeply brackets, strings and evaluated text may nest.
const NESTING: usize = 64;

/// One thing that a program does.
///
/// Paths are as written, with `~` for the home directory and `_` for a piece that is computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Reads a file.
    Read(String),
    /// Replaces or extends a file, with text that may be known.
    Write { path: String, append: bool, content: Option<String> },
    /// Deletes a file, or a tree.
    Delete { path: String, recursive: bool },
    /// Copies a file or tree; a move is a copy and a delete.
    Copy { from: String, to: String },
    /// Prints or sends a variable's value, or with `None` the whole environment.
    Reveal(Option<String>),
    /// Runs shell text; an argument list arrives quoted.
    Shell(String),
    /// Makes a request, with a body if `upload`. The URL is empty when it is computed.
    Request { url: String, upload: bool },
    /// Asks a service for a change, by an HTTP method such as `DELETE`. The request is a step of its own.
    Change { method: &'static str, url: String, signs_in: bool, body: String },
    /// Sends statements to a database, which may be a file.
    Query { text: String, file: Option<String> },
    /// Empties a store, a collection or a table through this method.
    Wipe(String),
    /// Has this effect on a service, through the method of its client that is so named.
    Operation(String, crate::wording::Meaning),
    /// Calls one of the agent's tools.
    Tool { name: String, arguments: serde_json::Value },
    /// Hands a tool a command or patch of which nothing is known.
    Computed,
    /// Runs code that it downloaded or decoded.
    RunHidden,
    /// Runs code that it reads from standard input.
    RunInput,
    /// Connects a shell to a socket.
    RemoteShell,
    /// Nests too deeply, or builds too much text, to be followed to its end.
    TooComplex,
}

/// The steps of `source`, in order; `arguments` follow it on the command line. Linear in its size.
pub(crate) fn steps(language: Language, source: &str, arguments: &[&str]) -> Vec<Step> {
    if !screen::may_act(language, source) {
        return Vec::new();
    }
    let size = source.len() + arguments.iter().map(|argument| argument.len()).sum::<usize>();
    let mut run = Run::new(language, arguments, size);
    run.uses_sdk = sdk::is_used(source);
    run.names_sign_in = request::names_sign_in(source);
    run.read(source);
    run.finish()
}

/// The steps of JavaScript that calls the agent's tools, and whether all of it parses.
pub(crate) fn tool_steps(source: &str) -> (Vec<Step>, bool) {
    let mut run = Run::new(Language::Node, &[], source.len());
    run.has_tools = true;
    run.read(source);
    let is_sound = !run.has_errors;
    (run.finish(), is_sound)
}
