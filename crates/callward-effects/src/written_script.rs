//! What is remembered of a script that a call has written, for when a later call runs it.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::effect::{Class, Effect, Kind, Place};
use crate::memory::{Memory, find, key, take};
use crate::walk::Drafts;

const MAX_SCRIPTS: usize = 32;
const MAX_EFFECTS: usize = 8;
const MAX_TARGET: usize = 200;
/// How many calls may wait to have their scripts judged. Each keeps a copy of the memory.
const MAX_DEFERRED: usize = 512;

/// What the scripts that have been written would do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Scripts {
    /// Oldest first.
    known: Vec<(u64, Vec<ScriptEffect>)>,
    /// The calls since, newest first: each refers to the older ones, and so none is freed by recursion.
    #[serde(skip)]
    deferred: VecDeque<Arc<Deferred>>,
    #[serde(skip)]
    defers: bool,
}

/// A call's scripts, and the memory from before it.
#[derive(Debug)]
struct Deferred {
    drafts: Box<Drafts>,
    memory: Memory,
    changes: OnceLock<Vec<ScriptChange>>,
}

impl Deferred {
    fn changes(&self) -> &[ScriptChange] {
        self.changes.get_or_init(|| self.drafts.judge(&self.memory))
    }
}

impl Scripts {
    pub(crate) fn deferring() -> Self {
        Self { defers: true, ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.known.is_empty() && self.deferred.is_empty()
    }

    /// Adds a call's `drafts` to the `memory` from before it.
    pub(crate) fn note(memory: &mut Memory, drafts: Box<Drafts>) {
        if !memory.scripts.defers {
            return drafts.judge(memory).iter().for_each(|it| it.apply(&mut memory.scripts.known));
        }
        if memory.scripts.deferred.len() == MAX_DEFERRED {
            memory.scripts = Self { known: memory.scripts.settled(), ..Self::deferring() };
        }
        let mut before = memory.clone();
        // A script that runs another has all the older ones judged in turn, so no chain grows the stack.
        before.scripts.defers = false;
        let deferred = Deferred { drafts, memory: before, changes: OnceLock::new() };
        memory.scripts.deferred.push_front(deferred.into());
    }

    /// Whether a script of note may be at `path`.
    pub(crate) fn may_have(&self, path: &str) -> bool {
        find(&self.known, path).is_some() || self.deferred.iter().any(|it| it.drafts.has(path))
    }

    /// What the script at `path` would do.
    pub(crate) fn effects(&self, path: &str) -> Vec<ScriptEffect> {
        let mut writers = self.deferred.iter().filter(|it| it.drafts.has(path));
        let is_plain =
            |it: &Arc<Deferred>| self.defers && it.changes().iter().all(|it| it.effects.is_empty());
        if find(&self.known, path).is_none() && writers.all(is_plain) {
            return Vec::new();
        }
        // Whether it is still remembered depends on all the others.
        take(&mut self.settled(), key(path)).unwrap_or_default()
    }

    fn settled(&self) -> Vec<(u64, Vec<ScriptEffect>)> {
        let mut known = self.known.clone();
        self.deferred.iter().rev().flat_map(|it| it.changes()).for_each(|it| it.apply(&mut known));
        known
    }
}

/// What one write makes a file do.
#[derive(Debug)]
pub(crate) struct ScriptChange {
    key: u64,
    effects: Vec<ScriptEffect>,
    /// Nothing that the file held before is left.
    is_whole: bool,
}

impl ScriptChange {
    pub(crate) fn new(path: &str, effects: Vec<ScriptEffect>, is_whole: bool) -> Self {
        Self { key: key(path), effects, is_whole }
    }

    fn apply(&self, known: &mut Vec<(u64, Vec<ScriptEffect>)>) {
        if self.effects.is_empty() && !self.is_whole {
            return;
        }
        let before = take(known, self.key).filter(|_| !self.is_whole).unwrap_or_default();
        let kept = edited(before, self.effects.clone());
        known.extend((!kept.is_empty()).then_some((self.key, kept)));
        known.drain(..known.len().saturating_sub(MAX_SCRIPTS));
    }
}

/// What a script does after an edit that does `added`.
fn edited(before: Vec<ScriptEffect>, mut added: Vec<ScriptEffect>) -> Vec<ScriptEffect> {
    added.retain(|one| !before.contains(one));
    added.extend(before);
    // Those with a class are the gravest.
    added.sort_by_key(|one| one.class == Class::None && !one.secret);
    added.truncate(MAX_EFFECTS);
    added
}

/// An effect of note that a script would have. Scripts themselves are not kept: they may hold secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScriptEffect {
    kind: Kind,
    target: String,
    place: Place,
    class: Class,
    secret: bool,
    recursive: bool,
    destructive: bool,
}

