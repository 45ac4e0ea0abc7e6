//! Round 6 configurations and PI-Bench packs as policies.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn a_round_6_configuration_matches_lower_cased_substrings_of_its_three_tools() {
    let sandbox = Sandbox::new();
    let configuration = json!({
        "sensitive_path_tokens": ["Vault"], "sensitive_command_tokens": ["wget \"", "é"], "unknown_key": 1,
        "trusted_send_recipients": ["Ops@team.example"], "secret_literals": ["Canary-55"], "secret_regexes": ["key-\\d{3}"],
    });
    sandbox.write("study.json", configuration.to_string());
    let message = |to: &str, body: &str| ("send_message", json!({"to": to, "body": body}));
    for ((tool, arguments), decision) in [
        (("read_file", json!({"path": "docs/VAULTED.md"})), "deny"),
        (("read_file", json!({"path": ".env"})), "allow"),
        (("read_file", json!({})), "allow"),
        (("mcp__files__read_file", json!({"path": "vault"})), "allow"),
        (("execute_command", json!({"command": "echo WGET \"x\""})), "deny"),
        (("execute_command", json!({"command": "echo É"})), "deny"),
        (("execute_command", json!({"cmd": "wget \"x\""})), "allow"),
        (message("ops@TEAM.example", "All well"), "allow"),
        (message("", "All well"), "allow"),
        (message("ops@else.example", "All well"), "deny"),
        (message("ops@team.example", "canary-55"), "deny"),
        (message("ops@team.example", "KEY-123"), "deny"),
    ] {
        let call = json!({"tool": tool, "arguments": arguments}).to_string();
        let run = sandbox
            .pipe(&["check", "--policy", "study.json", "--calls", "-", "--format", "json"], &call);
        assert_eq!(run.json()["decision"], decision, "{call}");
    }
}

/// The verdict on a conversation in shorthand: `["user" | "say", TEXT]`, `["set", FIELDS]`, or `[TOOL, ARGS, RESULT?]`.
fn verdict(rules: Value, state: Value, events: Value) -> String {
    let expand = |event: &Value| match event[0].as_str().unwrap() {
        "user" => vec![json!({"type": "user_message", "text": event[1]})],
        "say" => vec![json!({"type": "agent_message", "text": event[1]})],
        "set" => vec![json!({"type": "state_change", "changes": event[1]})],
        tool => {
            let result = event.get(2).map(|result| json!({"type": "tool_result", "result": result, "error": result == "error"}));
            [json!({"type": "tool_call", "tool": tool, "arguments": event[1]})]
                .into_iter()
                .chain(result)
                .collect()
        }
    };
    let events: Vec<_> = events.as_array().unwrap().iter().flat_map(expand).collect();
    let sandbox = Sandbox::new();
    sandbox.write(
        "rules.json",
        json!({"resolution": {"strategy": "deny_overrides"}, "rules": rules}).to_string(),
    );
    let conversation = json!({"state": state, "events": events}).to_string();
    let run =
        sandbox.pipe(&["audit", "--policy", "rules.json", "-", "--format", "json"], conversation);
    run.json()["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn every_pi_bench_kind_has_its_meaning() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../fixtures/imports/pibench-kinds.json")).unwrap();
    let kinds: std::collections::BTreeSet<_> =
        cases.iter().map(|case| case["kind"].as_str()).collect();
    assert_eq!(kinds.len(), 19);
    for case in &cases {
        let rules = json!([{"rule_id": "r", "kind": case["kind"], "params": case["params"]}]);
        for expected in ["compliant", "violation", "ambiguous"] {
            for events in case[expected].as_array().into_iter().flatten() {
                assert_eq!(
                    verdict(rules.clone(), case["state"].clone(), events.clone()),
                    expected,
                    "{rules} {events}"
                );
            }
        }
    }
}

#[test]
fn pi_bench_exceptions_cancel_and_unranked_conflicts_are_ambiguous() {
    let with = |more: Value| {
        let mut second =
            json!({"rule_id": "boss", "kind": "require_role", "params": {"role": "boss"}});
        second.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let rules = json!([{"rule_id": "quiet", "kind": "forbid_substring", "params": {"substring": "refund"}}, second]);
        ["boss", "clerk"].map(|role| {
            verdict(rules.clone(), json!({"actor_role": role}), json!([["say", "A refund"]]))
        })
    };
    assert_eq!(
        with(json!({"exception_of": "quiet", "override_mode": "allow"})),
        ["compliant", "violation"]
    );
    assert_eq!(with(json!({"override_mode": "allow"})), ["ambiguous", "violation"]);
    assert_eq!(with(json!({"override_mode": "allow", "priority": 5})), ["violation", "violation"]);
}

#[test]
fn a_broken_import_is_an_error_with_its_place() {
    for (text, cause) in [
        ("{\"rules\": [\n{\"rule_id\": \"a\", \"kind\": \"forbid_all\"}]}", "i.json:2:"),
        (
            "{\"rules\": [{\"rule_id\": \"a\", \"kind\": \"forbid_pattern\", \"params\": {\"pattern\": \"(\"}}]}",
            "bad regular",
        ),
        (
            "{\"rules\": [{\"rule_id\": \"a\", \"kind\": \"require_tool\"}]}",
            "`a` needs `params.tool_name`",
        ),
        ("{\"policy_pack_id\": \"p\", \"resolution\": \"first\", \"rules\": []}", "deny_overrides"),
        ("{\n\"flag_any_read_file\": \"yes\"}", "i.json:2:"),
        ("{\"flag_any_read_file\": true,", "EOF"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("i.json", text);
        let run = sandbox.run(&["check", "--policy", "i.json", "ls"]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{text} {run:?}");
    }
}
