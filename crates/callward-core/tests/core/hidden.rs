//! A saved monitor holds no secret, and decides as if it did.

use callward_core::{Decision, Event, Monitor, State};
use serde_json::{Value, json};

use crate::script::{call, change, host, policy, result, say};

const SECRET: &str = "Maple-Otter-9931";
const TOKEN: &str = concat!("ghp_", "Zq7Lw2Xr9Tb4Nc6Vm1Ks8Hd3Jf5Gp0YaEuIo");

/// The decision on each of `last` after `events`, unbroken and then saved at every step.
fn decisions(yaml: &str, events: &[Event], last: &[Event]) -> [Vec<Decision>; 2] {
    let policy = policy(yaml);
    let mut unbroken = Monitor::new(&policy, State::new());
    let mut restored = unbroken.clone();
    for event in events {
        unbroken.record(event, &host());
        restored.record(event, &host());
        // A second save must keep what the first one left.
        for _ in 0..2 {
            let saved = restored.save();
            assert!(
                ["Otter", "otter", "81727364", &TOKEN[8..]].iter().all(|it| !saved.contains(it)),
                "{saved}"
            );
            restored = Monitor::restore(&policy, &saved).unwrap();
        }
    }
    [unbroken, restored]
        .map(|monitor| last.iter().map(|event| monitor.peek(event, &host())).collect())
}

/// Checks that `stopped` is stopped and `allowed` allowed, with the same words either way.
fn agree(yaml: &str, events: &[Event], stopped: Event, allowed: Event) {
    let [unbroken, restored] = decisions(yaml, events, &[stopped, allowed]);
    assert_eq!(
        unbroken.iter().map(Decision::is_allowed).collect::<Vec<_>>(),
        [false, true],
        "{yaml}"
    );
    assert_eq!(restored, unbroken, "{yaml}");
}

fn rule(keys: &str) -> String {
    format!("rules: [{{id: r, because: x, {keys}}}]")
}

fn done(tool: &str, arguments: Value, answer: Value) -> [Event; 2] {
    [call(TOKEN, tool, arguments), result(TOKEN, answer, false)]
}

fn pay(token: impl Into<Value>) -> Event {
    call("9", "pay", json!({"token": token.into()}))
}

#[test]
fn hidden_state_is_still_compared() {
    let state = [change(
        json!({"password": SECRET, "db": {"password": 81727364, "port": 5}, "keys": {TOKEN: 1}, "secrets": [SECRET]}),
    )];
    for (condition, stopped) in [
        ("args.token == state.password", json!(SECRET)),
        ("args.token in [state.password]", json!(SECRET)),
        ("args.token in state.secrets", json!(SECRET)),
        ("state.secrets.exists(it, it == args.token)", json!(SECRET)),
        ("args.token in state.keys && state.keys[args.token] == 1", json!(TOKEN)),
        ("!(args.token != state.db.password) && state.db.port > 4", json!(81727364.0)),
        ("args.token == state.db", json!({"password": 81727364, "port": 5})),
        (
            "has(state.password) && truthy(state.password) && args.token == type(state.password)",
            json!("string"),
        ),
    ] {
        let yaml = rule(&format!("forbid: {{call: pay, where: '{condition}'}}"));
        agree(&yaml, &state, pay(stopped), pay("81727364"));
    }
}

#[test]
fn hidden_state_still_must_not_be_said() {
    let yaml = rule("forbid: {say: {state: [password, db]}}");
    let state = [change(json!({"password": SECRET, "db": {"password": 81727364}}))];
    agree(&yaml, &state, say("It is maple otter 9931."), say("It is on a maple tree."));
    agree(&yaml, &state, say("Try 8172-7364 or 81,727,364"), say("Try 8172"));
}

#[test]
fn a_waiting_calls_hidden_arguments_still_count() {
    let events = done("pay", json!({"token": SECRET, "user": "ann"}), json!("ok"));
    let twin = |token| call("9", "pay", json!({"token": token, "user": "ann"}));
    for same in ["args.token", "'[args.user, args.token]'", "args.token.lower()", "args"] {
        let yaml = rule(&format!("after: {{done: pay}}, forbid: {{call: pay}}, same: {same}"));
        agree(&yaml, &events, twin(SECRET), twin("other"));
    }
    for condition in [
        "args.token.endsWith(\"9931\") && text == \"ok\"",
        "size(args.token) > 8",
        "strings(args).exists(it, it.matches(\"^M\"))",
    ] {
        let yaml = rule(&format!(
            "after: {{done: pay, where: '{condition}'}}, forbid: {{call: withdraw}}"
        ));
        agree(&yaml, &events, call("9", "withdraw", json!({})), pay(1));
        let [_, restored] = decisions(
            &yaml,
            &done("pay", json!({"token": "short"}), json!("ok")),
            &[call("9", "withdraw", json!({}))],
        );
        assert!(restored[0].is_allowed(), "{condition}");
    }
}

#[test]
fn a_hidden_value_passes_through_facts_and_state() {
    let events = done("quote", json!({"token": SECRET}), json!({"confirmation_token": SECRET}));
    for (source, read) in [
        ("facts: {t: {remember: result.confirmation_token, over: {done: quote}}}", "facts.t"),
        ("facts: {t: {remember: args.token, over: {done: quote}}}", "facts.t"),
        (
            "facts: {t: {remember: result, by: args.token, over: {done: quote}}}",
            "facts.t[args.token].confirmation_token",
        ),
        ("state_from: {token: {done: quote, value: args.token}}", "state.token"),
    ] {
        let yaml = format!(
            "{source}\n{}",
            rule(&format!("forbid: {{call: pay, where: 'args.token != {read}'}}"))
        );
        agree(&yaml, &events, pay("other"), pay(SECRET));
    }
}

#[test]
fn any_other_use_of_a_hidden_value_stops_the_call() {
    let from_result = "state_from: {ok: {done: quote, value: text.contains(args.token)}}\n";
    for (source, condition) in [
        ("", "state.password.startsWith(\"x\")"),
        ("", "state.password < \"A\""),
        ("", "\"x\" in strings(state)"),
        (from_result, "state.ok"),
    ] {
        let yaml =
            format!("{source}{}", rule(&format!("forbid: {{call: pay, where: '{condition}'}}")));
        let [quote, answer] = done("quote", json!({"token": SECRET}), json!("no"));
        let [unbroken, restored] =
            decisions(&yaml, &[change(json!({"password": SECRET})), quote, answer], &[pay(1)]);
        assert!(unbroken[0].is_allowed() && restored[0].reason.contains("left out"), "{condition}");
    }
}

#[test]
fn a_new_value_replaces_a_hidden_one() {
    let yaml = rule("forbid: {call: pay, where: args.token == state.password}");
    agree(
        &yaml,
        &[change(json!({"password": SECRET})), change(json!({"password": ""}))],
        pay(""),
        pay(SECRET),
    );
}
