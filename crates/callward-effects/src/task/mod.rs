//! The shell commands behind a task's name: a script of `package.json`, or a recipe of `make` or `just`.

mod recipes;

pub(crate) use recipes::{Recipes, Runner};

use serde_json::Value;

/// The commands that a package manager runs for the script `name` of `manifest`, in order.
pub(crate) fn package_scripts(manifest: &str, name: &str) -> Vec<(String, String)> {
    let manifest = serde_json::from_str::<Value>(manifest).unwrap_or_default();
    let scripts = manifest.get("scripts").unwrap_or(&manifest["tasks"]);
    let mut names = vec![format!("pre{name}"), name.to_owned(), format!("post{name}")];
    names.extend((name == "install").then(|| "prepare".to_owned()));
    let found =
        names.into_iter().filter_map(|name| Some((scripts[&name].as_str()?.to_owned(), name)));
    found.map(|(command, name)| (name, command)).collect()
}
