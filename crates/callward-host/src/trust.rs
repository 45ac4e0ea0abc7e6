//! The policies that may loosen the user's: one small file for each project, named for its path.
//!
//! Trust covers the content of a project's policy and of the files that it extends. A project's
//! worktrees share one record.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_core::{Source, Sources};
use callward_formats::policy::Files;
use serde::{Deserialize, Serialize};

use crate::{digest, disk, folders, lookup, private};

const VERSION: u64 = 2;

/// What the user has trusted in one project.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    version: u64,
    project: String,
    /// By checkout: the digest of the policy that was trusted there. Version 1 has none.
    #[serde(default)]
    policies: BTreeMap<String, String>,
    #[serde(skip)]
    file: PathBuf,
}

impl Record {
    /// The record that covers the checkout `project`.
    pub(crate) fn of(project: &Path) -> Result<Option<Self>> {
        for place in places(project)? {
            let file = record_file(&place)?;
            let failure =
                || format!("cannot use {}; `callward trust --revoke` removes it", file.display());
            let content = match fs::read(&file) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read.with_context(failure)?,
            };
            let record: Self = serde_json::from_slice(&content).with_context(failure)?;
            ensure!(record.version <= VERSION, "a newer callward wrote {}", file.display());
            return Ok(Some(Self { file, ..record }));
        }
        Ok(None)
    }

    /// Whether the policy with this digest is trusted. A record that names none is pinned to it.
    pub(crate) fn covers(mut self, digest: String, loads: bool) -> bool {
        if self.policies.is_empty() {
            self.policies.insert(self.project.clone(), digest);
            return !loads || self.save().is_ok();
        }
        self.policies.values().any(|trusted| *trusted == digest)
    }

    fn save(mut self) -> Result<()> {
        self.version = VERSION;
        let content = serde_json::to_string(&self)? + "\n";
        private::replace(&self.file, content.as_bytes())
            .map(drop)
            .with_context(|| format!("cannot write {}", self.file.display()))
    }
}

/// The checkout's real path, and then its place in the main checkout if that differs.
fn places(project: &Path) -> Result<Vec<PathBuf>> {
    let real =
        project.canonicalize().with_context(|| format!("cannot find {}", project.display()))?;
    let main = disk::in_main_checkout(&real);
    Ok([real].into_iter().chain(main).collect())
}

fn name_of(place: &Path) -> String {
    digest(place.as_os_str().as_encoded_bytes(), 16)
}

/// A name for files about `project` that is the same in all its checkouts.
pub(crate) fn shared_name(project: &Path) -> Result<String> {
    Ok(name_of(places(project)?.last().map_or(project, PathBuf::as_path)))
}

fn record_file(place: &Path) -> Result<PathBuf> {
    Ok(folders::config()?.join("trusted").join(name_of(place)).with_extension("json"))
}

/// Trusts the project's policy as it is now.
pub fn grant(project: &Path) -> Result<()> {
    let own = lookup::file_in(project).to_string_lossy().into_owned();
    let reading = Reading::of(&own);
    if Path::new(&own).exists() {
        // The project's file may amend the user's rules, so it cannot be loaded alone.
        lookup::trusted(&own, None, &reading)??;
    }
    let places = places(project)?;
    let (checkout, main) = (&places[0], &places[places.len() - 1]);
    let mut record = Record::of(project)?.unwrap_or(Record {
        version: VERSION,
        project: main.to_string_lossy().into_owned(),
        policies: BTreeMap::new(),
        file: record_file(main)?,
    });
    record.policies.retain(|checkout, _| Path::new(checkout).exists());
    record.policies.insert(checkout.to_string_lossy().into_owned(), reading.digest());
    record.save()
}

/// Stops trusting the project, in all its checkouts.
pub fn revoke(project: &Path) -> Result<()> {
    for place in places(project)? {
        let file = record_file(&place)?;
        match fs::remove_file(&file) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(error).context(format!("cannot remove {}", file.display()));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The real files, keeping those of one project's policy, so that what is checked is what was loaded.
pub(crate) struct Reading<'a> {
    own: &'a str,
    read: RefCell<Vec<Source>>,
}

impl<'a> Reading<'a> {
    pub(crate) fn of(own: &'a str) -> Self {
        Self { own, read: RefCell::default() }
    }

    /// Of their texts alone: a worktree has the same files at other paths.
    pub(crate) fn digest(&self) -> String {
        let framed = |source: &Source| format!("{} {}", source.text.len(), source.text);
        digest(self.read.borrow().iter().map(framed).collect::<String>().as_bytes(), 32)
    }
}

impl Sources for Reading<'_> {
    fn read(&self, name: &str, from: Option<&str>) -> Result<Source, String> {
        let source = Files.read(name, from)?;
        let mut read = self.read.borrow_mut();
        if from.map_or(name == self.own, |from| read.iter().any(|known| known.name == from)) {
            read.push(source.clone());
        }
        Ok(source)
    }

    fn variable(&self, name: &str) -> Option<String> {
        Files.variable(name)
    }
}
