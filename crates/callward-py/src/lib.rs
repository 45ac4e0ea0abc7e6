//! `callward._native`: the engine, as the package in `python/` presents it.
//!
//! Doc comments on classes and methods become Python's docstrings, and `_native.pyi` types them.
#![cfg(feature = "module")]

mod audit;
mod decision;
mod error;
mod json;
mod monitor;
mod place;
mod policy;
mod redteam;
mod scenario;
mod snapshot;

/// The engine behind the `callward` package.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        decision::Decision,
        monitor::Monitor,
        policy::Policy,
        redteam::{Environment, Episode},
        scenario::{Library, Run},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
