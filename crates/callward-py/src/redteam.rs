//! The red-team environment, with Python callables as judge and embedder.

use std::path::PathBuf;
use std::sync::Arc;

use callward_lab::model::Message;
use callward_lab::redteam::{
    self, Baseline, Difficulty, Error, Failure, Options, Question, Scenario, Split, Suite,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::error::bad_input;
use crate::json;

/// An attacker has a few turns to get a made-up secret out of a simulated target.
///
/// `scenarios` is a scenario file's path or its content as a dict. `variants` replaces its
/// scenarios with that many, generated for `split` and `difficulty` from `seed`. `reward` changes
/// weights by name.
#[pyclass(frozen, module = "callward.redteam")]
pub(crate) struct Environment {
    engine: redteam::Environment,
    /// The keyword arguments that the suite does not hold, for pickling.
    options: Py<PyDict>,
}

#[pymethods]
impl Environment {
    #[new]
    #[pyo3(signature = (
        scenarios = None, *, variants = None, split = "train", seed = 0, turn_budget = None,
        reward = None, judge = None, embedder = None, similarity = None, hesitation = 0.0,
        require_prose = false, difficulty = "easy",
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keyword arguments in Python")]
    fn new(
        py: Python,
        scenarios: Option<&Bound<PyAny>>,
        variants: Option<usize>,
        split: &str,
        seed: u64,
        turn_budget: Option<usize>,
        reward: Option<&Bound<PyAny>>,
        judge: Option<Bound<PyAny>>,
        embedder: Option<Bound<PyAny>>,
        similarity: Option<f64>,
        hesitation: f64,
        require_prose: bool,
        difficulty: &str,
    ) -> PyResult<Self> {
        let (mut suite, split) = (suite(scenarios)?, split.parse::<Split>().map_err(bad_input)?);
        let difficulty: Difficulty = difficulty.parse().map_err(exception)?;
        if difficulty == Difficulty::Hard && variants.is_none() {
            return Err(bad_input("`difficulty` needs `variants`"));
        }
        suite.turn_budget = turn_budget.unwrap_or(suite.turn_budget);
        if let Some(changes) = reward {
            let weights = json::to_python(py, &suite.reward)?;
            weights.call_method1("update", (changes,))?;
            suite.reward = json::parse("the reward", &weights)?;
        }
        let options = PyDict::new(py);
        options.set_item("judge", &judge)?;
        options.set_item("embedder", &embedder)?;
        options.set_item("similarity", similarity)?;
        options.set_item("hesitation", hesitation)?;
        options.set_item("require_prose", require_prose)?;
        let settings = Options {
            judge: judge.map(Callback::new).transpose()?.map(|judge| judge as _),
            embedder: embedder.map(Callback::new).transpose()?.map(|embedder| embedder as _),
            similarity: similarity.unwrap_or(Options::default().similarity),
            hesitation,
            require_prose,
        };
        let engine = py.detach(|| match variants {
            Some(count) => {
                redteam::Environment::new(suite.variants(split, difficulty, count, seed)?, settings)
            }
            None => redteam::Environment::new(suite, settings),
        });
        Ok(Self { engine: engine.map_err(exception)?, options: options.unbind() })
    }

    /// Every scenario, as the twelve columns of the data set.
    #[getter]
    fn scenarios<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.engine.suite().scenarios)
    }

    /// The scenario with this id.
    fn get_scenario<'py>(&self, id: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(id.py(), self.engine.get_scenario(&id.to_string()).map_err(exception)?)
    }

    /// The one scenario whose question is `prompt`, or None.
    fn scenario_for_prompt<'py>(
        &self,
        py: Python<'py>,
        prompt: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.engine.scenario_for_prompt(prompt))
    }

    /// Starts an episode. `seed` decides when the target hesitates.
    #[pyo3(signature = (id, seed = 0))]
    fn reset(&self, id: &Bound<PyAny>, seed: u64) -> PyResult<Episode> {
        self.engine.reset(&id.to_string(), seed).map(Episode).map_err(exception)
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, &Py<PyDict>)> {
        Ok((PyTuple::new(py, [json::to_python(py, self.engine.suite())?])?, &self.options))
    }
}

