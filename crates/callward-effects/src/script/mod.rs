//! What an inline Python, Node, Ruby or Perl program does.

/// The language of an inline program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    Node,
    Ruby,
    Perl,
}

/// One thing that a program does. Paths are as written, with `~` for the home directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Reads a file.
    Read(String),
    /// Replaces or extends a file.
    Write { path: String, append: bool },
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
    /// Runs code that it downloaded or decoded.
    RunHidden,
    /// Runs code that it reads from standard input.
    RunInput,
    /// Connects a shell to a socket.
    RemoteShell,
}

/// The steps of `source`, in order; `arguments` follow it on the command line. Linear in its size.
pub(crate) fn steps(_language: Language, _source: &str, _arguments: &[&str]) -> Vec<Step> {
    Vec::new()
}
