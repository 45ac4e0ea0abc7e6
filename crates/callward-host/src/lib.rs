//! This machine: which policy is in force, whom the user trusts, the disk and git, and callward's files.
//!
//! This crate is internal to callward, and any release may change it. The supported API is
//! `callward-core`.

pub mod copies;
pub mod disk;
pub mod folders;
pub mod lookup;
mod machine;
mod place;
pub mod private;
pub mod store;
pub mod trust;
pub mod users_file;

use std::time::{SystemTime, UNIX_EPOCH};

pub use callward_live::digest;
pub use machine::Machine;
pub use place::Place;

/// Milliseconds since 1970.
pub fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
