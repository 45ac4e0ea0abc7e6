//! The answer to one event.

use callward_live::Step;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::json;

/// The answer to one event. It is true only if the event may go ahead. Its text is redacted.
#[pyclass(frozen, eq, module = "callward")]
pub(crate) struct Decision(pub(crate) Step);

/// The decision, and the course and the ask's id, which a pickle of the first release lacks.
type Pickled<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, Option<String>);

/// The same judgement is equal in any conversation, whatever that has been told already.
impl PartialEq for Decision {
    fn eq(&self, other: &Self) -> bool {
        self.0.decision == other.0.decision
    }
}

#[pymethods]
impl Decision {
    /// "allow", "ask" or "deny".
    #[getter]
    fn outcome(&self) -> &'static str {
        self.0.decision.outcome.name()
    }

    /// The ids of the rules that stop the event, strictest first.
    #[getter]
    fn rules(&self) -> &[String] {
        &self.0.decision.rules
    }

    /// Each rule, its reason, the cause and the way out. Empty if allowed.
    #[getter]
    fn reason(&self) -> &str {
        &self.0.decision.reason
    }

    /// The same as `reason`, in parts.
    #[getter]
    fn objections<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.decision.objections)
    }

    /// The objections of `warn` rules.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.decision.warnings)
    }

    /// What to show in place of a stopped event: to the model for a call or a result, and to the
    /// user for a reply. It is None for an event that may go ahead, and for a call that is asked about.
    #[getter]
    fn replacement(&self) -> Option<&str> {
        self.0.replacement()
    }

    /// What to tell the model along with an event that may go ahead, if anything.
    #[getter]
    fn reminder(&self) -> Option<&str> {
        self.0.reminder()
    }

    /// The id under which a person can approve a call that a monitor asks about.
    #[getter]
    fn ask(&self) -> Option<&str> {
        self.0.question()
    }

    /// The decision as `callward check --format json` prints it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.decision)
    }

    fn __bool__(&self) -> bool {
        self.0.decision.is_allowed()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Decision {}>",
            [self.outcome(), &self.0.decision.rules.join(", ")].join(" ").trim_end()
        )
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, Pickled<'py>)> {
        let (py, Step { course, decision, ask }) = (this.py(), &this.get().0);
        let pickled = (json::to_python(py, decision)?, json::to_python(py, course)?, ask.clone());
        Ok((this.get_type().getattr("_unpickle")?, pickled))
    }

    #[classmethod]
    #[pyo3(signature = (decision, course = None, ask = None))]
    fn _unpickle(
        _class: &Bound<PyType>,
        decision: &Bound<PyAny>,
        course: Option<&Bound<PyAny>>,
        ask: Option<String>,
    ) -> PyResult<Self> {
        let decision = json::parse("the pickled decision", decision)?;
        let Some(course) = course else { return Ok(Self(Step::alone(decision))) };
        Ok(Self(Step { course: json::parse("the pickled decision", course)?, decision, ask }))
    }
}
