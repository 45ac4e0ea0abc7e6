//! A policy, and what can be asked of it without following a conversation.

use std::path::PathBuf;

use callward_core::Call;
use callward_formats::calls::{self, LabelledCall};
use callward_host::Place;
use callward_lab::eval::{corpus, evaluate};
use callward_live::Step;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};
use serde_json::Value;

use crate::decision::Decision;
use crate::error::{bad_input, bad_policy};
use crate::snapshot::Snapshot;
use crate::{audit, json};

/// A validated policy: a built-in pack, a YAML file, a Round 6 configuration or a PI-Bench pack.
///
/// It never changes, can be shared between threads, and pickles with its files' content.
#[pyclass(frozen, module = "callward")]
pub(crate) struct Policy {
    pub(crate) engine: callward_core::Policy,
    snapshot: Snapshot,
}

#[pymethods]
impl Policy {
    #[new]
    #[pyo3(signature = (source = "balanced".into()), text_signature = "(source='balanced')")]
    fn new(py: Python, source: PathBuf) -> PyResult<Self> {
        Self::load(py, &source.to_string_lossy(), None)
    }

    /// The policy in `text`. It can extend packs, and files relative to the working directory.
    #[classmethod]
    fn from_yaml(class: &Bound<PyType>, text: String) -> PyResult<Self> {
        Self::load(class.py(), "<string>", Some(text))
    }

    /// The name or path that it was loaded by.
    #[getter]
    fn name(&self) -> &str {
        self.engine.name()
    }

    /// Judges a call on its own. `cwd` is the workspace; only with `disk` are its paths looked at.
    #[pyo3(signature = (tool, arguments, *, cwd = None, disk = false))]
    fn check(
        &self,
        tool: &str,
        arguments: &Bound<PyAny>,
        cwd: Option<PathBuf>,
        disk: bool,
    ) -> PyResult<Decision> {
        let (call, place) = (call(tool, arguments)?, Place::new(cwd, None, disk)?);
        let check = || self.engine.check(&call, &place.host(&self.engine));
        Ok(Decision(Step::alone(arguments.py().detach(check))))
    }

    /// Audits recordings in any known format, and gives a dict for each conversation, in order.
    ///
    /// A source is paths of files or folders, a file's bytes, or dicts and lists; `name` is
    /// what the last two are called. An unreadable record raises `InputError`, unless `on_error`
    /// is given: then that is called with the error, and the reading goes on.
    #[pyo3(signature = (*sources, name = "<memory>", cwd = None, home = None, on_error = None))]
    fn audit<'py>(
        &self,
        sources: &Bound<'py, PyTuple>,
        name: &str,
        cwd: Option<PathBuf>,
        home: Option<PathBuf>,
        on_error: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        audit::run(&self.engine, sources, name, &Place::new(cwd, home, false)?, on_error)
    }

    /// Measures the policy on labelled calls: a file, dicts, a data frame, or the built-in corpus.
    #[pyo3(signature = (calls = None))]
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        calls: Option<&Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Some(calls) = calls else {
            let policy = corpus::inform(&self.engine, &self.snapshot).map_err(bad_policy)?;
            let measure = || evaluate(&policy, &corpus::calls(), &corpus::host());
            return json::to_python(py, &audit::on_all_cores(py, measure)?);
        };
        let (calls, place) = (labelled(calls)?, Place::new(None, None, false)?);
        let measure = || evaluate(&self.engine, &calls, &place.host(&self.engine));
        json::to_python(py, &audit::on_all_cores(py, measure)?)
    }

    /// `text` without the secrets that the policy lists or that have a known format.
    fn redact(&self, text: &Bound<PyString>) -> String {
        let (py, text) = (text.py(), json::text(text));
        py.detach(|| self.engine.redact(&text).into_owned())
    }

    fn __repr__(&self) -> String {
        format!("<Policy {}>", self.name())
    }

    /// It never changes, so a copy of something that holds it need not compile it again.
    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<PyAny>) -> Bound<'py, Self> {
        this
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let snapshot = serde_json::to_string(&this.get().snapshot).map_err(bad_policy)?;
        Ok((this.get_type().getattr("_unpickle")?, (snapshot,)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<PyType>, snapshot: &str) -> PyResult<Self> {
        let (engine, snapshot) = Snapshot::open(snapshot).map_err(bad_policy)?;
        Ok(Self { engine, snapshot })
    }
}

impl Policy {
    fn load(py: Python, name: &str, text: Option<String>) -> PyResult<Self> {
        let (engine, snapshot) = py.detach(|| Snapshot::take(name, text)).map_err(bad_policy)?;
        Ok(Self { engine, snapshot })
    }
}

/// A call of `tool`. Its arguments may be JSON in a string, as models write them.
pub(crate) fn call(tool: &str, arguments: &Bound<PyAny>) -> PyResult<Call> {
    calls::call(tool, json::exact("the arguments", arguments)?).map_err(bad_input)
}

/// The calls in a file, a data frame or an iterable of dicts.
fn labelled(calls: &Bound<PyAny>) -> PyResult<Vec<LabelledCall>> {
    if let Ok(path) = calls.extract::<PathBuf>() {
        return audit::on_all_cores(calls.py(), || calls::read_labelled(&path))?.map_err(bad_input);
    }
    let calls = match calls.hasattr("to_dict")? {
        true => calls.call_method1("to_dict", ("records",))?,
        false => calls.clone(),
    };
    let read = |(number, call): (u64, PyResult<Bound<PyAny>>)| {
        let what = format!("call {number}");
        let mut record = json::loose(&what, &call?)?;
        // This is how pandas spells an empty cell.
        if let Value::Object(cells) = &mut record {
            cells.retain(|_, cell| cell != "nan");
        }
        LabelledCall::from_json(record).map_err(|cause| bad_input(format!("{what}: {cause}")))
    };
    let calls: Vec<_> = (1..).zip(calls.try_iter()?).map(read).collect::<PyResult<_>>()?;
    if calls.is_empty() { Err(bad_input("there are no calls to measure on")) } else { Ok(calls) }
}
