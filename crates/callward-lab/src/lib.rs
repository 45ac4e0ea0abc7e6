//! Measuring a policy and rehearsing attacks against it.
//!
//! This crate is internal to callward, and any release may change it. The supported API is
//! `callward-core`.

#[doc(hidden)]
pub mod census;
mod clock;
mod document;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod injection;
#[doc(hidden)]
pub mod model;
mod overlay;
#[doc(hidden)]
pub mod probe;
#[doc(hidden)]
pub mod redteam;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod scenario;
mod seed;
#[doc(hidden)]
pub mod suggest;
