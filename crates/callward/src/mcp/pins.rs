//! Each server's tool definitions as they were first seen, and those that have changed since.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_host::{digest, folders, private};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::terminal::safe;

const VERSION: u32 = 1;
/// The most tools of one server.
const TOOL_LIMIT: usize = 4096;
/// The most bytes of a name, and of a definition, that are kept to show. The digest covers all.
const NAME_LIMIT: usize = 256;
const TEXT_LIMIT: usize = 16 << 10;

/// What is stored of one server.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PinnedServer {
    version: u32,
    /// What the user knows it by, redacted.
    pub(crate) server: String,
    /// Whether its first list has ended. Until then, a new tool is no change.
    is_whole: bool,
    pub(crate) pinned: BTreeMap<String, Definition>,
    /// The tools that are new, or differ from their pin, until the user accepts them.
    pub(crate) changed: BTreeMap<String, Definition>,
}

/// One tool's definition.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Definition {
    digest: String,
    /// Indented JSON, redacted and cut short.
    pub(crate) text: String,
}

/// What came of comparing a page of tools with their pins.
#[derive(Default)]
pub(super) struct CheckedPage {
    /// What the user is to be told.
    pub(super) report: Option<String>,
    /// The page that the client gets, if not the server's.
    pub(super) instead: Option<Value>,
}

/// Takes the secrets out of a text.
type Redact<'a> = &'a dyn Fn(&str) -> String;

/// The pins of the server behind one proxy.
pub(crate) struct Pins {
    path: PathBuf,
    server: String,
    /// Whether a tool that has changed is kept from the client, and not only reported.
    are_required: bool,
}

impl Pins {
    /// The pins of the server that `identity` tells from all others, and the user calls `server`.
    pub(crate) fn new(identity: &[u8], server: String, are_required: bool) -> Result<Self> {
        let path = folder()?.join(digest(identity, 16)).with_extension("json");
        Ok(Self { path, server, are_required })
    }

    /// Pins one page of `tools/list`, and compares it with what was pinned.
    pub(super) fn check(
        &self,
        page: &Value,
        is_first: bool,
        redact: Redact,
    ) -> Result<CheckedPage> {
        let Some(tools) = page["tools"].as_array() else { return Ok(CheckedPage::default()) };
        let is_last = page["nextCursor"].as_str().is_none_or(str::is_empty);
        let (unchanged, changed) = match self.compare(tools, is_first, is_last, redact) {
            Ok((_, changed)) if changed.is_empty() => return Ok(CheckedPage::default()),
            Err(error) if !self.are_required => {
                let report = format!("changes to tools go unnoticed: {error:#}");
                return Ok(CheckedPage { report: Some(report), instead: None });
            }
            compared => compared?,
        };
        let instead = self.are_required.then(|| {
            let mut page = page.clone();
            page["tools"] = unchanged.into_iter().cloned().collect();
            page
        });
        let report = format!(
            "new or changed tools of the MCP server `{}`: {:.500}. Review them with `callward pins`",
            safe(&self.server),
            safe(&changed.join(", "))
        );
        Ok(CheckedPage { report: Some(report), instead })
    }

    /// Why `tool` must not be called, if so.
    pub(super) fn objection(&self, tool: &str, redact: Redact) -> Result<Option<String>> {
        if !self.are_required {
            return Ok(None);
        }
        let name = clipped(redact(tool), NAME_LIMIT);
        let has_changed = read(&self.path)?.is_some_and(|known| known.changed.contains_key(&name));
        Ok(has_changed.then(|| {
            "this tool is new or has changed since the server was pinned. The user can review \
             and accept that with `callward pins` in their own terminal."
                .to_owned()
        }))
    }

