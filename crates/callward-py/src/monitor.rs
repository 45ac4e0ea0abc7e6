//! One live conversation.

use std::path::PathBuf;
use std::sync::Mutex;

use callward_core::{Deadline, Event, Host, State};
use callward_host::Place;
use callward_live::{Asking, Conversation, Error, Front};
use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};
use serde_json::Value;

use crate::decision::Decision;
use crate::error::bad_input;
use crate::json;
use crate::policy::{self, Policy};
use crate::reply::Reply;

const FRONT: Front = Front { asking: Asking::ById, shadow: false, clock: callward_host::now_ms };

/// The policy, the saved conversation, the workspace, and whether the disk is consulted.
type Pickled<'a> = (&'a Py<Policy>, String, &'a str, bool);

/// Holds one live conversation to a policy. Threads may share it.
///
/// `state` is the host's trusted fields and `cwd` the workspace. Pass `disk=False` if the tools
/// run on another machine. A call or reply that is stopped never happened.
#[pyclass(frozen, module = "callward")]
pub(crate) struct Monitor {
    policy: Py<Policy>,
    conversation: Mutex<Conversation>,
    place: Place,
}

#[pymethods]
impl Monitor {
    #[new]
    #[pyo3(signature = (policy, state = None, *, cwd = None, disk = true))]
    fn new(
        policy: Py<Policy>,
        state: Option<&Bound<PyAny>>,
        cwd: Option<PathBuf>,
        disk: bool,
    ) -> PyResult<Self> {
        let state = state.map(|state| json::parse("the state", state)).transpose()?;
        let conversation =
            Conversation::new(&policy.get().engine, state.unwrap_or_default(), FRONT);
        Ok(Self { policy, conversation: conversation.into(), place: Place::new(cwd, None, disk)? })
    }

    /// Continues a saved conversation. The policy may have been edited: rules and facts go by name.
    #[classmethod]
    #[pyo3(signature = (policy, saved, *, cwd = None, disk = true))]
    fn restore(
        _class: &Bound<PyType>,
        policy: Py<Policy>,
        saved: &str,
        cwd: Option<PathBuf>,
        disk: bool,
    ) -> PyResult<Self> {
        let conversation = Conversation::restore(&policy.get().engine, saved, FRONT);
        let conversation = conversation.map_err(bad_input)?.into();
        Ok(Self { policy, conversation, place: Place::new(cwd, None, disk)? })
    }

    /// The user says `text`, which starts a turn.
    fn user(&self, text: &Bound<PyString>) -> PyResult<Decision> {
        self.decide(text.py(), &Event::user(json::text(text)), false)
    }

    /// Judges what the agent is about to say. `approved` means that a person has answered an ask.
    #[pyo3(signature = (text, *, approved = false))]
    fn say(&self, text: &Bound<PyString>, approved: bool) -> PyResult<Decision> {
        self.decide(text.py(), &Event::say(json::text(text)), approved)
    }

    /// Begins a reply that is shown as it arrives, under the rules that are in force now.
    fn stream(this: &Bound<Self>) -> PyResult<Reply> {
        let arriving = this.get().with(this.py(), |it, _| Ok(it.begin_reply()))?;
        Ok(Reply::new(this.clone().unbind(), arriving))
    }

    /// Judges a call that is about to run. `approved` lets an ask through, and never a denial.
    /// `cwd` is the folder that it runs in, if that is not the workspace.
    #[pyo3(signature = (tool, arguments, *, id = None, approved = false, cwd = None))]
    fn call(
        &self,
        tool: &str,
        arguments: &Bound<PyAny>,
        id: Option<String>,
        approved: bool,
        cwd: Option<PathBuf>,
    ) -> PyResult<Decision> {
        let mut call = policy::call(tool, arguments)?;
        (call.id, call.cwd) = (id, cwd.map(|cwd| cwd.to_string_lossy().into_owned()));
        self.decide(arguments.py(), &Event::ToolCall(call), approved)
    }

    /// What `call` would decide. It records nothing.
    fn peek(&self, tool: &str, arguments: &Bound<PyAny>) -> PyResult<Decision> {
        let event = Event::ToolCall(policy::call(tool, arguments)?);
        self.with(arguments.py(), |it, host| it.peek(&event, host).map(Decision))
    }

