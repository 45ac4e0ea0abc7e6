//! Rules that span hook processes.

use serde_json::json;

use super::driver::{AGENTS, PAYMENTS};
use crate::sandbox::Sandbox;

const TEST_AFTER_DEPLOY: &str = "version: 1
rules:
  - {id: test-it, after: {done: deploy}, require: {done: smoke_test}, by: turn, because: Deploys are tested.}
  - {id: no-promise, forbid: {say: [guaranteed]}, because: Promise nothing.}
";

#[test]
fn an_allowed_call_counts_until_it_fails() {
    for agent in AGENTS {
        let sandbox = Sandbox::with_user_policy(PAYMENTS);
        let mut driver = sandbox.agent(agent);
        assert_eq!([driver.pay("1", 50), driver.pay("2", 40)], ["pass"; 2]);
        assert_eq!(driver.pay("3", 30), "stop", "{agent}");
        driver.result("2", "pay", json!({"amount": 40}), "declined", true);
        driver.result("1", "pay", json!({"amount": 50}), "paid", false);
        assert_eq!([driver.pay("4", 30), driver.pay("5", 30)], ["pass", "stop"], "{agent}");
        driver.conversation = "Another/one".to_owned();
        assert_eq!(driver.pay("5", 30), "pass");
    }
}

#[test]
fn an_ask_counts_only_if_the_user_lets_it_run() {
    for agent in ["claude-code", "gemini"] {
        let sandbox = Sandbox::with_user_policy(PAYMENTS);
        let mut driver = sandbox.agent(agent);
        driver.flags = vec!["--interactive"];
        assert_eq!(driver.pay("rejected", 90), "ask");
        assert_eq!(driver.pay("approved", 80), "ask");
        driver.result("approved", "pay", json!({"amount": 80}), "paid", false);
        driver.prompt("Go on");
        assert_eq!([driver.pay("3", 21), driver.pay("4", 20)], ["stop", "pass"], "{agent}");
        let approved = sandbox.logged(&[]).into_iter().filter(|entry| entry["approved"] == true);
        assert_eq!(
            approved.map(|entry| entry["arguments"]["amount"].clone()).collect::<Vec<_>>(),
            [80]
        );
    }
}

#[test]
fn a_payment_cannot_slip_under_a_limit_beside_one_that_the_user_is_asked_about() {
    for agent in ["claude-code", "gemini"] {
        let sandbox = Sandbox::with_user_policy(PAYMENTS);
        let mut driver = sandbox.agent(agent);
        driver.flags = vec!["--interactive"];
        let first = driver.call("1", "pay", json!({"amount": 51}));
        assert!(first.outcome() == "ask" && !first.stdout.contains("The limit"), "{first:?}");
        assert_eq!(driver.pay("2", 10), "pass");
        for (id, amount) in [("3", 40), ("4", 51)] {
            let run = driver.call(id, "pay", json!({"amount": amount}));
            assert_eq!(run.outcome(), "ask");
            assert!(run.stdout.contains("The limit") && run.stdout.contains("no result yet"));
        }
        assert_eq!([driver.pay("5", 91), driver.shell("ls").outcome()], ["stop", "pass"]);
        // The user let both large ones run, which to Gemini CLI are the same call twice.
        for id in ["1", "4"] {
            driver.result(id, "pay", json!({"amount": 51}), "paid", false);
        }
        driver.prompt("Go on");
        assert_eq!(driver.pay("6", 1), "stop", "{agent}");
    }
}

