//! Gathering a policy's files by following `extends`.

use super::PolicyError;
use super::document::{Document, Layer, Node, PACKS, Parent, Parsed, Selection};
use crate::names::unknown;

const MAX_FILES: usize = 64;
const KEYS: &str = "version description extends settings parameters definitions tools facts state_from rules exceptions actions locked examples";

/// The text of one policy file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// Its path. Two sources with one name are the same file.
    pub name: String,
    /// Its YAML.
    pub text: String,
}

impl Source {
    /// The file at the path `name`, which holds `text`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// Where policy files and the values of secret variables come from.
pub trait Sources {
    /// The file `name`, which is relative to the file `from` if that extends it.
    ///
    /// # Errors
    /// A message that names the file and says why it cannot be read.
    fn read(&self, name: &str, from: Option<&str>) -> Result<Source, String>;

    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<String>;
}

/// No files and no variables.
pub(super) struct PacksOnly;

impl Sources for PacksOnly {
    fn read(&self, name: &str, _from: Option<&str>) -> Result<Source, String> {
        Err(unknown("pack", name, PACKS.iter().map(|pack| pack.name)))
    }

    fn variable(&self, _name: &str) -> Option<String> {
        None
    }
}

pub(super) struct Gathering<'s> {
    sources: &'s dyn Sources,
    /// Each file once, after those that it extends.
    pub(super) documents: Vec<Document>,
    /// The files whose `extends` are being followed.
    open: Vec<String>,
}

impl<'s> Gathering<'s> {
    pub(super) fn new(sources: &'s dyn Sources) -> Self {
        Self { sources, documents: Vec::new(), open: Vec::new() }
    }

    /// Adds the pack or file `name`, to which `reference` refers, and gives its place.
    fn add(&mut self, name: &str, layer: Layer, reference: Option<Node>) -> Parsed<usize> {
        let refuse = |cause: String| match reference {
            Some(node) => node.error(cause),
            None => PolicyError::new(cause),
        };
        let document = match PACKS.iter().find(|pack| pack.name == name) {
            Some(pack) => match self.position(name, true) {
                Some(known) => return Ok(known),
                None => Document::pack(pack, layer)?,
            },
            None => {
                let from = reference.map(|node| node.document.name.as_str());
                if layer == Layer::System && name.starts_with('~') {
                    return Err(refuse("a user can move `~`, so give a full path".to_owned()));
                }
                let source = self.sources.read(name, from).map_err(refuse)?;
                if let Some(known) = self.position(&source.name, false) {
                    return Ok(known);
                }
                if self.open.contains(&source.name) {
                    return Err(refuse(format!(
                        "`extends` goes in a circle: {} extends itself",
                        source.name
                    )));
                }
                // A cloned repository can point at any file, and an error would quote a line of it.
                if layer == Layer::Project && !declares_version(&source.text) {
                    return Err(refuse(format!(
                        "{}: this callward reads only policies that have `version: 1`",
                        source.name
                    )));
                }
                Document::parse(&source.name, &source.text, layer)?
            }
        };
        if self.documents.len() + self.open.len() >= MAX_FILES {
            return Err(refuse(format!("a policy may be made of at most {MAX_FILES} files")));
        }
        self.add_document(document)
    }

    pub(super) fn add_document(&mut self, mut document: Document) -> Parsed<usize> {
        let root = document.root();
        if !root.value.is_object() {
            return Err(root.error("this is not a policy: one starts with `version: 1`"));
        }
        // A newer file may have keys that this release does not know, so its version is the better error.
        if let Some(version) = root.get("version").filter(|version| *version.value != 1) {
            return Err(version.error("this callward reads `version: 1` only"));
        }
        let keys = if document.layer == Layer::Personal { "version exceptions" } else { KEYS };
        root.only(keys)?.get("version").ok_or_else(|| root.error("a policy needs `version: 1`"))?;
        self.open.push(document.name.clone());
        let mut parents = Vec::new();
        for parent in root.items_of("extends") {
            let (name, only) = if parent.value.is_object() {
                let ids = parent.only("from only")?.require("only")?.items();
                let ids = ids.map(|id| id.text().map(str::to_owned)).collect::<Parsed<_>>()?;
                (parent.require("from")?, Some(ids))
            } else {
                (parent, None)
            };
            parents
                .push(Parent { index: self.add(name.text()?, document.layer, Some(name))?, only });
        }
        self.open.pop();
        document.parents = parents;
        // Nothing is taken from a document until `take` reaches it.
        document.taken = Some(Default::default());
        self.documents.push(document);
        Ok(self.documents.len() - 1)
    }

    /// Takes all rules of the document at `root`, and those that it takes from what it extends.
    pub(super) fn take(&mut self, root: usize) {
        self.documents[root].taken = None;
        // Parents come first, so each document is complete by the time it is reached.
        for index in (0..=root).rev() {
            let (earlier, rest) = self.documents.split_at_mut(index);
            for Parent { index, only } in &rest[0].parents {
                let passed: Selection = match (&rest[0].taken, only) {
                    (Some(taken), Some(only)) => Some(taken & only),
                    (taken, only) => taken.clone().or_else(|| only.clone()),
                };
                let parent = &mut earlier[*index];
                parent.taken = parent.taken.as_ref().zip(passed).map(|(known, new)| known | &new);
            }
        }
    }

    /// Adds the pack or file `name` with all its rules.
    pub(super) fn add_root(&mut self, name: &str, layer: Layer) -> Parsed<()> {
        let root = self.add(name, layer, None)?;
        self.take(root);
        if layer == Layer::System {
            self.documents.iter_mut().for_each(|it| it.taken_by_system = it.taken.clone());
        }
        Ok(())
    }

    fn position(&self, name: &str, is_pack: bool) -> Option<usize> {
        self.documents.iter().position(|known| known.name == name && known.is_pack == is_pack)
    }
}

/// Whether `text` has `version: 1`, as YAML or JSON writes it.
fn declares_version(text: &str) -> bool {
    text.split("version").skip(1).any(|after| {
        let value = after.trim_start_matches(['"', '\'', ' ']).strip_prefix(':');
        let rest = value.and_then(|value| value.trim_start().strip_prefix('1'));
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '.'))
    })
}
