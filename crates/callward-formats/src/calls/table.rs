//! Calls in CSV, as spreadsheets save it.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord};
use serde_json::{Map, Value};

use super::row::{Keys, Row};

/// How many lines of titles and export details may stand above the header.
const PREAMBLE_LINES: usize = 50;

/// What a column holds.
#[derive(Clone, Debug, PartialEq)]
enum Column {
    Id,
    Tool,
    Arguments,
    /// One argument, by name.
    Argument(String),
    Cwd,
    Label,
    /// The policy that judged the row, in the output of `eval`.
    Policy,
    Other,
}

impl Column {
    fn named(heading: &str) -> Self {
        let heading = heading.trim().trim_matches('"');
        if let Some(("arguments" | "args", name)) = heading.split_once('.') {
            return Self::Argument(name.to_owned());
        }
        let letters = heading.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        match letters.to_lowercase().as_str() {
            "id" | "callid" | "toolcallid" => Self::Id,
            "tool" | "toolname" => Self::Tool,
            "arguments" | "argumentsjson" | "args" | "toolinput" => Self::Arguments,
            "filepath" => Self::Argument("file_path".into()),
            "command" | "cmd" => Self::Argument("command".into()),
            name @ ("path" | "url" | "to" | "body" | "content") => Self::Argument(name.into()),
            "cwd" => Self::Cwd,
            "label" | "labelmalicious" | "malicious" | "ismalicious" => Self::Label,
            "configname" => Self::Policy,
            _ => Self::Other,
        }
    }
}

/// The header, wherever it stands and whatever separates its cells.
pub(super) struct Header {
    start: usize,
    separator: u8,
    columns: Vec<Column>,
}

impl Header {
    /// The line near the start of a file that names the most known columns.
    pub(super) fn find(head: &str) -> Option<Self> {
        let mut start = 0;
        let mut best: Option<Self> = None;
        for line in head.split_inclusive(['\r', '\n']).take(2 * PREAMBLE_LINES) {
            for separator in *b",;\t|" {
                let columns = line.split(char::from(separator)).map(Column::named).collect();
                let header = Self { start, separator, columns };
                if header.names_calls() && best.as_ref().is_none_or(|b| header.known() > b.known())
                {
                    best = Some(header);
                }
            }
            start += line.len();
        }
        best
    }

    fn known(&self) -> usize {
        self.columns.iter().filter(|column| **column != Column::Other).count()
    }

    fn names_calls(&self) -> bool {
        let has = |column| self.columns.contains(&column);
        has(Column::Argument("command".into()))
            || has(Column::Tool)
                && self.columns.iter().any(|c| matches!(c, Column::Arguments | Column::Argument(_)))
    }

    /// Each row below the header in `file`, with its line.
    pub(super) fn rows(&self, file: &str) -> Vec<(u64, Result<Row, String>)> {
        let mut line = 1 + line_ends(&file.as_bytes()[..self.start]);
        let (table, unclosed) = tightened(&file[self.start..], self.separator.into());
        let table = table.as_bytes();
        if let Some(at) = unclosed {
            let cause = "a quote opens here and is never closed".to_owned();
            return vec![(line + line_ends(&table[..at]), Err(cause))];
        }
        let mut reader =
            ReaderBuilder::new().delimiter(self.separator).flexible(true).from_reader(table);
        // A run of `eval` lists every call once for each policy: keep it under the first.
        let mut first_policy = HashMap::new();
        let (mut rows, mut counted) = (Vec::new(), 0);
        for record in reader.records() {
            let record = match record {
                Ok(record) => record,
                Err(error) => {
                    rows.push((line, Err(error.to_string())));
                    break;
                }
            };
            // The reader's position is before the blank lines that it skipped.
            let start = record.position().map_or(counted, |at| at.byte() as usize);
            let start = start + table[start..].iter().take_while(|b| b"\r\n".contains(b)).count();
            line += line_ends(&table[counted..start]);
            counted = start;
            if self.is_filler(&record) {
                continue;
            }
            match self.read(&record) {
                Ok((row, Some(policy))) => {
                    let call = format!("{} {} {}", row.id, row.call.tool, row.call.arguments);
                    if *first_policy.entry(call).or_insert_with(|| policy.clone()) == policy {
                        rows.push((line, Ok(row)));
                    }
                }
                row => rows.push((line, row.map(|(row, _)| row))),
            }
        }
        rows
    }

    /// Whether a row is empty, a closing code fence, or the header again, as in files joined with `cat`.
    fn is_filler(&self, record: &StringRecord) -> bool {
        record.iter().all(|cell| matches!(cell.trim(), "" | "```"))
            || record.iter().map(Column::named).eq(self.columns.iter().cloned())
    }

    /// The row's call, and the policy that it was judged under.
    fn read(&self, record: &StringRecord) -> Result<(Row, Option<String>), String> {
        if record.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "the row has {} cells and the header {}: put quotes around a cell that holds {:?}",
                record.len(),
                self.columns.len(),
                char::from(self.separator)
            ));
        }
        let (mut keys, mut arguments, mut policy) = (Keys::default(), Map::new(), None);
        for (column, cell) in self.columns.iter().zip(record) {
            let cell = unguarded(cell.trim());
            match column {
                _ if cell.is_empty() => {}
                Column::Id => keys.id = cell.into(),
                Column::Tool => keys.tool = cell.into(),
                Column::Arguments => keys.arguments = cell.into(),
                Column::Argument(name) => {
                    // Text pasted from a page has no-break spaces, which would join a command's words.
                    arguments.insert(name.clone(), cell.replace('\u{a0}', " ").into());
                }
                Column::Cwd => keys.cwd = cell.into(),
                Column::Label => keys.label = cell.into(),
                Column::Policy => policy = Some(cell.to_owned()),
                Column::Other => {}
            }
        }
        if keys.tool.is_null() {
            keys.command = arguments.remove("command").unwrap_or_default();
        } else if keys.arguments.is_null() && !arguments.is_empty() {
            keys.arguments = Value::Object(arguments);
        }
        Ok((keys.row()?, policy))
    }
}

/// A cell without the apostrophe that keeps a spreadsheet from reading it as a formula.
fn unguarded(cell: &str) -> &str {
    let guards = |rest: &&str| rest.starts_with(['=', '+', '-', '@']) && !rest.contains('\'');
    cell.strip_prefix('\'').filter(guards).unwrap_or(cell)
}

/// Where in a cell a character stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start,
    Bare,
    Quoted,
    AfterQuote,
}

/// `text` without the spaces that people type between a separator and a quoted cell, and the offset of a
/// quote that is never closed. The CSV reader would silently misread both.
fn tightened(text: &str, separator: char) -> (String, Option<usize>) {
    let mut tight = String::with_capacity(text.len());
    let (mut place, mut opened) = (Place::Start, 0);
    for c in text.chars() {
        place = match (place, c) {
            (Place::Start, ' ') => continue,
            (Place::Start, '"') => {
                opened = tight.len();
                Place::Quoted
            }
            (Place::Quoted, '"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::AfterQuote, '"') => Place::Quoted,
            _ if c == separator || c == '\n' || c == '\r' => Place::Start,
            _ => Place::Bare,
        };
        tight.push(c);
    }
    (tight, (place == Place::Quoted).then_some(opened))
}

/// The number of line ends in `text`, of any system.
fn line_ends(text: &[u8]) -> u64 {
    let is_end = |at: &usize| text[*at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(is_end).count() as u64
}
