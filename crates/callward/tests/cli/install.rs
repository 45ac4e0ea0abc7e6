//! `install`, `uninstall` and `doctor`.
