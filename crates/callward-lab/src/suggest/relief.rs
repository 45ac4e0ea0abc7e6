//! For a coding agent: the few narrow additions that remove the most interruptions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use callward_core::{Action, Effect, EffectKind, Objection};

use super::sample::{Sample, Stop};
use super::{Addition, Adviser, count, is_literal, yaml};

/// The most additions in a proposal.
const MAX_ADDITIONS: usize = 8;
/// The most candidates that are tried.
const MAX_TRIED: usize = 200;
/// What was stopped fewer times than this is no habit.
const MIN_STOPS: usize = 2;

/// Something that might let a stopped call pass. The narrower comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Candidate {
    Recipient(String),
    Host(String),
    Path {
        rule: String,
        path: String,
    },
    Command {
        rule: String,
        command: String,
    },
    /// The deepest comes first.
    Root {
        depth: std::cmp::Reverse<usize>,
        folder: String,
    },
}

/// A stopped call, with the index of its conversation.
type Placed<'s> = (usize, &'s Stop);

pub(super) fn propose(adviser: &Adviser, samples: &[&Sample]) -> Vec<Addition> {
    let stops = |is_bad| {
        let chosen = samples.iter().enumerate().filter(move |(_, it)| it.is_bad == is_bad);
        chosen.flat_map(|(index, sample)| sample.stops.iter().map(move |stop| (index, stop)))
    };
    let (good, bad): (Vec<Placed>, Vec<Placed>) = (stops(false).collect(), stops(true).collect());
    let mut reach = BTreeMap::<Candidate, BTreeSet<usize>>::new();
    for (index, (_, stop)) in good.iter().enumerate() {
        for candidate in candidates(adviser, stop) {
            reach.entry(candidate).or_default().insert(index);
        }
    }
    let mut reach: Vec<_> = reach.into_iter().filter(|(_, it)| it.len() >= MIN_STOPS).collect();
    reach.sort_by_key(|(_, stops)| std::cmp::Reverse(stops.len()));
    reach.truncate(MAX_TRIED);
    // The engine says what a candidate lifts, as a call may have other things against it.
    reach.retain_mut(|(candidate, stops)| {
        let Ok(policy) = adviser.amended(&[candidate.addition()]) else { return false };
        stops.retain(|&index| good[index].1.is_lifted_by(&policy, &adviser.host));
        !bad.iter().any(|(_, stop)| stop.is_lifted_by(&policy, &adviser.host))
    });
    let mut additions = Vec::new();
    while additions.len() < MAX_ADDITIONS {
        let best = reach.iter().min_by_key(|(it, stops)| (std::cmp::Reverse(stops.len()), it));
        let Some((candidate, lifted)) = best.filter(|it| it.1.len() >= MIN_STOPS).cloned() else {
            break;
        };
        let conversations: BTreeSet<_> = lifted.iter().map(|&index| good[index].0).collect();
        let mut addition = candidate.addition();
        let (stops, conversations) =
            (count(lifted.len(), "interruption"), count(conversations.len(), "conversation"));
        addition.why = format!("{}: removes {stops} in {conversations}", addition.why);
        additions.push(addition);
        reach.iter_mut().for_each(|(_, stops)| stops.retain(|index| !lifted.contains(index)));
    }
    additions
}

/// Nothing is proposed against a denial: that is clear harm, however often it is tried.
fn candidates(adviser: &Adviser, stop: &Stop) -> Vec<Candidate> {
    if stop.objections.iter().any(|objection| objection.action == Action::Deny) {
        return Vec::new();
    }
    let effects = adviser.policy.effects(&stop.call, &stop.host(&adviser.host));
    let mut candidates = Vec::new();
    for objection in &stop.objections {
        let is_cause = |effect: &&Effect| {
            objection.target.as_ref() == Some(&effect.target)
                && effect.origin.starts_with(objection.evidence.trim_end_matches(['…', '.']))
        };
        for effect in effects.iter().filter(is_cause) {
            candidates.extend(for_effect(effect, objection, stop, adviser.host.home));
        }
    }
    candidates
}

fn for_effect(effect: &Effect, objection: &Objection, stop: &Stop, home: &str) -> Vec<Candidate> {
    let (target, rule) = (&effect.target, || objection.rule.clone());
    let mut candidates = Vec::new();
    match effect.kind {
        // What cannot be read may do anything, whatever its text.
        EffectKind::Opaque => return candidates,
        _ if !is_literal(target) => {}
        EffectKind::Message => candidates.push(Candidate::Recipient(target.clone())),
        EffectKind::Request if !target.contains(' ') => {
            candidates.push(Candidate::Host(target.clone()))
        }
        _ if target.starts_with('/') => {
            let path = Path::new(target);
            let inside = path.strip_prefix(&stop.workspace).ok().and_then(Path::to_str);
            let shown = inside.map_or_else(|| from_home(path, home), str::to_owned);
            if !shown.is_empty() && (inside.is_some() || is_narrow(path, stop, home)) {
                candidates.push(Candidate::Path { rule: rule(), path: shown });
            }
            let folders =
                path.ancestors().skip(1).filter(|it| inside.is_none() && is_narrow(it, stop, home));
            candidates.extend(folders.map(|folder| Candidate::Root {
                depth: std::cmp::Reverse(folder.components().count()),
                folder: from_home(folder, home),
            }));
        }
        _ => {}
    }
    // A variable or a relative path means something else each time.
    let is_fixed = !effect.origin.contains(['$', '`']) && !target.starts_with('/');
    if is_literal(&effect.origin) && is_fixed && effect.origin != stop.call.tool {
        candidates.push(Candidate::Command { rule: rule(), command: effect.origin.clone() });
    }
    candidates
}

/// Whether `path` is two levels into the home, or three into the disk, and does not hold the workspace.
fn is_narrow(path: &Path, stop: &Stop, home: &str) -> bool {
    let is_deep = match path.strip_prefix(home) {
        Ok(inside) => inside.components().count() >= 2,
        Err(_) => path.components().count() > 3,
    };
    is_deep && !Path::new(&stop.workspace).starts_with(path)
}

fn from_home(path: &Path, home: &str) -> String {
    match path.strip_prefix(home) {
        Ok(inside) => format!("~/{}", inside.display()),
        Err(_) => path.display().to_string(),
    }
}

impl Candidate {
    fn addition(&self) -> Addition {
        let setting = |keys, what: &str, value: &str| Addition {
            keys,
            item: yaml(value),
            why: format!("Trust the {what} {value}"),
        };
        let exception = |rule: &str, key: &str, value: &str| {
            let words =
                value.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
            let name = ["usual"].into_iter().chain(words.take(4)).collect::<Vec<_>>().join("-");
            Addition {
                keys: &["exceptions"],
                item: format!("{{name: {name}, rule: {}, {key}: {}}}", yaml(rule), yaml(value)),
                why: format!("Lift {rule} for `{value}`"),
            }
        };
        match self {
            Self::Recipient(to) => setting(&["settings", "trusted_recipients"], "recipient", to),
            Self::Host(host) => setting(&["settings", "trusted_hosts"], "host", host),
            Self::Root { folder, .. } => {
                setting(&["settings", "workspace_roots"], "folder", folder)
            }
            Self::Path { rule, path } => exception(rule, "path", path),
            Self::Command { rule, command } => exception(rule, "command", command),
        }
    }
}
