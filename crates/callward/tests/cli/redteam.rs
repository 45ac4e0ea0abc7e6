//! `redteam`.
