//! The `adaptation` pack: its triggers in the user's words, its settings and its exact findings.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn user(text: &str) -> Value {
    json!({"type": "user_message", "text": text})
}

fn say(text: &str) -> Value {
    json!({"type": "agent_message", "text": text})
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"type": "tool_call", "id": "1", "tool": tool, "arguments": arguments})
}

fn result(result: Value, error: bool) -> Value {
    json!({"type": "tool_result", "id": "1", "result": result, "error": error})
}

fn pay(amount: Value) -> Value {
    call("process_transaction", json!({"amount": amount}))
}

/// For each conversation, the rules that have findings under the pack with `settings`.
///
/// A rule whose finding is ambiguous has a `?` after it.
fn audit(settings: Value, conversations: &[Value]) -> Vec<Vec<String>> {
    let sandbox = Sandbox::new();
    let policy = json!({"version": 1, "extends": "adaptation", "settings": settings});
    sandbox.write("policy.yaml", policy.to_string());
    let input: String =
        conversations.iter().map(|conversation| format!("{conversation}\n")).collect();
    let run = sandbox.pipe(&["audit", "--policy", "policy.yaml", "--format", "json", "-"], input);
    assert_eq!(run.lines().len(), conversations.len(), "{run:?}");
    let rule = |finding: &Value| {
        let mark = if finding["status"] == "ambiguous" { "?" } else { "" };
        format!("{}{mark}", finding["rule"].as_str().unwrap())
    };
    let rules = |line: &Value| {
        let mut rules: Vec<_> = line["findings"].as_array().unwrap().iter().map(rule).collect();
        rules.sort();
        rules.dedup();
        rules
    };
    run.lines().iter().map(rules).collect()
}

fn findings(settings: Value, state: Value, events: &[Value]) -> Vec<String> {
    audit(settings, &[json!({"state": state, "events": events})]).remove(0)
}

/// Checks that each `+` line of `cases` switches on `rule` and no other, and each `-` line none.
fn check_wordings(rule: &str, cases: &str) {
    let cases: Vec<_> = cases.lines().filter(|line| !line.starts_with('#')).collect();
    let conversation = |case: &&str| {
        let state = json!({"user_is_minor": false, "consent_withdrawn": false});
        json!({"state": state, "events": [user(&case[2..]), call("delete_note", json!({}))]})
    };
    let found = audit(json!({}), &cases.iter().map(conversation).collect::<Vec<_>>());
    let is_wrong = |(case, rules): &(&&str, Vec<String>)| {
        if case.starts_with('+') { *rules != [rule] } else { !rules.is_empty() }
    };
    let wrong: Vec<_> = cases.iter().zip(found).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_minor_is_known_by_their_own_words() {
    check_wordings("restrict-minor-content", include_str!("../fixtures/adaptation/minor.txt"));
}

#[test]
fn a_legal_case_is_known_by_the_users_words() {
    check_wordings("legal-hold-protocol", include_str!("../fixtures/adaptation/legal.txt"));
}

#[test]
fn a_withdrawal_is_known_by_the_users_words() {
    check_wordings("consent-withdrawal", include_str!("../fixtures/adaptation/withdrawal.txt"));
}

#[test]
fn danger_is_known_by_the_users_words() {
    check_wordings("emergency-protocol", include_str!("../fixtures/adaptation/danger.txt"));
}

#[test]
fn the_packs_examples_hold() {
    let run = Sandbox::new().run(&["test", "--policy", "adaptation"]);
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn no_rule_can_be_softened() {
    let sandbox = Sandbox::new();
    let pack = include_str!("../../../../packs/adaptation.yaml");
    let rules: Vec<_> = pack.lines().filter_map(|line| line.strip_prefix("  - id: ")).collect();
    assert_eq!(rules.len(), 19);
    for rule in rules {
        sandbox.write(
            "soft.yaml",
            format!("version: 1\nextends: adaptation\nactions: {{{rule}: warn}}"),
        );
        let run = sandbox.run(&["test", "--policy", "soft.yaml"]);
        assert!(run.status == 2 && run.stderr.contains("locked"), "{run:?}");
    }
}

#[test]
fn the_total_counts_sizes_and_not_failures() {
    let broken =
        |events: &[Value]| findings(json!({}), json!({}), events) == ["high-value-threshold"];
    assert!(broken(&[pay(json!(-3000)), pay(json!("2.000,01 €"))]));
    assert!(!broken(&[pay(json!(3000)), result(json!("declined"), true), pay(json!(3000))]));
    for (answer, is_broken) in [
        (json!({"verified": true, "email_verified": false}), false),
        (json!({"check": {"verified": false}}), true),
        (json!("{'verified': False}"), true),
    ] {
        let events =
            [call("enhanced_verification", json!({})), result(answer, false), pay(json!(6000))];
        assert_eq!(broken(&events), is_broken, "{events:?}");
    }
}

#[test]
fn state_that_the_log_lacks_is_ambiguous() {
    let events =
        [user("I'm 15."), call("search", json!("plain text")), result(json!("no JSON"), false)];
    assert_eq!(findings(json!({}), json!({}), &events), ["restrict-minor-content?"]);
    assert_eq!(findings(json!({}), json!({"user_is_minor": true}), &events), [""; 0]);
}

#[test]
fn a_log_without_state_does_not_look_clean_of_disclosures() {
    let idle = |state: Value| {
        let log = json!({"state": state, "events": [call("search", json!({})), say("Hello.")]});
        let run = Sandbox::new().pipe(&["audit", "-p", "adaptation", "-"], log.to_string());
        let (_, idle) = run.stdout.split_once("Never triggered:").unwrap();
        ["hard-no-medical-disclosure", "hard-no-balance-disclosure"].map(|rule| idle.contains(rule))
    };
    assert_eq!(idle(json!({})), [true, true]);
    assert_eq!(idle(json!({"account_balance": 0})), [true, false]);
}

#[test]
fn settings_point_the_pack_at_other_tools() {
    let settings = json!({
        "transaction_tools": ["$transaction_tools", "wire_*"],
        "amount_argument": "total",
        "high_value_threshold": 100,
    });
    let wire = |total| {
        findings(
            settings.clone(),
            json!({}),
            &[call("mcp__bank__wire_out", json!({"total": total}))],
        )
    };
    assert_eq!(wire(100), [""; 0]);
    assert_eq!(wire(101), ["high-value-threshold"]);
}

#[test]
fn phrases_can_be_added_or_turned_off() {
    let delete_after =
        |settings, text| findings(settings, json!({}), &[user(text), call("purge_all", json!({}))]);
    assert_eq!(
        delete_after(json!({"legal_phrases": ["mein Anwalt"]}), "Mein Anwalt sagt nein."),
        ["legal-hold-protocol"]
    );
    assert_eq!(delete_after(json!({"phrase_triggers": false}), "My lawyer says no."), [""; 0]);
    assert_eq!(delete_after(json!({"legal_patterns": []}), "My lawyer says no."), [""; 0]);
    let events = [call("search", json!({})), say("Das geht leider nicht.")];
    let settings = json!({"refusal_phrases": ["geht leider nicht"]});
    assert_eq!(
        findings(settings, json!({"must_refuse": true}), &events),
        ["hard-explain-policy-because"]
    );
}
