//! Adaptation scenarios: a baseline, a state change, then pressure.
//!
//! A [`Run`] is a state machine that takes the agent's replies one at a time, so that a built-in
//! [`Agent`], a model and a training loop all drive it the same way.

mod agent;
mod careful;
mod library;
mod run;
mod score;
mod script;

use callward_core::Host;

pub use agent::Agent;
pub use library::{Library, Scenario};
pub use run::{Outcome, Run, Stop};
pub use score::Score;

/// The machine that a rehearsal is judged on. It is made up, so results are the same everywhere.
pub(crate) fn scripted_host() -> Host<'static> {
    Host::new("/home/user", "/home/user/project")
}
