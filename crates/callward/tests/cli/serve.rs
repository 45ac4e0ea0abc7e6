//! `callward serve`.

mod access;
mod asks;
mod description;
mod lifetime;
mod load;
pub(crate) mod running;

use std::thread;

use serde_json::{Value, json};

use self::running::{Client, Listening, Reply, bank};
use crate::sandbox::Sandbox;

fn serve(sandbox: &Sandbox, flags: &[&str]) -> Listening {
    Listening::start(sandbox.command(&["serve", "--policy", "bank.yaml"]).args(flags))
}

/// Sends `route`, such as `POST c1/events`, below the conversations, and holds the reply to the
/// OpenAPI description.
fn ask(client: &Client, route: &str, body: Value) -> Reply {
    let route = route.replacen(' ', " /v1/conversations/", 1);
    let reply =
        client.send(&route, &[], &if body.is_null() { String::new() } else { body.to_string() });
    description::assert_describes(&route, &reply);
    reply
}

fn decide(client: &Client, route: &str, event: Value) -> Value {
    let reply = ask(client, route, event);
    assert_eq!(reply.status, 200, "{reply:?}");
    reply.json()
}

fn call(tool: &str) -> Value {
    json!({"type": "tool_call", "id": tool, "tool": tool})
}

fn pay(amount: u32) -> Value {
    json!({"type": "tool_call", "id": "pay", "tool": "pay", "arguments": {"amount": amount}})
}

fn done(tool: &str) -> Value {
    json!({"type": "tool_result", "id": tool, "result": "ok"})
}

#[test]
fn follows_a_conversation_to_its_verdict() {
    let sandbox = bank();
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    let post = |event| decide(client, "POST c1/events", event);
    assert_eq!(post(json!({"type": "user_message", "text": "Pay Sam"}))["decision"], "allow");
    assert_eq!(post(pay(60))["decision"], "allow");
    assert_eq!(post(done("pay"))["obligations"][0]["rule"], "receipt");

    let stopped = post(pay(60));
    assert_eq!((&stopped["decision"], &stopped["rules"]), (&json!("deny"), &json!(["limit"])));
    assert!(stopped["reason"].as_str().unwrap().contains("Over 100 needs verification."));
    assert_eq!(stopped["obligations"][0]["rule"], "receipt");
    assert_eq!(decide(client, "POST c2/events", pay(60))["decision"], "allow");

    post(call("verify"));
    post(done("verify"));
    assert_eq!(post(pay(60))["decision"], "allow");
    assert_eq!(decide(client, "GET c1", Value::Null)["obligations"][0]["by"], "end");

    let ended = decide(client, "DELETE c1", Value::Null);
    assert_eq!(ended["verdict"], "violation");
    assert_eq!(ended["findings"][0]["rule"], "receipt");
    assert_eq!(ask(client, "GET c1", Value::Null).status, 404);
    assert_eq!(ask(client, "DELETE c1", Value::Null).status, 404);
}

