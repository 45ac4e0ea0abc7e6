//! The program table as it is written. `docs/tables.md` describes the keys.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::Result;

/// Entries by their names, which are separated by spaces.
pub(crate) type Entries = BTreeMap<String, Entry>;

/// A program, a subcommand or a case.
#[derive(Deserialize, Default, Clone)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Entry {
    pub(crate) options: BTreeMap<String, String>,
    pub(crate) shared: BTreeMap<String, String>,
    pub(crate) commands: Entries,
    pub(crate) cases: Vec<Entry>,
    pub(crate) shared_cases: Vec<Entry>,
    #[serde(rename = "if")]
    pub(crate) when: Several<Condition>,
    pub(crate) unless: Condition,
    pub(crate) operands: Option<String>,
    pub(crate) default: String,
    pub(crate) input: Option<String>,
    pub(crate) prints: Option<String>,
    pub(crate) does: Option<String>,
    pub(crate) adds: Option<String>,
    pub(crate) builtin: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) windows: bool,
    pub(crate) partial: bool,
    pub(crate) remote: bool,
    pub(crate) worded: bool,
    pub(crate) forwards: bool,
    pub(crate) examples: BTreeMap<String, String>,
}

/// One item, or a list of them.
#[derive(Deserialize, Clone)]
#[serde(untagged)]
pub(crate) enum Several<T> {
    List(Vec<T>),
    One(T),
}

impl<T> Default for Several<T> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl<T> Several<T> {
    pub(crate) fn items(&self) -> &[T] {
        match self {
            Self::List(items) => items,
            Self::One(item) => std::slice::from_ref(item),
        }
    }
}

/// Tests of a command. Each text is one test, which any of its words can meet.
#[derive(Deserialize, Default, Clone)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Condition {
    pub(crate) option: Several<String>,
    pub(crate) operand: Several<String>,
    pub(crate) first: Several<String>,
    pub(crate) variable: Several<String>,
}

impl Entry {
    /// The conditions of a case, and its exceptions.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.when.items().iter().chain([&self.unless])
    }

    /// Takes in what an addition says.
    fn extend(&mut self, more: Entry) {
        self.options.extend(more.options);
        self.shared.extend(more.shared);
        self.cases.extend(more.cases);
        self.shared_cases.extend(more.shared_cases);
        self.examples.extend(more.examples);
        self.worded |= more.worded;
        self.forwards |= more.forwards;
        // An entry has one of each of these, so the addition's go into a case that always applies.
        if more.does.is_some() || more.adds.is_some() || more.operands.is_some() {
            let Entry { does, adds, operands, .. } = more;
            self.cases.push(Entry { does, adds, operands, ..Entry::default() });
        }
        add(&mut self.commands, more.commands);
    }
}

/// The entries of `programs/`, with those of `programs/additions/` merged in.
pub(crate) fn read_all() -> Result<Entries> {
    let mut entries = Entries::new();
    for (names, entry) in read_folder("programs")? {
        if entries.insert(names.clone(), entry).is_some() {
            return Err(format!("`{names}` has two entries").into());
        }
    }
    add(&mut entries, read_folder("programs/additions")?);
    Ok(entries)
}

fn read_folder(folder: &str) -> Result<Vec<(String, Entry)>> {
    let mut paths = Vec::new();
    for file in fs::read_dir(folder)? {
        paths.extend(Some(file?.path()).filter(|path| path.is_file()));
    }
    paths.sort();
    let mut entries = Vec::new();
    for path in paths {
        entries.extend(crate::read::<Entries>(path)?);
    }
    match entries.iter().find(|(_, entry)| entry.examples.is_empty()) {
        Some((names, _)) => Err(format!("`{names}` needs examples").into()),
        None => Ok(entries),
    }
}

fn add(entries: &mut Entries, additions: impl IntoIterator<Item = (String, Entry)>) {
    for (names, more) in additions {
        let mut missing: Vec<_> = names.split_whitespace().collect();
        for (known, entry) in std::mem::take(entries) {
            let (meant, others): (Vec<_>, Vec<_>) =
                known.split_whitespace().partition(|name| missing.contains(name));
            if !meant.is_empty() {
                missing.retain(|name| !meant.contains(name));
                entries.entry(meant.join(" ")).or_insert(entry.clone()).extend(more.clone());
            }
            if !others.is_empty() {
                entries.insert(others.join(" "), entry);
            }
        }
        if !missing.is_empty() {
            entries.insert(missing.join(" "), more);
        }
    }
}
