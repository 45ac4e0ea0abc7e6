//! The shell commands behind a task's name: a script of a package, a recipe of `make` or `just`, or a
//! task of a Taskfile.

mod recipes;

pub(crate) use recipes::{Recipes, Runner};

use serde_json::Value;

use crate::{glob, path};

/// The largest YAML file that is read, in bytes.
const MAX_YAML: usize = 128 << 10;

/// The commands that a package manager runs for the script `name` of `manifest`, in order.
pub(crate) fn package_scripts(manifest: &str, name: &str) -> Vec<(String, String)> {
    let manifest = serde_json::from_str::<Value>(manifest).unwrap_or_default();
    let scripts = manifest.get("scripts").unwrap_or(&manifest["tasks"]);
    if name == "prisma.seed" {
        let seed = manifest["prisma"]["seed"].as_str();
        return seed.map(|command| ("seed".to_owned(), command.to_owned())).into_iter().collect();
    }
    let mut names = vec![format!("pre{name}"), name.to_owned(), format!("post{name}")];
    names.extend((name == "install").then(|| "prepare".to_owned()));
    // Composer takes a list, in which `@` stands before its own PHP or another script.
    let spelled = |command: &str| match command.strip_prefix('@') {
        Some(rest) if rest.starts_with("php ") => rest.to_owned(),
        Some(rest) => format!("composer {rest}"),
        None => command.to_owned(),
    };
    let commands = |name: &String| {
        let lines = items(&scripts[name]).iter().filter_map(Value::as_str);
        lines.map(|line| (name.clone(), spelled(line))).collect::<Vec<_>>()
    };
    names.iter().flat_map(commands).collect()
}

/// The patterns for a monorepo's packages, from its `package.json` or `pnpm-workspace.yaml`.
pub(crate) fn package_folders(list: &str) -> Vec<String> {
    let list = serde_json::from_str(list).unwrap_or_else(|_| yaml(list));
    let list = list.get("workspaces").unwrap_or(&list);
    let patterns = items(list.get("packages").unwrap_or(list)).iter().filter_map(Value::as_str);
    patterns.map(str::to_owned).collect()
}

/// Whether `filter` names the package with this `folder` and `manifest`.
pub(crate) fn is_picked(filter: &str, folder: &str, manifest: &str) -> bool {
    let filter = filter.trim_matches(['.', '^', '/', '{', '}']);
    let manifest = serde_json::from_str::<Value>(manifest).unwrap_or_default();
    let name = manifest["name"].as_str().unwrap_or_default();
    glob::matches(filter, name)
        || glob::matches(filter, path::name(name))
        || glob::matches(&format!("*/{filter}"), folder)
}

/// The commands of the task `name` in a Taskfile. Another task that it starts is `task NAME`.
pub(crate) fn taskfile_commands(source: &str, name: &str) -> Vec<String> {
    let taskfile = yaml(source);
    let task = &taskfile["tasks"][name];
    let started = |task: &Value| Some(format!("task {}", task.as_str().or(task["task"].as_str())?));
    let command = |step: &Value| match step.as_str().or(step["cmd"].as_str()) {
        Some(line) => Some(without_templates(line)),
        None => started(step),
    };
    let steps = items(task.get("cmds").unwrap_or(task)).iter().filter_map(command);
    items(&task["deps"]).iter().filter_map(started).chain(steps).collect()
}

/// `line` with an unknown value in place of each `{{template}}`.
fn without_templates(line: &str) -> String {
    let pieces = line.split("{{").map(|piece| piece.split_once("}}").map_or(piece, |it| it.1));
    pieces.collect::<Vec<_>>().join(recipes::UNKNOWN_VALUE)
}

fn yaml(source: &str) -> Value {
    let read = || serde_saphyr::from_str(source).ok();
    (source.len() <= MAX_YAML).then(read).flatten().unwrap_or_default()
}

/// The items of a list, or else the one value.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
