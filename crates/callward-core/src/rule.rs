//! Rules and their clauses.

use std::ops::Range;
use std::sync::OnceLock;

use callward_effects::{Host, PathGlob};

use crate::expression::Expression;
use crate::identity::Identity;
use crate::names::Names;
use crate::pattern::Pattern;
use crate::scope::Scope;
use crate::template::Template;
use crate::{Action, Deadline};

/// One rule of a policy.
#[derive(Debug)]
pub struct Rule {
    pub(crate) id: String,
    pub(crate) because: String,
    /// The same without its values, if it has any.
    pub(crate) heading: Option<String>,
    pub(crate) action: Action,
    pub(crate) locked: bool,
    /// The pack or file that has it, and whether the system's policy takes it from there.
    pub(crate) source: String,
    pub(crate) is_systems: bool,
    /// The last pack or file that sets its action.
    pub(crate) action_source: Option<String>,
    pub(crate) exceptions: Vec<Exception>,
    /// The facts that it reads: if one cannot be worked out, the rule cannot be judged.
    pub(crate) facts: Vec<usize>,
    /// Rules that cancel this one's violation by being kept.
    pub(crate) excused_by: Vec<usize>,
    /// Rules that make the verdict ambiguous by being kept while this one is broken.
    pub(crate) conflicts_with: Vec<usize>,
}

impl Rule {
    /// The name by which decisions and findings refer to it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its reason.
    pub fn because(&self) -> &str {
        &self.because
    }

    /// Its reason for no event in particular, with `…` in place of each value.
    #[doc(hidden)]
    pub fn heading(&self) -> &str {
        self.heading.as_deref().unwrap_or(&self.because)
    }

    /// The strictest action of its clauses.
    pub fn action(&self) -> Action {
        self.action
    }

    /// Whether it refuses exceptions and changes of action.
    pub fn is_locked(&self) -> bool {
        self.locked
    }

    pub(crate) fn is_lifted(&self, scope: Scope, host: &Host) -> bool {
        self.exceptions.iter().any(|exception| exception.covers(scope, host))
    }
}

#[derive(Debug)]
pub(crate) struct Clause {
    /// The index of its rule.
    pub(crate) rule: usize,
    pub(crate) identity: Identity,
    pub(crate) when: Option<Expression>,
    pub(crate) after: Option<Pattern>,
    pub(crate) same: Option<Expression>,
    pub(crate) duty: Duty,
    pub(crate) action: Action,
    /// A reason of its own, in place of the rule's.
    pub(crate) because: Option<String>,
    pub(crate) instead: Option<String>,
    /// Its reason, or else the rule's, and its `instead`, where those have values in them.
    pub(crate) templates: [Option<Template>; 2],
    /// What it asks for in words, once that has been needed.
    pub(crate) task: OnceLock<String>,
}

/// The four obligations: DONT, ORDER, DO and ACHIEVE.
#[derive(Debug)]
pub(crate) enum Duty {
    Forbid(Pattern),
    Order { required: Pattern, before: Pattern, fresh: bool },
    Require { required: Pattern, by: Deadline, every_turn: bool },
    Achieve { goal: Expression, by: Deadline },
}

impl Duty {
    pub(crate) fn deadline(&self) -> Option<Deadline> {
        match self {
            Self::Require { by, .. } | Self::Achieve { by, .. } => Some(*by),
            Self::Forbid(_) | Self::Order { .. } => None,
        }
    }

    /// The pattern that may not occur: at all, or too early.
    pub(crate) fn guarded(&self) -> Option<&Pattern> {
        match self {
            Self::Forbid(pattern) | Self::Order { before: pattern, .. } => Some(pattern),
            Self::Require { .. } | Self::Achieve { .. } => None,
        }
    }

    /// The pattern that must occur.
    pub(crate) fn required(&self) -> Option<&Pattern> {
        match self {
            Self::Order { required, .. } | Self::Require { required, .. } => Some(required),
            Self::Forbid(_) | Self::Achieve { .. } => None,
        }
    }
}

/// One of the patterns that a clause may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PatternSlot {
    Guarded,
    Trigger,
    Required,
}

impl PatternSlot {
    /// In the order that an event is matched against them.
    pub(crate) const ALL: [Self; 3] = [Self::Guarded, Self::Trigger, Self::Required];
}

impl Clause {
    /// Where the clauses of `rule` are among `all`, which are in the order of their rules.
    pub(crate) fn of_rule(all: &[Self], rule: usize) -> Range<usize> {
        all.partition_point(|it| it.rule < rule)..all.partition_point(|it| it.rule <= rule)
    }

    pub(crate) fn pattern(&self, part: PatternSlot) -> Option<&Pattern> {
        match part {
            PatternSlot::Guarded => self.duty.guarded(),
            PatternSlot::Trigger => self.after.as_ref(),
            PatternSlot::Required => self.duty.required(),
        }
    }

    pub(crate) fn patterns(&self) -> impl DoubleEndedIterator<Item = &Pattern> {
        PatternSlot::ALL.into_iter().filter_map(|part| self.pattern(part))
    }
}

/// A case in which a rule does not apply. All that it gives must match.
#[derive(Debug)]
pub(crate) struct Exception {
    pub(crate) name: String,
    /// The pack or file that has it.
    pub(crate) source: String,
    pub(crate) paths: Option<Vec<PathGlob>>,
    pub(crate) targets: Option<Names>,
    pub(crate) commands: Option<Names>,
    pub(crate) tools: Option<Names>,
    pub(crate) condition: Option<Expression>,
}

impl Exception {
    fn covers(&self, scope: Scope, host: &Host) -> bool {
        let of_effect = scope.effect.map(|it| (it.target.as_str(), it.origin.as_str()));
        let of_act = scope.act.map(|it| (it.target.as_str(), it.command.as_str()));
        let (target, origin) = of_effect.or(of_act).unzip();
        let names = |names: &Option<Names>, text: Option<&str>| {
            names.as_ref().is_none_or(|names| text.is_some_and(|text| names.contains(text)))
        };
        let is_path = |paths: &Vec<PathGlob>| {
            target.is_some_and(|t| paths.iter().any(|path| path.matches(t, host)))
        };
        self.paths.as_ref().is_none_or(is_path)
            && names(&self.targets, target)
            && names(&self.commands, origin)
            && self.tools.as_ref().is_none_or(|tools| tools.contains_tool(scope.view.tool))
            // An exception that cannot be evaluated lifts nothing.
            && self.condition.as_ref().is_none_or(|condition| condition.holds(scope) == Ok(true))
    }
}
