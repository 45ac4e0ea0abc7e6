//! Approving one call by its id, retrying a request, and what stands in for a stopped reply.

use serde_json::{Value, json};

use super::description::assert_describes;
use super::running::{Client, Listening, Reply, bank};
use super::{ask, call, decide, done, pay, serve};

fn refund(amount: u32) -> Value {
    json!({"type": "tool_call", "tool": "refund", "arguments": {"amount": amount}})
}

fn approve(client: &Client, conversation: &str, id: &Value) -> Reply {
    let route = format!("POST {conversation}/asks/{}/approve", id.as_str().unwrap());
    ask(client, &route, json!({"by": "Dana"}))
}

fn keyed(client: &Client, route: &str, key: &str, event: Value) -> Reply {
    let route = format!("POST /v1/conversations/c/{route}");
    let reply = client.send(&route, &[("Idempotency-Key", key)], &event.to_string());
    assert_describes(&route, &reply);
    reply
}

#[test]
fn a_named_person_approves_one_call_once() {
    let sandbox = bank();
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    let post = |event| decide(client, "POST c/events", event);
    let id = post(refund(5))["ask"].take();
    let listed = decide(client, "GET c/asks", Value::Null)["asks"].take();
    assert_eq!((&listed[0]["id"], &listed[0]["arguments"]), (&id, &json!({"amount": 5})));

    decide(client, "POST other/events", refund(5));
    assert_eq!(approve(client, "other", &id).status, 404);
    let route = format!("POST c/asks/{}/approve", id.as_str().unwrap());
    for nameless in [json!({}), json!({"by": " "}), json!({"by": "Dana", "approve": false})] {
        assert_eq!(ask(client, &route, nameless).status, 400);
    }
    assert_eq!(approve(client, "c", &id).status, 200);
    assert_eq!(approve(client, "c", &id).status, 404);
    assert_eq!([500, 5, 5].map(|it| post(refund(it))["decision"].take()), ["ask", "allow", "ask"]);
    assert!(sandbox.run(&["log"]).stdout.contains("approved by Dana"));
}

#[test]
fn a_rejected_ask_and_a_denial_cannot_be_approved() {
    let sandbox = bank();
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    let id = decide(client, "POST c/events", refund(5))["ask"].take();
    decide(client, &format!("DELETE c/asks/{}", id.as_str().unwrap()), Value::Null);
    assert_eq!(approve(client, "c", &id).status, 404);

    assert_eq!(decide(client, "POST c/events", call("close_account"))["ask"], Value::Null);
    assert_eq!(decide(client, "GET c/asks", Value::Null), json!({"asks": []}));
    let logged = sandbox.logged(&["--rule", "no-closing"]);
    assert_eq!(approve(client, "c", &logged[0]["id"]).status, 409);
}

#[test]
fn an_approval_does_not_outlast_its_rule_s_turning_to_a_denial() {
    let sandbox = bank();
    let clauses =
        "[{forbid: {call: refund}, action: ask}, {forbid: {call: refund}, when: state.frozen}]";
    sandbox.write(
        "bank.yaml",
        format!("version: 1\nrules: [{{id: r, because: No., clauses: {clauses}}}]"),
    );
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    let id = decide(client, "POST c/events", refund(5))["ask"].take();
    assert_eq!(approve(client, "c", &id).status, 200);
    decide(client, "PATCH c/state", json!({"frozen": true}));
    assert_eq!(decide(client, "POST c/events", refund(5))["decision"], "deny");
}

#[test]
fn a_retry_with_its_key_counts_once_even_after_a_restart() {
    let sandbox = bank();
    let first = keyed(&serve(&sandbox, &[]).client, "events", "k1", pay(60));
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    assert_eq!(keyed(client, "events", "k1", pay(60)).text, first.text);
    assert_eq!(keyed(client, "events", "k1", pay(1)).status, 422);
    assert_eq!(keyed(client, "events", "k2", pay(40)).json()["decision"], "allow");
    assert_eq!(keyed(client, "events", "k3", pay(1)).json()["decision"], "deny");
    assert_eq!(keyed(client, "events", &"k".repeat(256), pay(1)).status, 400);

    assert_eq!(keyed(client, "approve", "k4", call("refund")).json()["decision"], "allow");
    decide(client, "POST c/events", done("refund"));
    assert_eq!(keyed(client, "approve", "k4", call("refund")).json()["decision"], "allow");
    assert_eq!(keyed(client, "approve", "k5", call("refund")).status, 409);
}

#[test]
fn a_stopped_reply_or_result_comes_with_what_to_show_instead() {
    let sandbox = bank();
    let rule = "{id: quiet, forbid: {say: 'sort code'}, because: No bank details.}";
    let settings = "settings: {fallback_reply: Please call us.}";
    sandbox
        .write("say.yaml", format!("version: 1\nextends: bank.yaml\n{settings}\nrules: [{rule}]"));
    let service = Listening::start(&mut sandbox.command(&["serve", "--policy", "say.yaml"]));
    let post = |event| decide(&service.client, "POST c/events", event);
    let say = |text| post(json!({"type": "agent_message", "text": text}))["replacement"].take();
    assert_eq!(
        [say("Your sort code is 1."), say("Hello.")],
        [json!("Please call us."), Value::Null]
    );

    post(call("statement"));
    let result = json!({"type": "tool_result", "id": "statement", "beside": "SEALED 4471"});
    let shown = post(result)["replacement"].to_string();
    assert!(shown.contains("stay sealed") && !shown.contains("4471"), "{shown}");
    post(pay(1));
    assert!(post(done("pay"))["reminder"].to_string().contains("receipt"));
}
