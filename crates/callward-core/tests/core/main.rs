//! Tests of the public API.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod conditions;
mod errors;
mod facts;
mod hidden;
mod layers;
mod live;
mod model;
mod origins;
mod parts;
mod random;
mod reasons;
mod redaction;
mod released;
mod saved;
mod script;
mod streaming;
mod system;
