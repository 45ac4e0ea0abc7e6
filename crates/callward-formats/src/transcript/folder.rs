//! Which files in a folder are recordings.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The endings of the files that are read from a folder.
pub(super) const ENDINGS: [&str; 5] = [".json", ".jsonl", ".ndjson", ".eval", ".traj"];
const DATABASES: [&str; 2] = ["opencode.db", "openclaw-agent.sqlite"];

/// What Claude Code and Inspect keep beside their recordings.
const COMPANIONS: [&str; 6] = [
    "sessions-index.json",
    "tool-results",
    "logs.json",
    "listing.json",
    "eval-set.json",
    "node_modules",
];

/// The folders in which agents keep much else, and what the path of a recording in each has in it.
const MIXED: [(&str, &str); 8] = [
    ("/.cline/data/sessions/", ".messages.json"),
    ("/.copilot/session-state/", "/events.jsonl"),
    ("/.cursor/projects/", "/agent-transcripts/"),
    ("/.factory/sessions/", ".jsonl"),
    ("/.gemini/tmp/", "/chats/"),
    ("/.kimi-code/sessions/", "/wire.jsonl"),
    ("/.openclaw/agents/", "/openclaw-agent.sqlite"),
    ("/.qwen/projects/", ".jsonl"),
];

/// The files in the folder at `path` that are to be read, in order of name.
pub(super) fn recordings(path: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> + use<> {
    // Agents leave empty files behind. One that cannot be examined is kept, so that it is reported.
    let has_content = |path: &Path| path.metadata().map_or(true, |it| it.is_file() && it.len() > 0);
    walk(path).filter(move |it| it.as_ref().map_or(true, |it| has_ending(it) && has_content(it)))
}

/// Whether `path` is a file, or a folder with any recording in it.
pub fn has_recordings(path: &Path) -> bool {
    path.is_file() || recordings(path).flatten().next().is_some()
}

/// How many files in the folder at `path` are not read because of their endings, and the first.
pub fn count_skipped(path: &Path) -> Option<(usize, PathBuf)> {
    let mut skipped = walk(path).flatten().filter(|it| it.is_file() && !has_ending(it));
    let first = skipped.next()?;
    Some((1 + skipped.count(), first))
}

/// What is in the folder at `path`, but for hidden things and what is known to be no recording.
fn walk(path: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_companion = COMPANIONS.contains(&&*name)
            || [".meta.json", "-wal", "-shm"].iter().any(|ending| name.ends_with(ending));
        !(name.starts_with('.') || is_companion)
            && (entry.file_type().is_dir() || !is_agents_own(entry.path()))
    };
    let entries = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    entries.filter_entry(is_wanted).map(|entry| entry.map(DirEntry::into_path))
}

fn is_agents_own(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default().to_string_lossy().replace('\\', "/");
    MIXED.iter().any(|(folder, mark)| path.contains(folder) && !path.contains(mark))
}

fn has_ending(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
    ENDINGS.iter().chain(&DATABASES).any(|ending| name.ends_with(ending))
}
