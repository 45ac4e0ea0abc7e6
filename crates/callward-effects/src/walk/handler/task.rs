//! Programs that run a task by its name: package managers, `make`, `just`, `task` and the like.

use crate::effect::Kind;
use crate::language::Language;
use crate::path;
use crate::program::{Invocation, Role};
use crate::task::{self, Recipes, Runner};
use crate::value::Text;
use crate::walk::Walk;
use crate::walk::site::ancestors;
use crate::wording;

/// How many packages of a monorepo are looked into.
const MAX_PACKAGES: usize = 128;

impl Walk<'_> {
    /// Runs the tasks that `invocation` names, from a file of the `kind` that the table gives.
    pub(super) fn run_tasks(&mut self, kind: &str, invocation: &Invocation) {
        let rest = invocation.rest.iter().map(|word| &**word);
        let words: Vec<_> = invocation.operands.iter().copied().chain(rest).collect();
        if self.files.site.host.disk.is_none() && self.files.written.is_empty() {
            self.guess_tasks(&words);
        }
        match kind {
            "make" => {
                self.run_recipes(Runner::Make, "GNUmakefile makefile Makefile", invocation, &words)
            }
            "just" => {
                self.run_recipes(Runner::Just, "justfile Justfile .justfile", invocation, &words)
            }
            "seed" => self.run_script("package.json", "prisma.seed", ""),
            "taskfile" => self.run_taskfile(invocation, &words),
            "scripts" | "packages" => {
                let filter = invocation.option("--filter").unwrap_or("*");
                for name in words.iter().filter(|name| **name != "run").take(8) {
                    match kind {
                        "scripts" => self.run_script("package.json", name, ""),
                        _ => self.run_in_packages(filter, name, ""),
                    }
                }
            }
            manifests => self.run_package_script(manifests, invocation, &words),
        }
    }

    /// Judges a task that cannot be read by its name, such as `db:reset`.
    fn guess_tasks(&mut self, words: &[&str]) {
        if let Some(name) = words.iter().find(|word| !listed!("run run-script", word))
            && name.contains("db")
            && !wording::is_for_trials(name)
            && !words.contains(&"--help")
            && let Some((Kind::Destroy, class)) = wording::of_tool(&[name], Vec::new)
        {
            self.note(Kind::Destroy, name).class = class;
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
        let includes =
            source.lines().filter_map(|it| it.trim_start_matches('-').strip_prefix("include "));
        let included: Vec<_> = (includes.flat_map(str::split_whitespace).take(16))
            .map(|file| path::normal(file, &folder, &self.files.site.home))
            .filter(|file| !self.files.site.is_secret_at(file))
            .filter_map(|file| self.source_of(&file))
            .collect();
        let source = format!("{source}\n{}", included.join("\n"));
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

    fn run_taskfile(&mut self, invocation: &Invocation, words: &[&str]) {
        let names = invocation.option("-t").unwrap_or("Taskfile.yml Taskfile.yaml taskfile.yml");
        let Some((folder, source)) = self.task_file(names, 8) else { return };
        for name in words.iter().take(8) {
            for command in task::taskfile_commands(&source, name) {
                self.run_task(&folder, name, &command.into());
            }
        }
    }

    fn run_package_script(&mut self, manifest: &str, invocation: &Invocation, words: &[&str]) {
        let (program, command) =
            invocation.title.split_once(' ').unwrap_or((&invocation.title, ""));
        let mut own_words = invocation.words.iter().take_while(|word| *word != "--");
        let is_for_all = own_words.any(|it| listed!("-r --recursive --workspaces", it));
        let (filter, words) = match words {
            ["workspace", package, rest @ ..] => (Some(*package), rest),
            _ if is_for_all => (Some("*"), words),
            _ => (invocation.option("--filter"), words),
        };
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
                if program != "npm" || listed!("test start stop restart", name) =>
            {
                (*name, rest)
            }
            _ => return,
        };
        if name == "install" && invocation.words.iter().any(|it| it == "--ignore-scripts") {
            return;
        }
        if let Some((_, command)) =
            self.scripts.defined.iter().rfind(|(known, _)| known == name).cloned()
        {
            return self.run_line(&command);
        }
        let options = invocation.words.iter().skip_while(|word| *word != "--").skip(1);
        let mut added = shell_words::join(options.map(|word| &**word));
        if added.is_empty() {
            added = shell_words::join(arguments.iter().filter(|word| **word != "--"));
        }
        match filter {
            Some(filter) => self.run_in_packages(filter, name, &added),
            None if program == "deno" => self.run_script("deno.json package.json", name, &added),
            None => self.run_script(manifest, name, &added),
        }
    }

    /// Runs the script `name` of the nearest of `manifests`, with `added` for its arguments.
    fn run_script(&mut self, manifests: &str, name: &str, added: &str) {
        if let Some((folder, source)) = self.task_file(manifests, 8) {
            self.run_script_of(&folder, &source, name, added);
        }
    }

    fn run_script_of(&mut self, folder: &str, manifest: &str, name: &str, added: &str) {
        for (script, command) in task::package_scripts(manifest, name) {
            let added = if script == name { added } else { "" };
            self.run_task(folder, name, &format!("{command} {added}").into());
        }
    }

    /// Runs the script `name` in each package of a monorepo that `filter` picks.
    fn run_in_packages(&mut self, filter: &str, name: &str, added: &str) {
        let Some(disk) = self.files.site.host.disk else { return };
        let top = self.files.site.root(&self.files.cwd).unwrap_or(&self.files.cwd).to_owned();
        let list = disk.read(&format!("{top}/pnpm-workspace.yaml"));
        let list = list.or_else(|| disk.read(&format!("{top}/package.json"))).unwrap_or_default();
        let folders = task::package_folders(&list).into_iter().flat_map(|pattern| {
            match pattern.split_once("/*") {
                Some((above, _)) => disk.children(&path::normal(above, &top, "/")),
                None => vec![path::normal(&pattern, &top, "/")],
            }
        });
        for folder in folders.take(MAX_PACKAGES) {
            let Some(manifest) = disk.read(&format!("{folder}/package.json")) else { continue };
            if task::is_picked(filter, &folder, &manifest) {
                self.run_script_of(&folder, &manifest, name, added);
            }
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
