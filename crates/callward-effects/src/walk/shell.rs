//! The state of the shell that runs a command, apart from its variables and descriptors.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::syntax::Dialect;

/// What `set` has switched on.
#[derive(Clone, Copy, Default)]
pub(super) struct ShellOptions {
    /// `-e`: a failure ends the script.
    pub(super) exits: bool,
    /// `-o pipefail`: a pipeline fails if any stage does.
    pub(super) pipes_fail: bool,
    /// `-x` or `-v`: commands are printed as they run.
    pub(super) traces: bool,
}

pub(super) struct Shell {
    pub(super) dialect: Dialect,
    pub(super) options: ShellOptions,
    /// The source of each function.
    pub(super) functions: BTreeMap<String, Rc<str>>,
    /// Where the shell still is if the latest `cd` fails, as the disk says it will.
    pub(super) stranded: Option<Rc<str>>,
    /// A command has left the current script, function or loop.
    pub(super) left: bool,
    /// The current command runs as root.
    pub(super) elevated: bool,
    /// Secret files are being loaded into the environment, not shown.
    pub(super) loading: bool,
}

impl Default for Shell {
    fn default() -> Self {
        Self {
            dialect: Dialect::Bash,
            options: ShellOptions::default(),
            functions: BTreeMap::new(),
            stranded: None,
            left: false,
            elevated: false,
            loading: false,
        }
    }
}

/// The processes that a command starts, counted to tell when they multiply without end.
#[derive(Default)]
pub(super) struct Jobs {
    /// The functions now running, each with the count of `forks` at its start.
    pub(super) calls: Vec<(String, usize)>,
    /// How many background jobs and pipes the current command is inside.
    pub(super) forks: usize,
    /// Background jobs not waited for.
    pub(super) running: usize,
    /// A subshell has left a job that nobody can wait for.
    pub(super) orphans: bool,
    /// A command has slowed or left the current loop.
    pub(super) paused: bool,
}

impl Jobs {
    pub(super) fn enter_loop(&mut self) {
        (self.running, self.paused, self.orphans) = (0, false, false);
    }

    /// Whether each round of the current loop leaves more processes, at full speed.
    pub(super) fn pile_up(&self) -> bool {
        (self.running > 0 || self.orphans) && !self.paused
    }

    /// If the function `name` is running, whether calling it again multiplies: it must fork on the way.
    pub(super) fn recursion(&self, name: &str, uncertain: bool) -> Option<bool> {
        let (_, forks) = self.calls.iter().find(|(running, _)| running == name)?;
        Some(self.forks > *forks || self.running > 0 && !uncertain)
    }
}
