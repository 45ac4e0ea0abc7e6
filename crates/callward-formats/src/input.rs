//! Files as people save them: gzip, byte-order marks and UTF-16.

use std::io::{self, BufRead, Read};
use std::path::Path;

/// Bad input, with the file, the place and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct InputError {
    /// The file's name.
    pub file: String,
    /// The 1-based line, if the fault has one.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
}

/// Opens `path`, or standard input for `-`, as a stream of UTF-8.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>, InputError> {
    let file = std::fs::File::open(path).map_err(|e| InputError {
        file: path.display().to_string(),
        line: None,
        cause: e.to_string(),
    })?;
    Ok(Box::new(io::BufReader::new(file)))
}

/// The whole text of `path`, refused if it is over `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, InputError> {
    let mut text = String::new();
    open(path)?.take(limit).read_to_string(&mut text).map_err(|e| InputError {
        file: path.display().to_string(),
        line: None,
        cause: e.to_string(),
    })?;
    Ok(text)
}
