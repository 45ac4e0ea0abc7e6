//! `redteam probe`.
