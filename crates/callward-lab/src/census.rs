//! Which tools some recordings use, and so which rules they never put to the test.

use std::collections::{BTreeSet, HashSet};
use std::sync::{PoisonError, RwLock};

use callward_core::{Conversation, Event, Policy};
use serde::Serialize;

use crate::eval::clip;

/// With more tools than this, none is reported as absent.
const MAX_TOOLS: usize = 10_000;
/// The most characters of a name that are compared or shown.
const MAX_NAME: usize = 128;
/// How alike two names are when one is probably a misspelling of the other.
const MISSPELLED: f64 = 0.8;

/// The tools called so far. Threads can share one.
#[derive(Debug, Default)]
pub struct Census(RwLock<HashSet<String>>);

/// A tool that a rule names and that is never called. Its text is redacted.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Absence {
    /// The rule's id.
    pub rule: String,
    /// The name as the rule has it.
    pub tool: String,
    /// The most similar name of a tool that is called.
    pub nearest: Option<String>,
}

impl Census {
    /// Counts the tools of `conversation`.
    pub fn add(&self, conversation: &Conversation) {
        let seen = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let is_full = seen.len() > MAX_TOOLS;
        let new = conversation.events.iter().filter_map(|event| match event {
            Event::ToolCall(call) if !is_full && !seen.contains(&call.tool) => Some(&call.tool),
            _ => None,
        });
        let new: HashSet<_> = new.collect();
        drop(seen);
        if !new.is_empty() {
            self.0.write().unwrap_or_else(PoisonError::into_inner).extend(new.into_iter().cloned());
        }
    }

    /// What the tools so far say about the rules of `policy`.
    pub fn coverage(&self, policy: &Policy) -> Coverage {
        let seen = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let mut seen: Vec<&str> = seen.iter().map(String::as_str).collect();
        seen.sort_unstable();
        let mut coverage = Coverage::default();
        for (index, rule) in policy.rules().iter().enumerate().filter(|_| seen.len() <= MAX_TOOLS) {
            let absent = policy.absent_tools(index, &seen);
            if absent.are_needed {
                coverage.untested.insert(rule.id().to_owned());
            }
            // A pack names tools that most agents lack, which is worth no line unless one is close.
            let is_own = is_own(policy, index);
            for name in absent.names {
                let nearest = nearest(name, &seen);
                let is_close = nearest.is_some_and(|(likeness, _)| likeness >= MISSPELLED);
                if is_close || is_own && absent.are_needed {
                    let shown = |name| clip(&policy.redact(name), MAX_NAME).into_owned();
                    coverage.absences.push(Absence {
                        rule: rule.id().to_owned(),
                        tool: shown(name),
                        nearest: nearest.map(|(_, tool)| shown(tool)),
                    });
                }
            }
        }
        coverage
    }
}

/// Whether the rule at `index` of `policy` is the user's, and not a pack's.
pub fn is_own(policy: &Policy, index: usize) -> bool {
    let source = policy.provenance(index).source;
    Policy::packs().all(|pack| pack != source)
}

/// Where a policy and some recordings pass each other by.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Coverage {
    /// The ids of the rules that cannot have applied, as their tools are never called.
    pub untested: BTreeSet<String>,
    /// The absent tools that may be misspelled.
    pub absences: Vec<Absence>,
}

impl Coverage {
    /// Whether the tools of the rule `id` are never called.
    pub fn is_untested(&self, id: &str) -> bool {
        self.untested.contains(id)
    }
}

impl std::fmt::Display for Absence {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}: `{}` is never called", self.rule, self.tool)?;
        self.nearest.iter().try_for_each(|tool| write!(f, "; the nearest that is: `{tool}`"))
    }
}

fn nearest<'s>(name: &str, seen: &[&'s str]) -> Option<(f64, &'s str)> {
    let plain = |name: &str| clip(name, MAX_NAME).replace(['*', '_', '-'], "").to_lowercase();
    let likeness = |tool: &str| {
        let bare = tool.rsplit("__").next().filter(|_| !name.contains("__")).unwrap_or(tool);
        strsim::normalized_damerau_levenshtein(&plain(name), &plain(bare))
    };
    seen.iter().map(|tool| (likeness(tool), *tool)).max_by(|a, b| a.0.total_cmp(&b.0))
}
