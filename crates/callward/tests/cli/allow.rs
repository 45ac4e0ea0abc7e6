//! `allow`.
