//! The current directory, and where a `cd` that fails leaves the shell.

use std::rc::Rc;

use super::Walk;
use crate::effect::{Class, Effect, Kind};
use crate::path;
use crate::syntax::{Command, Form};
use crate::value::Text;

impl Walk<'_> {
    pub(crate) fn change_directory(&mut self, written: &str) {
        let folder = self.files.locate(written);
        let before = std::mem::replace(&mut self.files.cwd, folder.into());
        self.assign("OLDPWD", Text::from(&*before));
    }

    /// Runs `cd`, which may fail and let the script go on.
    pub(crate) fn enter(&mut self, written: &str) {
        let before = Rc::clone(&self.files.cwd);
        self.change_directory(written);
        if !self.shell.options.exits && self.is_missing(&self.files.cwd) {
            self.shell.stranded = Some(before);
        }
    }

    /// Whether `folder` is not on the disk, and nothing earlier in this call seems to make it.
    fn is_missing(&self, folder: &str) -> bool {
        let Some(highest) = self.files.highest_missing(folder) else {
            return false;
        };
        let may_make = |effect: &Effect| match effect.kind {
            Kind::Write if effect.recursive => path::is_within(folder, &effect.target),
            Kind::Write => path::is_within(&effect.target, highest),
            // As `git clone` and `cmake -B` do.
            Kind::Run if effect.class == Class::Unknown || effect.target.starts_with("git ") => {
                effect.origin.contains(path::name(highest))
            }
            _ => false,
        };
        !self.log.latest().any(may_make)
    }

    /// Runs the next command of a list in the directory where it would find itself.
    pub(super) fn in_turn(&mut self, command: &Command) {
        let is_branch = matches!(command.form, Form::Maybe(_));
        match self.shell.stranded.take() {
            // This command depends on how the `cd` went; those after it may not.
            Some(before) if command.chained || is_branch => {
                let entered = Rc::clone(&self.files.cwd);
                self.shell.left = false;
                self.command(command);
                let handled = is_branch && (self.shell.left || self.files.cwd != entered);
                if !handled {
                    self.shell.stranded = Some(before);
                }
            }
            before => {
                if let Some(before) = before {
                    self.files.cwd = before;
                }
                self.command(command);
            }
        }
    }
}
