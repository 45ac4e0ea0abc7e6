//! All that a policy was loaded from, so that it can be loaded again where its files are not.

use std::cell::RefCell;
use std::collections::BTreeMap;

use callward_core::{Policy, PolicyError, Source, Sources};
use callward_formats::policy::Files;
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// The pickled form of a policy. `tests/python/fixtures/pickle-v1.txt` freezes it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    version: u64,
    name: String,
    files: Vec<File>,
    /// The values of the secret variables that the policy lists.
    variables: BTreeMap<String, String>,
}

/// One answer of [`Sources::read`].
#[derive(Clone, Serialize, Deserialize)]
struct File {
    asked: String,
    from: Option<String>,
    name: String,
    text: String,
}

impl Snapshot {
    /// Loads the pack or file `name`, or else the policy in `text`, and keeps what that reads.
    pub(crate) fn take(name: &str, text: Option<String>) -> Result<(Policy, Self), PolicyError> {
        let name = name.to_owned();
        let given =
            text.map(|text| File { asked: name.clone(), from: None, name: name.clone(), text });
        let files = given.into_iter().collect();
        let recorder = Recorder(
            Self { version: VERSION, name: name.clone(), files, ..Self::default() }.into(),
        );
        Ok((Policy::load(&name, &recorder)?, recorder.0.into_inner()))
    }

    /// The policy in a serialised snapshot.
    pub(crate) fn open(text: &str) -> Result<(Policy, Self), String> {
        let snapshot = serde_json::from_str::<Self>(text).ok().filter(|s| s.version == VERSION);
        let snapshot = snapshot.ok_or("the pickled policy is damaged, or from a newer callward")?;
        Ok((Policy::load(&snapshot.name, &snapshot).map_err(|e| e.to_string())?, snapshot))
    }
}

impl Sources for Snapshot {
    fn read(&self, name: &str, from: Option<&str>) -> Result<Source, String> {
        let file =
            self.files.iter().find(|file| file.asked == name && file.from.as_deref() == from);
        let file = file.ok_or_else(|| format!("`{name}` was not loaded with this policy"))?;
        Ok(Source::new(&file.name, &file.text))
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned()
    }
}

/// The real files and variables, noted as they are read.
struct Recorder(RefCell<Snapshot>);

impl Sources for Recorder {
    fn read(&self, name: &str, from: Option<&str>) -> Result<Source, String> {
        let mut snapshot = self.0.borrow_mut();
        snapshot.read(name, from).or_else(|_| {
            let source = Files.read(name, from)?;
            let Source { name: found, text, .. } = source.clone();
            let from = from.map(str::to_owned);
            snapshot.files.push(File { asked: name.to_owned(), from, name: found, text });
            Ok(source)
        })
    }

    fn variable(&self, name: &str) -> Option<String> {
        let value = Files.variable(name)?;
        self.0.borrow_mut().variables.insert(name.to_owned(), value.clone());
        Some(value)
    }
}
