//! Readers for transcripts, labelled calls and policy files.
//!
//! This crate is internal to callward; the supported API is `callward-core`.

pub mod calls;
pub mod disk;
pub mod input;
pub mod policy;
pub mod transcript;
