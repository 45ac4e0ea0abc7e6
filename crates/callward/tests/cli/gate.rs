//! The gate packs.
