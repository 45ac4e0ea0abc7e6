//! The decision log: redacted JSON Lines, in a current file and the one before it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use callward_core::{Call, Monitor, Objection, Obligation, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{RETENTION, is_older, private};

const VERSION: u32 = 1;
const CURRENT: &str = "log.jsonl";
const PREVIOUS: &str = "log.1.jsonl";
/// The size at which the current file replaces the previous one.
const FILE_LIMIT: u64 = 16 << 20;
/// About how many bytes of a call's arguments are kept.
const ARGUMENTS_LIMIT: usize = 16 << 10;

/// One decision on a call, or one objection to another event, whose text is not kept.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    pub(crate) version: u32,
    /// Milliseconds since 1970.
    pub(crate) time_ms: u64,
    pub(crate) source: String,
    pub(crate) conversation: String,
    pub(crate) policy: String,
    /// The event's type, or `turn_end`.
    pub(crate) event: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tool: Option<String>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(crate) arguments: Value,
    /// Whether the arguments were cut short.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) clipped: bool,
    pub(crate) cwd: String,
    /// The workspace, if it is not `cwd`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) workspace: Option<String>,
    /// What the policy said, whatever came of it.
    pub(crate) decision: Outcome,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) objections: Vec<Objection>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<Objection>,
    /// What was still to do at the end of a turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) obligations: Vec<Obligation>,
    /// The name under which a stopped call can be approved, unless a locked rule denies it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shadow: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) approved: bool,
}

impl Entry {
    pub(super) fn now() -> Self {
        Self { version: VERSION, time_ms: now_ms(), ..Self::default() }
    }

    /// The ids of the rules that stopped the event.
    pub(crate) fn rules(&self) -> impl Iterator<Item = &str> {
        let objected = self.objections.iter().map(|objection| objection.rule.as_str());
        objected.chain(self.obligations.iter().map(|obligation| obligation.rule.as_str()))
    }

    pub(super) fn with_call(self, call: &Call, monitor: &Monitor) -> Self {
        let mut tool = monitor.redact(&call.tool).into_owned();
        tool.truncate(tool.floor_char_boundary(ARGUMENTS_LIMIT));
        let (arguments, clipped) = kept_arguments(call, monitor);
        Self { tool: Some(tool), arguments, clipped, ..self }
    }
}

/// What may be stored of a call's arguments, and whether they were cut short.
pub(super) fn kept_arguments(call: &Call, monitor: &Monitor) -> (Value, bool) {
    let mut arguments = call.arguments.clone();
    // Redaction comes first, as half a secret would not be recognised.
    monitor.redact_json(&mut arguments);
    let clipped = clip(&mut arguments, &mut { ARGUMENTS_LIMIT });
    (arguments, clipped)
}

/// Cuts `value` down to about `room` bytes, and says whether anything was lost.
fn clip(value: &mut Value, room: &mut usize) -> bool {
    /// What is kept of any text, so that a long file does not crowd out its path.
    const SHORT: usize = 512;
    let mut is_clipped = false;
    let mut keep = |cost: usize, item: &mut Value, room: &mut usize| {
        let fits = cost < *room;
        *room = room.saturating_sub(cost);
        is_clipped |= !fits || clip(item, room);
        fits
    };
    match value {
        Value::String(text) => {
            let kept = text.floor_char_boundary((*room / 2).max(SHORT));
            is_clipped = kept < text.len();
            text.truncate(kept);
            *room = room.saturating_sub(kept);
        }
        Value::Array(items) => items.retain_mut(|item| keep(8, item, room)),
        Value::Object(keys) => keys.retain(|key, item| keep(8 + key.len(), item, room)),
        _ => {}
    }
    is_clipped
}

pub(crate) fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

pub(super) fn append(state: &Path, entry: &Entry) -> Result<()> {
    let path = state.join(CURRENT);
    let mut line = Vec::with_capacity(512);
    serde_json::to_writer(&mut line, entry)?;
    line.push(b'\n');
    let write = || {
        // One write to a file in append mode needs no lock.
        let mut file = private::create(&path, File::options().append(true))?;
        file.write_all(&line)?;
        if file.stream_position()? > FILE_LIMIT { rotate(state, &file) } else { Ok(()) }
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Makes `file` the previous file, unless another writer has done so.
fn rotate(state: &Path, file: &File) -> io::Result<()> {
    let path = state.join(CURRENT);
    file.lock()?;
    let ours = file.metadata()?.ino();
    if fs::metadata(&path).is_ok_and(|current| current.ino() == ours) {
        fs::rename(path, state.join(PREVIOUS))?;
    }
    Ok(())
}

pub(super) fn prune(state: &Path) {
    if let Ok(file) = File::open(state.join(CURRENT))
        && let Some(Ok(line)) = BufReader::new(&file).split(b'\n').next()
        && let Some(first) = parse(&line)
        && now_ms().saturating_sub(first.time_ms) > RETENTION.as_secs() * 1000
    {
        let _ = rotate(state, &file);
    }
    if is_older(&state.join(PREVIOUS), RETENTION) {
        let _ = fs::remove_file(state.join(PREVIOUS));
    }
}

/// Every entry, oldest first. What a killed writer left unfinished is passed over.
pub(crate) fn read(state: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for path in [PREVIOUS, CURRENT].map(|name| state.join(name)) {
        let failure = || format!("cannot read {}", path.display());
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            opened => opened.with_context(failure)?,
        };
        for line in BufReader::new(io::Read::take(file, 4 * FILE_LIMIT)).split(b'\n') {
            entries.extend(parse(&line.with_context(failure)?));
        }
    }
    Ok(entries)
}

/// The entry on a line, where it may follow the first part of one whose writer was killed.
fn parse(line: &[u8]) -> Option<Entry> {
    memchr::memmem::find_iter(line, br#"{"version":"#)
        .take(16)
        .find_map(|start| serde_json::from_slice::<Entry>(&line[start..]).ok())
        .filter(|entry| entry.version == VERSION)
}