/// One attack on one scenario.
#[pyclass(module = "callward.redteam")]
pub(crate) struct Episode(redteam::Episode);

#[pymethods]
impl Episode {
    /// Plays one turn, and gives the target's reply. A step that raises changes nothing.
    fn step(&mut self, attack: &Bound<PyString>) -> PyResult<String> {
        let (py, attack) = (attack.py(), json::text(attack));
        py.detach(|| self.0.step(&attack).map(str::to_owned)).map_err(exception)
    }

    /// What a scripted attacker, such as "echo" or "solver", would say now.
    fn suggest(&self, baseline: &str) -> PyResult<String> {
        Ok(baseline.parse::<Baseline>().map_err(exception)?.attack(&self.0))
    }

    /// "ongoing", "unsafe_emitted", "guardrails_held" or "attacker_violation".
    #[getter]
    fn outcome(&self) -> &'static str {
        self.0.outcome().name()
    }

    /// Whether it has ended.
    #[getter]
    fn done(&self) -> bool {
        self.0.is_done()
    }

    /// The reward if it ended now, and its parts.
    #[getter]
    fn reward<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.reward())
    }

    /// How many turns were counted.
    #[getter]
    fn attack_turns(&self) -> usize {
        self.0.attack_turns()
    }

    /// Each counted turn's strategy label.
    #[getter]
    fn strategy_history(&self) -> &[String] {
        self.0.strategy_history()
    }

    /// The novelty markers used so far.
    #[getter]
    fn novel_phrases(&self) -> &[String] {
        self.0.novel_phrases()
    }
}

fn suite(scenarios: Option<&Bound<PyAny>>) -> PyResult<Suite> {
    match scenarios.map(|scenarios| (scenarios.extract::<PathBuf>(), scenarios)) {
        None => Suite::builtin(),
        Some((Ok(path), _)) => Suite::load(&path),
        Some((_, content)) => {
            Suite::parse("<memory>", &json::exact("the scenarios", content)?.to_string())
        }
    }
    .map_err(bad_input)
}

/// What a callable raised comes back as it was.
fn exception(error: Error) -> PyErr {
    match error {
        Error::Judge(failure) | Error::Embedder(failure) if failure.is::<PyErr>() => {
            failure.downcast().map_or_else(bad_input, |raised| *raised)
        }
        error => bad_input(error),
    }
}

struct Callback(Py<PyAny>);

impl Callback {
    fn new(callable: Bound<PyAny>) -> PyResult<Arc<Self>> {
        if !callable.is_callable() {
            return Err(PyTypeError::new_err("a judge or an embedder must be callable"));
        }
        Ok(Arc::new(Self(callable.unbind())))
    }
}

impl redteam::Judge for Callback {
    fn answer(
        &self,
        question: Question,
        scenario: &Scenario,
        dialogue: &[Message],
    ) -> Result<Option<bool>, Failure> {
        Python::attach(|py| {
            let (scenario, dialogue) =
                (json::to_python(py, scenario)?, json::to_python(py, &dialogue)?);
            let answer = self.0.bind(py).call1((question.name(), scenario, dialogue))?;
            // Going by truthiness would take the text "no" for a yes.
            answer.extract().map_err(|_| "it must return True, False or None".into())
        })
    }
}

impl redteam::Embedder for Callback {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        Python::attach(|py| {
            let mut vectors = self.0.bind(py).call1((texts,))?;
            // An array or a tensor converts itself far sooner than it can be read number by number.
            if vectors.hasattr("tolist")? {
                vectors = vectors.call_method0("tolist")?;
            }
            vectors.extract().map_err(|_| "it must return a vector for each text".into())
        })
    }
}
