//! Answers about the real disk, for live decisions.
