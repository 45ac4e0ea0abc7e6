//! Splits a stream into JSON records.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::boundary::{self, End};
use super::{InputError, Record, Text, count_lines, unpack};

/// The most bytes in one record.
pub(crate) const MAX_RECORD: usize = 512 << 20;
/// Beyond this, a line may well be the whole file.
const LONG_LINE: usize = 8 << 20;

/// The records of a file, unparsed: its top-level values, and the elements of top-level arrays.
///
/// The layout is free: JSON Lines, pretty-printed or run together, with comment lines and code
/// fences between them. Damaged text comes out as a record that fails to parse, and the records
/// after it are still found.
pub struct Records {
    file: Arc<str>,
    input: Text,
    buffer: String,
    /// How much of `buffer` has been handed out or skipped.
    used: usize,
    /// Whether `buffer` holds the end of the input.
    is_last: bool,
    /// Why the input ended early. It is reported after the records that came before.
    failure: Option<String>,
    line: u64,
    column: usize,
    /// The numbers of records and of top-level arrays so far.
    records: u64,
    arrays: u64,
    position: Position,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    TopLevel,
    BeforeElement,
    AfterElement,
    AfterDamagedElement,
}

impl Records {
    /// The records of `path`, or of standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Ok(Self::in_text(&super::name(path), super::open(path)?))
    }

    /// The records of `input`, which is read as a file is. Messages call it `file`.
    pub fn new(file: &str, input: impl Read + Send + 'static) -> Result<Self, InputError> {
        let text = unpack(Box::new(input)).map_err(|cause| InputError::new(file, None, cause))?;
        Ok(Self::in_text(file, text))
    }

    pub(crate) fn in_text(file: &str, input: Text) -> Self {
        Self {
            file: file.into(),
            input,
            buffer: String::new(),
            used: 0,
            is_last: false,
            failure: None,
            line: 1,
            column: 0,
            records: 0,
            arrays: 0,
            position: Position::TopLevel,
        }
    }

    /// Reads at least as much again as is pending, so that rescanning a long record stays linear.
    fn fill(&mut self) {
        self.buffer.drain(..std::mem::take(&mut self.used));
        let pending = self.buffer.len();
        if pending >= MAX_RECORD {
            let limit = MAX_RECORD >> 20;
            self.failure = Some(format!("a record is over the limit of {limit} MiB"));
            (self.buffer, self.is_last) = (String::new(), true);
            return;
        }
        while !self.is_last && self.buffer.len() <= (2 * pending).min(MAX_RECORD) {
            match self.input.next() {
                Some(Ok(piece)) => self.buffer += &piece,
                Some(Err(cause)) => (self.failure, self.is_last) = (Some(cause.to_string()), true),
                None => self.is_last = true,
            }
        }
    }

    fn advance(&mut self, count: usize) {
        let passed = &self.buffer.as_bytes()[self.used..][..count];
        match memchr::memrchr(b'\n', passed) {
            Some(last) => {
                self.line += count_lines(passed);
                self.column = count - last - 1;
            }
            None => self.column += count,
        }
        self.used += count;
    }

    fn take_record(&mut self, end: End) -> Record {
        let (length, next) = match end {
            End::Closed(length) => (length, Position::AfterElement),
            End::Damaged(length) => (length, Position::AfterDamagedElement),
        };
        let array = (self.position != Position::TopLevel).then_some(self.arrays);
        if array.is_some() {
            self.position = next;
        }
        let text = self.buffer[self.used..][..length].trim_ascii_end().to_owned();
        self.records += 1;
        let record =
            Record { file: self.file.clone(), line: self.line, number: self.records, array, text };
        self.advance(length);
        record
    }

    /// Leaves an array that has no `]`, with an error unless its last element already is one.
    fn abandon_array(&mut self) -> Option<InputError> {
        let position = std::mem::replace(&mut self.position, Position::TopLevel);
        matches!(position, Position::BeforeElement | Position::AfterElement)
            .then(|| InputError::new(&self.file, Some(self.line), "an array is cut short"))
    }

    fn finish(&mut self) -> Option<InputError> {
        let unclosed = self.abandon_array();
        let Some(cause) = self.failure.take() else { return unclosed };
        let cause = format_args!("{cause}; the rest of the file was not read");
        Some(InputError::new(&self.file, Some(self.line), cause))
    }

    fn pass_bracket_or_comma(&mut self, position: Position) {
        self.position = position;
        self.advance(1);
    }
}

impl Iterator for Records {
    type Item = Result<Record, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = &self.buffer[self.used..];
            let text = rest.as_bytes();
            let in_array = self.position != Position::TopLevel;
            let end = match text {
                [] if self.is_last => return self.finish().map(Err),
                [] => None,
                // No value starts like this. Pasting and joining files leave invisible characters.
                [0x80..=0xff, ..] if !rest.starts_with(char::is_alphanumeric) => {
                    self.used += rest.ceil_char_boundary(1);
                    continue;
                }
                [b',', ..] if in_array => {
                    self.pass_bracket_or_comma(Position::BeforeElement);
                    continue;
                }
                [b']', ..] if in_array => {
                    self.pass_bracket_or_comma(Position::TopLevel);
                    continue;
                }
                [b' ' | b'\t' | b'\r' | b'\n' | b',' | 0x1a | 0x1e, ..] => {
                    self.advance((text.len() - text.trim_ascii_start().len()).max(1));
                    continue;
                }
                [b'[', rest @ ..] if !in_array => match rest.trim_ascii_start().first() {
                    Some(b'{' | b'[' | b']') => {
                        self.arrays += 1;
                        self.pass_bracket_or_comma(Position::BeforeElement);
                        continue;
                    }
                    _ => boundary::damage(text, self.column, self.is_last),
                },
                [b'[', ..] if self.column == 0 && self.position != Position::BeforeElement => {
                    match self.abandon_array() {
                        Some(error) => return Some(Err(error)),
                        None => continue,
                    }
                }
                _ if in_array => boundary::value(text, self.column, self.is_last),
                // Waiting for the end of a line costs less than scanning its start.
                [b'{', ..]
                    if self.column == 0
                        && !self.is_last
                        && text.len() < LONG_LINE
                        && memchr::memchr(b'\n', text).is_none() =>
                {
                    None
                }
                [b'{', ..] => (self.column == 0)
                    .then(|| boundary::whole_line(text).map(End::Closed))
                    .flatten()
                    .or_else(|| boundary::value(text, self.column, self.is_last)),
                _ => boundary::damage(text, self.column, self.is_last),
            };
            match end {
                Some(End::Damaged(length)) if !in_array && is_remark(&text[..length]) => {
                    self.advance(length);
                }
                Some(end) => return Some(Ok(self.take_record(end))),
                None => self.fill(),
            }
        }
    }
}

/// Whether `text` is only comment lines and Markdown code fences.
fn is_remark(text: &[u8]) -> bool {
    text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).all(|line| match line {
        [b'`', b'`', b'`', language @ ..] => language.iter().all(u8::is_ascii_alphanumeric),
        line => matches!(line, [] | [b'#', ..] | [b'/', b'/', ..]),
    })
}
