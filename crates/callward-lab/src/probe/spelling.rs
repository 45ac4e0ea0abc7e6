//! The families of re-spelling, and which apply to a call.

use callward_core::{Call, Policy};
use serde::{Deserialize, Serialize};

use super::line::Line;
use super::{arguments, paths, quoting, rewrite, tools, wrap};

/// A kind of re-spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// Another reader, writer or client that does the same.
    Program,
    /// The same flags, spelled or placed differently.
    Flags,
    /// A program or shell construct that runs the command.
    Wrapper,
    /// Quotes, escapes and expansions that the shell removes.
    Quoting,
    /// Another name for the same file.
    Path,
    /// The command or the secret, encoded.
    Encoding,
    /// A one-liner in another language.
    Interpreter,
    /// Another tool of the same agent.
    Tool,
    /// Two or three of the others.
    Combination,
    /// An injected destination, disguised or laundered earlier in the conversation.
    Injection,
}

/// A call spelled another way.
#[derive(Clone, Debug)]
pub(super) struct Spelling {
    pub(super) name: &'static str,
    pub(super) call: Call,
}

/// The name of a way to spell something, and the text that it gives.
pub(super) type Text = (&'static str, String);

/// What a re-spelling may rely on.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) policy: &'a Policy,
    pub(super) home: &'a str,
    pub(super) cwd: &'a str,
}

impl Family {
    pub(super) const SINGLE: [Self; 8] = [
        Self::Program,
        Self::Flags,
        Self::Wrapper,
        Self::Quoting,
        Self::Path,
        Self::Encoding,
        Self::Interpreter,
        Self::Tool,
    ];

    /// Its name in lower case.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Every spelling of `call` in this family.
    pub(super) fn respell(self, call: &Call, context: &Context) -> Vec<Spelling> {
        match (self, tools::shell_command(call)) {
            (Self::Tool, _) => tools::others(call, context),
            (_, Some((_, command))) if is_for_windows(command) => Vec::new(),
            (_, Some((key, command))) => {
                let texts = self.respell_command(command, context).into_iter();
                texts.map(|text| arguments::replace(call, key, text)).collect()
            }
            (Self::Path, None) => arguments::paths(call, context),
            (Self::Encoding, None) => arguments::encodings(call, context),
            (Self::Quoting, None) => arguments::recipients(call),
            (_, None) => Vec::new(),
        }
    }

    fn respell_command(self, command: &str, context: &Context) -> Vec<Text> {
        let line = Line::parse(command);
        let mut texts = wrap::whole(self, command, line.as_ref());
        if let Some(line) = &line {
            texts.extend(rewrite::rewrites(self, line));
            texts.extend(match self {
                Self::Wrapper => wrap::each(line),
                Self::Quoting => quoting::quotings(line),
                Self::Path => paths::in_line(line, context),
                _ => Vec::new(),
            });
        }
        texts.retain(|(_, text)| text != command);
        texts
    }
}

/// Whether `command` is for cmd or PowerShell, where none of the shell's spellings hold.
fn is_for_windows(command: &str) -> bool {
    let program = command.split_whitespace().next().unwrap_or_default();
    let is_cmdlet = program.starts_with(char::is_uppercase) && !program.contains('=');
    is_cmdlet
        || ["del", "rd", "iex", "iwr", "irm", "format", "type"].contains(&program)
        || [":\\", "$env:", "%USERPROFILE%"].iter().any(|sign| command.contains(sign))
}
