//! The semantics of docs/policy.md, written the slow and obvious way: every question rereads the whole history.

use std::collections::BTreeSet;

use callward_core::{Call, Event, State, Status};

pub(crate) const WINDOW: u64 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    /// A tool, and the least `args.n` that matches.
    Call(&'static str, i64),
    Attempt(&'static str, i64),
    Result(&'static str, i64),
    Done(&'static str, i64),
    Say(&'static str),
    User(&'static str),
    Change(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Field(&'static str),
    NotField(&'static str),
    TotalOver(i64),
    Seen,
    NotSeen,
    FieldOrSeen(&'static str),
    LastIs(i64),
    LastIsNot(i64),
    /// These three read the facts that are kept by `args.k`, under the first number.
    TotalAtOver(i64, i64),
    LastAtIs(i64, i64),
    HasKey(i64),
    /// The total of the last [`WINDOW`] seconds.
    RecentOver(i64),
    Later(u64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Duty {
    Forbid(Pattern),
    Order { required: Pattern, before: Pattern, fresh: bool },
    Require { required: Pattern, by_turn: bool, every_turn: bool },
    Achieve { goal: Condition, by_turn: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub(crate) when: Option<Condition>,
    pub(crate) after: Option<Pattern>,
    /// Whether it has `same: args.k`.
    pub(crate) same: bool,
    pub(crate) duty: Duty,
}

/// Rules, and facts: `total` and `last` of `args.n` over one pattern, those by key, the `recent` total, and `seen` of another.
#[derive(Clone, Debug)]
pub(crate) struct Policy {
    pub(crate) summed: Pattern,
    pub(crate) seen: Pattern,
    pub(crate) per_turn: bool,
    pub(crate) rules: Vec<Rule>,
}

/// A rule's index, its status and the deciding event.
pub(crate) type Finding = (usize, Status, Option<usize>);

pub(crate) struct History<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) state: &'a State,
    pub(crate) events: &'a [Event],
}

/// A point in a history.
#[derive(Clone, Copy)]
struct Time {
    /// How many events have happened.
    events: usize,
    /// Whether a new turn is just starting, so that its facts are empty.
    is_new_turn: bool,
    /// How many events have told the time: a deadline is judged at the time of the message that ends the turn.
    clock: usize,
}

fn after(events: usize) -> Time {
    Time { events, is_new_turn: false, clock: events }
}

impl History<'_> {
    /// The index of the call that the result at `at` answers.
    fn answered(&self, at: usize) -> Option<usize> {
        let Event::ToolResult { id, .. } = &self.events[at] else { return None };
        let is_unanswered =
            |call: usize| (call..at).all(|earlier| self.answered(earlier) != Some(call));
        (0..at).rev().find(|&i| {
            matches!(&self.events[i], Event::ToolCall(call) if call.id == *id) && is_unanswered(i)
        })
    }

    fn call_of(&self, at: usize) -> Option<&Call> {
        if let Event::ToolCall(call) = &self.events[self.answered(at).unwrap_or(at)] {
            Some(call)
        } else {
            None
        }
    }

    fn argument(&self, at: usize, name: &str) -> i64 {
        self.call_of(at).unwrap().arguments[name].as_i64().unwrap()
    }

    /// Whether the event at `at` counts as a match once `known` events have happened.
    fn counts(&self, pattern: Pattern, at: usize, known: usize) -> bool {
        let is = |tool, least| {
            self.call_of(at).is_some_and(|call| call.tool == tool)
                && self.argument(at, "n") >= least
        };
        let fails = |i: usize| {
            matches!(self.events[i], Event::ToolResult { error: true, .. })
                && self.answered(i) == Some(at)
        };
        match (pattern, &self.events[at]) {
            (Pattern::Call(tool, least), Event::ToolCall(_)) => {
                is(tool, least) && !(at..known).any(fails)
            }
            (Pattern::Attempt(tool, least), Event::ToolCall(_))
            | (Pattern::Result(tool, least), Event::ToolResult { .. })
            | (Pattern::Done(tool, least), Event::ToolResult { error: false, .. }) => {
                is(tool, least)
            }
            (Pattern::Say(word), Event::AgentMessage { text, .. })
            | (Pattern::User(word), Event::UserMessage { text, .. }) => text == word,
            (Pattern::Change(field), Event::StateChange { changes, .. }) => {
                changes.contains_key(field)
            }
            _ => false,
        }
    }

    /// The time that the first `events` have given; a conversation starts at 0.
    fn clock(&self, events: usize) -> u64 {
        self.events[..events]
            .iter()
            .rev()
            .find_map(Event::time)
            .map_or(0, |time| time.parse().unwrap())
    }

    fn is_user(&self, at: usize) -> bool {
        matches!(self.events[at], Event::UserMessage { .. })
    }

    fn is_act(&self, at: usize) -> bool {
        matches!(self.events[at], Event::AgentMessage { .. } | Event::ToolCall(_))
    }

    /// The value of a condition; `None` if it depends on something absent.
    fn value(&self, condition: Condition, time: Time) -> Option<bool> {
        let field = |name: &str| {
            let changed = self.events[..time.events].iter().rev().find_map(|event| match event {
                Event::StateChange { changes, .. } => changes.get(name),
                _ => None,
            });
            changed.or(self.state.get(name)).map(|value| value == true)
        };
        let turn = if time.is_new_turn {
            time.events
        } else {
            (0..time.events).rfind(|&i| self.is_user(i)).unwrap_or(0)
        };
        let since = if self.policy.per_turn { turn } else { 0 };
        let matches =
            |pattern| (since..time.events).filter(move |&i| self.counts(pattern, i, time.events));
        let mut amounts = matches(self.policy.summed).map(|i| self.argument(i, "n"));
        let seen = matches(self.policy.seen).count() > 0;
        let under = |key: i64| {
            matches(self.policy.summed)
                .filter(move |&i| self.argument(i, "k") == key)
                .map(|i| self.argument(i, "n"))
        };
        let now = self.clock(time.clock);
        match condition {
            Condition::Field(name) => field(name),
            Condition::NotField(name) => field(name).map(|is_set| !is_set),
            Condition::TotalOver(limit) => Some(amounts.sum::<i64>() > limit),
            Condition::Seen => Some(seen),
            Condition::NotSeen => Some(!seen),
            Condition::FieldOrSeen(name) => {
                if seen {
                    Some(true)
                } else {
                    field(name)
                }
            }
            Condition::LastIs(wanted) => Some(amounts.next_back() == Some(wanted)),
            Condition::LastIsNot(wanted) => Some(amounts.next_back() != Some(wanted)),
            Condition::TotalAtOver(key, limit) => Some(under(key).sum::<i64>() > limit),
            Condition::LastAtIs(key, wanted) => Some(under(key).next_back() == Some(wanted)),
            Condition::HasKey(key) => Some(under(key).count() > 0),
            Condition::RecentOver(limit) => {
                let recent =
                    matches(self.policy.summed).filter(|&i| self.clock(i + 1) + WINDOW > now);
                Some(recent.map(|i| self.argument(i, "n")).sum::<i64>() > limit)
            }
            Condition::Later(second) => Some(now > second),
        }
    }

    fn when(&self, rule: &Rule, time: Time) -> bool {
        rule.when.is_none_or(|when| {
            self.value(when, time).unwrap_or(matches!(when, Condition::NotField(_)))
        })
    }

    /// The latest match among the first `before` events that has the same key as the event `like`.
    fn latest(
        &self,
        rule: &Rule,
        pattern: Pattern,
        like: usize,
        before: usize,
        known: usize,
    ) -> Option<usize> {
        (0..before).rfind(|&i| {
            self.counts(pattern, i, known)
                && (!rule.same || self.argument(i, "k") == self.argument(like, "k"))
        })
    }

    /// Whether the event at `at` breaks a `forbid` or `before` rule.
    pub(crate) fn breaks(&self, rule: &Rule, at: usize) -> bool {
        let earlier = |pattern| self.latest(rule, pattern, at, at, at + 1);
        let is_active = || {
            self.when(rule, after(at + 1))
                && rule.after.is_none_or(|after| earlier(after).is_some())
        };
        match rule.duty {
            Duty::Forbid(pattern) => self.counts(pattern, at, at + 1) && is_active(),
            Duty::Order { required, before, fresh } => {
                self.counts(before, at, at + 1)
                    && is_active()
                    && earlier(required) <= earlier(before).filter(|_| fresh)
            }
            _ => false,
        }
    }

    /// Whether the event at `at` starts an obligation.
    fn obliges(&self, rule: &Rule, at: usize) -> bool {
        let was_held = self.when(rule, after(at))
            && self.when(
                rule,
                Time {
                    events: at,
                    is_new_turn: self.is_user(at),
                    clock: at + usize::from(self.is_user(at)),
                },
            );
        let is_triggered = rule.after.map_or(!was_held, |after| self.counts(after, at, at + 1));
        let is_renewed = matches!(rule.duty, Duty::Require { every_turn: true, .. })
            && self.is_user(at)
            && (at..self.events.len()).any(|later| self.is_act(later))
            && rule
                .after
                .is_none_or(|after| self.latest(rule, after, at, at + 1, at + 1).is_some());
        self.when(rule, after(at + 1)) && (is_triggered || is_renewed)
    }

    /// What becomes of the obligation that the event `start` began; `None` is the conversation's start.
    fn outcome(&self, rule: &Rule, start: Option<usize>) -> Option<(Status, Option<usize>)> {
        let (from, end) = (start.unwrap_or(0), self.events.len());
        let (Duty::Require { by_turn, .. } | Duty::Achieve { by_turn, .. }) = rule.duty else {
            return None;
        };
        let first_act = (from..end).find(|&i| self.is_act(i));
        let deadline =
            first_act.filter(|_| by_turn).and_then(|act| (act..end).find(|&i| self.is_user(i)));
        let until = deadline.unwrap_or(end);
        let is_met = match rule.duty {
            Duty::Require { required, .. }
                if self.latest(rule, required, from, until, until) >= Some(from) =>
            {
                Some(true)
            }
            Duty::Achieve { goal, .. } => {
                self.value(goal, Time { clock: deadline.map_or(end, |at| at + 1), ..after(until) })
            }
            _ => first_act.map(|_| false),
        };
        is_met
            .map_or(Some(Status::Ambiguous), |is_met| (!is_met).then_some(Status::Violated))
            .map(|status| (status, deadline))
    }

    pub(crate) fn findings(&self) -> BTreeSet<Finding> {
        let mut findings = BTreeSet::new();
        for (index, rule) in self.policy.rules.iter().enumerate() {
            let all = 0..self.events.len();
            findings.extend(
                all.clone()
                    .filter(|&at| self.breaks(rule, at))
                    .map(|at| (index, Status::Violated, Some(at))),
            );
            let from_start = (rule.after.is_none() && self.when(rule, after(0))).then_some(None);
            let starts = all.filter(|&at| self.obliges(rule, at)).map(Some).chain(from_start);
            findings.extend(
                starts
                    .filter_map(|start| self.outcome(rule, start))
                    .map(|(status, event)| (index, status, event)),
            );
        }
        findings
    }
}
