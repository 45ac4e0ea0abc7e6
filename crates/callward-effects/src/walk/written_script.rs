//! Judging a script that one call writes and a later one may run.

use std::sync::OnceLock;

use super::Walk;
use super::files::File;
use super::log::Log;
use crate::language::Language;
use crate::memory::{Marks, Memory};
use crate::path;
use crate::value::Text;
use crate::written_script::{Draft, Judging, ScriptEffect, WrittenScript, edited};

impl Walk<'_> {
    /// Notes what `file` would do if it were run.
    pub(super) fn mark_script(&mut self, path: String, file: File, marks: &mut Marks) {
        let memory = self.files.memory;
        if memory.judging == Judging::Never {
            return;
        }
        let File { content, replaced, script: mut effects, .. } = file;
        if let Some(language) = language_of(&path, &content) {
            let script = WrittenScript {
                path: path.clone(),
                language,
                content,
                is_whole: replaced,
                host_cwd: self.files.site.host.cwd.to_owned(),
                cwd: self.files.cwd.to_string(),
                work: self.log.work,
            };
            if marks.has_room_for_draft(memory) {
                marks.draft(Draft { script, memory: memory.clone(), effects: OnceLock::new() });
            } else {
                let trial = self.trial(&script, memory);
                self.log.work = trial.work;
                effects.extend(self.notable(&trial, memory));
            }
        }
        if !effects.is_empty() || replaced {
            marks.script(&path, effects, replaced);
        }
    }

    /// What the script at `path` does, if an earlier call wrote it.
    pub(super) fn script_effects(&self, path: &str) -> Vec<ScriptEffect> {
        if let Some(file) = self.files.written.get(path).filter(|file| file.replaced) {
            return file.script.clone();
        }
        let (known, drafts) = self.files.memory.script(path);
        drafts.fold(known.to_vec(), |before, Draft { script, memory, effects }| {
            let judge = || self.notable(&self.trial(script, memory), memory);
            edited(before, effects.get_or_init(judge).clone())
        })
    }

    fn trial(&self, script: &WrittenScript, memory: &Memory) -> Log {
        let mut host = self.files.site.host;
        (host.disk, host.cwd) = (None, &script.host_cwd);
        let mut trial = Walk::new(self.analyzer, &host, memory);
        // Judging one draft may call for judging another, which the depth bounds.
        (trial.log.work, trial.log.depth) = (script.work, self.log.depth);
        trial.files.cwd = script.cwd.as_str().into();
        trial.assign("0", script.path.as_str().into());
        trial.assign("BASH_SOURCE", script.path.as_str().into());
        (trial.variables.arguments, trial.variables.is_trial) = (vec![Text::unknown()], true);
        let run = |trial: &mut Walk| trial.run_text(script.language, &script.content, &[]);
        // The lines that an edit adds need not parse by themselves.
        if script.is_whole {
            run(&mut trial)
        } else {
            trial.leniently(run)
        }
        if trial.log.exhausted {
            trial.log.unreadable("a script too large to judge");
        }
        trial.log
    }

    fn notable(&self, trial: &Log, memory: &Memory) -> Vec<ScriptEffect> {
        ScriptEffect::of(&trial.effects, |target| self.analyzer.redact(target, memory).into_owned())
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
