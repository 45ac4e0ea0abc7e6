//! `callward._native`: the engine, as the package in `python/` presents it.
//!
//! Doc comments on classes and methods become Python's docstrings, and `_native.pyi` types them.
#![cfg(feature = "module")]

mod audit;
mod decision;
mod error;
mod injection;
mod json;
mod monitor;
mod policy;
mod redteam;
mod reply;
mod scenario;
mod snapshot;

/// The engine behind the `callward` package.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        decision::Decision,
        injection::{Cases, Trial},
        monitor::Monitor,
        policy::Policy,
        redteam::{Environment, Episode},
        reply::Reply,
        scenario::{Library, Run},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// What the model is given in place of the result of a call that did not run.
    #[pyo3::pyfunction]
    fn blocked(reason: &str) -> String {
        callward_live::wording::blocked(reason)
    }

    /// What the model is given in place of a result that it must not see.
    #[pyo3::pyfunction]
    fn withheld(reason: &str) -> String {
        callward_live::wording::withheld(reason)
    }
}
