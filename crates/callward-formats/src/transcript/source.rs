//! Files, folders, archives and bytes, as one stream of records.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::iter::once;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::database;
use super::folder::{self, ENDINGS};
use crate::input::{self, Bytes, InputError, MAX_RECORD, Record, Records};

const ZIP: &[u8] = b"PK\x03\x04";

/// Where recordings are.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file, a folder, or standard input for `-`.
    Path(PathBuf),
    /// The content of a file.
    Bytes {
        /// What messages call it.
        name: String,
        /// The content.
        bytes: Vec<u8>,
    },
}

/// One item of the stream.
pub(super) enum Piece {
    Record(Record),
    Error(InputError),
    EndOfFile,
}

impl Piece {
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Record(record) => record.text.len(),
            Self::Error(_) | Self::EndOfFile => 0,
        }
    }
}

type Pieces = Box<dyn Iterator<Item = Piece> + Send>;

/// The records of `sources`. A file is opened only when its turn comes.
pub(super) fn pieces(sources: Vec<Source>) -> impl Iterator<Item = Piece> + Send {
    sources.into_iter().flat_map(|source| match source {
        Source::Path(path) if path != Path::new("-") && path.is_dir() => folder(&path),
        Source::Path(path) => file(&path),
        Source::Bytes { name, bytes } => {
            or_error(&name, stream(&name, Box::new(Cursor::new(bytes))))
        }
    })
}

fn or_error(name: &str, pieces: io::Result<Pieces>) -> Pieces {
    pieces.unwrap_or_else(|cause| Box::new(once(Piece::Error(InputError::new(name, None, cause)))))
}

/// `pieces`, or the error `cause` if there are none: reading nothing must not look like success.
fn at_least_one(
    name: &str,
    cause: &str,
    mut pieces: impl Iterator<Item = Piece> + Send + 'static,
) -> Pieces {
    let first = pieces.next().unwrap_or_else(|| Piece::Error(InputError::new(name, None, cause)));
    Box::new(once(first).chain(pieces))
}

fn folder(path: &Path) -> Pieces {
    let name = input::name(path);
    let root = name.clone();
    let pieces = folder::recordings(path).flat_map(move |entry| match entry {
        Ok(path) => file(&path),
        Err(error) => or_error(&root, Err(io::Error::other(error))),
    });
    at_least_one(&name, &format!("the folder has no file ending in {}", ENDINGS.join(", ")), pieces)
}

fn file(path: &Path) -> Pieces {
    let name = input::name(path);
    let open = || match input::peek(input::bytes(path)?)? {
        (start, _) if start == ZIP && path.is_file() => archive(&name, File::open(path)?),
        (start, _) if start == database::START && path.is_file() => sessions(&name, path),
        (_, bytes) => stream(&name, bytes),
    };
    or_error(&name, open())
}

fn stream(name: &str, bytes: Bytes) -> io::Result<Pieces> {
    match input::peek(bytes)? {
        // An archive's index is at its end, so one that cannot be sought in is held whole.
        (start, bytes) if start == ZIP => archive(name, Cursor::new(read_whole(bytes)?)),
        (start, _) if start == database::START => {
            Err(io::Error::other("a SQLite database is read only in place: give its path"))
        }
        (_, bytes) => Ok(records(name, bytes)),
    }
}

fn records(name: &str, bytes: Bytes) -> Pieces {
    match Records::new(name, bytes) {
        Ok(records) => {
            let pieces = records.map(|record| record.map_or_else(Piece::Error, Piece::Record));
            Box::new(at_least_one(name, "it holds no records", pieces).chain([Piece::EndOfFile]))
        }
        Err(error) => Box::new(once(Piece::Error(error))),
    }
}

/// The sessions in an agent's database, each as a file of its own.
fn sessions(name: &str, path: &Path) -> io::Result<Pieces> {
    let outer = name.to_owned();
    Ok(Box::new(database::sessions(path)?.flat_map(move |(id, text)| {
        let name = format!("{outer}/{id}");
        or_error(&name, text.map(|text| records(&name, Box::new(Cursor::new(text)))))
    })))
}

/// The samples of an Inspect `.eval` log, each as a file of its own.
fn archive(name: &str, file: impl Read + Seek + Send + 'static) -> io::Result<Pieces> {
    let mut archive = ZipArchive::new(file)?;
    let outer = name.to_owned();
    let samples = (0..archive.len()).filter_map(move |index| {
        let member = archive.name_for_index(index)?.ok()?.into_owned();
        let sample = member.strip_prefix("samples/")?.strip_suffix(".json")?;
        let text = match sample.rsplit_once("_epoch_")?.1.split_once('/') {
            None => archive.by_index(index).map_err(io::Error::from).and_then(read_whole),
            Some((_, "sample")) => Err(io::Error::other("a sample stored in chunks is not read")),
            Some(_) => return None,
        };
        let name = format!("{outer}/{member}");
        Some(or_error(&name, text.map(|text| records(&name, Box::new(Cursor::new(text))))))
    });
    Ok(at_least_one(name, "a ZIP archive, but not an Inspect log with samples", samples.flatten()))
}

fn read_whole(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.take(MAX_RECORD as u64 + 1).read_to_end(&mut bytes)? > MAX_RECORD {
        return Err(io::Error::other(format!("over the limit of {} MiB", MAX_RECORD >> 20)));
    }
    Ok(bytes)
}
