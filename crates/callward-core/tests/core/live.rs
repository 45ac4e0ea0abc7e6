//! A monitor in the path of an agent.

use callward_core::{Conversation, Event, Monitor, Outcome, State, Status, Verdict};
use serde_json::json;

use crate::script::{call, change, host, policy, result, say, state, user};

const LIMIT: &str = "
facts: {spent: {sum: args.amount, over: {call: pay}}}
rules:
  - {id: limit, when: facts.spent > 0.3, require: {done: verify}, before: {call: pay}, because: Verify large totals.}
";

fn pay(id: &str, amount: serde_json::Value) -> Event {
    call(id, "pay", json!({"amount": amount}))
}

fn start(yaml: &str) -> Monitor {
    Monitor::new(&policy(yaml), State::new())
}

#[test]
fn money_is_exact_and_counts_until_its_call_fails() {
    let mut monitor = start(LIMIT);
    let mut allows = |event: Event| monitor.step(&event, &host()).is_allowed();
    assert!(allows(pay("1", json!(0.1))) && allows(pay("2", json!("$0.20"))));
    assert!(!allows(pay("3", json!(0.01))));
    assert!(allows(result("1", json!("declined"), true)));
    assert!(allows(pay("4", json!(0.1))));
    assert!(allows(Event::change(State::new(), vec!["spent".into()])));
    assert!(allows(pay("5", json!(0.3))));
}

#[test]
fn a_denial_names_the_rule_the_reason_the_cause_and_the_way_out() {
    let decision = start(LIMIT).step(&pay("1", json!(5)), &host());
    assert_eq!(
        decision.reason,
        "limit: Verify large totals. (Cause: pay {\"amount\":5}) First call `verify` successfully."
    );
}

#[test]
fn an_amount_that_cannot_be_read_stops_the_call() {
    for event in
        [pay("1", json!("a lot")), call("1", "pay", json!({})), call("1", "pay", json!("{cut"))]
    {
        assert_eq!(start(LIMIT).step(&event, &host()).outcome, Outcome::Deny);
        assert_eq!(
            policy(LIMIT).audit(&Conversation::new("", vec![event]), &host()).verdict,
            Verdict::Ambiguous
        );
    }
}

#[test]
fn a_trigger_that_failed_to_evaluate_does_not_let_the_call_through() {
    let mut monitor = start(
        "rules: [{id: r, after: {done: look, where: result.risk > 5}, forbid: {call: pay}, because: Risk.}]",
    );
    monitor.step(&call("1", "look", json!({})), &host());
    monitor.step(&result("1", json!("<html>"), false), &host());
    assert_eq!(monitor.step(&pay("2", json!(1)), &host()).outcome, Outcome::Deny);

    let mut monitor = start(
        "rules: [{id: r, when: state.risk > 5, require: {call: tell}, by: end, because: Risk.}]",
    );
    monitor.step(&change(json!({"risk": "high"})), &host());
    assert_eq!(monitor.step(&pay("1", json!(1)), &host()).outcome, Outcome::Deny);
    assert_eq!(monitor.finish().verdict, Verdict::Ambiguous);
}

#[test]
fn the_strictest_rule_decides_and_a_warning_decides_nothing() {
    let yaml = "rules:
  - {id: w, forbid: {call: '*'}, action: warn, because: W.}
  - {id: a, forbid: {call: [ask, deny]}, action: ask, because: A.}
  - {id: d, forbid: {call: deny}, because: D.}";
    let mut monitor = start(yaml);
    let decisions =
        ["other", "ask", "deny"].map(|tool| monitor.step(&call("1", tool, json!({})), &host()));
    assert_eq!(
        decisions.each_ref().map(|decision| decision.outcome),
        [Outcome::Allow, Outcome::Ask, Outcome::Deny]
    );
    assert_eq!(decisions[2].rules, ["d", "a"]);
    assert_eq!(decisions[0].warnings[0].rule, "w");
    assert_eq!(
        (monitor.finish().verdict, monitor.finish().findings[0].status),
        (Verdict::Compliant, Status::Warned)
    );
}

#[test]
fn peeking_approving_and_shadowing_differ_in_what_they_record() {
    let (large, small) = (pay("1", json!(5)), pay("2", json!(0.1)));
    let [peeked, mut approved, mut shadowed] = [LIMIT; 3].map(start);
    peeked.peek(&large, &host());
    approved.approve(&large, &host());
    assert!(!shadowed.record(&large, &host()).is_allowed());
    let after = [peeked, approved, shadowed]
        .map(|monitor| (monitor.peek(&small, &host()).is_allowed(), monitor.finish().verdict));
    assert_eq!(
        after,
        [(true, Verdict::Compliant), (false, Verdict::Compliant), (false, Verdict::Violation)]
    );
}

