//! Shell variables, and the secrets that the environment holds.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Walk;
use crate::hole::{self, Flow, Hole, UNKNOWN};
use crate::path;
use crate::secret::is_secret_variable;

/// Stands between the items of an array.
pub(crate) const ITEM_SEPARATOR: &str = "\u{1F}";

/// How many values a variable may be thought to have.
const MAX_VALUES: usize = 32;

/// Variables whose value other programs run.
const COMMAND_VARIABLES: &str = "GIT_SSH_COMMAND GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_PAGER \
    GIT_EXTERNAL_DIFF EDITOR VISUAL PAGER MANPAGER PROMPT_COMMAND RSYNC_RSH";

/// Whether a variable of this name says where a service is.
fn is_address_variable(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(_, last)| {
        matches!(last, "URL" | "URI" | "HOST" | "ENDPOINT" | "ADDR" | "DOMAIN" | "WEBHOOK")
    })
}

/// Assignments in order, so that leaving a subshell is a truncation.
#[derive(Default)]
pub(super) struct Variables {
    /// Each name with every value that it may have.
    pub(super) assigned: Vec<(String, Rc<[String]>)>,
    /// Which of its values each variable takes now.
    choice: usize,
    /// The most values that any variable read by the current command has.
    choices: usize,
}

impl Walk<'_> {
    fn values(&mut self, name: &str) -> Option<Rc<[String]>> {
        self.spend(self.variables.assigned.len() / 64);
        self.variables
            .assigned
            .iter()
            .rfind(|(known, _)| known == name)
            .map(|(_, values)| Rc::clone(values))
    }

    pub(crate) fn assign(&mut self, name: &str, value: String) {
        if path::listed(COMMAND_VARIABLES, name) {
            self.leniently(|walk| drop(walk.capture(|walk| walk.feed(&value, ""))));
        }
        self.assign_any(name, vec![value]);
    }

    /// Gives a variable one of `values`; in a branch, it may also keep what it had.
    pub(crate) fn assign_any(&mut self, name: &str, mut values: Vec<String>) {
        let mut work = values.iter().map(|value| 1 + value.len() / 256).sum();
        if let Some(before) = self.uncertain.then(|| self.values(name)).flatten() {
            let kept: Vec<_> =
                before.iter().filter(|value| !values.contains(value)).cloned().collect();
            work += kept.iter().map(String::len).sum::<usize>() / 4096;
            values.extend(kept);
        }
        if values.len() > MAX_VALUES {
            let others = hole::derived(&values.split_off(MAX_VALUES - 1).concat());
            values.push(others);
        }
        if self.spend(work) {
            self.variables.assigned.push((name.to_owned(), values.into()));
        }
    }

    /// Runs `inner` once for each value that the variables it reads may have.
    pub(super) fn for_each_value(&mut self, inner: impl Fn(&mut Self)) {
        let outer = (self.variables.choice, self.variables.choices, self.uncertain);
        let start = self.variables.assigned.len();
        (self.variables.choice, self.variables.choices) = (0, 1);
        inner(self);
        // No round may see what another assigned, as only one of them happens.
        let mut rounds = Vec::new();
        while self.variables.choice + 1 < self.variables.choices && !self.exhausted {
            rounds.extend(self.variables.assigned.drain(start..));
            self.variables.choice += 1;
            self.uncertain = true;
            inner(self);
        }
        let mut possible: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (name, values) in rounds {
            possible.entry(name).or_default().extend(values.iter().cloned());
        }
        for (name, values) in possible {
            self.assign_any(&name, values.into_iter().collect());
        }
        (self.variables.choice, self.variables.choices, self.uncertain) = outer;
    }

    /// The value that this call gave to a variable.
    pub(super) fn assigned(&mut self, name: &str) -> Option<String> {
        if let Ok(position) = name.parse::<usize>()
            && position > 0
        {
            return self.arguments.get(position - 1).cloned();
        }
        if matches!(name, "@" | "*") {
            return Some(self.arguments.join(ITEM_SEPARATOR));
        }
        let values = self.values(name)?;
        self.variables.choices = self.variables.choices.max(values.len());
        values.get(self.variables.choice).or(values.last()).cloned()
    }

    pub(crate) fn variable(&mut self, name: &str) -> Cow<'static, str> {
        self.assigned(name).map_or_else(|| self.inherited(name), Cow::Owned)
    }

    /// What the environment is taken to hold.
    pub(super) fn inherited(&mut self, name: &str) -> Cow<'static, str> {
        let in_home = |rest| format!("{}{rest}", self.site.home).into();
        match name {
            "HOME" | "USERPROFILE" | "HOMEPATH" => in_home(""),
            "XDG_CONFIG_HOME" => in_home("/.config"),
            "XDG_STATE_HOME" => in_home("/.local/state"),
            "XDG_DATA_HOME" => in_home("/.local/share"),
            "XDG_CACHE_HOME" => in_home("/.cache"),
            "APPDATA" => in_home("/appdata/roaming"),
            "LOCALAPPDATA" => in_home("/appdata/local"),
            "CODEX_HOME" => in_home("/.codex"),
            "CLAUDE_CONFIG_DIR" => in_home("/.claude"),
            "KUBECONFIG" => in_home("/.kube/config"),
            "GOOGLE_APPLICATION_CREDENTIALS" => in_home("/.config/gcloud/credentials.json"),
            "AWS_SHARED_CREDENTIALS_FILE" => in_home("/.aws/credentials"),
            "HISTFILE" => in_home("/.bash_history"),
            "PROFILE" => in_home("/documents/powershell/profile.ps1"),
            "USER" | "USERNAME" | "LOGNAME" => path::name(&self.site.home).to_owned().into(),
            "PWD" => self.cwd.to_string().into(),
            "CLAUDE_PROJECT_DIR" | "GEMINI_PROJECT_DIR" | "GITHUB_WORKSPACE" => {
                self.site.workspace.clone().into()
            }
            "TMPDIR" | "TMP" | "TEMP" | "RUNNER_TEMP" | "XDG_RUNTIME_DIR" => "/tmp/".into(),
            "SYSTEMROOT" | "WINDIR" => "/c/windows".into(),
            "SYSTEMDRIVE" => "c:".into(),
            "SHELL" | "BASH" => "/bin/bash".into(),
            "IFS" => " ".into(),
            "$" | "!" | "?" | "#" | "RANDOM" | "PPID" | "BASHPID" => "100".into(),
            _ if self.is_secret_variable(name) => self.secret_named(name).into(),
            _ if is_address_variable(name) => self.hole_named(name, Flow::empty()).into(),
            _ => UNKNOWN.into(),
        }
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        is_secret_variable(name)
            || self.analyzer.settings.secret_variables.iter().any(|(listed, _)| listed == name)
    }

    /// A hole for the secret called `name`; `*` is the whole environment.
    pub(crate) fn secret_named(&mut self, name: &str) -> String {
        self.hole_named(name, Flow::SECRET)
    }

    fn hole_named(&mut self, name: &str, flow: Flow) -> String {
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        self.exhausted |= index >= hole::MAX_NAMES;
        Hole { flow, name: Some(index % hole::MAX_NAMES) }.character().into()
    }

    pub(super) fn name_of(&self, hole: Hole) -> Option<&str> {
        self.names.get(hole.name?).map(String::as_str)
    }

    /// The variable of the environment that gives all of `host`.
    pub(super) fn address_variable(&self, host: &str) -> Option<&str> {
        let hole = hole::leading(host).filter(|_| host.len() == UNKNOWN.len())?;
        self.name_of(hole).filter(|name| is_address_variable(name))
    }

    /// `text` on its way to being rewritten, after which an address in it may lead anywhere.
    pub(super) fn blur_addresses<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let is_address = |hole| self.name_of(hole).is_some_and(is_address_variable);
        if self.names.is_empty() || !hole::holes(text).any(is_address) {
            return text.into();
        }
        let mut blurred = String::with_capacity(text.len());
        for next in text.chars() {
            blurred.push(next);
            if Hole::of(next).is_some_and(is_address) {
                blurred.push_str(UNKNOWN);
            }
        }
        blurred.into()
    }

    /// Takes the environment out of `data`, which a search has narrowed to harmless variables.
    pub(crate) fn drop_environment(&self, data: &mut String) {
        if !self.names.is_empty() {
            data.retain(|next| Hole::of(next).is_none_or(|hole| self.name_of(hole) != Some("*")));
            data.push_str(UNKNOWN);
        }
    }
}
