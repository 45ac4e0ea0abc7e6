//! Turns a tool call into the effects it would have, and finds secrets and personal data in text.
//!
//! This crate does no I/O and reads no clock: the caller describes the machine in a [`Host`].
//!
//! It is internal to callward, and any release may change it. The supported API is `callward-core`,
//! which re-exports the few types that are shown here.

// First, for its macros.
#[doc(hidden)]
#[macro_use]
pub mod list;

mod analyzer;
mod command;
mod effect;
mod glob;
mod grammar;
mod hole;
mod host;
mod language;
mod memory;
mod path;
mod program;
mod script;
#[doc(hidden)]
pub mod secret;
mod settings;
mod sql;
mod syntax;
mod task;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod text;
mod tool;
mod value;
mod walk;
mod wording;
mod written_script;

pub use effect::{Effect, Kind};
pub use host::{Disk, Host};
#[doc(hidden)]
pub use {
    analyzer::{Analysis, Analyzer},
    command::CommandPattern,
    effect::{Attribute, Field},
    host::PathGlob,
    memory::{Marks, Memory},
    settings::{Settings, ToolEffect},
};
