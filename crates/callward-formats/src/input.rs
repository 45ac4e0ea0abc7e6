//! Files as people save them: gzip, zstd, byte-order marks, UTF-16, and JSON in any layout.

mod boundary;
mod parallel;
mod record;
mod repair;
mod split;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub(crate) use parallel::batches;
pub use parallel::{STACK, parse_all};
pub use record::Record;
pub use repair::parse as parse_json;
pub(crate) use split::MAX_RECORD;
pub use split::Records;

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

/// What messages call `path`.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// Opens `path`, or standard input for `-`, as a stream of UTF-8.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>, InputError> {
    let text = bytes(path).and_then(decode);
    let text = text.map_err(|cause| InputError::new(&name(path), None, cause))?;
    Ok(Box::new(BufReader::new(text)))
}

/// The whole text of `path`, refused if it is over `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, InputError> {
    let file = name(path);
    let mut text = Vec::new();
    let read = open(path)?.take(limit.saturating_add(1)).read_to_end(&mut text);
    if read.map_err(|cause| InputError::new(&file, None, cause))? as u64 > limit {
        return Err(InputError::new(&file, None, format_args!("over the limit of {limit} bytes")));
    }
    String::from_utf8(text).map_err(|error| {
        let line = 1 + count_lines(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        InputError::new(&file, Some(line), "not UTF-8 or UTF-16 text: save the file as UTF-8")
    })
}

pub(crate) fn bytes(path: &Path) -> io::Result<Bytes> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Undoes compression and UTF-16, and drops a byte-order mark. The content decides, not the name.
fn decode(input: Bytes) -> io::Result<Bytes> {
    let (mut start, mut input) = peek(input)?;
    if start.starts_with(b"\x1f\x8b") {
        (start, input) = peek(Box::new(MultiGzDecoder::new(input)))?;
    } else if start == b"\x28\xb5\x2f\xfd" {
        (start, input) = peek(Box::new(zstd::Decoder::new(input)?))?;
    }
    let encoding = match start[..] {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
            return Err(io::Error::other("UTF-32 text: save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255] => UTF_16BE,
        [0xef, 0xbb, 0xbf, ..] => return input.read_exact(&mut [0; 3]).map(|()| input),
        _ => return Ok(input),
    };
    Ok(Box::new(
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(input),
    ))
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