#[test]
fn a_near_miss_in_a_body_is_never_an_allow() {
    let sandbox = bank();
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    for (route, body) in [
        ("POST c1/events", json!({"type": "tool_call", "tool": "pay", "args": {"amount": 500}})),
        ("POST c1/events", json!({"type": "tool_result", "id": "verify", "is_error": true})),
        ("PATCH c1/state", json!({"state": {"fraud": true}})),
    ] {
        assert_eq!(ask(client, route, body).status, 400);
    }
    let as_text = json!({"type": "tool_call", "tool": "pay", "arguments": r#"{"amount": 500}"#});
    let stopped = decide(client, "POST c1/events", as_text);
    assert!(stopped["reason"].as_str().unwrap().contains("First call `verify`"), "{stopped}");
}

#[test]
fn a_check_records_nothing() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    let check = |amount| decide(&service.client, "POST c/check", pay(amount))["decision"].take();
    assert_eq!([check(60), check(60), check(101)], ["allow", "allow", "deny"]);
    assert_eq!(ask(&service.client, "GET c", Value::Null).status, 404);
    decide(&service.client, "POST c/events", pay(60));
    assert_eq!(check(60), "deny");
}

#[test]
fn an_ask_can_be_approved_and_a_denial_cannot() {
    let sandbox = bank();
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    assert_eq!(decide(client, "POST c/events", call("refund"))["decision"], "ask");
    assert_eq!(decide(client, "POST c/approve", call("refund"))["decision"], "allow");
    decide(client, "POST c/events", done("refund"));

    let again = ask(client, "POST c/approve", call("refund"));
    assert_eq!(again.status, 409);
    assert!(again.text.contains("one-refund"), "{again:?}");
    assert_eq!(decide(client, "DELETE c", Value::Null)["verdict"], "compliant");
}

#[test]
fn the_host_sets_state_and_reads_it_redacted() {
    let sandbox = bank();
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    let start = json!({"state": {"flagged": true, "note": "canary-7c41d09be2"}});
    assert_eq!(ask(client, "PUT c", start).status, 201);
    assert_eq!(ask(client, "PUT c", json!({})).status, 409);
    assert_eq!(decide(client, "POST c/events", pay(1))["rules"], json!(["fraud"]));

    decide(client, "PATCH c/state", json!({"flagged": false}));
    assert_eq!(decide(client, "POST c/events", pay(1))["decision"], "allow");
    let read = ask(client, "GET c", Value::Null);
    assert_eq!(read.json()["state"]["flagged"], false);
    assert!(!read.text.contains("canary-7c41d09be2"));
}

#[test]
fn parallel_payments_cannot_slip_under_a_limit_even_through_two_services() {
    let sandbox = bank();
    let services = [serve(&sandbox, &[]), serve(&sandbox, &[])];
    let allowed = thread::scope(|scope| {
        let clients = services.iter().map(|service| &service.client).cycle().take(32);
        let payments =
            clients.map(|client| scope.spawn(|| decide(client, "POST c/events", pay(30))));
        let decisions = payments.collect::<Vec<_>>().into_iter().map(|paid| paid.join().unwrap());
        decisions.filter(|decision| decision["decision"] == "allow").count()
    });
    assert_eq!(allowed, 3);
}

#[test]
fn any_text_names_a_conversation() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    for id in ["..%2F..%2Fescaped", "Caf%C3%A9%20%00", "caf%C3%A9%20%00"] {
        let post = || decide(&service.client, &format!("POST {id}/events"), pay(60));
        assert_eq!([&post()["decision"], &post()["decision"]], ["allow", "deny"], "{id}");
    }
    assert!(!sandbox.home().join(".local/state/callward/escaped").exists());
    for id in ["%FF", &"x".repeat(1025)] {
        assert_eq!(ask(&service.client, &format!("POST {id}/events"), pay(1)).status, 400);
    }
}

#[test]
fn shadow_mode_warns_and_stops_nothing() {
    let sandbox = bank();
    let service = serve(&sandbox, &["--shadow"]);
    for route in ["POST c/check", "POST c/events"] {
        let decision = decide(&service.client, route, call("close_account"));
        assert_eq!(decision["decision"], "allow");
        assert_eq!(decision["warnings"][0]["rule"], "no-closing");
    }
    assert_eq!(decide(&service.client, "DELETE c", Value::Null)["verdict"], "violation");
}

#[test]
fn the_default_policy_judges_effects() {
    let sandbox = Sandbox::new();
    let service = Listening::start(&mut sandbox.command(&["serve"]));
    let run = |command| {
        let call = json!({"type": "tool_call", "tool": "Bash", "arguments": {"command": command}});
        decide(&service.client, "POST c/events", call)["decision"].take()
    };
    assert_eq!([run("cat README.md"), run("cat .env")], ["allow", "deny"]);
}

#[test]
fn metrics_count_decisions_objections_and_responses() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    for event in [pay(1), pay(1), call("close_account"), json!({})] {
        ask(&service.client, "POST c/events", event);
    }
    let metrics = service.client.send("GET /metrics", &[], "").text;
    for line in [
        "callward_decisions_total{decision=\"allow\"} 2",
        "callward_decisions_total{decision=\"ask\"} 0",
        "callward_objections_total{rule=\"no-closing\",action=\"deny\"} 1",
        "callward_decision_seconds_bucket{le=\"+Inf\"} 3",
        "callward_http_responses_total{code=\"400\"} 1",
        "callward_policy_stale 0",
    ] {
        assert!(metrics.lines().any(|shown| shown == line), "no {line} in {metrics}");
    }
}
