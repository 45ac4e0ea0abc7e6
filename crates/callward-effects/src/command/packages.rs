//! The packages that a command adds to a project.

use serde_json::Value;

use super::line::Line;
use super::surroundings::{Surroundings, ancestors};
use super::tool::starts;
use super::tools::DRY_RUNS;
use crate::path;

/// What every Python environment has, and what conda calls the language itself.
const GIVEN: &str = "pip setuptools wheel python";

/// The packages that `line` names, but for local ones and those that the nearest manifests list.
pub(super) fn added(line: &Line, directory: &str, around: &mut Surroundings) -> Vec<String> {
    let tool = line.tool();
    let Some(length) = starts(tool.adds, line.rest()).next() else { return Vec::new() };
    if line.has(DRY_RUNS) || line.asks_for_help() {
        return Vec::new();
    }
    let workspace = around.workspace;
    let mut manifests = Vec::new();
    for folder in
        ancestors(directory).filter(|it| *it == directory || path::is_within(it, workspace))
    {
        if manifests.is_empty() {
            manifests.extend(
                tool.manifests.split_ascii_whitespace().filter_map(|it| around.read(it, folder)),
            );
        }
    }
    let is_folder = |word: &str| {
        word.contains('/')
            && around.disk.is_some_and(|disk| disk.exists(&around.locate(word, directory)))
    };
    let editable = line.values("--editable").filter(|source| source.contains("://"));
    let named = line.rest().iter().skip(length).map(String::as_str).chain(editable);
    let is_new =
        |name: &&str| !listed!(GIVEN, name) && !manifests.iter().any(|text| lists(text, name));
    named
        .filter(|word| !is_local(word) && !is_folder(word))
        .map(without_version)
        .filter(is_new)
        .map(str::to_owned)
        .collect()
}

fn is_local(word: &str) -> bool {
    word.starts_with(['.', '/', '~'])
        || ["file:", "link:", "workspace:"].iter().any(|scheme| word.contains(scheme))
        || !word.contains("://") && listed!("whl tgz gz gem", path::extension(word))
        || word.ends_with("@none")
        || matches!(word, "" | "true" | "false")
}

fn without_version(word: &str) -> &str {
    let is_end =
        |&(at, c): &(usize, char)| at > 0 && "@=<>~![; ".contains(c) && !word.contains("://");
    word.char_indices().find(is_end).map_or(word, |(at, _)| &word[..at])
}

/// Whether `manifest` has the package `name`: as a key under dependencies in JSON, and otherwise at
/// the start of a line or of a quoted text.
fn lists(manifest: &str, name: &str) -> bool {
    if let Ok(Value::Object(sections)) = serde_json::from_str(manifest) {
        let is_list = |key: &str| {
            key.ends_with("ependencies") || key.starts_with("require") || key == "imports"
        };
        return sections.iter().any(|(key, packages)| is_list(key) && packages.get(name).is_some());
    }
    let plain = |text: &str| text.to_ascii_lowercase().replace('_', "-");
    let (manifest, name) = (plain(manifest), plain(name));
    manifest.match_indices(&name).take(256).any(|(at, _)| {
        let before = manifest[..at].rsplit('\n').next().unwrap_or_default().trim();
        let after = manifest[at + name.len()..].chars().next().unwrap_or('\n');
        (matches!(before, "" | "-" | "require")
            || before.ends_with(['"', '\'']) && !before.contains('#'))
            && !after.is_alphanumeric()
            && !"-/".contains(after)
    })
}
