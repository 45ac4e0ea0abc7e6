//! Python values as JSON, and back.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{InputError, bad_input};

/// The deepest nesting. It also catches a value that holds itself.
const MAX_DEPTH: usize = 100;
/// The most values in one. A few lists that each hold the next twice would otherwise never end.
const MAX_VALUES: usize = 10_000_000;

/// `value` as JSON, or an `InputError` about `what` if any of it has no JSON form.
///
/// This is for what has yet to be judged: a guess at its content could let a harmful call pass.
pub(crate) fn exact(what: &str, value: &Bound<PyAny>) -> PyResult<Value> {
    Reader { what, is_exact: true, values: 0 }.read(value, 0)
}

/// `value` as JSON, with the text of whatever has no JSON form: for what has already happened.
pub(crate) fn loose(what: &str, value: &Bound<PyAny>) -> PyResult<Value> {
    Reader { what, is_exact: false, values: 0 }.read(value, 0)
}

/// `value` as a `T`.
pub(crate) fn parse<T: DeserializeOwned>(what: &str, value: &Bound<PyAny>) -> PyResult<T> {
    serde_json::from_value(exact(what, value)?).map_err(|e| bad_input(format!("{what}: {e}")))
}

/// `value` as dicts and lists. Going by way of text keeps the order of its fields.
pub(crate) fn to_python<'py>(
    py: Python<'py>,
    value: &impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    loads(py, &serde_json::to_string(value).map_err(bad_input)?)
}

/// `json.loads(text)`.
pub(crate) fn loads<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    LOADS.import(py, "json", "loads")?.call1((text,))
}

/// `string`, with a replacement character for any lone surrogate.
pub(crate) fn text(string: &Bound<PyString>) -> String {
    string.to_string_lossy().into_owned()
}

struct Reader<'a> {
    what: &'a str,
    is_exact: bool,
    values: usize,
}

impl Reader<'_> {
    fn read(&mut self, value: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(self.refuse(format!("over the limit of {MAX_VALUES} values")));
        }
        if depth > MAX_DEPTH {
            return Err(self.refuse(format!("a value holds itself, or is over {MAX_DEPTH} deep")));
        }
        if let Ok(string) = value.cast::<PyString>() {
            Ok(text(string).into())
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            self.object(dict, depth)
        } else if value.is_none() {
            Ok(Value::Null)
        } else if let Ok(flag) = value.cast::<PyBool>() {
            Ok(flag.is_true().into())
        } else if let Some(number) = number(value) {
            Ok(number)
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            value.try_iter()?.map(|item| self.read(&item?, depth + 1)).collect()
        } else {
            self.other(value, depth)
        }
    }

    fn object(&mut self, dict: &Bound<PyDict>, depth: usize) -> PyResult<Value> {
        let mut object = Map::new();
        // Reading a value can run Python code, and so another thread that changes the original.
        for (key, value) in dict.copy()? {
            let key = match self.read(&key, depth + 1)? {
                Value::String(key) => key,
                other => other.to_string(),
            };
            if object.insert(key, self.read(&value, depth + 1)?).is_some() && self.is_exact {
                return Err(self.refuse("two keys of a mapping read the same in JSON"));
            }
        }
        Ok(object.into())
    }

    fn other(&mut self, value: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
        static SIMPLIFY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = value.py();
        match SIMPLIFY.import(py, "callward._values", "simplify")?.call1((value,)) {
            Ok(simpler) => self.read(&simpler, depth + 1),
            Err(error) if !error.is_instance_of::<InputError>(py) => Err(error),
            Err(error) if self.is_exact => Err(self.refuse(error.value(py))),
            Err(_) => Ok(text(&value.str()?).into()),
        }
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> PyErr {
        bad_input(format!("{}: {cause}", self.what))
    }
}

/// A finite int or float, read as a JSON parser would: an int beyond 64 bits becomes a float.
fn number(value: &Bound<PyAny>) -> Option<Value> {
    if value.is_instance_of::<PyInt>() {
        let whole = value.extract::<i64>().map(Value::from);
        if let Ok(whole) = whole.or_else(|_| value.extract::<u64>().map(Value::from)) {
            return Some(whole);
        }
    } else if !value.is_instance_of::<PyFloat>() {
        return None;
    }
    serde_json::Number::from_f64(value.extract().ok()?).map(Value::Number)
}
