//! Programs that run a task by its name: package managers, `make` and `just`.

use crate::language::Language;
use crate::path::{self, listed};
use crate::program::{Invocation, Role};
use crate::task::{self, Recipes, Runner};
use crate::value::Text;
use crate::walk::Walk;
use crate::walk::site::ancestors;

impl Walk<'_> {
    /// Runs the tasks that `invocation` names, from a file of the `kind` that the table gives.
    pub(super) fn run_tasks(&mut self, kind: &str, invocation: &Invocation) {
        let rest = invocation.rest.iter().map(|word| &**word);
        let words: Vec<_> = invocation.operands.iter().copied().chain(rest).collect();
        match kind {
            "make" => {
                self.run_recipes(Runner::Make, "GNUmakefile makefile Makefile", invocation, &words)
            }
            "just" => {
                self.run_recipes(Runner::Just, "justfile Justfile .justfile", invocation, &words)
            }
            manifest => self.run_package_script(manifest, invocation, &words),
        }
    }

    /// The folder and text of the nearest file with one of `names`, up to `levels` from here.
    fn task_file(&self, names: &str, levels: usize) -> Option<(String, String)> {
        if self.files.site.host.disk.is_none() && self.files.written.is_empty() {
            return None;
        }
        ancestors(&self.files.cwd).take(levels).find_map(|folder| {
            let mut paths =
                names.split(' ').map(|name| path::normal(name, folder, &self.files.site.home));
            Some((folder.to_owned(), paths.find_map(|path| self.source_of(&path))?))
        })
    }

    fn run_task(&mut self, folder: &str, name: &str, command: &Text) {
        // The command is among the arguments so that each of a recipe's lines is looked into.
        self.in_project_script(name, std::slice::from_ref(command), |walk| {
            walk.files.cwd = folder.into();
            let language = Language::of_file("", command).unwrap_or(Language::Shell);
            walk.run_text(language, command, &[]);
        });
    }

    fn run_recipes(
        &mut self,
        runner: Runner,
        names: &str,
        invocation: &Invocation,
        words: &[&str],
    ) {
        let levels = if runner == Runner::Just { 8 } else { 1 };
        let Some((folder, source)) =
            self.task_file(invocation.option("-f").unwrap_or(names), levels)
        else {
            return;
        };
        let source = source.replace("\\\r\n", " ").replace("\\\n", " ");
        let operands: Vec<_> =
            words.iter().copied().filter(|word| !word.starts_with('-')).collect();
        for (target, command) in Recipes::new(runner, &source).commands(&operands) {
            let name = operands
                .first()
                .map_or_else(|| target.to_owned(), |goal| format!("{goal}:{target}"));
            self.run_task(&folder, &name, &command.into());
        }
    }

    fn run_package_script(&mut self, manifest: &str, invocation: &Invocation, words: &[&str]) {
        let (program, command) =
            invocation.title.split_once(' ').unwrap_or((&invocation.title, ""));
        let (name, arguments) = match (command, words) {
            ("", ["pkg", "set", settings @ ..]) => {
                return self.define_scripts(invocation, settings);
            }
            ("install" | "i", []) | ("", ["ci"]) => ("install", &[][..]),
            ("", []) if program == "yarn" => ("install", &[][..]),
            ("", ["run" | "run-script" | "task", name, rest @ ..])
            | ("run" | "task", [name, rest @ ..]) => (*name, rest),
            ("", ["t", rest @ ..]) => ("test", rest),
            ("", [name, rest @ ..])
                if program != "npm" || listed("test start stop restart", name) =>
            {
                (*name, rest)
            }
            _ => return,
        };
        // Another package of the project is meant.
        if invocation.option("--filter").is_some()
            || name == "install" && invocation.words.iter().any(|it| it == "--ignore-scripts")
        {
            return;
        }
        if let Some((_, command)) =
            self.scripts.defined.iter().rfind(|(known, _)| known == name).cloned()
        {
            return self.run_line(&command);
        }
        let Some((folder, source)) = self.task_file(manifest, 8) else { return };
        let arguments = shell_words::join(arguments.iter().filter(|word| **word != "--"));
        let options = invocation.words.iter().skip_while(|word| *word != "--").skip(1);
        let passed = shell_words::join(options.map(|word| &**word));
        for (script, command) in task::package_scripts(&source, name) {
            let added = if script != name {
                ""
            } else if passed.is_empty() {
                &arguments
            } else {
                &passed
            };
            self.run_task(&folder, name, &format!("{command} {added}").into());
        }
    }

    fn define_scripts(&mut self, invocation: &Invocation, settings: &[&str]) {
        for setting in settings.iter().filter(|_| !invocation.has(Role::Harmless)) {
            if let Some((name, command)) =
                setting.strip_prefix("scripts.").and_then(|it| it.split_once('='))
            {
                self.scripts.defined.push((name.to_owned(), invocation.text(command).into_owned()));
            }
        }
    }
}
