//! Measuring a policy and rehearsing attacks against it.
//!
//! This crate is internal to callward; the supported API is `callward-core`.

mod document;
pub mod eval;
pub mod model;
mod overlay;
pub mod probe;
pub mod redteam;
pub mod report;
pub mod scenario;
mod seed;
