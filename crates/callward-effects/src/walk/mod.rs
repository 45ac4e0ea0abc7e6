//! A dry run of one call: it follows the call's data and state, and notes each effect.
//!
//! Every branch is taken and every loop runs once for each known value. Each part of the state is
//! a type that knows nothing of commands; [`Walk`] only moves data between them as a shell would.

mod code;
mod commands;
mod describe;
mod directory;
mod dotenv;
mod exposure;
mod files;
mod handler;
mod inspection;
mod log;
mod loss;
mod mask;
mod network;
mod planted;
mod powershell;
mod project;
mod shell;
mod site;
mod stake;
mod streams;
mod transfer;
mod variables;
mod words;
mod work;
mod written_script;

pub(crate) use files::Change;
pub(crate) use network::Outgoing;
pub(crate) use written_script::Drafts;

use std::sync::Arc;

use crate::effect::{Effect, Kind};
use crate::value::{StandIns, Text};
use crate::{Analysis, Analyzer, Host, Memory};

pub(crate) struct Walk<'a> {
    analyzer: &'a Arc<Analyzer>,
    pub(crate) log: log::Log,
    pub(crate) files: files::Files<'a>,
    pub(crate) network: network::Network<'a>,
    pub(crate) stand_ins: StandIns,
    shell: shell::Shell,
    jobs: shell::Jobs,
    variables: variables::Variables,
    streams: streams::Streams,
    inspection: inspection::Inspection,
    described: describe::Described,
    scripts: project::Scripts,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(analyzer: &'a Arc<Analyzer>, host: &Host<'a>, memory: &'a Memory) -> Self {
        Self {
            analyzer,
            log: log::Log::default(),
            files: files::Files::new(site::Site::new(host, &analyzer.settings, memory), memory),
            network: network::Network { analyzer, memory },
            stand_ins: StandIns::default(),
            shell: shell::Shell::default(),
            jobs: shell::Jobs::default(),
            variables: variables::Variables::default(),
            streams: streams::Streams::default(),
            inspection: inspection::Inspection::default(),
            described: describe::Described::default(),
            scripts: project::Scripts::default(),
        }
    }

    pub(crate) fn finish(mut self) -> Analysis {
        let marks = self.mark_files();
        if self.log.exhausted {
            self.log.unreadable("a command too large or too deeply nested to judge");
        }
        if self.analyzer.settings.describes_commands {
            self.described.finish(&mut self.log.effects);
        }
        self.log.effects.dedup();
        Analysis { effects: self.log.effects, marks }
    }

    /// Adds an effect, for the caller to fill in.
    pub(crate) fn note(&mut self, kind: Kind, target: &str) -> &mut Effect {
        self.log.note(kind, target)
    }

    /// Names the source that causes the effects that follow.
    pub(crate) fn blame(&mut self, source: &str) {
        self.log.blame(&self.stand_ins.restore(source));
    }

    pub(crate) fn delete(&mut self, written: &str, recursive: bool) {
        self.files.remove(&mut self.log, written, recursive, true);
    }

    /// A request to `address` by a command with these `words`.
    pub(crate) fn request(&mut self, address: &Text, words: &[Text], outgoing: &Outgoing) {
        self.network.request(&mut self.log, address, words, outgoing);
    }

    /// Goes one level deeper, within the limit.
    pub(crate) fn nested(&mut self, inner: impl FnOnce(&mut Self)) {
        if self.log.descend() {
            inner(self);
            self.log.depth -= 1;
        }
    }

    /// Keeps only some of the effects of `inner`.
    fn filtered(&mut self, inner: impl FnOnce(&mut Self), keep: impl Fn(&Effect) -> bool) {
        let start = self.log.effects.len();
        inner(self);
        self.log.effects.extract_if(start.., |effect| !keep(effect)).for_each(drop);
    }

    /// Runs text that may not be shell code at all, so that failing to parse it means nothing.
    pub(crate) fn leniently(&mut self, inner: impl FnOnce(&mut Self)) {
        self.filtered(inner, |effect| effect.target != crate::syntax::SYNTAX);
    }
}
