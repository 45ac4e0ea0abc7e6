//! What a command's meaning depends on besides its words.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::line::Line;
use crate::{Disk, path};

/// What the earlier commands of a call have found or chosen.
#[derive(Default)]
pub(crate) struct Known {
    files: BTreeMap<String, Option<Rc<str>>>,
    /// The command before this one.
    pub(super) latest: Option<Arc<Line>>,
    /// The value of each setting that has been selected, by its phrases and its directory.
    pub(super) selected: BTreeMap<(&'static str, String), String>,
    /// The branch that each repository has been switched to, and the one before.
    pub(super) branches: BTreeMap<String, [String; 2]>,
}

pub(crate) struct Surroundings<'s> {
    pub(crate) disk: Option<&'s dyn Disk>,
    pub(crate) home: &'s str,
    pub(crate) workspace: &'s str,
    pub(crate) cwd: &'s str,
    /// The variables that this call has set.
    pub(crate) variables: Vec<(String, String)>,
    /// The command as written.
    pub(crate) source: &'s str,
    pub(crate) known: &'s mut Known,
}

impl Surroundings<'_> {
    /// The text of the file `written`, as seen from `directory`.
    pub(super) fn read(&mut self, written: &str, directory: &str) -> Option<Rc<str>> {
        let disk = self.disk?;
        let entry = self.known.files.entry(self.locate(written, directory));
        entry.or_insert_with_key(|path| disk.read(path).map(Rc::from)).clone()
    }

    pub(super) fn locate(&self, written: &str, directory: &str) -> String {
        path::normal(written, directory, self.home)
    }

    /// The value that the call gives a variable, or else the one that it inherits.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let own = self.variables.iter().find(|(own, _)| own == name).map(|(_, it)| it.clone());
        own.or_else(|| self.disk?.variable(name)).filter(|value| !value.is_empty())
    }

    /// Where `line` acts.
    pub(super) fn directory(&self, line: &Line) -> String {
        let start =
            line.wrapper.as_ref().map_or_else(|| self.cwd.to_owned(), |it| self.directory(it));
        let (list, is_git) = (line.tool().directory, line.program() == "git");
        let options =
            line.options.iter().filter(|it| it.is_among(list) && (it.is_leading || !is_git));
        options.filter_map(|it| it.value.as_ref()).fold(start, |from, to| self.locate(to, &from))
    }

    /// `text` without the folders that it shares with the workspace: their names say nothing of one command.
    pub(super) fn relative<'t>(&self, text: &'t str) -> &'t str {
        let mut shared = ancestors(self.workspace).filter(|_| text.starts_with('/'));
        shared.find_map(|folder| path::below(text, folder)).unwrap_or(text)
    }
}

/// `path` and the folders above it, but not the root.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path::split(path).0))
        .take_while(|it| it.len() > 1)
        .take(64)
}
