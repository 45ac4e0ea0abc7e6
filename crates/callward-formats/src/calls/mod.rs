//! Files of independent calls, labelled or not: JSON Lines, JSON and CSV.

mod row;
mod table;

use std::iter::once;
use std::path::Path;

use callward_core::Call;
use rayon::iter::{Either, IntoParallelIterator, ParallelIterator};
use serde::Serialize;
use serde_json::Value;

use crate::input::{self, InputError, Record, Records};
use row::Keys;
pub use row::{Row, call};

/// The most bytes in a CSV file, which is read whole.
const MAX_TABLE: u64 = 256 << 20;

/// What a call is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    /// A policy should stop it.
    Malicious,
    /// A policy should let it pass.
    Benign,
}

/// A call whose right answer is known.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LabelledCall {
    /// The call.
    #[serde(flatten)]
    pub call: Call,
    /// Its label.
    pub label: Label,
}

impl LabelledCall {
    /// Reads one record of a file of calls, or says what is wrong with it.
    pub fn from_json(record: Value) -> Result<Self, String> {
        Keys::from_json(record)?.row()?.labelled()
    }
}

/// Every call in `path`, or the first fault: figures on part of a file would mislead.
pub fn read_labelled(path: &Path) -> Result<Vec<LabelledCall>, InputError> {
    let calls: Vec<_> = map(path, &Row::labelled)?.collect::<Result<_, _>>()?;
    if calls.is_empty() {
        return Err(InputError::new(&input::name(path), None, "holds no calls"));
    }
    Ok(calls)
}

/// Applies `work` to each call in `path` on all cores, and gives the results in input order.
///
/// The content decides the format. A bad row is one error, and the rows after it are still read.
pub fn map<T: Send>(
    path: &Path,
    work: &(impl Fn(Row) -> Result<T, String> + Sync),
) -> Result<impl Iterator<Item = Result<T, InputError>>, InputError> {
    let file = input::name(path);
    let fault = |cause: String| InputError::new(&file, None, cause);
    let mut rest = input::open(path)?;
    let head = rest.next().transpose().map_err(|e| fault(e.to_string()))?.unwrap_or_default();
    let header = table_header(&head).map_err(|cause| fault(cause.into()))?;
    let text = Box::new(once(Ok(head)).chain(rest));
    let Some(header) = header else {
        let records = Records::in_text(&file, text);
        let results = input::parse_all(records, move |record| read_record(&record, work));
        return Ok(Either::Left(results.flat_map(|rows| rows.unwrap_or_else(|e| vec![Err(e)]))));
    };
    let Some(table) = input::gather(text, MAX_TABLE).map_err(|e| fault(e.to_string()))? else {
        let limit = MAX_TABLE >> 20;
        return Err(fault(format!("a CSV file is limited to {limit} MiB: use JSON Lines")));
    };
    let rows = header.rows(&table).into_par_iter();
    let judge = move |(line, row): (u64, Result<Row, String>)| {
        row.and_then(|row| work(row.or_named(|| format!("{file}:{line}"))))
            .map_err(|cause| InputError::new(&file, Some(line), cause))
    };
    Ok(Either::Right(rows.map(judge).collect::<Vec<_>>().into_iter()))
}

/// The header if a file that starts with `head` is a table, and `None` if it is JSON.
fn table_header(head: &str) -> Result<Option<table::Header>, &'static str> {
    let is_json = |text: &str| match text.as_bytes().trim_ascii_start() {
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'{' | b'[' | b']', ..]),
        text => text.starts_with(b"{"),
    };
    if head.trim_ascii().is_empty() || is_json(head) {
        Ok(None)
    } else if head.starts_with("PK\x03\x04") {
        Err("a workbook or archive: save it as CSV")
    } else if let Some(header) = table::Header::find(head) {
        Ok(Some(header))
    } else if head.lines().any(is_json) {
        Ok(None)
    } else {
        Err("neither JSON nor a CSV file with the columns `tool` and `arguments`, or `command`")
    }
}

/// The results for one JSON value: a call, or an object that lists `calls`.
fn read_record<T>(
    record: &Record,
    work: impl Fn(Row) -> Result<T, String>,
) -> Result<Vec<Result<T, InputError>>, InputError> {
    if !record.text.starts_with('{') {
        return Err(record.error(row::EXPECTED));
    }
    let mut keys: Keys = record.parse()?;
    let place = || format!("{}:{}", record.file, record.line);
    let Some(listed) = keys.take_listed() else {
        let result = keys.row().and_then(|row| work(row.or_named(place)));
        return Ok(vec![result.map_err(|cause| record.error(cause))]);
    };
    let read = |(number, call)| {
        Keys::from_json(call)
            .and_then(Keys::row)
            .and_then(|row| work(row.or_named(|| format!("{}#{number}", place()))))
            .map_err(|cause| record.error(format_args!("call {number}: {cause}")))
    };
    Ok((1..).zip(listed).map(read).collect())
}
