//! `init`, `test`, `trust` and policy errors.
