//! Results reach the monitor, each tied to its call.

use serde_json::{Value, json};

use super::{Proxy, blocked, call, pay, reply, request, says};
use crate::serve::running::bank;

fn repeat(id: u32, amount: u32, state: &str) -> String {
    let arguments = json!({"amount": amount});
    let params =
        json!({"name": "pay", "arguments": arguments, "inputResponses": {}, "requestState": state});
    request(id, "tools/call", params)
}

fn input_required(id: u32, state: &str) -> String {
    reply(id, json!({"resultType": "input_required", "requestState": state}))
}

#[test]
fn replies_out_of_order_go_to_the_right_calls() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    proxy.assert_passes(&call(1, "verify"));
    proxy.assert_passes(&call("1", "look"));
    proxy.assert_returns(&request(1, "roots/list", json!({})));
    proxy.assert_passes(&reply(1, json!({"roots": []})));
    proxy.assert_returns(&reply("1", says("ok")));
    assert_eq!(proxy.refusal(request(1, "ping", json!({})))["error"]["code"], -32600);
    proxy.assert_blocks(&pay(2, 500), "limit");
    proxy.assert_returns(&reply(1, says("ok")));
    proxy.assert_passes(&pay(3, 500));
}

#[test]
fn a_call_counts_at_once_and_until_it_fails() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    proxy.assert_passes(&pay(1, 60));
    proxy.assert_blocks(&pay(2, 60), "limit");
    proxy.assert_returns(&reply(1, json!({"isError": true, "content": []})));
    proxy.assert_passes(&pay(3, 60));
    proxy.assert_returns("{\"id\":3,\"error\":{\"code\":-32602,\"message\":\"no\"}}\n");
    proxy.assert_passes(&pay(4, 60));
    proxy.assert_returns(&reply(4, says("paid")));
    proxy.assert_blocks(&pay(5, 60), "limit");
}

#[test]
fn a_result_sets_state_however_it_is_wrapped() {
    let sandbox = bank();
    let flagged = json!({"flagged": true});
    let mut summarised = says("This account is flagged.");
    summarised["structuredContent"] = flagged.clone();
    let resource = json!({"type": "resource", "resource": {"text": flagged.to_string()}});
    for line in [
        reply(1, says(&flagged.to_string())),
        reply(1, json!({"content": [resource]})),
        reply(1, json!({"structuredContent": {"result": flagged}})),
        reply(1, summarised.clone()),
        reply(1, summarised.clone()).replace(r#""flagged":"#, r#""score":NaN,"flagged":"#),
        reply(1, summarised).replace("is flagged", r"\\ud83d was cut at \ud83d"),
    ] {
        let mut proxy = Proxy::bank(&sandbox);
        proxy.assert_passes(&call(1, "risk_check"));
        proxy.assert_returns(&line);
        proxy.assert_blocks(&pay(2, 1), "fraud");
    }
}

#[test]
fn a_forbidden_result_is_withheld() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    proxy.assert_passes(&call(1, "statement"));
    let shown: Value =
        serde_json::from_str(&proxy.returned(&reply(1, says("SEALED 4471")))).unwrap();
    let text = blocked(&shown);
    assert!(text.contains("stay sealed") && !text.contains("4471"), "{text}");
    assert_eq!(shown["id"], 1);
}

#[test]
fn a_repeated_call_counts_once() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    proxy.assert_passes(&pay(1, 60));
    proxy.assert_returns(&input_required(1, "s1"));
    proxy.assert_blocks(&repeat(2, 61, "s1"), "limit");
    proxy.assert_blocks(&repeat(3, 60, "made up"), "limit");
    proxy.assert_passes(&repeat(4, 60, "s1"));
    proxy.assert_returns(&input_required(4, "s2"));
    proxy.assert_passes(&repeat(5, 60, "s2"));
    proxy.assert_returns(&reply(5, says("paid")));
    proxy.assert_blocks(&repeat(6, 60, "s2"), "limit");
    proxy.assert_passes(&pay(7, 40));
}

#[test]
fn a_repeated_call_is_checked_again() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    proxy.assert_passes(&pay(1, 60));
    proxy.assert_returns(&input_required(1, "s"));
    proxy.assert_passes(&call(2, "risk_check"));
    proxy.assert_returns(&reply(2, says(r#"{"flagged": true}"#)));
    proxy.assert_blocks(&repeat(3, 60, "s"), "fraud");
}

#[test]
fn a_task_is_done_only_when_its_result_is_fetched() {
    let sandbox = bank();
    let working = json!({"taskId": "t", "status": "working"});
    let completed = json!({"taskId": "t", "status": "completed", "result": says("ok")});
    for (created, method, finished) in [
        (json!({"task": working}), "tasks/result", says("ok")),
        (json!({"resultType": "task", "taskId": "t", "status": "working"}), "tasks/get", completed),
    ] {
        let mut proxy = Proxy::bank(&sandbox);
        proxy.assert_passes(&call(1, "verify"));
        proxy.assert_returns(&reply(1, created));
        proxy.assert_passes(&request(2, "tasks/get", json!({"taskId": "t"})));
        proxy.assert_returns(&reply(2, working.clone()));
        proxy.assert_blocks(&pay(3, 500), "limit");
        proxy.assert_passes(&request(4, method, json!({"taskId": "t"})));
        proxy.assert_returns(&reply(4, finished));
        proxy.assert_passes(&pay(5, 500));
    }
}