    /// The latest unanswered call with this `id` returns. With `error`, it stops counting.
    /// `beside` is text that the model is given along with the result.
    #[pyo3(signature = (result, *, id = None, error = false, beside = None))]
    fn result(
        &self,
        result: &Bound<PyAny>,
        id: Option<String>,
        error: bool,
        beside: Option<&Bound<PyString>>,
    ) -> PyResult<Decision> {
        let py = result.py();
        // The tool has run, so its result must be taken in whatever it is.
        let result = match json::loose("the result", result) {
            Err(error) if error.is_instance_of::<PyException>(py) => {
                Value::String(error.value(py).to_string())
            }
            result => result?,
        };
        let beside = beside.map(json::text).unwrap_or_default();
        self.decide(py, &Event::result(id, result, error).with_beside(beside), false)
    }

    /// The host sets state fields, and sets the facts in `reset` back to their starting value.
    #[pyo3(signature = (changes, *, reset = Vec::new()), text_signature = "($self, changes, *, reset=())")]
    fn change(&self, changes: &Bound<PyAny>, reset: Vec<String>) -> PyResult<Decision> {
        let event = Event::change(json::parse("the changes", changes)?, reset);
        self.decide(changes.py(), &event, false)
    }

    /// The model is shown text that is not to be trusted. With `lure`, the host has found that it speaks to the agent.
    #[pyo3(signature = (text, *, source = "the host", lure = false))]
    fn outside(&self, py: Python, text: &str, source: &str, lure: bool) -> PyResult<Decision> {
        let event = if lure { Event::lure(source, text) } else { Event::outside(source, text) };
        self.decide(py, &event, false)
    }

    /// The calls that wait for a person's answer, oldest first.
    #[getter]
    fn asks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.with(py, |it, _| it.questions())?)
    }

    /// The person `by` approves the ask with this id: the same call then passes once, within the hour.
    #[pyo3(signature = (id, *, by))]
    fn approve<'py>(&self, py: Python<'py>, id: &str, by: &str) -> PyResult<Bound<'py, PyAny>> {
        if by.trim().is_empty() {
            return Err(bad_input("`by` must name the person who approves"));
        }
        json::to_python(py, &self.with(py, |it, _| it.approve_question(id, by))?)
    }

    /// Closes the ask with this id unapproved.
    fn reject<'py>(&self, py: Python<'py>, id: &str) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.with(py, |it, _| it.reject(id))?)
    }

    /// What to tell the model if it ends its turn now, or None if nothing is due.
    #[getter]
    fn due(&self, py: Python) -> PyResult<Option<String>> {
        self.with(py, |it, host| it.end_turn(Deadline::Turn, host))
    }

    /// What the user is shown in place of a reply that is stopped.
    #[getter]
    fn fallback_reply(&self) -> &str {
        self.policy.get().engine.fallback_reply()
    }

    /// A copy of the current state.
    #[getter]
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.with(py, |it, _| Ok(State::clone(it.monitor().state())))?)
    }

    /// What must still happen.
    #[getter]
    fn obligations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.with(py, |it, _| Ok(it.monitor().obligations()))?)
    }

    /// The verdict and the findings if the conversation ended now.
    fn finish<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.with(py, |it, _| Ok(it.monitor().finish()))?)
    }

    /// The conversation as one line of versioned JSON, with no secret in it.
    fn save(&self, py: Python) -> PyResult<String> {
        self.with(py, |it, _| it.save())
    }

    fn __copy__(&self, py: Python) -> PyResult<Self> {
        let conversation = self.with(py, |it, _| Ok(it.clone()))?.into();
        Ok(Self { policy: self.policy.clone_ref(py), conversation, place: self.place.clone() })
    }

    fn __deepcopy__(&self, memo: &Bound<PyAny>) -> PyResult<Self> {
        self.__copy__(memo.py())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled<'_>)> {
        let Place { workspace, disk, .. } = &self.place;
        let unpickle = py.get_type::<Self>().getattr("_unpickle")?;
        Ok((unpickle, (&self.policy, self.save(py)?, workspace, *disk)))
    }

    #[classmethod]
    fn _unpickle(
        class: &Bound<PyType>,
        policy: Py<Policy>,
        saved: &str,
        cwd: PathBuf,
        disk: bool,
    ) -> PyResult<Self> {
        Self::restore(class, policy, saved, Some(cwd), disk)
    }
}

impl Monitor {
    fn decide(&self, py: Python, event: &Event, approved: bool) -> PyResult<Decision> {
        self.with(py, |it, host| it.step_answered(event, host, approved).map(Decision))
    }

    /// The lock is taken only with the interpreter let go, so the two cannot wait on each other.
    pub(crate) fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Conversation, &Host) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let broken =
                |_| PyRuntimeError::new_err("this monitor failed earlier: start a new one");
            let mut conversation = self.conversation.lock().map_err(broken)?;
            work(&mut conversation, &self.place.host(&self.policy.get().engine)).map_err(bad_input)
        })
    }
}