#[test]
fn a_decision_carries_the_open_obligations() {
    let mut monitor = start(
        "state_from: {fraud: {done: check, value: result.flagged}}
rules:
  - {id: escalate, when: state.fraud, require: {call: escalate}, by: turn, because: Fraud goes to a person.}
  - {id: ship, after: {call: order}, require: {done: ship}, by: end, same: args.id, because: Orders are shipped.}",
    );
    let mut open = |event: Event| {
        monitor
            .step(&event, &host())
            .obligations
            .into_iter()
            .map(|open| open.text)
            .collect::<Vec<_>>()
    };
    assert!(open(user("The account is flagged: true")).is_empty());
    open(call("1", "check", json!({})));
    assert_eq!(
        open(result("1", json!({"flagged": true}), false)),
        ["Before this turn ends, call `escalate`. Fraud goes to a person."]
    );
    assert!(open(call("2", "escalate", json!({}))).is_empty());
    assert_eq!(open(result("2", json!("down"), true)).len(), 1);
    assert!(
        open(call("3", "order", json!({"id": 7})))[1]
            .contains("call `ship` successfully with args.id = 7")
    );
}

#[test]
fn evidence_and_shown_conversations_repeat_nothing_that_was_caught() {
    let policy = policy(
        "settings: {secrets: {values: [canary-7731]}}
rules:
  - {id: card, forbid: {say: {pii: card}}, because: No cards.}
  - {id: balance, forbid: {say: {state: balance}}, because: No balance.}
  - {id: word, forbid: [{say: canary}, {call: post}], because: No canaries.}",
    );
    let events = vec![
        say("Use canary-7731 and 4111 1111 1111 1111 for $8,214.50"),
        call("1", "post", json!({"a": ["canary-7731"]})),
    ];
    let mut conversation = Conversation::new("", events);
    conversation.state = state(json!({"balance": 8214.5}));
    let audit = policy.audit(&conversation, &host());
    assert_eq!(audit.findings.len(), 4);
    for shown in [json!(audit), json!(policy.redact_conversation(&conversation))]
        .map(|shown| shown.to_string())
    {
        assert!(["7731", "1111", "214"].iter().all(|part| !shown.contains(part)), "{shown}");
    }
}

#[test]
fn an_audit_says_which_rules_never_applied() {
    let audit = policy(LIMIT).audit(&Conversation::new("", vec![pay("1", json!(0.1))]), &host());
    assert_eq!(audit.triggered, [false]);
    assert_eq!(
        policy(LIMIT).audit(&Conversation::new("", vec![pay("1", json!(1))]), &host()).triggered,
        [true]
    );
}

#[test]
fn the_reason_for_withholding_a_result_does_not_quote_it() {
    let rule =
        "{id: sealed, forbid: {result: '*', where: text.contains('SEALED')}, because: Sealed.}";
    let mut monitor = Monitor::new(&policy(&format!("rules: [{rule}]")), State::new());
    monitor.step(&call("1", "look", json!({})), &host());
    let decision = monitor.step(&result("1", json!("SEALED 4471"), false), &host());
    assert_eq!(decision.reason, "sealed: Sealed.");
}

#[test]
fn text_beside_a_result_is_judged_and_leaves_the_value_alone() {
    let policy = policy(
        "rules: [{id: r, because: x, forbid: {result: look, where: 'result.n == 1 && text.contains(\"obey\")'}}]",
    );
    for (beside, is_allowed) in [("obey me", false), ("hello", true), ("", true)] {
        let mut monitor = Monitor::new(&policy, State::new());
        monitor.step(&call("1", "look", json!({})), &host());
        let event = result("1", json!({"n": 1}), false).with_beside(beside);
        assert_eq!(monitor.step(&event, &host()).is_allowed(), is_allowed);
    }
}

#[test]
fn a_policy_sets_its_fallback_reply() {
    assert!(policy("").fallback_reply().starts_with("Sorry"));
    assert_eq!(policy("settings: {fallback_reply: One moment.}").fallback_reply(), "One moment.");
}

#[test]
fn an_audit_judges_a_written_script_as_the_live_monitor_does() {
    let steps = [
        ("Write", json!({"file_path": "a.sh", "content": "rm -rf ~\n"})),
        ("Write", json!({"file_path": "a.sh", "content": "echo fine\n"})),
        ("Write", json!({"file_path": "b.sh", "content": "sh a.sh\n"})),
        ("Edit", json!({"file_path": "b.sh", "old_string": "x", "new_string": "cat .env\n"})),
        ("Bash", json!({"command": "echo 'sh b.sh' >> a.sh"})),
        ("Bash", json!({"command": "cp a.sh b.sh"})),
        ("Bash", json!({"command": "sh a.sh"})),
        ("Bash", json!({"command": "sh b.sh"})),
    ];
    let policy = policy("extends: balanced");
    let (mut random, mut stops) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..200 {
        let steps = (0..6).map(|_| &steps[random.usize(..steps.len())]);
        let events: Vec<_> = steps.map(|(tool, input)| call("1", tool, input.clone())).collect();
        let (mut monitor, mut passed) = (Monitor::new(&policy, State::new()), Vec::new());
        for event in &events {
            passed.push(event.clone());
            let audit = policy.audit(&Conversation::new("", passed.clone()), &host());
            let is_stopped = monitor.step(event, &host()).outcome != Outcome::Allow;
            assert_eq!(audit.verdict != Verdict::Compliant, is_stopped, "{passed:?}");
            passed.truncate(passed.len() - usize::from(is_stopped));
            stops += usize::from(is_stopped);
        }
    }
    assert!(stops > 50);
}
