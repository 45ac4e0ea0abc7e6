//! The monitor against the model, on random policies and conversations.

use std::collections::BTreeSet;
use std::time::UNIX_EPOCH;

use callward_core::{Audit, Conversation, Event, Monitor, Policy, State, Status};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::model::{self, Condition, Duty, Finding, History, Pattern, Rule};
use crate::parts::Store;
use crate::script::{call, change, host, result, say, state, user};

const CASES: u64 = 900;

struct Dice(Rng);

impl Dice {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.usize(..options.len())]
    }

    fn tool_pattern(&mut self) -> Pattern {
        let make = self.pick(&[
            Pattern::Call,
            Pattern::Call,
            Pattern::Attempt,
            Pattern::Result,
            Pattern::Done,
        ]);
        make(self.pick(&["a", "b"]), self.pick(&[0, 0, 2]))
    }

    fn pattern(&mut self, of_tools: bool) -> Pattern {
        let (word, field) = (self.pick(&["yes", "no"]), self.pick(&["x", "y"]));
        let other = self.pick(&[Pattern::Say(word), Pattern::User(word), Pattern::Change(field)]);
        if of_tools || self.0.bool() { self.tool_pattern() } else { other }
    }

    fn condition(&mut self) -> Condition {
        use Condition::*;
        let (key, second) = (self.0.i64(0..2), self.0.u64(..15));
        let field = self.pick(&["x", "y"]);
        self.pick(&[
            Field(field),
            NotField(field),
            TotalOver(2),
            Seen,
            NotSeen,
            FieldOrSeen(field),
            LastIs(2),
            LastIsNot(2),
            TotalAtOver(key, 2),
            LastAtIs(key, 2),
            HasKey(key),
            RecentOver(2),
            Later(second),
        ])
    }

    fn rule(&mut self) -> Rule {
        let (same, by_turn, flag) = (self.0.u8(..3) == 0, self.0.bool(), self.0.bool());
        let duty = match self.0.u8(..if same { 3 } else { 4 }) {
            0 => Duty::Forbid(self.pattern(same)),
            1 => Duty::Order {
                required: self.pattern(same),
                before: self.pattern(same),
                fresh: flag,
            },
            2 => Duty::Require { required: self.pattern(same), by_turn, every_turn: flag && !same },
            _ => Duty::Achieve { goal: self.condition(), by_turn },
        };
        let has_after = self.0.bool() || (same && !matches!(duty, Duty::Order { .. }));
        Rule {
            when: self.0.bool().then(|| self.condition()),
            after: has_after.then(|| self.pattern(same)),
            same,
            duty,
        }
    }

    fn policy(&mut self) -> model::Policy {
        let rules = (0..3).map(|_| self.rule()).collect();
        model::Policy {
            summed: self.tool_pattern(),
            seen: self.pattern(false),
            per_turn: self.0.bool(),
            rules,
        }
    }

    fn event(&mut self) -> Event {
        // Two ids, so that they are reused, left unanswered and answered out of order.
        let (id, word) = (self.pick(&["1", "2"]), self.pick(&["yes", "no"]));
        match self.0.u8(..10) {
            0 | 1 => user(word),
            2 => say(word),
            3 => change(json!({self.pick(&["x", "y"]): self.0.bool()})),
            4..=6 => {
                call(id, self.pick(&["a", "b"]), json!({"k": self.0.u8(..2), "n": self.0.u8(1..4)}))
            }
            _ => result(id, json!("done"), self.0.bool()),
        }
    }

    fn case(seed: u64) -> (model::Policy, State, Vec<Event>) {
        let mut dice = Self(Rng::with_seed(seed));
        let start = if dice.0.bool() { json!({}) } else { json!({"x": dice.0.bool()}) };
        let (policy, length, mut now) = (dice.policy(), dice.0.usize(..22), 0);
        let timed = |_| {
            now += dice.0.u64(..3);
            dice.event().at(now.to_string())
        };
        (policy, state(start), (0..length).map(timed).collect())
    }
}

fn pattern(pattern: Pattern) -> Value {
    let tool = |key: &str, tool: &str, least: i64| json!({key: tool, "where": format!("args.n >= {least}")});
    match pattern {
        Pattern::Call(name, least) => tool("call", name, least),
        Pattern::Attempt(name, least) => tool("attempt", name, least),
        Pattern::Result(name, least) => tool("result", name, least),
        Pattern::Done(name, least) => tool("done", name, least),
        Pattern::Say(word) => json!({"say": word}),
        Pattern::User(word) => json!({"user": word}),
        Pattern::Change(field) => json!({"change": field}),
    }
}

fn condition(condition: Condition) -> String {
    match condition {
        Condition::Field(name) => format!("state.{name}"),
        Condition::NotField(name) => format!("!state.{name}"),
        Condition::TotalOver(limit) => format!("facts.total > {limit}"),
        Condition::Seen => "facts.seen".into(),
        Condition::NotSeen => "!facts.seen".into(),
        Condition::FieldOrSeen(name) => format!("state.{name} || facts.seen"),
        Condition::LastIs(wanted) => format!("facts.last == {wanted}"),
        Condition::LastIsNot(wanted) => format!("facts.last != {wanted}"),
        Condition::TotalAtOver(key, limit) => format!("facts.totals[{key}] > {limit}"),
        Condition::LastAtIs(key, wanted) => format!("facts.lasts[{key}] == {wanted}"),
        Condition::HasKey(key) => format!("{key} in facts.totals && '{key}' in facts.lasts"),
        Condition::RecentOver(limit) => format!("facts.recent > {limit}"),
        Condition::Later(second) => format!("now > timestamp({second})"),
    }
}

