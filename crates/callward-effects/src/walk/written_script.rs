//! Judging the scripts that one call writes and a later one may run.

use std::sync::Arc;

use super::Walk;
use super::files::File;
use crate::language::Language;
use crate::value::Text;
use crate::written_script::{ScriptChange, ScriptEffect};
use crate::{Analyzer, Host, Memory, path};

/// The scripts that a call writes, with what judging them takes but for the memory of that time.
#[derive(Clone, Debug)]
pub(crate) struct Drafts {
    analyzer: Arc<Analyzer>,
    home: String,
    cwd: String,
    workspace: Option<String>,
    guarded: Vec<String>,
    /// Where the call ended up.
    directory: String,
    /// What the call has cost, which its scripts add to.
    work: usize,
    files: Vec<Draft>,
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    path: String,
    language: Option<Language>,
    content: Text<'static>,
    /// Nothing that the file held before is left.
    is_whole: bool,
    /// What the script that it was copied from does.
    copied: Vec<ScriptEffect>,
}

impl Draft {
    /// `file`, if it is a script or takes the place of one.
    pub(super) fn of(path: String, file: File, memory: &Memory) -> Option<Self> {
        let File { content, replaced: is_whole, script: copied, .. } = file;
        let language = language_of(&path, &content);
        (language.is_some() || !copied.is_empty() || is_whole && memory.scripts.may_have(&path))
            .then_some(Self { path, language, content, is_whole, copied })
    }
}

impl Walk<'_> {
    pub(super) fn drafts(&self, files: Vec<Draft>) -> Option<Box<Drafts>> {
        let host = self.files.site.host;
        (!files.is_empty()).then(|| {
            Box::new(Drafts {
                analyzer: self.analyzer.clone(),
                home: host.home.to_owned(),
                cwd: host.cwd.to_owned(),
                workspace: host.workspace.map(str::to_owned),
                guarded: host.guarded.to_vec(),
                directory: self.files.cwd.to_string(),
                work: self.log.work,
                files,
            })
        })
    }
}

impl Drafts {
    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    /// What each would do if it were run, given the `memory` from before the call.
    pub(crate) fn judge(&self, memory: &Memory) -> Vec<ScriptChange> {
        let mut work = self.work;
        let change = |file: &Draft| {
            let own = file.language.map(|language| self.effects(file, language, memory, &mut work));
            let effects = file.copied.iter().cloned().chain(own.into_iter().flatten()).collect();
            ScriptChange::new(&file.path, effects, file.is_whole)
        };
        self.files.iter().map(change).collect()
    }

    fn effects(
        &self,
        file: &Draft,
        language: Language,
        memory: &Memory,
        work: &mut usize,
    ) -> Vec<ScriptEffect> {
        let mut host = Host::new(&self.home, &self.cwd);
        (host.workspace, host.guarded) = (self.workspace.as_deref(), &self.guarded);
        let mut trial = Walk::new(&self.analyzer, &host, memory);
        (trial.log.work, trial.files.cwd) = (*work, self.directory.as_str().into());
        trial.assign("0", file.path.as_str().into());
        trial.assign("BASH_SOURCE", file.path.as_str().into());
        (trial.variables.arguments, trial.variables.is_trial) = (vec![Text::unknown()], true);
        let run = |trial: &mut Walk| trial.run_text(language, &file.content, &[]);
        // The lines that an edit adds need not parse by themselves.
        if file.is_whole {
            run(&mut trial)
        } else {
            trial.leniently(run)
        }
        *work = trial.log.work;
        if trial.log.exhausted {
            trial.log.unreadable("a script too large to judge");
        }
        ScriptEffect::of(&trial.log.effects, |target| {
            self.analyzer.redact(target, memory).into_owned()
        })
    }
}

fn language_of(path: &str, content: &Text) -> Option<Language> {
    // Any short file can be handed to a shell, whatever its name.
    let short = (content.len() < 4096 && listed!("txt tmp dat", path::extension(path)))
        .then_some(Language::Shell);
    Language::of_file(path, content)
        .or(short)
        .filter(|_| content.bytes().any(|byte| byte.is_ascii_alphabetic()))
}