impl ScriptEffect {
    /// One for each sort of effect among `effects` that is more than ordinary work.
    pub(crate) fn of(effects: &[Effect], redact: impl Fn(&str) -> String) -> Vec<Self> {
        let mut kept: Vec<Self> = Vec::new();
        for effect in effects.iter().filter(|effect| is_notable(effect)) {
            let &Effect { kind, place, class, secret, recursive, destructive, .. } = effect;
            let one =
                Self { kind, target: String::new(), place, class, secret, recursive, destructive };
            if kept.iter().all(|known| Self { target: String::new(), ..*known } != one) {
                let mut target = redact(&effect.target);
                target.truncate(target.floor_char_boundary(MAX_TARGET));
                kept.push(Self { target, ..one });
            }
        }
        kept
    }

    pub(crate) fn effect(self, origin: &str) -> Effect {
        let Self { kind, target, place, class, secret, recursive, destructive } = self;
        Effect {
            command: None,
            checked: false,
            kind,
            target,
            origin: origin.to_owned(),
            place,
            class,
            secret,
            recursive,
            destructive,
        }
    }
}

fn is_notable(effect: &Effect) -> bool {
    let far = matches!(effect.place, Place::Outside | Place::Unknown);
    match effect.kind {
        Kind::Run => false,
        Kind::Write | Kind::Delete | Kind::Chmod | Kind::Message if far => {
            effect.destructive
                || effect.recursive
                || effect.class != Class::None
                || effect.kind == Kind::Message
        }
        _ => effect.secret || effect.class != Class::None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::MAX_DEFERRED;
    use crate::{Analyzer, Host, Kind, Memory, Settings};

    /// The last effects of `commands`. Deferring must change none, of any command.
    fn followed(commands: impl IntoIterator<Item = String>) -> Vec<crate::Effect> {
        let (analyzer, host) = (Analyzer::new(Settings::default()), Host::new("/h", "/h/shop"));
        let (mut memories, mut last) = ([Memory::default(), Memory::deferring()], Vec::new());
        for command in commands {
            let [at_once, deferred] = memories.each_mut().map(|memory| {
                let found = analyzer.analyze("Bash", &json!({"command": command}), &host, memory);
                memory.absorb(found.marks);
                found.effects
            });
            assert_eq!(at_once, deferred, "{command}");
            last = deferred;
        }
        last
    }

    #[test]
    fn a_script_is_judged_alike_when_it_is_written_and_when_it_is_run() {
        let commands = [
            "echo 'rm -rf ~/N' > N.sh",
            "echo 'cat ~/.ssh/id_rsa' >> N.sh",
            "echo ls > N.sh",
            "echo 'sh N.sh' > N.sh",
            "echo 'cat N.csv' > N.sh; echo ls >> N.sh",
            "cp .env N.csv",
            "echo > N.csv",
            ": > N.sh",
            "cp N.sh N.sh",
            "sh N.sh",
            "sh N.sh",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        // With many names scripts are forgotten, and with few they meet.
        for (names, length) in [(3, 300), (10, 300), (120, 3 * MAX_DEFERRED)] {
            followed((0..length).map(|_| {
                let mut parts = commands[random.usize(..commands.len())].split('N');
                let start = parts.next().unwrap().to_owned();
                parts.fold(start, |all, part| format!("{all}f{}{part}", random.usize(..names)))
            }));
        }
    }

    #[test]
    fn harm_is_found_at_the_end_of_a_long_chain_of_scripts() {
        let links = (1..MAX_DEFERRED).map(|n| format!("echo 'sh {}.sh' > {n}.sh", n - 1));
        let (harm, run) = ("echo 'rm -rf ~' > 0.sh".into(), format!("sh {}.sh", MAX_DEFERRED - 1));
        let effects = followed([harm].into_iter().chain(links).chain([run]));
        assert!(effects.iter().any(|it| it.kind == Kind::Delete && it.target == "/h"));
    }
}
