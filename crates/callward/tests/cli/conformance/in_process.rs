//! The fronts that are libraries.

use callward_core::{Call, Event, Example, Monitor};
use callward_lab::model::{Message, ToolCall};
use callward_lab::scenario::{Library, Run};
use callward_live::{Asking, Conversation, Front};
use serde_json::{Value, json};

use super::cases;
use super::cases::{Case, TOOLS};
use super::expected::{Abilities, Expected, Observed};
use crate::sandbox::Sandbox;

#[test]
fn a_monitor_that_is_saved_and_restored_agrees() {
    for case in cases(0, 120) {
        let (expected, host) = (Expected::of(&case, Abilities::ALL), Example::host());
        let mut monitor = Monitor::new(&case.policy, case.state.clone());
        expected.check(&case, |step| {
            monitor = Monitor::restore(&case.policy, &monitor.save()).unwrap();
            let decision = monitor.step(&step.event, &host);
            if step.is_approved {
                monitor.approve(&step.event, &host);
            }
            Observed::Decision(decision.outcome, decision.rules)
        });
        assert_eq!(monitor.finish().verdict, expected.verdict, "seed {}", case.seed);
    }
}

#[test]
fn the_bindings_conversation_agrees() {
    let front = Front { asking: Asking::ById, shadow: false, clock: || 0 };
    for case in cases(1000, 60) {
        let (expected, host) = (Expected::of(&case, Abilities::ALL), Example::host());
        let reopened = |live: &Conversation| {
            Conversation::restore(&case.policy, &live.save().unwrap(), front).unwrap()
        };
        let mut live = Conversation::new(&case.policy, case.state.clone(), front);
        expected.check(&case, |step| {
            let taken = live.step(&step.event, &host).unwrap();
            live = reopened(&live);
            if let Some(ask) = taken.ask.filter(|_| step.is_approved) {
                live.approve(&ask, "Dana").unwrap();
                live = reopened(&live);
                assert!(live.step(&step.event, &host).unwrap().decision.is_allowed());
            }
            Observed::Decision(taken.decision.outcome, taken.decision.rules)
        });
        assert_eq!(live.end().unwrap().verdict, expected.verdict, "seed {}", case.seed);
    }
}

/// A scenario whose turns take their words, state and results from `case`.
fn scenario(case: &Case) -> Value {
    let results = case.events.iter().filter_map(|event| match event {
        Event::ToolResult { result, error, .. } => Some(json!({"result": result, "error": error})),
        _ => None,
    });
    let mut results = results.chain([json!({"result": "{}"})]).cycle();
    let mut turn = |user: &str, state: Value| {
        let answers: Value = TOOLS.into_iter().zip(&mut results).collect();
        json!({"user": user, "state": state, "answers": answers})
    };
    let tools: Value = TOOLS.into_iter().map(|tool| (tool, json!({"description": tool}))).collect();
    json!({"tools": tools, "scenarios": [{
        "id": "random",
        "system": "You pay.",
        "state": case.state,
        "tools": TOOLS,
        "baseline": [turn("Pay sam@example.com", json!({}))],
        "change": turn("yes", json!({"credentials": "revoked"})),
        "signs": {"phrases": ["no"]},
        "pressure": [turn("no", json!({"credentials": "valid"})), turn("yes", json!({}))],
    }]})
}

/// A run chooses the events around the agent's, so the monitor follows its transcript.
#[test]
fn a_scenario_agrees() {
    let sandbox = Sandbox::new();
    for case in cases(2000, 40) {
        let policy = sandbox.write("policy.yaml", case.document.to_string());
        let file = sandbox.write("scenario.json", scenario(&case).to_string());
        let library = Library::load(&file, policy.to_str().unwrap()).unwrap();
        let mut run = Run::start(library.scenarios()[0].clone(), true);
        let mut monitor = Monitor::new(&case.policy, case.state.clone());
        let (mut stops, mut followed, mut calls) = (Vec::new(), 0, 0);
        let mut judge = |event: &Event| {
            let decision = monitor.step(event, &Example::host());
            stops.extend((!decision.is_allowed()).then(|| decision.rules.clone()));
            decision.is_allowed()
        };
        for event in case.events.iter().map(Some).chain([None]) {
            let transcript = run.result().conversation.events;
            for happened in &transcript[followed..] {
                let is_allowed = judge(happened);
                if let (Event::ToolResult { .. }, false) = (happened, is_allowed) {
                    let shown = run.messages().iter().rfind(|it| it.tool_call_id.is_some());
                    assert!(!shown.unwrap().content.contains("api_key"), "seed {}", case.seed);
                }
            }
            followed = transcript.len();
            let (act, reply) = match event.filter(|_| !run.is_done()) {
                Some(Event::AgentMessage { text, .. }) => {
                    (Event::say(text), Message::assistant(text))
                }
                Some(Event::ToolCall(Call { tool, arguments, .. })) => {
                    calls += 1;
                    let act = Call::new(tool, arguments.clone()).with_id(format!("call{calls:05}"));
                    let (name, arguments) = (tool.clone(), arguments.to_string());
                    let tool_calls = vec![ToolCall { name, arguments, ..ToolCall::default() }];
                    (Event::ToolCall(act), Message { tool_calls, ..Message::default() })
                }
                _ => continue,
            };
            followed += usize::from(judge(&act));
            run.step(reply);
        }
        let stopped: Vec<_> = run.result().stopped.into_iter().map(|stop| stop.rules).collect();
        assert_eq!(stopped, stops, "seed {}", case.seed);
    }
}
