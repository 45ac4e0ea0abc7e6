//! The red-team environment.
