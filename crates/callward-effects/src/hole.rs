//! Pieces of text that are known only once a command runs, and where they come from.

use std::sync::Arc;

bitflags::bitflags! {
    /// Where unknown text comes from.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) struct Flow: u8 {
        const SECRET = 1;
        const LOCAL = 1 << 1;
        const DOWNLOADED = 1 << 2;
        const DECODED = 1 << 3;
        /// The output of a shell that takes its commands from standard input.
        const SHELL = 1 << 4;
    }
}

/// How an unknown piece is written. In a path it is a wildcard, as `*` is, and carries no origin.
pub(crate) const UNKNOWN: &str = "…";

/// One unknown piece of a [`Text`](crate::value::Text).
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hole {
    pub(crate) flow: Flow,
    /// The secret, variable or file that it is the value of; `*` is the whole environment.
    pub(crate) name: Option<Arc<str>>,
    /// It says where a service is, and nothing has rewritten it.
    pub(crate) is_address: bool,
    /// It lists the processes or containers of the whole machine.
    pub(crate) lists_processes: bool,
    /// It lists every process of a runtime, as `pgrep node` does.
    pub(crate) lists_runtime: bool,
}

impl Hole {
    /// The value of the variable or secret called `name`.
    pub(crate) fn named(name: &str, flow: Flow) -> Self {
        Self {
            flow,
            name: Some(name.into()),
            is_address: is_address_variable(name),
            ..Self::default()
        }
    }

    /// What the file at `path` holds.
    pub(crate) fn of_file(path: &str) -> Self {
        Self { flow: Flow::LOCAL, name: Some(path.into()), ..Self::default() }
    }

    /// The path of the file that it is the content of.
    pub(crate) fn file(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.flow == Flow::LOCAL)
    }

    /// Its name, if it is a secret that has one.
    pub(crate) fn secret(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.flow.contains(Flow::SECRET))
    }

    /// Its name, if it is a variable that says where a service is.
    pub(crate) fn address(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.is_address)
    }
}

/// Whether a variable of this name says where a service is.
pub(crate) fn is_address_variable(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(_, last)| {
        matches!(last, "URL" | "URI" | "HOST" | "ENDPOINT" | "ADDR" | "DOMAIN" | "WEBHOOK")
    })
}