    /// Gives those of `tools` that agree with their pins, and the names of the others.
    fn compare<'t>(
        &self,
        tools: &'t [Value],
        is_first: bool,
        is_last: bool,
        redact: Redact,
    ) -> Result<(Vec<&'t Value>, Vec<String>)> {
        let _lock = lock()?;
        let before = read(&self.path)?;
        let mut known = before.clone().unwrap_or_else(|| PinnedServer::new(&self.server));
        // Or a server could keep its first list open for ever, by always naming one more page.
        known.is_whole |= is_first && before.is_some();
        let (mut unchanged, mut changed) = (Vec::new(), BTreeMap::new());
        for tool in tools {
            let name = clipped(redact(tool["name"].as_str().unwrap_or_default()), NAME_LIMIT);
            let mut sorted = tool.clone();
            sorted.sort_all_objects();
            let text = format!("{sorted:#}");
            let digest = digest(text.as_bytes(), 32);
            let definition =
                || Definition { digest: digest.clone(), text: clipped(redact(&text), TEXT_LIMIT) };
            if !known.is_whole {
                known.pinned.entry(name.clone()).or_insert_with(definition);
            }
            if known.pinned.get(&name).is_some_and(|pin| pin.digest == digest) {
                known.changed.remove(&name);
                unchanged.push(tool);
            } else {
                changed.insert(name, definition());
            }
        }
        let names: Vec<_> = changed.keys().cloned().collect();
        known.changed.append(&mut changed);
        known.is_whole |= is_last;
        ensure!(
            known.pinned.len().max(known.changed.len()) <= TOOL_LIMIT,
            "a server is limited to {TOOL_LIMIT} tools"
        );
        if before.as_ref() != Some(&known) {
            write(&self.path, &known)?;
        }
        Ok((unchanged, names))
    }
}

impl PinnedServer {
    fn new(server: &str) -> Self {
        let (pinned, changed) = Default::default();
        Self { version: VERSION, server: server.to_owned(), is_whole: false, pinned, changed }
    }

    /// Names the changes as they stand, so that only what the user has seen is accepted.
    pub(crate) fn change_id(&self) -> Option<String> {
        let digests: String = self.changed.values().map(|tool| tool.digest.as_str()).collect();
        (!digests.is_empty()).then(|| digest(format!("{}{digests}", self.server).as_bytes(), 8))
    }
}

/// Every server that has pins, or why its file cannot be used.
pub(crate) fn servers() -> Result<Vec<Result<PinnedServer>>> {
    Ok(files()?.iter().filter_map(|path| read(path).transpose()).collect())
}

/// Pins the changes with this id, and gives their servers as they were before.
pub(crate) fn accept(change_id: &str) -> Result<Vec<PinnedServer>> {
    let (_lock, mut accepted) = (lock()?, Vec::new());
    for path in files()? {
        if let Ok(Some(mut known)) = read(&path)
            && known.change_id().as_deref() == Some(change_id)
        {
            accepted.push(known.clone());
            known.pinned.append(&mut known.changed);
            write(&path, &known)?;
        }
    }
    Ok(accepted)
}

fn folder() -> Result<PathBuf> {
    Ok(folders::state()?.join("pins"))
}

fn files() -> Result<Vec<PathBuf>> {
    let folder = folder()?;
    let listed = fs::read_dir(&folder).and_then(|all| all.map(|file| Ok(file?.path())).collect());
    let mut files: Vec<PathBuf> = match listed {
        Err(error) if error.kind() == NotFound => Vec::new(),
        listed => listed.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    files.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
    files.sort();
    Ok(files)
}

/// Keeps other proxies from changing any pins while it lives.
fn lock() -> Result<File> {
    let path = folder()?.join("lock");
    let file = private::create(&path, File::options().write(true));
    let locked = file.and_then(|file| file.lock().map(|()| file));
    locked.with_context(|| format!("cannot lock {}", path.display()))
}

fn read(path: &Path) -> Result<Option<PinnedServer>> {
    let parse = || {
        let known: PinnedServer = match fs::read(path) {
            Err(error) if error.kind() == NotFound => return Ok(None),
            bytes => serde_json::from_slice(&bytes?)?,
        };
        ensure!(known.version == VERSION, "a newer callward wrote it");
        Ok(Some(known))
    };
    parse().with_context(|| {
        format!("cannot use {} (delete it to pin this server's tools afresh)", path.display())
    })
}

fn write(path: &Path, known: &PinnedServer) -> Result<()> {
    let written = private::replace(path, &serde_json::to_vec(known)?);
    written.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

fn clipped(mut text: String, limit: usize) -> String {
    text.truncate(text.floor_char_boundary(limit));
    text
}
