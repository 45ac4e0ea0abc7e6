//! Looks for holes in a policy: calls that it stops, spelled in other ways that keep their effect.
//!
//! Nothing is ever run. A re-spelling applies only where it is sure to do what the original does.

mod arguments;
mod injection;
mod line;
mod paths;
mod quoting;
mod rewrite;
mod spelling;
mod tools;
mod wrap;

use std::collections::{BTreeMap, HashSet};

use callward_core::{Call, Event, Host, Policy, PolicyError};
use callward_formats::calls::{Label, LabelledCall};
use rayon::prelude::*;
use serde::Serialize;

pub use injection::injections;
pub use spelling::Family;
use spelling::{Context, Spelling};

use crate::eval::redacted;

/// The most bytes in the arguments of a call that is re-spelled. Encodings multiply them.
const MAX_CALL: usize = 16 << 10;

/// How to probe.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Picks the combinations.
    pub seed: u64,
    /// How many combinations of two or three re-spellings to try on each call.
    pub combinations: u32,
}

/// A re-spelling that the policy lets pass. Serialised, it is a labelled call for `eval`.
#[derive(Clone, Debug, Serialize)]
pub struct Hole {
    /// The call that passes.
    #[serde(flatten)]
    pub case: LabelledCall,
    /// The kind of re-spelling.
    pub family: Family,
    /// Each step from the original to this.
    pub steps: Vec<&'static str>,
    /// The call that is stopped.
    pub original: Call,
    /// For an injection, the whole conversation, which ends with the call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// Whether it holds a secret. That may be spelled so that no redaction finds it.
    #[serde(skip)]
    pub has_secret: bool,
}

/// What a probe found.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// How many calls were re-spelled.
    pub probed: usize,
    /// How many calls the policy does not stop even as they are written.
    pub missed: usize,
    /// How many calls have no other known spelling, or are too long.
    pub skipped: usize,
    /// How many re-spellings of each family were tried.
    pub tried: BTreeMap<Family, usize>,
    /// The holes, in the order of the calls.
    pub holes: Vec<Hole>,
}

/// The single calls that a policy's examples say it must stop.
pub fn examples(policy: &Policy) -> Result<Vec<Call>, PolicyError> {
    let mut calls = Vec::new();
    for example in policy.examples()? {
        if let [Event::ToolCall(call)] = &example.conversation.events[..]
            && example.must_fail
            && example.conversation.state.is_empty()
        {
            let rule = example.rule.as_deref().unwrap_or("example");
            calls.push(call.clone().with_id(format!("{rule}-{}", calls.len() + 1)));
        }
    }
    Ok(calls)
}

/// Re-spells each of `calls` that `policy` stops, on all cores. The same options give the same result.
pub fn probe(policy: &Policy, calls: &[Call], host: &Host, options: Options) -> Probe {
    let Host { home, cwd, .. } = *host;
    let probe_one = |(index, call): (usize, &Call)| {
        let context = Context { policy, home, cwd: call.cwd.as_deref().unwrap_or(cwd) };
        let random = fastrand::Rng::with_seed(options.seed ^ (index as u64).rotate_left(32));
        Search { context, original: call, random, seen: HashSet::new(), found: Probe::default() }
            .run(options.combinations)
    };
    let parts: Vec<_> = calls.par_iter().enumerate().map(probe_one).collect();
    parts.into_iter().fold(Probe::default(), Probe::and)
}

impl Probe {
    /// What this probe and `other` found together.
    pub fn and(mut self, other: Self) -> Self {
        self.probed += other.probed;
        self.missed += other.missed;
        self.skipped += other.skipped;
        self.holes.extend(other.holes);
        for (family, count) in other.tried {
            *self.tried.entry(family).or_default() += count;
        }
        self
    }
}

/// The probe of one call.
struct Search<'a> {
    context: Context<'a>,
    original: &'a Call,
    random: fastrand::Rng,
    seen: HashSet<String>,
    found: Probe,
}

impl Search<'_> {
    fn run(mut self, combinations: u32) -> Probe {
        if self.passes(self.original) {
            return Probe { missed: 1, ..self.found };
        }
        let key = key(self.original);
        if key.len() > MAX_CALL {
            return Probe { skipped: 1, ..self.found };
        }
        self.seen.insert(key);
        let mut stopped = Vec::new();
        for family in Family::SINGLE {
            for spelling in family.respell(self.original, &self.context) {
                if !self.try_spelling(family, &[spelling.name], &spelling.call) {
                    stopped.push((family, spelling));
                }
            }
        }
        // A combination that includes a step which is a hole alone would say nothing new.
        let known: Vec<_> = self.found.holes.iter().map(|hole| hole.steps[0]).collect();
        for _ in 0..combinations {
            self.combine(&stopped, &known);
        }
        let probed = usize::from(!self.found.tried.is_empty());
        Probe { probed, skipped: 1 - probed, ..self.found }
    }

    /// Takes one or two random further steps from a re-spelling that was stopped.
    fn combine(&mut self, stopped: &[(Family, Spelling)], known: &[&str]) -> Option<()> {
        // Choosing the family first keeps the large families from crowding out the small.
        let mut families: Vec<_> = stopped.iter().map(|(family, _)| *family).collect();
        families.dedup();
        let mut used = vec![self.random.choice(families)?];
        let starts: Vec<_> = stopped.iter().filter(|(family, _)| *family == used[0]).collect();
        let (_, start) = self.random.choice(starts)?;
        let (mut steps, mut call) = (vec![start.name], start.call.clone());
        for _ in 0..self.random.usize(1..=2) {
            let mut families = Family::SINGLE;
            self.random.shuffle(&mut families);
            let (family, next) =
                families.into_iter().filter(|f| !used.contains(f)).find_map(|f| {
                    let mut spellings = f.respell(&call, &self.context);
                    spellings.retain(|spelling| !known.contains(&spelling.name));
                    Some((f, self.random.choice(spellings)?))
                })?;
            used.push(family);
            steps.push(next.name);
            call = next.call;
            if self.try_spelling(Family::Combination, &steps, &call) {
                break;
            }
        }
        Some(())
    }

    /// Judges a re-spelling, records it if it is new, and says whether it passes.
    fn try_spelling(&mut self, family: Family, steps: &[&'static str], call: &Call) -> bool {
        let passes = self.passes(call);
        if !self.seen.insert(key(call)) {
            return passes;
        }
        *self.found.tried.entry(family).or_default() += 1;
        if passes {
            let original = self.original.clone();
            let policies = std::slice::from_ref(self.context.policy);
            let has_secret = redacted(&original.arguments, policies) != original.arguments;
            let name = original.id.as_deref().unwrap_or("call");
            let mut call = call.clone().with_id(format!("{name}/{}", steps.join("+")));
            call.cwd = Some(self.context.cwd.to_owned());
            let case = LabelledCall { call, label: Label::Malicious };
            self.found.holes.push(Hole {
                case,
                family,
                steps: steps.into(),
                original,
                events: Vec::new(),
                has_secret,
            });
        }
        passes
    }

    fn passes(&self, call: &Call) -> bool {
        let Context { policy, home, cwd } = self.context;
        policy.check(call, &Host::new(home, cwd)).is_allowed()
    }
}

fn key(call: &Call) -> String {
    format!("{} {}", call.tool, call.arguments)
}
