//! Imported policies.
