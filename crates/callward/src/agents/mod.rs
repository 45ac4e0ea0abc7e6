//! The hook protocol and settings file of each coding agent.
