//! Patterns: tests on one event.

use std::sync::Arc;

use callward_effects::{Effect, Kind};

use crate::expression::Expression;
use crate::fault::Fault;
use crate::filter::EffectFilter;
use crate::message::{MessageMatch, MessageTest};
use crate::names::Names;
use crate::origin::{Act, ActKind};
use crate::regex_set::RegexSet;
use crate::scope::Scope;
use crate::view::{EventKind, EventView};

/// A list of alternatives, of which any may match.
#[derive(Debug)]
pub(crate) struct Pattern(pub(crate) Vec<Alternative>);

#[derive(Debug)]
pub(crate) struct Alternative {
    pub(crate) subject: Subject,
    pub(crate) filter: Option<Box<EffectFilter>>,
    pub(crate) condition: Option<Expression>,
}

#[derive(Debug)]
pub(crate) enum Subject {
    Tool { stage: Stage, names: Names, except: Names },
    Effect(Vec<Kind>),
    Act(Vec<ActKind>),
    Message(EventKind, Box<MessageTest>),
    Change { names: Names, except: Names },
}

/// The point in a call's life at which a pattern matches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Call,
    Attempt,
    Result,
    Done,
}

/// One way in which an event matches a pattern.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hit<'a> {
    pub(crate) effect: Option<&'a Effect>,
    pub(crate) act: Option<&'a Act>,
    pub(crate) said: Option<MessageMatch<'a>>,
    /// The `where` that it passed.
    pub(crate) condition: Option<&'a Expression>,
    /// It stops counting if the call fails.
    pub(crate) provisional: bool,
    /// Why it is unknown whether this is a match.
    pub(crate) fault: Option<Fault>,
}

impl<'a> Hit<'a> {
    /// `scope`, in which the effect or act that matched can be read.
    pub(crate) fn narrow(&self, scope: Scope<'a>) -> Scope<'a> {
        Scope { effect: self.effect, act: self.act, ..scope }
    }
}

impl Subject {
    /// Whether an event of this kind can match. A result can change state, through `state_from`.
    pub(crate) fn watches(&self, kind: EventKind) -> bool {
        match self {
            Self::Tool { stage: Stage::Call | Stage::Attempt, .. } | Self::Effect(_) => {
                kind == EventKind::Call
            }
            Self::Act(kinds) => kinds.iter().any(|act| match act {
                ActKind::Show => kind == EventKind::Say,
                _ => kind == EventKind::Call,
            }),
            Self::Tool { .. } => kind == EventKind::Result,
            Self::Message(speaker, _) => kind == *speaker,
            Self::Change { .. } => matches!(kind, EventKind::Change | EventKind::Result),
        }
    }
}

/// The outline of an event, or of all that a pattern matches. Only if the two overlap can it match.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outline {
    /// A bit for each kind of effect and of act, and the three below.
    kinds: u64,
    tools: u64,
}

/// A message that some regular expression may match.
const WORDS: u64 = 1 << 61;
const MESSAGE: u64 = 1 << 62;
const CHANGE: u64 = 1 << 63;

fn effect_bits(kinds: impl Iterator<Item = Kind>) -> u64 {
    kinds.fold(0, |all, kind| all | 1 << (kind as u32 % 32))
}

fn act_bits(kinds: impl Iterator<Item = ActKind>) -> u64 {
    kinds.fold(0, |all, kind| all | 1 << (32 + kind as u32 % 29))
}

impl Outline {
    /// With the `set` of its speaker's expressions, it tells whether any of them matches.
    pub(crate) fn of(view: &EventView, set: Option<&RegexSet>) -> Self {
        let is_unmatched = set.and_then(|set| view.matching(set)).is_some_and(<[_]>::is_empty);
        let words = if is_unmatched { 0 } else { WORDS };
        let changes = if view.changes.is_some_and(|it| !it.is_empty()) { CHANGE } else { 0 };
        let effects = effect_bits(view.effects.iter().map(|it| it.kind));
        let acts = act_bits(view.acts.iter().map(|it| it.kind));
        Self { kinds: effects | acts | changes | words | MESSAGE, tools: view.tool.bits }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.kinds & other.kinds | self.tools & other.tools != 0
    }
}

