//! The adaptation pack.
