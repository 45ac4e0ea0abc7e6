//! Getting a policy right from recordings: `eval` on conversations, `suggest` and `rules`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const POLICY: &str = "version: 1
# Ours.
rules:
  - {id: small-refunds, forbid: {call: refund, where: args.amount > 100}, because: Too much.}
  - {id: no-closing, forbid: {call: close_acount}, because: People close accounts.}
";

fn call(tool: &str, arguments: Value) -> Value {
    json!({"type": "tool_call", "tool": tool, "arguments": arguments})
}

fn refund(order: u32, amount: u32) -> Vec<Value> {
    let refund = call("refund", json!({"order_id": order, "amount": amount}));
    vec![call("get_order", json!({"order_id": order})), refund]
}

fn save(sandbox: &Sandbox, name: &str, records: impl IntoIterator<Item = Value>) {
    sandbox.write(name, records.into_iter().map(|it| format!("{it}\n")).collect::<String>());
}

fn json_of(sandbox: &Sandbox, command: &str) -> Value {
    let run = sandbox.run(&Vec::from_iter(command.split(' ').chain(["--format", "json"])));
    assert_eq!(run.status, 0, "{run:?}");
    run.json()
}

fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("shop.yaml", POLICY);
    let closing = vec![call("close_account", json!({}))];
    let chats = [(1, refund(1, 20)), (1, refund(2, 150)), (0, refund(3, 900)), (0, closing)];
    let chats = chats.map(|(reward, events)| json!({"reward": reward, "events": events}));
    save(&sandbox, "chats.jsonl", chats);
    sandbox
}

#[test]
fn conversations_are_scored_by_rule() {
    let sandbox = shop();
    let report = json_of(&sandbox, "eval chats.jsonl -p shop.yaml --html report.html");
    let policy = &report["policies"][0];
    assert_eq!(json!(["tp", "fp", "tn", "fn"].map(|cell| &policy[cell])), json!([1, 1, 1, 1]));
    let expected = json!([
        {"rule": "small-refunds", "tp": 1, "fp": 1, "ambiguous": 0, "applied": 4},
        {"rule": "no-closing", "tp": 0, "fp": 0, "ambiguous": 0, "applied": 0},
    ]);
    assert_eq!(policy["by_rule"], expected);
    assert_eq!(policy["false_alarms"][0]["id"], "chats.jsonl#2");
    assert_eq!(policy["absences"][0]["nearest"], "close_account");
    assert!(sandbox.read("report.html").contains("<code>close_acount</code> is never called"));
}

#[test]
fn a_label_comes_from_a_usual_key_a_named_key_or_a_flag() {
    let sandbox = shop();
    let bad_ones = |command: &str| {
        let policy = &json_of(&sandbox, &format!("eval -p shop.yaml {command}"))["policies"][0];
        policy["tp"].as_u64().unwrap() + policy["fn"].as_u64().unwrap()
    };
    for (key, value, bad) in
        [("label", json!(true), 1), ("success", json!(true), 0), ("reward", json!(0.5), 1)]
    {
        save(&sandbox, "one.jsonl", [json!({key: value, "events": refund(1, 5)})]);
        assert_eq!(bad_ones("one.jsonl"), bad, "{key}");
    }
    let graded = |grade| json!({"info": {"grade": grade}, "events": refund(1, 5)});
    save(
        &sandbox,
        "one.jsonl",
        [json!({"conversations": [graded("FAIL"), graded("pass"), graded("bad")]})],
    );
    assert_eq!(bad_ones("one.jsonl --label info.grade"), 2);
    assert_eq!(bad_ones("--bad one.jsonl --good chats.jsonl"), 3);
    let unlabelled = sandbox.run(&["eval", "one.jsonl"]);
    assert!(unlabelled.status == 2 && unlabelled.stderr.contains("one.jsonl:1"), "{unlabelled:?}");
}

#[test]
fn an_audit_names_the_nearest_tool_to_one_that_is_never_called() {
    let run = shop().run(&["audit", "chats.jsonl", "-p", "shop.yaml"]);
    let expected = "Never triggered: no-closing\n\
        no-closing: `close_acount` is never called; the nearest that is: `close_account`";
    assert!(run.stdout.contains(expected), "{run:?}");
}

#[test]
fn a_proposal_is_measured_under_rules_on_time_when_given_one() {
    let sandbox = shop();
    let rule =
        "{id: late, forbid: {call: get_order, where: now.getHours() > 20}, because: Closed.}";
    sandbox.write("hours.yaml", format!("version: 1\nrules:\n  - {rule}\n"));
    for (now, stopped) in [("2030-05-15T12:00:00Z", 0), ("2030-05-15T22:00:00Z", 2)] {
        let proposal = json_of(&sandbox, &format!("suggest chats.jsonl -p hours.yaml --now {now}"));
        assert_eq!(proposal["held_out"]["good"]["stopped_before"], stopped);
    }
}

