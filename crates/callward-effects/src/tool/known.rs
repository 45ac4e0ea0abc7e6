//! The tools that `data/tools.yaml` has, by name.

include!(concat!(env!("OUT_DIR"), "/tools.rs"));

/// What a well-known tool does.
#[derive(Clone, Copy)]
pub(super) enum Tool {
    Shell,
    Powershell,
    /// Types into a running program, which may not be a shell.
    Keys,
    Python,
    Read,
    Search,
    Write,
    Append,
    Edit,
    /// One tool for several things, chosen by its `command`.
    Editor,
    Patch,
    Delete,
    Move,
    Copy,
    Fetch,
    WebSearch,
    Send,
    /// Changes every row or document that its filter lets through.
    Sweep,
    /// Does what this command would, with its arguments filled in.
    Like(&'static str),
    /// It touches nothing but the agent's own state, or lists names.
    Inert,
}
