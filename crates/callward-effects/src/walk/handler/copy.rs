//! Copies, moves and links, on this machine and to others.

use crate::effect::{Class, Kind};
use crate::glob;
use crate::hole::{Flow, UNKNOWN};
use crate::memory::Claim;
use crate::program::{Invocation, Role};
use crate::walk::{Change, Outgoing, Walk};

/// Whether `operand` is `host:path` or a bucket's URL.
pub(super) fn is_remote(operand: &str) -> bool {
    operand.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

impl Walk<'_> {
    pub(super) fn copy(&mut self, invocation: &Invocation) {
        let mut sources = invocation
            .arguments
            .iter()
            .filter(|it| matches!(it.role, Role::Copy | Role::Move | Role::Link))
            .peekable();
        if sources.peek().is_none() {
            return;
        }
        let named = invocation.arguments.iter().find(|argument| argument.role == Role::Destination);
        let destination = named.map_or(".", |argument| argument.value);
        let into_folder =
            named.is_none_or(|argument| argument.option == "-t") || sources.clone().count() > 1;
        let reaches = invocation.program.remote;
        for source in sources {
            if reaches && is_remote(destination) {
                let mut outgoing = Outgoing::default();
                if !is_remote(source.value) {
                    outgoing.attach(self.read(source.value, true));
                }
                self.request(&invocation.text(destination), invocation.words, &outgoing);
                self.ask_once(destination, invocation.option("--delete").is_some());
            } else if reaches && is_remote(source.value) {
                self.request(
                    &invocation.text(source.value),
                    invocation.words,
                    &Outgoing::default(),
                );
                let (_, file) = source.value.split_once(':').unwrap_or_default();
                let target = self.target_of(file, destination, into_folder);
                self.change(&target, Change::Replace, &Flow::DOWNLOADED.into());
            } else {
                let target = self.target_of(source.value, destination, into_folder);
                // It copies what the folder holds, under names that are not known.
                if reaches && source.value.ends_with('/') {
                    self.files.save_changes_in(destination);
                }
                match source.role {
                    Role::Link if invocation.option("-r").is_some() => {
                        self.link(&self.files.locate(source.value), &target);
                    }
                    Role::Link => {
                        self.files.save_users_work(&target);
                        self.link(source.value, &target);
                    }
                    Role::Copy
                        if invocation.option("--no-clobber").is_some() && self.is_kept(&target) => {
                    }
                    role if invocation.option("--no-clobber").is_some() => {
                        self.transfer_beside(source.value, &target, role == Role::Move)
                    }
                    role => {
                        // In a loop, each file takes the place of the one before.
                        if role == Role::Move
                            && !into_folder
                            && glob::is_pattern(source.value)
                            && !glob::is_pattern(destination)
                            && !self.files.is_folder(destination)
                            && self.files.is_fresh(&self.files.locate(destination))
                            && !self.files.is_own(&self.files.locate(destination))
                        {
                            self.files.discard(&mut self.log, &self.files.locate(source.value));
                        }
                        self.transfer(source.value, &target, role == Role::Move);
                    }
                }
            }
        }
        // A mirror removes whatever the source lacks.
        match invocation.option("--delete") {
            Some(_) if is_remote(destination) && destination.contains("://") => {
                self.note(Kind::Destroy, destination).class = Class::Cloud;
            }
            Some(_) if !is_remote(destination) => self.delete(&format!("{destination}/*"), true),
            _ => {}
        }
    }

    /// Whether `target` is a file that is there, and so is left as it is.
    fn is_kept(&self, target: &str) -> bool {
        let path = self.files.locate(target);
        self.files.site.host.disk.is_some_and(|disk| disk.exists(&path))
            && !self.files.is_folder(target)
            && !self.log.latest().any(|effect| effect.kind == Kind::Delete)
    }

    /// Makes the latest request no upload if an earlier copy to that machine was let through.
    fn ask_once(&mut self, destination: &str, deletes: bool) {
        let Some(request) = self.log.effects.last_mut().filter(|it| it.class == Class::Upload)
        else {
            return;
        };
        // A mirror removes files, so it is agreed to folder by folder.
        let name = format!("copy to {}", if deletes { destination } else { &request.target });
        if destination.contains(UNKNOWN) || request.secret {
            return;
        }
        if self.files.site.claims.earlier(&name).contains(Claim::APPROVED) {
            request.class = Class::None;
        }
        self.files.site.claims.add(&name, Claim::APPROVED);
    }

    /// Where `source` ends up.
    fn target_of(&self, source: &str, destination: &str, into_folder: bool) -> String {
        if into_folder || glob::is_pattern(source) || self.files.is_folder(destination) {
            let name = source.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next();
            let name = name.filter(|name| !listed!(". .. ~", name)).unwrap_or("*");
            format!("{destination}/{name}")
        } else {
            destination.to_owned()
        }
    }
}