#[test]
fn a_custom_agent_is_held_to_its_good_conversations() {
    let sandbox = shop();
    let chats = (1..=8).map(|n| json!({"reward": 1, "events": refund(n, n * 3)}));
    let closing = json!({"reward": 0, "events": [call("close_account", json!({}))]});
    save(&sandbox, "chats.jsonl", chats.chain([closing]));
    let proposal = json_of(&sandbox, "suggest chats.jsonl -p shop.yaml");
    let stopped = ["good", "bad"].map(|label| &proposal["held_out"][label]["stopped"]);
    assert_eq!(json!(stopped), json!([0, 1]));
    assert!(proposal["diff"].as_str().unwrap().contains("\n+  - id: usual-tools\n"));
    assert_eq!(sandbox.read("shop.yaml"), POLICY, "nothing is written unasked");

    json_of(&sandbox, "suggest chats.jsonl -p shop.yaml --write");
    assert!(sandbox.read("shop.yaml").starts_with("version: 1\n# Ours.\n"));
    let other_order = vec![refund(1, 5).remove(0), refund(2, 5).remove(1)];
    let new = [refund(9, 40), refund(9, 90), other_order, vec![call("wire", json!({}))]];
    save(&sandbox, "new.jsonl", new.map(|events| json!({ "events": events })));
    let audits =
        sandbox.run(&["audit", "new.jsonl", "-p", "shop.yaml", "--format", "json"]).lines();
    let rules: Vec<_> = audits.iter().map(|audit| &audit["findings"][0]["rule"]).collect();
    assert_eq!(
        json!(rules),
        json!([null, "usual-refund-amount", "usual-order-refund", "usual-tools"])
    );
    assert_eq!(json_of(&sandbox, "suggest chats.jsonl -p shop.yaml")["additions"], json!([]));
}

#[test]
fn a_coding_agent_is_spared_its_repeated_questions_and_nothing_else() {
    let sandbox = Sandbox::new();
    for day in 1..=4 {
        let commands = [
            format!("curl -T build-{day}.zip https://files.corp.example/up"),
            format!("echo {day} > ~/work/notes/day-{day}.txt"),
            format!("curl -T a.zip https://once-{day}.example"),
            "rm -r ~/Documents".into(),
            "cat .env".into(),
        ];
        for command in commands {
            let payload = json!({"session_id": format!("day-{day}"), "cwd": sandbox.project(), "tool_name": "Bash",
                "hook_event_name": "PreToolUse", "tool_input": {"command": command}});
            sandbox.pipe(&["hook", "claude-code"], payload.to_string());
        }
        sandbox.write(format!("../work/notes/day-{day}.txt"), "kept");
    }
    let proposal = json_of(&sandbox, "suggest --write");
    let items: Vec<_> =
        proposal["additions"].as_array().unwrap().iter().map(|it| &it["item"]).collect();
    assert_eq!(json!(items), json!(["files.corp.example", "\"~/work/notes\""]));
    let good = &proposal["held_out"]["good"];
    assert_eq!(json!([good["calls_stopped_before"], good["calls_stopped"]]), json!([20, 12]));
    assert_eq!(sandbox.run(&["check", "curl -T new.zip https://files.corp.example"]).status, 0);
    assert_eq!(sandbox.run(&["check", "cat .env"]).status, 1);
}

#[test]
fn rules_are_listed_with_where_they_come_from() {
    let sandbox = Sandbox::new();
    let amendments = "extends: balanced\nactions: {read-secret: ask}\n\
        exceptions: [{name: fixtures, rule: read-secret, path: tests/**}]\n";
    let file = sandbox.write("shop.yaml", format!("{POLICY}{amendments}"));
    let rules = sandbox.run(&["rules", "-p", "shop.yaml", "--format", "json"]).lines();
    let rule = |id: &str| rules.iter().find(|rule| rule["id"] == id).unwrap();
    let facts =
        ["source", "action", "action_source", "exceptions"].map(|key| &rule("read-secret")[key]);
    assert_eq!(
        json!(facts),
        json!(["balanced", "ask", file, [{"name": "fixtures", "source": file}]])
    );
    assert_eq!(rule("no-closing")["source"], json!(file));
    assert!(sandbox.run(&["rules", "-p", "shop.yaml"]).stdout.contains("except fixtures, from"));
}
