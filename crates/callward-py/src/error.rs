//! The exceptions of `callward._errors`.

use pyo3::prelude::*;

pyo3::import_exception!(callward._errors, InputError);
pyo3::import_exception!(callward._errors, PolicyError);

/// An `InputError` that says `cause`.
pub(crate) fn bad_input(cause: impl ToString) -> PyErr {
    InputError::new_err(cause.to_string())
}

/// A `PolicyError` that says `cause`.
pub(crate) fn bad_policy(cause: impl ToString) -> PyErr {
    PolicyError::new_err(cause.to_string())
}
