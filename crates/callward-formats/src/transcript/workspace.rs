//! The workspace of a log that names it only by a hash, or by the name of the log's folder.

use callward_core::Event;
use sha2::{Digest, Sha256};

/// The most paths that are tried, and the longest argument that they are taken from.
const MAX_PATHS: usize = 1000;
const MAX_ARGUMENT: usize = 4096;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The folder, among those that the calls name, whose SHA-256 is `hash`, as in Gemini CLI, or
/// after which Cursor has named a folder above `file`.
pub(super) fn recover(file: &str, hash: Option<&str>, events: &[Event]) -> Option<String> {
    let above = file.rsplit_once("agent-transcripts").map(|(above, _)| above);
    let project = above.and_then(|above| above.rsplit(SEPARATORS).nth(1)).map(words);
    if hash.is_none() && project.is_none() {
        return None;
    }
    let is_workspace = |folder: &&str| match hash {
        Some(hash) => {
            Sha256::digest(folder).iter().map(|it| format!("{it:02x}")).collect::<String>() == hash
        }
        None => project.as_ref() == Some(&words(folder)),
    };
    let arguments = events.iter().filter_map(|event| match event {
        Event::ToolCall(call) => call.arguments.as_object(),
        _ => None,
    });
    let texts = arguments.flat_map(|all| all.values()).filter_map(|value| value.as_str());
    let paths = texts.filter(|text| text.len() <= MAX_ARGUMENT).flat_map(|text| {
        let words = text.split([' ', '\n', ';', '=', '"', '\'']);
        text.split(['"', '\'']).chain(words).filter(|word| is_absolute(word))
    });
    paths.take(MAX_PATHS).flat_map(folders).find(is_workspace).map(str::to_owned)
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/' | b'\\', ..])
}

/// `path` and the first of the folders above it, from the outermost.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices(SEPARATORS).map(|(end, _)| &path[..end]).take(16).chain([path])
}

/// What is left of a path in the name of a folder.
fn words(path: &str) -> Vec<String> {
    let words = path.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
}
