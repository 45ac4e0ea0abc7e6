//! Files as people save them: compressed, in any usual encoding, and with JSON in any layout.

mod boundary;
mod parallel;
mod record;
mod repair;
mod split;
mod text;
mod torn;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

pub(crate) use parallel::batches;
pub use parallel::{STACK, parse_all};
pub use record::Record;
pub use repair::parse as parse_json;
pub(crate) use split::MAX_RECORD;
pub use split::Records;
pub use text::text;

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

impl InputError {
    /// A fault in `file`, at `line` if it has one.
    pub fn new(file: &str, line: Option<u64>, cause: impl Display) -> Self {
        Self { file: file.to_owned(), line, cause: cause.to_string() }
    }
}

pub(crate) type Bytes = Box<dyn Read + Send>;

/// A text, a piece at a time.
pub(crate) type Text = Box<dyn Iterator<Item = io::Result<String>> + Send>;

/// What messages call `path`.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// The text of `path`, or of standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Text, InputError> {
    bytes(path).and_then(unpack).map_err(|cause| InputError::new(&name(path), None, cause))
}

/// The whole text of `path`, refused if it is over `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, InputError> {
    let fault = |cause: &dyn Display| InputError::new(&name(path), None, cause);
    let text = gather(open(path)?, limit).map_err(|cause| fault(&cause))?;
    text.ok_or_else(|| fault(&format_args!("over the limit of {limit} bytes")))
}

/// All of `text`, or `None` if it is over `limit` bytes.
pub(crate) fn gather(text: Text, limit: u64) -> io::Result<Option<String>> {
    let mut whole = String::new();
    for piece in text {
        whole += &piece?;
        if whole.len() as u64 > limit {
            return Ok(None);
        }
    }
    Ok(Some(whole))
}

pub(crate) fn bytes(path: &Path) -> io::Result<Bytes> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The text of `input`, which may be compressed. The content decides, not the name.
fn unpack(input: Bytes) -> io::Result<Text> {
    let (start, input) = peek(input)?;
    let plain: Bytes = match start[..] {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(input)),
        [0x28, 0xb5, 0x2f, 0xfd] => Box::new(zstd::Decoder::new(input)?),
        _ => input,
    };
    Ok(Box::new(text::decode(plain)?))
}

/// The first four bytes of `input`, and all of `input` again.
pub(crate) fn peek(mut input: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let mut start = Vec::with_capacity(4);
    input.by_ref().take(4).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

fn count_lines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
