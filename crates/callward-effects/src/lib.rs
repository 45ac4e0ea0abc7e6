//! Turns a tool call into the effects it would have, and finds secrets and personal data in text.
//!
//! This crate does no I/O and reads no clock: the caller describes the machine in a [`Host`].
//! It is internal to callward; the supported API is `callward-core`.

mod analyzer;
mod effect;
mod glob;
mod hole;
mod host;
mod memory;
mod path;
mod program;
mod script;
pub mod secret;
mod settings;
mod syntax;
#[cfg(test)]
mod testing;
pub mod text;
mod tool;
mod walk;

pub use analyzer::{Analysis, Analyzer};
pub use effect::{Attribute, Effect, Field, Kind};
pub use host::{Disk, Host, PathGlob};
pub use memory::{Marks, Memory};
pub use settings::{Settings, ToolEffect};
