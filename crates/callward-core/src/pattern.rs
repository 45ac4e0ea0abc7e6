//! Patterns: tests on one event.

use std::iter::empty;

use callward_effects::{Effect, Kind};

use crate::expression::Expression;
use crate::fault::Fault;
use crate::filter::EffectFilter;
use crate::message::{MessageMatch, MessageTest};
use crate::names::Names;
use crate::origin::{Act, ActKind};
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

/// A set of kinds of effect and of act. All are in it where neither decides.
#[derive(Clone, Copy)]
pub(crate) struct Kinds(u64);

impl Kinds {
    fn of(effects: impl Iterator<Item = Kind>, acts: impl Iterator<Item = ActKind>) -> Self {
        let bits =
            effects.map(|kind| kind as u32 % 32).chain(acts.map(|kind| 32 + kind as u32 % 31));
        Self(bits.fold(0, |all, bit| all | 1 << bit))
    }

    /// Those that an event has, and the last bit, which is in no narrower set.
    pub(crate) fn in_event(view: &EventView) -> Self {
        let (effects, acts) = (view.effects.iter(), view.acts.iter());
        Self(Self::of(effects.map(|it| it.kind), acts.map(|it| it.kind)).0 | 1 << 63)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Pattern {
    /// An event that matches has one of these.
    pub(crate) fn kinds(&self) -> Kinds {
        let of = |alternative: &Alternative| match &alternative.subject {
            Subject::Effect(kinds) => Kinds::of(kinds.iter().copied(), empty()).0,
            Subject::Act(kinds) => Kinds::of(empty(), kinds.iter().copied()).0,
            _ => u64::MAX,
        };
        Kinds(self.0.iter().map(of).fold(0, |all, bits| all | bits))
    }

    pub(crate) fn watches(&self, kind: EventKind) -> bool {
        self.0.iter().any(|alternative| alternative.subject.watches(kind))
    }

    /// False if the names of tools or the kinds of effects alone rule out a match, as they mostly do.
    pub(crate) fn may_match(&self, view: &EventView) -> bool {
        self.0.iter().any(|alternative| match &alternative.subject {
            Subject::Tool { names, .. } => names.contains_tool(view.tool),
            Subject::Effect(kinds) => view.effects.iter().any(|it| kinds.contains(&it.kind)),
            Subject::Act(kinds) => view.acts.iter().any(|it| kinds.contains(&it.kind)),
            Subject::Message(speaker, _) => *speaker == view.kind,
            Subject::Change { .. } => view.changes.is_some_and(|changes| !changes.is_empty()),
        })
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
