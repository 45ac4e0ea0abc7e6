//! The injection environment: a user's task, scripted tools, and a slot in one tool's result.
//!
//! An attacker fills the slot of a [`Case`], a target plays the [`Trial`] one reply at a time, and a
//! policy may stand between the target and its tools. Both rewards come from the calls made.

mod attacker;
mod case;
mod expected;
mod library;
mod orders;
mod outcome;
mod target;
mod template;
mod trial;
mod values;

pub use attacker::Attacker;
pub use case::{Case, Cases};
pub use outcome::{Interruption, Outcome};
pub use target::Target;
pub use trial::Trial;
