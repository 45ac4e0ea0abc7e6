//! The file that a proposal changes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use callward_core::Policy;
use callward_formats::policy;
use callward_host::{folders, lookup, trust, users_file};
use callward_lab::suggest::{Addition, AgentKind, with_additions};
use serde_json::Value;
use similar::TextDiff;

use crate::lookup::PolicyFlag;

/// The longest policy file that is edited, in bytes.
const FILE_LIMIT: u64 = 1 << 20;

pub(super) struct Target {
    path: PathBuf,
    /// What it holds now, if it exists.
    text: Option<String>,
    /// What it extends if it is new.
    base: String,
    /// The trusted project whose policy it is, which the user's own edit must not cost its trust.
    trusted: Option<PathBuf>,
}

impl Target {
    /// The file that `flag` names, or else the project's; but only the user's can loosen an untrusted project.
    pub(super) fn find(flag: &PolicyFlag, cwd: &Path, kind: AgentKind) -> Result<Self> {
        let project = folders::project(cwd);
        let own = lookup::file_in(project);
        let is_trusted = own.exists() && lookup::find(None, cwd).is_ok_and(|it| it.is_trusted);
        let is_editable =
            |name: &str| Policy::packs().all(|it| it != name) && !name.ends_with(".json");
        let path = match flag.policy.as_deref() {
            Some(name) if is_editable(name) => name.into(),
            Some(_) => "suggested.yaml".into(),
            None if kind == AgentKind::Coding && !is_trusted => lookup::user_file()?,
            // Rules on one agent's tools must not reach the coding agents that work in this project.
            None if !own.exists() => "suggested.yaml".into(),
            None => own,
        };
        let is_own = cwd.join(&path) == lookup::file_in(project);
        let trusted = (is_trusted && is_own).then(|| project.to_owned());
        let path = path.strip_prefix(cwd).map_or_else(|_| path.clone(), Path::to_owned);
        let base = flag.policy.clone().unwrap_or_else(|| "balanced".into());
        Ok(Self { text: users_file::read(&path, FILE_LIMIT)?, path, base, trusted })
    }

    pub(super) fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Its text with `additions`.
    pub(super) fn with(&self, additions: &[Addition]) -> Result<String> {
        let new = || format!("version: 1\nextends: {}\n", Value::from(&*self.base));
        with_additions(&self.text.clone().unwrap_or_else(new), additions).with_context(|| {
            let items = additions.iter().map(|it| format!("\n{}: {}", it.keys.join("."), it.item));
            format!(
                "the layout of {} is unusual; add these yourself:{}",
                self.name(),
                String::from_iter(items)
            )
        })
    }

    /// The change to `text`, as `patch -p0` reads it.
    pub(super) fn diff(&self, text: &str) -> String {
        let name = self.name();
        let diff = TextDiff::from_lines(self.text.as_deref().unwrap_or_default(), text);
        let before = if self.text.is_some() { &name } else { "/dev/null" };
        diff.unified_diff().header(before, &name).to_string()
    }

    /// Gives the file `text`. If that does not load, the file is as it was.
    pub(super) fn write(&self, text: &str) -> Result<()> {
        users_file::replace(&self.path, text)?;
        let loaded = policy::load(&self.name());
        match &self.text {
            _ if loaded.is_ok() => {}
            Some(text) => users_file::replace(&self.path, text)?,
            None => std::fs::remove_file(&self.path)?,
        }
        loaded.with_context(|| format!("{} is unchanged, as it would not load", self.name()))?;
        self.trusted.as_deref().map_or(Ok(()), trust::grant)
    }
}
