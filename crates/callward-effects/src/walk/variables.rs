//! Shell variables, and the secrets that the environment holds.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Walk;
use super::files::Files;
use super::log::Log;
use crate::hole::{Flow, Hole, is_address_variable};
use crate::path;
use crate::secret::is_secret_variable;
use crate::value::Text;

/// Stands between the items of an array.
pub(super) const ITEM_SEPARATOR: &str = "\u{1F}";

/// How many values a variable may be thought to have.
const MAX_VALUES: usize = 32;

/// Variables whose value other programs run.
const COMMAND_VARIABLES: &str = "GIT_SSH_COMMAND GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_PAGER \
    GIT_EXTERNAL_DIFF EDITOR VISUAL PAGER MANPAGER PROMPT_COMMAND RSYNC_RSH";

/// Assignments in order, so that leaving a subshell is a truncation.
#[derive(Default)]
pub(super) struct Variables {
    /// Each name with every value that it may have.
    pub(super) assigned: Vec<(String, Rc<[Text<'static>]>)>,
    /// Which of its values each variable takes now.
    choice: usize,
    /// The most values that any variable read by the current command has.
    choices: usize,
    /// The positional parameters.
    pub(super) arguments: Vec<Text<'static>>,
    /// They are not known, as the script has only been written.
    pub(super) is_trial: bool,
    /// The current command may not run.
    pub(super) uncertain: bool,
}

impl Variables {
    fn values(&mut self, log: &mut Log, name: &str) -> Option<Rc<[Text<'static>]>> {
        log.spend(self.assigned.len() / 64);
        self.assigned.iter().rfind(|(known, _)| known == name).map(|(_, values)| Rc::clone(values))
    }

    /// Gives a variable one of `values`; in a branch, it may also keep what it had.
    pub(super) fn assign_any(&mut self, log: &mut Log, name: &str, mut values: Vec<Text<'static>>) {
        let mut work = values.iter().map(Text::cost).sum();
        if let Some(before) = self.uncertain.then(|| self.values(log, name)).flatten() {
            let kept: Vec<_> =
                before.iter().filter(|value| !values.contains(value)).cloned().collect();
            work += kept.iter().map(|value| value.cost() - 1).sum::<usize>() / 16;
            values.extend(kept);
        }
        if values.len() > MAX_VALUES {
            let others = Text::join(values.split_off(MAX_VALUES - 1), "").derived();
            values.push(others);
        }
        if log.spend(work) {
            self.assigned.push((name.to_owned(), values.into()));
        }
    }

    /// The value that this call gave to a variable.
    pub(super) fn assigned(&mut self, log: &mut Log, name: &str) -> Option<Text<'static>> {
        if let Ok(position) = name.parse::<usize>()
            && position > 0
        {
            return self.arguments.get(position - 1).cloned();
        }
        if matches!(name, "@" | "*") {
            return Some(Text::join(&self.arguments, ITEM_SEPARATOR));
        }
        let values = self.values(log, name)?;
        self.choices = self.choices.max(values.len());
        values.get(self.choice).or(values.last()).cloned()
    }
}

impl Walk<'_> {
    pub(crate) fn assign(&mut self, name: &str, value: Text) {
        if listed!(COMMAND_VARIABLES, name) {
            let code = self.stand_ins.source(&value);
            self.leniently(|walk| drop(walk.capture(|walk| walk.feed(&code, &Text::default()))));
        }
        let mut values = vec![value.into_owned()];
        if name == "HOME" && self.variables.uncertain {
            values.push(self.variable(name));
        }
        self.variables.assign_any(&mut self.log, name, values);
    }

    /// Runs `inner` once for each value that the variables it reads may have.
    pub(super) fn for_each_value(&mut self, inner: impl Fn(&mut Self)) {
        let outer = (self.variables.choice, self.variables.choices, self.variables.uncertain);
        let start = self.variables.assigned.len();
        (self.variables.choice, self.variables.choices) = (0, 1);
        inner(self);
        // No round may see what another assigned, as only one of them happens.
        let mut rounds = Vec::new();
        while self.variables.choice + 1 < self.variables.choices && !self.log.exhausted {
            rounds.extend(self.variables.assigned.drain(start..));
            self.variables.choice += 1;
            self.variables.uncertain = true;
            inner(self);
        }
        let mut possible: BTreeMap<String, BTreeSet<Text>> = BTreeMap::new();
        for (name, values) in rounds {
            possible.entry(name).or_default().extend(values.iter().cloned());
        }
        for (name, values) in possible {
            self.variables.assign_any(&mut self.log, &name, values.into_iter().collect());
        }
        (self.variables.choice, self.variables.choices, self.variables.uncertain) = outer;
    }

    pub(crate) fn variable(&mut self, name: &str) -> Text<'static> {
        self.variables.assigned(&mut self.log, name).unwrap_or_else(|| inherited(&self.files, name))
    }
}

/// What the environment is taken to hold.
pub(super) fn inherited(files: &Files, name: &str) -> Text<'static> {
    let in_home = |rest| format!("{}{rest}", files.site.home).into();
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
        "USER" | "USERNAME" | "LOGNAME" => path::name(&files.site.home).to_owned().into(),
        "PWD" => files.cwd.to_string().into(),
        "CLAUDE_PROJECT_DIR" | "GEMINI_PROJECT_DIR" | "GITHUB_WORKSPACE" => {
            files.site.workspace.clone().into()
        }
        "TMPDIR" | "TMP" | "TEMP" | "RUNNER_TEMP" | "XDG_RUNTIME_DIR" => "/tmp/".into(),
        "SYSTEMROOT" | "WINDIR" => "/c/windows".into(),
        "SYSTEMDRIVE" => "c:".into(),
        "SHELL" | "BASH" => "/bin/bash".into(),
        "IFS" => " ".into(),
        "$" | "!" | "?" | "#" | "RANDOM" | "PPID" | "BASHPID" => "100".into(),
        _ if is_secret_variable(name)
            || files.site.settings.secret_variables.iter().any(|(listed, _)| listed == name) =>
        {
            Text::secret(name)
        }
        _ if is_address_variable(name) => Hole::named(name, Flow::empty()).into(),
        _ => Text::unknown(),
    }
}
