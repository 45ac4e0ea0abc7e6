//! Which cases an exception covers, as the keys that a policy writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use callward_core::{Call, Effect, EffectKind, Objection};
use serde_json::Value;

/// How far an approval goes beyond the very call.
pub(super) enum Reach {
    /// To the same file, host or other target however it is reached, or with none, to the same tool.
    Target,
    /// To everything in a folder.
    Folder(PathBuf),
    /// To a host.
    Host(String),
}

impl Reach {
    /// The keys that lift `objection` this far. Paths in `project` are given from there.
    pub(super) fn scope(
        &self,
        objection: &Objection,
        tool: &str,
        project: Option<&Path>,
    ) -> Result<String> {
        let Objection { rule, target, .. } = objection;
        let target = target.as_deref().filter(|target| !target.is_empty());
        let about = || {
            format!("`{rule}` stopped this call because of {}", target.unwrap_or("no path or host"))
        };
        Ok(match (self, target) {
            (Self::Target, None) => condition(&format!("tool == {}", quoted(tool))),
            (Self::Target, Some(target)) => {
                condition(&format!("effect.target == {}", quoted(target)))
            }
            (Self::Folder(folder), _) => {
                let real = callward_host::disk::real_path(folder);
                let holds =
                    |folder: &&PathBuf| target.is_some_and(|it| Path::new(it).starts_with(folder));
                let held = [folder, &real].into_iter().find(holds);
                let folder = held.with_context(|| {
                    format!("{}, which is not in {}", about(), folder.display())
                })?;
                let inside = project.and_then(|project| folder.strip_prefix(project).ok());
                let name = inside
                    .filter(|it| !it.as_os_str().is_empty())
                    .unwrap_or(folder)
                    .to_string_lossy();
                ensure!(is_literal(&name), "the folder's name would be read as a pattern");
                let name = name.trim_end_matches('/');
                ensure!(
                    !name.is_empty(),
                    "that is the whole disk: switch the rule off in the policy instead"
                );
                format!("path: [{}, {}]", quoted(name), quoted(&format!("{name}/**")))
            }
            (Self::Host(host), _) => {
                let is_named = target.is_some_and(|target| target.eq_ignore_ascii_case(host));
                ensure!(is_named && is_literal(host), "{}: `--host` takes just that name", about());
                format!("target: {}", quoted(target.unwrap_or(host)))
            }
        })
    }
}

/// The keys that cover what `objection` is about, and little else. Paths in `project` are given from there.
pub(super) fn narrowest(
    objection: &Objection,
    call: &Call,
    effects: &[Effect],
    project: Option<&Path>,
) -> String {
    let cause = objection.evidence.trim_end_matches(['…', '.']);
    let is_cause = |effect: &&Effect| {
        objection.target.as_ref() == Some(&effect.target) && effect.origin.starts_with(cause)
    };
    let causes: Vec<_> = effects.iter().filter(is_cause).collect();
    let Some(effect) = causes.first() else { return whole_call(call) };
    let relative = project.and_then(|project| Path::new(&effect.target).strip_prefix(project).ok());
    let target = match relative.and_then(Path::to_str).filter(|path| !path.is_empty()) {
        Some(path) => ("path", path),
        None => ("target", effect.target.as_str()),
    };
    // To read a file, or write to a person, is the same thing however it is done.
    let is_same_anyhow =
        causes.iter().all(|it| matches!(it.kind, EffectKind::Read | EffectKind::Message));
    let command = (!is_same_anyhow).then_some(("command", effect.origin.as_str()));
    let keys: Vec<_> = [target].into_iter().chain(command).collect();
    if keys.iter().all(|(_, text)| is_literal(text)) {
        let keys: Vec<_> =
            keys.iter().map(|(key, text)| format!("{key}: {}", quoted(text))).collect();
        return keys.join(", ");
    }
    let (target, origin) = (quoted(&effect.target), quoted(&effect.origin));
    condition(&format!("effect.target == {target} && effect.origin == {origin}"))
}

/// The keys of an exception for this very call.
fn whole_call(call: &Call) -> String {
    let arguments = match &call.arguments["command"] {
        Value::String(command) => format!("args.command == {}", quoted(command)),
        _ => format!("args == {}", call.arguments),
    };
    condition(&format!("tool == {} && {arguments}", quoted(&call.tool)))
}

/// Whether `text` means itself in a policy. An exception for `rm *` must not cover `rm -r ~`.
fn is_literal(text: &str) -> bool {
    !text.is_empty() && !text.starts_with(['$', '~']) && !text.contains(['*', '?', '[', '{', '\\'])
}

fn condition(expression: &str) -> String {
    format!("where: '{}'", expression.replace('\'', "''"))
}

/// A JSON string is a string in YAML and in a condition too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
