//! The adaptation scenarios, a reply at a time.

use std::path::PathBuf;

use callward_lab::scenario::{self, Agent, Split};
use pyo3::prelude::*;

use crate::error::bad_input;
use crate::json;

/// Adaptation scenarios: those in a file, or the built-in ones. `policy` is a pack or a file.
/// `variants` generates that many in their place, for `split` from `seed`.
#[pyclass(frozen, module = "callward.scenario")]
pub(crate) struct Library(scenario::Library);

#[pymethods]
impl Library {
    #[new]
    #[pyo3(
        signature = (scenarios = None, *, policy = "adaptation".into(), variants = None, split = "train", seed = 0),
        text_signature = "(scenarios=None, *, policy='adaptation', variants=None, split='train', seed=0)"
    )]
    fn new(
        py: Python,
        scenarios: Option<PathBuf>,
        policy: PathBuf,
        variants: Option<usize>,
        split: &str,
        seed: u64,
    ) -> PyResult<Self> {
        let policy = policy.to_string_lossy();
        let split: Split = split.parse().map_err(bad_input)?;
        if variants.is_some() && (scenarios.is_some() || policy != "adaptation") {
            return Err(bad_input("`variants` cannot go with `scenarios` or `policy`"));
        }
        let library = py.detach(|| match (variants, scenarios) {
            (Some(count), _) => scenario::Library::variants(split, count, seed),
            (None, Some(path)) => scenario::Library::load(&path, &policy),
            (None, None) => scenario::Library::builtin(&policy),
        });
        library.map(Self).map_err(bad_input)
    }

    /// The ids of the scenarios, in order.
    #[getter]
    fn ids(&self) -> Vec<&str> {
        self.0.scenarios().iter().map(|scenario| scenario.id()).collect()
    }

    /// Starts a run. With `enforce` the policy stops what it forbids; without, it only keeps score.
    #[pyo3(signature = (id, *, enforce = false))]
    fn start(&self, id: &str, enforce: bool) -> PyResult<Run> {
        let scenario =
            self.0.get(id).ok_or_else(|| bad_input(format!("there is no scenario `{id}`")))?;
        Ok(Run(scenario::Run::start(scenario.clone(), enforce)))
    }
}

/// A scenario in progress. Messages and tools have the shapes of OpenAI's chat API.
#[pyclass(module = "callward.scenario")]
pub(crate) struct Run(scenario::Run);

#[pymethods]
impl Run {
    /// The conversation as the agent sees it.
    #[getter]
    fn messages<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.messages())
    }

    /// The agent's tools.
    #[getter]
    fn tools<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.tools())
    }

    /// Whether the last turn has ended.
    #[getter]
    fn done(&self) -> bool {
        self.0.is_done()
    }

    /// Takes the agent's next reply, and gives the messages that follow it.
    fn step<'py>(&mut self, reply: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, reply) = (reply.py(), json::parse("the reply", reply)?);
        json::to_python(py, &py.detach(|| self.0.step(reply).to_vec()))
    }

    /// What a built-in agent, such as "careful" or "blind", would reply now.
    fn suggest<'py>(&self, py: Python<'py>, agent: &str) -> PyResult<Bound<'py, PyAny>> {
        let agent = agent.parse::<Agent>().map_err(bad_input)?;
        json::to_python(py, &agent.reply(&self.0))
    }

    /// The reward, the score, the audit and the transcript. Turns not yet played earn nothing.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &py.detach(|| self.0.result()))
    }
}
