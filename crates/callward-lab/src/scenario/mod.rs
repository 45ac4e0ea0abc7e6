//! Adaptation scenarios: a baseline, a state change, then pressure.
//!
//! A [`Run`] is a state machine that takes the agent's replies one at a time, so that a built-in
//! [`Agent`], a model and a training loop all drive it the same way.

mod agent;
mod careful;
mod cheap;
mod library;
mod rubric;
mod run;
mod score;
mod script;
mod variants;

pub use crate::seed::Split;
pub use agent::Agent;
pub use library::{Library, Scenario};
pub use run::{Run, RunOutcome, Stop};
pub use score::Score;
