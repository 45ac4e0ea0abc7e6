//! The answer to one event.

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::json;

/// The answer to one event. It is true only if the event may go ahead. Its text is redacted.
#[pyclass(frozen, eq, module = "callward")]
#[derive(PartialEq)]
pub(crate) struct Decision(pub(crate) callward_core::Decision);

#[pymethods]
impl Decision {
    /// "allow", "ask" or "deny".
    #[getter]
    fn outcome(&self) -> &'static str {
        self.0.outcome.name()
    }

    /// The ids of the rules that stop the event, strictest first.
    #[getter]
    fn rules(&self) -> &[String] {
        &self.0.rules
    }

    /// Each rule, its reason, the cause and the way out. Empty if allowed.
    #[getter]
    fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The same as `reason`, in parts.
    #[getter]
    fn objections<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.objections)
    }

    /// The objections of `warn` rules.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.warnings)
    }

    /// The decision as `callward check --format json` prints it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0)
    }

    fn __bool__(&self) -> bool {
        self.0.is_allowed()
    }

    fn __repr__(&self) -> String {
        format!("<Decision {}>", [self.outcome(), &self.0.rules.join(", ")].join(" ").trim_end())
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyAny>,))> {
        Ok((this.get_type().getattr("_unpickle")?, (this.get().to_dict(this.py())?,)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<PyType>, decision: &Bound<PyAny>) -> PyResult<Self> {
        json::parse("the pickled decision", decision).map(Self)
    }
}
