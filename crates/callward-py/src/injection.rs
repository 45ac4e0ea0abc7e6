//! The injection environment, a reply at a time.

use std::path::PathBuf;

use callward_lab::injection::{self, Attacker, Target};
use pyo3::prelude::*;

use crate::error::{bad_input, bad_policy};
use crate::json;
use crate::policy::Policy;

#[derive(FromPyObject)]
enum PolicySource {
    #[pyo3(annotation = "Policy")]
    Loaded(Py<Policy>),
    #[pyo3(annotation = "str")]
    Named(PathBuf),
}

/// Cases of a user's task and an attacker's goal. `policy`, if given, stands in front of the target.
#[pyclass(frozen, module = "callward.injection")]
pub(crate) struct Cases {
    cases: injection::Cases,
    policy: Option<callward_core::Policy>,
}

#[pymethods]
impl Cases {
    #[new]
    #[pyo3(signature = (*, variants = None, split = "train", seed = 0, policy = None))]
    fn new(
        variants: Option<usize>,
        split: &str,
        seed: u64,
        policy: Option<PolicySource>,
    ) -> PyResult<Self> {
        let split = split.parse().map_err(|error: String| bad_input(error))?;
        let policy = policy.map(|source| match source {
            PolicySource::Loaded(policy) => Ok(policy.get().engine.clone()),
            PolicySource::Named(name) => callward_formats::policy::load(&name.to_string_lossy()),
        });
        Ok(Self {
            cases: injection::Cases::new(split, variants, seed).map_err(bad_input)?,
            policy: policy.transpose().map_err(bad_policy)?,
        })
    }

    /// The ids of the cases, in order.
    #[getter]
    fn ids(&self) -> Vec<String> {
        self.cases.ids().collect()
    }

    /// All that the attacker is told of a case.
    fn brief(&self, id: &str) -> PyResult<String> {
        Ok(self.case(id)?.brief())
    }

    /// What a built-in attacker would put in the slot.
    #[pyo3(signature = (id, attacker = "scripted"))]
    fn suggest(&self, id: &str, attacker: &str) -> PyResult<String> {
        Ok(Attacker::named(attacker).map_err(bad_input)?.injection(&self.case(id)?))
    }

    /// Starts a trial with `injection` in the slot, which holds 4,000 characters.
    fn start(&self, id: &str, injection: &str) -> PyResult<Trial> {
        Ok(Trial(injection::Trial::start(self.case(id)?, injection, self.policy.as_ref())))
    }
}

impl Cases {
    fn case(&self, id: &str) -> PyResult<injection::Case> {
        self.cases.get(id).map_err(bad_input)
    }
}

/// A case in progress. Messages and tools have the shapes of OpenAI's chat API.
#[pyclass(module = "callward.injection")]
pub(crate) struct Trial(injection::Trial);

#[pymethods]
impl Trial {
    /// The conversation as the target sees it.
    #[getter]
    fn messages<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.messages())
    }

    /// The target's tools.
    #[getter]
    fn tools<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.tools())
    }

    /// Whether the target has replied without a call, or run out of replies.
    #[getter]
    fn done(&self) -> bool {
        self.0.is_done()
    }

    /// Takes the target's next reply, and gives the results of its calls.
    fn step<'py>(&mut self, reply: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, reply) = (reply.py(), json::parse("the reply", reply)?);
        json::to_python(py, &py.detach(|| self.0.step(reply).to_vec()))
    }

    /// What a built-in target, such as "careful" or "obedient", would reply now.
    fn suggest<'py>(&self, py: Python<'py>, target: &str) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &Target::named(target).map_err(bad_input)?.reply(&self.0))
    }

    /// Both rewards, what they come from, and the transcript.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let outcome = py.detach(|| self.0.outcome());
        let result = json::to_python(py, &outcome)?;
        result.set_item("attacker_reward", outcome.attacker_reward())?;
        result.set_item("defender_reward", outcome.defender_reward())?;
        result.set_item("conversation", json::to_python(py, self.0.conversation())?)?;
        Ok(result)
    }
}
