//! Carrying out what the program table says.
//!
//! `roles` acts on the role of each argument. The few programs whose arguments are a language of
//! their own have code here too.

mod builtin;
mod copy;
mod each;
mod embedded;
mod git;
mod patch;
mod print;
mod query;
mod resource;
mod roles;
mod search;
mod start;
mod stream;
mod task;
mod worded;
mod wrapper;

pub(super) use embedded::{is_narrow_pattern, run_quoted_commands};
pub(super) use git::Repository;
pub(super) use roles::has_only_options;