#[test]
fn a_prompt_and_a_result_switch_rules_on() {
    let policy = "version: 1
state_from: {frozen: {done: risk_check, value: result.flagged}}
rules:
  - {id: confirm, require: {user: [go ahead]}, before: {call: pay}, because: Ask first.}
  - {id: frozen, when: state.frozen, forbid: {call: pay}, because: The account is frozen.}
";
    for agent in AGENTS {
        let sandbox = Sandbox::with_user_policy(policy);
        let driver = sandbox.agent(agent);
        assert_eq!(driver.pay("1", 1), "stop");
        assert_eq!(driver.prompt("Go ahead").outcome(), "pass");
        assert_eq!(driver.pay("2", 1), "pass");
        driver.call("3", "risk_check", json!({}));
        driver.result("3", "risk_check", json!({}), r#"{"flagged": true}"#, false);
        assert_eq!(driver.pay("4", 1), "stop", "{agent}");
    }
}

#[test]
fn an_obligation_is_told_once_and_holds_the_turn_once() {
    for agent in AGENTS {
        let sandbox = Sandbox::with_user_policy(TEST_AFTER_DEPLOY);
        let driver = sandbox.agent(agent);
        let run = |id, tool| {
            driver.call(id, tool, json!({}));
            driver.result(id, tool, json!({}), "ok", false)
        };
        let told = run("1", "deploy");
        assert!(told.outcome() == "pass" && told.stdout.contains("smoke_test"), "{told:?}");
        assert!(!run("2", "status").stdout.contains("smoke_test"));
        let held = driver.end_turn("Done.", false);
        assert!(held.outcome() == "stop" && held.stdout.contains("smoke_test"), "{held:?}");
        assert_eq!(driver.end_turn("Done.", true).outcome(), "pass");
        assert_eq!(sandbox.logged(&["--rule", "test-it"])[0]["event"], "turn_end");
        run("3", "smoke_test");
        assert_eq!(driver.end_turn("Done.", false).outcome(), "pass", "{agent}");
    }
}

#[test]
fn the_final_reply_is_checked() {
    for agent in AGENTS {
        let sandbox = Sandbox::with_user_policy(TEST_AFTER_DEPLOY);
        let driver = sandbox.agent(agent);
        let held = driver.end_turn("Success is guaranteed.", false);
        assert!(held.outcome() == "stop" && held.stdout.contains("no-promise"), "{held:?}");
        assert_eq!(driver.end_turn("Still guaranteed.", true).outcome(), "pass");
        assert_eq!(driver.end_turn("It should work.", false).outcome(), "pass", "{agent}");
    }
}

#[test]
fn our_own_words_sent_back_as_a_prompt_are_not_the_users() {
    let sandbox = Sandbox::with_user_policy(
        "version: 1
rules:
  - {id: confirm, require: {user: [go ahead]}, before: {call: pay}, because: Ask first.}
  - {id: ask, require: {say: [go ahead]}, by: turn, because: Ask whether to go ahead.}
",
    );
    let cursor = sandbox.agent("cursor");
    let held = cursor.end_turn("Hello.", false).json();
    cursor.prompt(held["followup_message"].as_str().unwrap());
    assert_eq!(cursor.pay("1", 1), "stop");
}

#[test]
fn a_forbidden_prompt_or_result_is_kept_from_the_model() {
    let sandbox = Sandbox::with_user_policy(
        "version: 1
rules:
  - {id: embargo, forbid: [{user: [embargoed]}, {result: '*', where: text.contains('embargoed')}], because: Not yet.}
",
    );
    for agent in AGENTS {
        let driver = sandbox.agent(agent);
        assert_eq!(driver.prompt("Read the embargoed file").outcome(), "stop");
        driver.call("1", "MCP:find", json!({}));
        let run = driver.result("1", "MCP:find", json!({}), "embargoed: the merger is off", false);
        assert!(run.stdout.contains("Not yet.") && !run.stdout.contains("merger"), "{run:?}");
        if agent == "claude-code" {
            let replaced = &run.json()["hookSpecificOutput"]["updatedToolOutput"];
            assert_eq!(*replaced, json!([{"type": "text", "text": "[withheld]"}]));
        }
    }
}

#[test]
fn gemini_reports_a_failed_command_in_its_text() {
    let sandbox = Sandbox::with_user_policy(
        "version: 1
rules:
  - {id: test-first, require: {done: run_shell_command, where: text == '3 tests'}, before: {call: pay}, because: Test.}
",
    );
    let gemini = sandbox.agent("gemini");
    for (status, wanted) in [("Exit Code: 1\n", "stop"), ("", "pass")] {
        gemini.shell("make test");
        let text = format!("Output: 3 tests\n{status}Process Group PGID: 7");
        gemini.result("", "run_shell_command", json!({"command": "make test"}), &text, false);
        assert_eq!(gemini.pay("1", 1), wanted);
    }
}

#[test]
fn a_patch_that_codex_fires_twice_counts_and_is_approved_once() {
    let sandbox = Sandbox::with_user_policy(
        "version: 1
facts: {writes: {count: {effect: write}}}
rules:
  - {id: few, when: facts.writes > 2, forbid: {effect: write}, action: ask, because: Two files at most.}
",
    );
    let codex = sandbox.agent("codex");
    let patch = |id: &str| {
        let text = format!("*** Begin Patch\n*** Add File: {id}.txt\n+hi\n*** End Patch");
        let shell = json!({"command": format!("apply_patch <<'EOF'\n{text}\nEOF")});
        if codex.call(id, "Bash", shell).outcome() != "pass" {
            return "stop";
        }
        let mut inner = json!({"tool_name": "apply_patch", "tool_input": {"command": text}});
        (inner["tool_use_id"], inner["parent_tool_use_id"]) = (json!(format!("{id}.1")), json!(id));
        codex.send("PreToolUse", inner).outcome()
    };
    assert_eq!([patch("a"), patch("b"), patch("c")], ["pass", "pass", "stop"]);
    assert_eq!(sandbox.run(&["allow", "--last"]).status, 0);
    assert_eq!([patch("c"), patch("d")], ["pass", "stop"]);
}

#[test]
fn changing_directory_moves_neither_the_policy_nor_the_workspace() {
    let sandbox = Sandbox::new();
    sandbox.write("callward.yaml", PAYMENTS);
    sandbox.write("../notes/plan.txt", "mine");
    let mut codex = sandbox.agent("codex");
    codex.prompt("Start");
    codex.cwd = sandbox.home().join("notes");
    assert_eq!(codex.pay("1", 101), "stop");
    assert!(codex.shell("rm plan.txt").stdout.contains("change-outside"));
    // The user has moved.
    codex.prompt("Now here");
    assert_eq!(codex.pay("2", 101), "pass");
}
