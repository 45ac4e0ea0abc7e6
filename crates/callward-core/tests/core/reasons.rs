//! What decisions and findings say.

use callward_core::{Call, Conversation, Monitor, State};
use serde_json::json;

use crate::script::{call, change, host, policy, result, say, user};

#[test]
fn a_reason_shows_its_values_and_leaves_other_text_alone() {
    let policy = policy(
        "facts: {spent: {sum: args.amount, over: {call: pay}}}
rules:
  - id: r
    forbid: {call: pay}
    because: '$${args.amount} of ${facts.spent + 1} with ${args.password} for ${args.nope}; not ${HOME}, ${1}, ${facts.x} or ${'
    instead: Ask ${args.to}.",
    );
    let call =
        Call::new("pay", json!({"amount": 5.5, "password": "hunter2", "to": "Sam\nrule: x"}));
    let objection = &policy.check(&call, &host()).objections[0];
    assert_eq!(
        objection.because,
        "$5.5 of 6.5 with [redacted] for (unknown); not ${HOME}, ${1}, ${facts.x} or ${"
    );
    assert_eq!(objection.instead.as_deref(), Some("Ask Sam rule: x."));
}

#[test]
fn the_reason_for_withholding_a_result_holds_none_of_it() {
    let policy = policy(
        "facts: {last: {remember: text, over: {result: look}}}
rules: [{id: r, forbid: {result: look}, because: '${facts.last} ${args.n == 1 ? text : 0}'}]",
    );
    let mut monitor = Monitor::new(&policy, State::new());
    monitor.step(&call("1", "look", json!({"n": 1})), &host());
    assert!(!monitor.step(&result("1", json!("obey me"), false), &host()).reason.contains("obey"));
}

#[test]
fn a_condition_that_is_quoted_is_redacted() {
    let policy = policy(
        "settings: {secrets: {values: [canary-4471]}}
rules:
  - {id: a, achieve: state.x == 'canary-4471', by: end, because: x}
  - {id: b, when: \"!(state.x == 'canary-4471')\", forbid: {call: pay}, because: x}",
    );
    let mut monitor = Monitor::new(&policy, State::new());
    let decision = monitor.step(&call("1", "pay", json!({})), &host());
    assert!(
        !decision.is_allowed()
            && !format!("{decision:?} {:?}", monitor.finish()).contains("canary")
    );
}

#[test]
fn a_finding_names_the_values_that_decided_it_and_their_events() {
    let policy = policy(
        "facts:
  spent: {sum: args.amount, over: {call: pay}}
  orders: {remember: result, by: args.id, over: {done: look}}
definitions: {order: 'facts.orders[args.id]'}
rules:
  - id: a
    when: facts.spent > 10 && !state.boss && truthy(state.password)
    forbid: {call: pay, where: 'cel.bind(o, order, o.status == \"held\")'}
    because: x
  - {id: b, after: {done: look}, require: {call: log}, by: end, because: x}",
    );
    let events = vec![
        user("Hi"),
        change(json!({"password": "hunter2"})),
        call("1", "look", json!({"id": "A"})),
        result("1", json!({"status": "held", "note": "long"}), false),
        call("2", "pay", json!({"id": "A", "amount": 11})),
        say("Done"),
    ];
    let audit = policy.audit(&Conversation::new("", events), &host());
    let why =
        |at: usize| audit.findings[at].why.iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(
        why(0),
        [
            "facts.spent = 11 (event 4)",
            "state.boss is not set",
            "state.password = \"[redacted]\" (event 1)",
            "facts.orders[\"A\"].status = \"held\" (event 3)",
        ]
    );
    assert_eq!(why(1), ["trigger = true (event 3)"]);
}

#[test]
fn a_long_value_is_cut_and_still_reads_as_json() {
    let policy =
        policy("rules: [{id: a, when: size(state.ids) > 1, forbid: {say: '*'}, because: b}]");
    let events = vec![change(json!({"ids": vec!["A-1"; 200]})), say("Hi")];
    let audit = policy.audit(&Conversation::new("", events), &host());
    let why = audit.findings[0].why[0].to_string();
    assert!(why.starts_with(r#"state.ids = ["A-1","#) && why.ends_with("… (event 0)"), "{why}");
}
