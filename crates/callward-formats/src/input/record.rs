//! One JSON value of a file, and where it came from.

use std::fmt::Display;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::{InputError, repair, torn};

/// The unparsed text of one JSON value.
#[derive(Clone, Debug)]
pub struct Record {
    /// The file's name.
    pub file: Arc<str>,
    /// The 1-based line on which it starts.
    pub line: u64,
    /// Its 1-based position among the file's records, which does not depend on their layout.
    pub(crate) number: u64,
    /// Which of the file's top-level arrays it is an element of, if any.
    pub(crate) array: Option<u64>,
    pub(crate) text: String,
}

impl Record {
    /// Parses the record. Lone surrogates, `NaN` and trailing commas are accepted.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        repair::parse(&self.text).map_err(|error| {
            let line = self.line + (error.line() as u64).saturating_sub(1);
            InputError::new(&self.file, Some(line), describe(&error))
        })
    }

    /// The whole record that follows the stub of another in this one, if that is its damage.
    pub(crate) fn after_stub(&self) -> Option<Self> {
        let text = torn::last_object(&self.text)?.to_owned();
        Some(Self { text, file: self.file.clone(), ..*self })
    }

    /// An error about this record.
    pub fn error(&self, cause: impl Display) -> InputError {
        InputError::new(&self.file, Some(self.line), cause)
    }
}

/// The cause of `error`, without its place in the record or the user's text, which may be secret.
fn describe(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    match error.classify() {
        Category::Eof => "the record is cut short".to_owned(),
        Category::Syntax | Category::Io => format!("not JSON: {cause}"),
        Category::Data => match cause.rsplit_once(", expected ") {
            Some((found, expected)) if found.contains('"') || found.len() > 60 => {
                format!("unexpected text, expected {expected}")
            }
            _ => cause.to_owned(),
        },
    }
}