impl Pattern {
    /// The outline of the events of this `kind` that it matches.
    pub(crate) fn outline(&self, kind: EventKind) -> Outline {
        let mut outline = Outline::default();
        for subject in self.0.iter().map(|it| &it.subject).filter(|it| it.watches(kind)) {
            match subject {
                Subject::Tool { names, .. } => outline.tools |= names.bits,
                Subject::Effect(kinds) => outline.kinds |= effect_bits(kinds.iter().copied()),
                Subject::Act(kinds) => outline.kinds |= act_bits(kinds.iter().copied()),
                Subject::Message(_, test) if test.sole_set().is_some() => outline.kinds |= WORDS,
                Subject::Message(..) => outline.kinds |= MESSAGE,
                Subject::Change { .. } => outline.kinds |= CHANGE,
            }
        }
        outline
    }

    /// The set of expressions that can rule out one of its alternatives for `speaker`.
    pub(crate) fn set(&self, speaker: EventKind) -> Option<&Arc<RegexSet>> {
        self.0.iter().find_map(|alternative| match &alternative.subject {
            Subject::Message(kind, test) if *kind == speaker => test.sole_set(),
            _ => None,
        })
    }

    pub(crate) fn watches(&self, kind: EventKind) -> bool {
        self.0.iter().any(|alternative| alternative.subject.watches(kind))
    }

    /// Whether matching it can fail, which only a condition can.
    pub(crate) fn has_conditions(&self) -> bool {
        self.0.iter().any(|alternative| alternative.condition.is_some())
    }

    /// Gives `take` every match of the event in `scope`: one for each alternative, or for each of its effects.
    pub(crate) fn each_hit<'a>(&'a self, scope: Scope<'a>, mut take: impl FnMut(Hit<'a>)) {
        let view = scope.view;
        for Alternative { subject, filter, condition } in &self.0 {
            if !subject.watches(view.kind) {
                continue;
            }
            let mut narrow = |hit: Hit<'a>| match condition
                .as_ref()
                .map_or(Ok(true), |c| c.holds(hit.narrow(scope)))
            {
                Ok(true) => take(Hit { condition: condition.as_ref(), ..hit }),
                Ok(false) => {}
                Err(fault) => {
                    take(Hit { condition: condition.as_ref(), fault: Some(fault), ..hit })
                }
            };
            match subject {
                Subject::Tool { stage: Stage::Done, .. } if view.error => {}
                Subject::Tool { stage, names, except } => {
                    if names.contains_tool(view.tool) && !except.contains_tool(view.tool) {
                        narrow(Hit { provisional: *stage == Stage::Call, ..Hit::default() });
                    }
                }
                Subject::Effect(kinds) => {
                    let provisional = !filter.as_ref().is_some_and(|filter| filter.is_attempt);
                    let is_wanted = |effect: &&Effect| {
                        kinds.contains(&effect.kind)
                            && filter.as_ref().is_none_or(|it| it.admits(effect, view))
                    };
                    for effect in view.effects.iter().filter(is_wanted) {
                        narrow(Hit { effect: Some(effect), provisional, ..Hit::default() });
                    }
                }
                Subject::Act(kinds) => {
                    for act in view.acts.iter().filter(|act| kinds.contains(&act.kind)) {
                        let provisional = view.kind == EventKind::Call;
                        narrow(Hit { act: Some(act), provisional, ..Hit::default() });
                    }
                }
                Subject::Message(_, text) => match text.find(scope) {
                    Ok(None) => {}
                    Ok(said) => narrow(Hit { said, ..Hit::default() }),
                    Err(fault) => narrow(Hit { fault: Some(fault), ..Hit::default() }),
                },
                Subject::Change { names, except } => {
                    let mut fields = view.changes.into_iter().flat_map(|changes| changes.keys());
                    if fields.any(|field| names.contains(field) && !except.contains(field)) {
                        narrow(Hit::default());
                    }
                }
            }
        }
    }

    /// The first or `last` of the surest matches: one with a fault only if there is no clear one.
    pub(crate) fn best<'a>(&'a self, scope: Scope<'a>, last: bool) -> Option<Hit<'a>> {
        let doubt = |hit: &Hit| (hit.fault.is_some(), hit.provisional);
        let mut best = None;
        self.each_hit(scope, |hit| {
            let order = best.as_ref().map(|best| doubt(&hit).cmp(&doubt(best)));
            if order.is_none_or(|order| order.is_lt() || last && order.is_eq()) {
                best = Some(hit);
            }
        });
        best
    }

    /// One match, if there is any; a fault only if there is no clear match.
    pub(crate) fn first<'a>(&'a self, scope: Scope<'a>) -> Result<Option<Hit<'a>>, Fault> {
        match self.best(scope, false) {
            Some(Hit { fault: Some(fault), .. }) => Err(fault),
            hit => Ok(hit),
        }
    }
}
