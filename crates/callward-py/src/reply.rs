//! A reply that is shown as it arrives.

use callward_live::Step;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::decision::Decision;
use crate::error::bad_input;
use crate::json;
use crate::monitor::Monitor;

/// A reply that is streamed. Show what each `push` gives, and then what `end` gives.
#[pyclass(module = "callward")]
pub(crate) struct Reply {
    monitor: Py<Monitor>,
    arriving: Option<callward_live::Reply>,
    step: Option<Step>,
}

impl Reply {
    pub(crate) fn new(monitor: Py<Monitor>, arriving: callward_live::Reply) -> Self {
        Self { monitor, arriving: Some(arriving), step: None }
    }
}

#[pymethods]
impl Reply {
    /// Takes the next piece, and gives the text that may be shown now, which is often none.
    fn push(&mut self, text: &Bound<PyString>) -> PyResult<String> {
        let (arriving, piece) = (self.arriving.as_mut().ok_or_else(ended)?, json::text(text));
        Ok(text.py().detach(|| arriving.push(&piece)))
    }

    /// Judges the whole reply as `say` does, and gives what is still to be shown: the text that
    /// was held, or the fallback reply.
    fn end(&mut self, py: Python) -> PyResult<String> {
        let arriving = self.arriving.take().ok_or_else(ended)?;
        let end = self.monitor.get().with(py, |it, host| it.end_reply(arriving, host))?;
        self.step = Some(end.step);
        Ok(end.rest)
    }

    /// The decision on the whole reply, or None until it has ended.
    #[getter]
    fn decision(&self) -> Option<Decision> {
        self.step.clone().map(Decision)
    }
}

fn ended() -> PyErr {
    bad_input("this reply has ended: begin another with `stream`")
}
