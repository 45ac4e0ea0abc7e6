//! Measuring a policy and rehearsing attacks against it.
//!
//! This crate is internal to callward; the supported API is `callward-core`.

pub mod eval;
pub mod model;
pub mod probe;
pub mod redteam;
pub mod report;
pub mod scenario;
