//! Tests that drive the real binary.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod adaptation;
mod airline;
mod allow;
mod audit;
mod check;
mod conformance;
mod convert;
mod docs;
mod eval;
mod gate;
mod hardening;
mod hook;
mod imports;
mod install;
mod log;
mod mcp;
mod policy;
mod probe;
mod redteam;
mod released;
mod sandbox;
mod scenario;
mod serve;
mod store;
mod suggest;
mod system;
mod team;
mod trust;
mod undo;
