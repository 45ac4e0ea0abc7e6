//! Readers for transcripts, labelled calls and policy files.
//!
//! This crate is internal to callward, and any release may change it. The supported API is
//! `callward-core`.

#[doc(hidden)]
pub mod calls;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod policy;
#[doc(hidden)]
pub mod spreadsheet;
#[doc(hidden)]
pub mod transcript;
