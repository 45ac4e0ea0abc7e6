//! What an inline Python, Node, Ruby, Perl or PHP program does.
//!
//! The program is read once from top to bottom, as if every branch and function ran. `token` and
//! `quote` split it, `reader` and `expression` follow its values, `table` says what its functions
//! do, and `action` turns that into steps.

mod action;
mod binding;
mod expression;
mod quote;
mod reader;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod value;

/// How deeply brackets, strings and evaluated text may nest.
const NESTING: usize = 64;

/// The language of an inline program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    /// Also Deno and Bun.
    Node,
    Ruby,
    Perl,
    Php,
}

/// One thing that a program does.
///
/// Paths are as written, with `~` for the home directory and `_` for a piece that is computed.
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
    /// Nests too deeply, or builds too much text, to be followed to its end.
    TooComplex,
}

/// The steps of `source`, in order; `arguments` follow it on the command line. Linear in its size.
pub(crate) fn steps(language: Language, source: &str, arguments: &[&str]) -> Vec<Step> {
    let size = source.len() + arguments.iter().map(|argument| argument.len()).sum::<usize>();
    let mut run = reader::Run::new(language, arguments, size);
    run.read(source);
    run.finish()
}