fn written(policy: &model::Policy) -> Policy {
    let by = |by_turn| if by_turn { "turn" } else { "end" };
    let rule = |(index, rule): (usize, &Rule)| {
        let mut keys = match rule.duty {
            Duty::Forbid(forbidden) => json!({"forbid": pattern(forbidden)}),
            Duty::Order { required, before, fresh } => {
                json!({"require": pattern(required), "before": pattern(before), "fresh": fresh})
            }
            Duty::Require { required, by_turn, every_turn } => {
                json!({"require": pattern(required), "by": by(by_turn), "every": every_turn.then_some("turn")})
            }
            Duty::Achieve { goal, by_turn } => {
                json!({"achieve": condition(goal), "by": by(by_turn)})
            }
        };
        keys["id"] = index.to_string().into();
        keys["because"] = "Chance.".into();
        keys["when"] = rule.when.map(condition).into();
        keys["after"] = rule.after.map(pattern).into();
        keys["same"] = rule.same.then_some("args.k").into();
        keys.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        keys
    };
    let per = if policy.per_turn { "turn" } else { "conversation" };
    let facts = json!({
        "total": {"sum": "args.n", "over": pattern(policy.summed), "per": per},
        "last": {"remember": "args.n", "over": pattern(policy.summed), "per": per},
        "totals": {"sum": "args.n", "by": "args.k", "over": pattern(policy.summed), "per": per},
        "lasts": {"remember": "args.n", "by": "args.k", "over": pattern(policy.summed), "per": per},
        "recent": {"sum": "args.n", "within": format!("{}s", model::WINDOW), "over": pattern(policy.summed), "per": per},
        "seen": {"flag": pattern(policy.seen), "per": per},
    });
    let rules: Value = policy.rules.iter().enumerate().map(rule).collect();
    Policy::from_yaml("random", &json!({"version": 1, "facts": facts, "rules": rules}).to_string())
        .unwrap()
}

fn findings(audit: &Audit) -> BTreeSet<Finding> {
    audit
        .findings
        .iter()
        .map(|found| (found.rule.parse().unwrap(), found.status, found.event.map(|at| at as usize)))
        .collect()
}

/// The monitor gives only the graver of a rule's two findings at the end.
fn gravest(mut findings: BTreeSet<Finding>) -> BTreeSet<Finding> {
    let all = findings.clone();
    findings.retain(|&(rule, status, event)| {
        status == Status::Violated || !all.contains(&(rule, Status::Violated, event))
    });
    findings
}

#[test]
fn an_audit_finds_what_the_model_finds() {
    let mut seen = BTreeSet::new();
    for seed in 0..CASES {
        let (model, state, events) = Dice::case(seed);
        let expected =
            gravest(History { policy: &model, state: &state, events: &events }.findings());
        let mut conversation = Conversation::new("", events);
        (conversation.state, conversation.time) = (state, Some("0".into()));
        let found = gravest(findings(&written(&model).audit(&conversation, &host())));
        assert_eq!(found, expected, "seed {seed}: {model:?} {conversation:#?}");
        seen.extend(found.iter().map(|(_, status, event)| (*status, event.is_some())));
    }
    assert_eq!(seen.len(), 4, "both statuses should occur, at an event and at the end");
}

#[test]
fn a_live_monitor_that_is_saved_and_restored_at_every_step_decides_as_the_model_does() {
    let mut stopped = 0;
    for seed in 0..CASES {
        let (model, state, events) = Dice::case(seed);
        let policy = written(&model);
        let (mut restored, mut unbroken) =
            (Monitor::new(&policy, state.clone()), Monitor::new(&policy, state.clone()));
        [&mut restored, &mut unbroken].into_iter().for_each(|it| it.set_time(UNIX_EPOCH));
        let store = Store::of(unbroken.clone());
        let mut happened = Vec::new();
        for event in events {
            happened.push(event.clone());
            let history = History { policy: &model, state: &state, events: &happened };
            let is_broken =
                |index: &usize| history.breaks(&model.rules[*index], happened.len() - 1);
            let expected: Vec<_> =
                (0..model.rules.len()).filter(is_broken).map(|index| index.to_string()).collect();

            restored = Monitor::restore(&policy, &restored.save()).unwrap();
            let decision = restored.step(&event, &host());
            assert_eq!(decision.rules, expected, "seed {seed}: {model:?} {happened:#?}");
            assert_eq!(decision, unbroken.step(&event, &host()), "seed {seed}");
            assert_eq!(decision, store.step(&policy, &event), "seed {seed}");
            if !expected.is_empty()
                && matches!(event, Event::ToolCall(_) | Event::AgentMessage { .. })
            {
                happened.pop();
                stopped += 1;
            }
        }
        let expected =
            gravest(History { policy: &model, state: &state, events: &happened }.findings());
        let rules = |findings: BTreeSet<Finding>| {
            findings.into_iter().map(|(rule, status, _)| (rule, status)).collect::<BTreeSet<_>>()
        };
        assert_eq!(restored.finish(), unbroken.finish(), "seed {seed}");
        assert_eq!(
            rules(gravest(findings(&restored.finish()))),
            rules(expected),
            "seed {seed}: {model:?} {happened:#?}"
        );
    }
    assert!(stopped > CASES / 4);
}
