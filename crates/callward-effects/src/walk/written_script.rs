//! Judging a script that one call writes and a later one may run.

use super::Walk;
use super::files::File;
use crate::language::Language;
use crate::memory::Marks;
use crate::path;
use crate::value::Text;
use crate::written_script::ScriptEffect;

impl Walk<'_> {
    /// Notes what `file` would do if it were run.
    pub(super) fn mark_script(&mut self, path: &str, file: File, marks: &mut Marks) {
        let memory = self.files.memory;
        if memory.is_for_one_call {
            return;
        }
        let File { content, replaced, script: mut effects, .. } = file;
        if let Some(language) = language_of(path, &content) {
            effects.extend(self.judge_script(path, language, &content, replaced));
        }
        if !effects.is_empty() || replaced && !memory.script_effects(path).is_empty() {
            marks.script(path, effects, replaced);
        }
    }

    fn judge_script(
        &mut self,
        path: &str,
        language: Language,
        content: &Text,
        is_whole: bool,
    ) -> Vec<ScriptEffect> {
        let mut host = self.files.site.host;
        host.disk = None;
        let mut trial = Walk::new(self.analyzer, &host, self.files.memory);
        (trial.log.work, trial.files.cwd) = (self.log.work, self.files.cwd.clone());
        trial.assign("0", path.into());
        trial.assign("BASH_SOURCE", path.into());
        (trial.variables.arguments, trial.variables.is_trial) = (vec![Text::unknown()], true);
        let run = |trial: &mut Walk| trial.run_text(language, content, &[]);
        // The lines that an edit adds need not parse by themselves.
        if is_whole {
            run(&mut trial)
        } else {
            trial.leniently(run)
        }
        self.log.work = trial.log.work;
        if trial.log.exhausted {
            trial.log.unreadable("a script too large to judge");
        }
        ScriptEffect::of(&trial.log.effects, |target| {
            self.analyzer.redact(target, self.files.memory).into_owned()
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
