//! The conversation store.
