//! The file of a run's finished episodes: native transcripts, and what the run resumes from.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use callward_core::Conversation;
use callward_formats::input::{self, InputError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;
/// The longest line, in bytes.
const LINE_LIMIT: u64 = 512 << 20;
/// How every line starts, by which a line that was cut short is told from another file's text.
const OPENING: &[u8] = br#"{"rehearsal":"#;

/// One finished episode. The conversation's id names it within its run.
#[derive(Clone, Debug)]
pub struct Played<T> {
    /// What happened.
    pub conversation: Conversation,
    /// How it was scored.
    pub result: T,
}

/// A line: a native recording, with one more key that readers of recordings ignore.
#[derive(Serialize, Deserialize)]
struct Line<C, T> {
    rehearsal: Stamp<T>,
    #[serde(flatten)]
    conversation: C,
}

#[derive(Serialize, Deserialize)]
struct Stamp<T> {
    version: u32,
    /// A digest of the run's settings.
    run: String,
    result: T,
}

/// A locked, append-only file of episodes.
pub struct Journal<T> {
    name: String,
    file: File,
    run: String,
    finished: HashMap<String, Played<T>>,
}

impl<T: Serialize + DeserializeOwned> Journal<T> {
    /// Opens or creates `path`. `settings` spells out all that decides how an episode goes: a file
    /// written under others is refused and left as it is.
    pub fn open(path: &Path, settings: &str) -> Result<Self, InputError> {
        let name = path.display().to_string();
        let fault = |cause: &dyn std::fmt::Display| InputError::new(&name, None, cause);
        let file = (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| File::options().read(true).append(true).create(true).open(path));
        let file = file.map_err(|error| fault(&error))?;
        // Some network file systems have no locks; that is no reason to refuse the run.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(fault(&"another run is writing to it"));
        }
        let is_plain = file.metadata().map_err(|error| fault(&error))?.is_file();
        let run = Sha256::digest(settings)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let mut journal = Self { name, file, run, finished: HashMap::new() };
        if is_plain {
            journal.read()?;
        }
        Ok(journal)
    }

    fn read(&mut self) -> Result<(), InputError> {
        let failed = |error: io::Error| InputError::new(&self.name, None, error);
        let (mut input, mut text, mut whole) = (BufReader::new(&self.file), Vec::new(), 0);
        for number in 1.. {
            text.clear();
            input.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut text).map_err(failed)?;
            if text.is_empty() {
                break;
            }
            let is_ended = text.ends_with(b"\n");
            let is_ours = text.starts_with(OPENING) || OPENING.starts_with(&text);
            let line = input::text(&text);
            let bare = line.trim_ascii();
            match self.parse(bare) {
                Ok(played) => {
                    self.finished.insert(played.conversation.id.clone(), played);
                    if !is_ended {
                        return (&self.file).write_all(b"\n").map_err(failed);
                    }
                }
                Err(_) if bare.is_empty() => {}
                Err(None) if is_ours && !is_ended => {
                    return self.file.set_len(whole).map_err(failed);
                }
                Err(cause) => {
                    let cause = cause.unwrap_or("this is not an episode of such a run");
                    let advice = format!("{cause}: name a new file, or remove this one");
                    return Err(InputError::new(&self.name, Some(number), advice));
                }
            }
            whole += text.len() as u64;
        }
        Ok(())
    }

    /// An episode, or why it is not one of this run's; `None` if it cannot be read at all.
    fn parse(&self, text: &str) -> Result<Played<T>, Option<&'static str>> {
        let line: Line<Conversation, T> = serde_json::from_str(text).map_err(|_| None)?;
        match line.rehearsal {
            Stamp { version, .. } if version != VERSION => Err(Some("another version wrote this")),
            Stamp { run, .. } if run != self.run => {
                Err(Some("a run with other settings wrote this"))
            }
            Stamp { result, .. } => Ok(Played { conversation: line.conversation, result }),
        }
    }

    /// The episode called `id`, if an earlier run finished it.
    pub(super) fn take(&mut self, id: &str) -> Option<Played<T>> {
        self.finished.remove(id)
    }

    /// Adds an episode in one write, so that an interruption tears the last line at worst.
    pub(super) fn append(&mut self, played: &Played<T>) -> Result<(), InputError> {
        let rehearsal = Stamp { version: VERSION, run: self.run.clone(), result: &played.result };
        let line = serde_json::to_vec(&Line { rehearsal, conversation: &played.conversation });
        let written = line.map_err(io::Error::from).and_then(|mut line| {
            line.push(b'\n');
            self.file.write_all(&line)
        });
        written.map_err(|error| InputError::new(&self.name, None, error))
    }
}
