//! Auditing recordings while other Python threads run.

use std::path::PathBuf;

use callward_core::Policy;
use callward_formats::input::{InputError, STACK};
use callward_formats::transcript::{self, Recording, Source};
use callward_host::Place;
use callward_lab::report::AuditLine;
use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyList, PyTuple};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{self, bad_input};
use crate::json;

/// How many conversations are audited between two looks for Ctrl-C.
const BATCH: usize = 256;

type Lines<'a> =
    Box<dyn Iterator<Item = Result<serde_json::Result<String>, InputError>> + Send + 'a>;

/// The audit of each conversation in `sources`. Files are read on all cores.
pub(crate) fn run<'py>(
    policy: &Policy,
    sources: &Bound<'py, PyTuple>,
    name: &str,
    place: &Place,
    on_error: Option<&Bound<'py, PyAny>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let py = sources.py();
    let sources: Vec<_> = sources.iter().map(|s| resolve(&s, name)).collect::<PyResult<_>>()?;
    let sources = sources.into_iter().flatten().collect::<Vec<_>>();
    if sources.is_empty() {
        return Err(bad_input("there is nothing to audit: give a path, bytes, or a conversation"));
    }
    let judge = |recording: Recording| line(policy, &recording, place);
    let has_files = sources.iter().any(|source| matches!(source, Source::Path(_)));
    let pool = has_files.then(pool).transpose()?;
    let mut lines: Lines = match &pool {
        Some(pool) => Box::new(pool.install(|| transcript::read_all(sources, &judge).flatten())),
        None => Box::new(transcript::read(sources).map(|recording| recording.map(judge))),
    };
    let (mut audits, mut is_empty) = (Vec::new(), true);
    loop {
        let mut read = || lines.by_ref().take(BATCH).collect::<Vec<_>>();
        let batch = py.detach(|| match &pool {
            Some(pool) => pool.install(read),
            None => read(),
        });
        let is_last = batch.len() < BATCH;
        is_empty &= batch.is_empty();
        if is_empty {
            return Err(bad_input("the input holds no conversations"));
        }
        for line in batch {
            match (line.map_err(|error| unreadable(policy, &error)), on_error) {
                (Ok(line), _) => audits.push(json::loads(py, &line.map_err(bad_input)?)?),
                (Err(error), Some(on_error)) => drop(on_error.call1((error.value(py),))?),
                (Err(error), None) => return Err(error),
            }
        }
        if is_last {
            return Ok(audits);
        }
        py.check_signals()?;
    }
}

/// Runs `work`, which may use rayon, while other Python threads go on.
pub(crate) fn on_all_cores<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = pool()?;
    Ok(py.detach(|| pool.install(work)))
}

/// Python programs fork, and rayon's global pool would hang in the child, which has no threads.
fn pool() -> PyResult<ThreadPool> {
    ThreadPoolBuilder::new()
        .stack_size(STACK)
        .build()
        .map_err(|error| PyOSError::new_err(error.to_string()))
}

fn unreadable(policy: &Policy, error: &InputError) -> PyErr {
    let redacted = |text| policy.redact(text).into_owned();
    error::InputError::new_err((redacted(&error.cause), redacted(&error.file), error.line))
}

/// What one argument of `audit` stands for.
fn resolve(source: &Bound<PyAny>, name: &str) -> PyResult<Vec<Source>> {
    let content = |bytes| Ok(vec![Source::Bytes { name: name.to_owned(), bytes }]);
    if let Ok(bytes) = source.cast::<PyBytes>() {
        return content(bytes.as_bytes().to_vec());
    }
    if let Ok(path) = source.extract() {
        return Ok(vec![Source::Path(path)]);
    }
    if source.hasattr("read")? {
        return Err(PyTypeError::new_err(
            "give the path or the bytes of a file, not the open file",
        ));
    }
    // An iterator, such as a glob, can be gone through only once.
    let source = &match source.cast::<PyIterator>() {
        Ok(items) => source.py().get_type::<PyList>().call1((items,))?,
        Err(_) => source.clone(),
    };
    match source.extract::<Vec<PathBuf>>() {
        Ok(paths) => Ok(paths.into_iter().map(Source::Path).collect()),
        Err(_) => content(json::loose(name, source)?.to_string().into_bytes()),
    }
}

fn line(policy: &Policy, recording: &Recording, place: &Place) -> serde_json::Result<String> {
    let audit = policy.audit(&recording.conversation, &place.host(policy));
    let (id, file) = (policy.redact(&recording.conversation.id), policy.redact(&recording.file));
    serde_json::to_string(&AuditLine::new(&id, &file, recording, &audit))
}
