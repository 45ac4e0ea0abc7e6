//! An `ask` is put to the user where the client can show a form.

use serde_json::{Value, json};

use super::{PING, Proxy, blocked, call, reply, request, says};
use crate::sandbox::Sandbox;
use crate::serve::running::bank;

pub(super) fn initialize(elicitation: Value) -> String {
    request(0, "initialize", json!({"capabilities": {"elicitation": elicitation}}))
}

fn consent(approve: bool) -> Value {
    json!({"action": "accept", "content": {"approve": approve}})
}

pub(super) fn answer(form: &Value, approve: bool) -> String {
    reply(form["id"].clone(), consent(approve))
}

fn after_handshake(sandbox: &Sandbox, elicitation: Value) -> Proxy {
    let mut proxy = Proxy::bank(sandbox);
    proxy.assert_passes(&initialize(elicitation));
    proxy
}

/// A refund under 2026-07-28, with `more` parameters.
fn refund(id: u32, amount: u32, mut more: Value) -> String {
    (more["name"], more["arguments"]) = (json!("refund"), json!({"amount": amount}));
    more["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
    });
    request(id, "tools/call", more)
}

#[test]
fn a_call_is_held_until_the_user_approves_it() {
    let sandbox = bank();
    let mut proxy = after_handshake(&sandbox, json!({}));
    let arguments = json!({"to": "Sam\u{202e}", "note": "canary-7c41d09be2"});
    let line = request(1, "tools/call", json!({"name": "refund", "arguments": arguments}));
    let form = proxy.refusal(&line);
    assert_eq!(form["method"], "elicitation/create");
    assert_eq!(form["params"]["requestedSchema"]["required"], json!(["approve"]));
    let message = form["params"]["message"].as_str().unwrap();
    assert!(message.contains(r"Sam\u{202e}") && message.contains("A person approves refunds."));
    assert!(!message.contains("7c41d09be2"));

    proxy.client.send(answer(&form, true));
    assert_eq!(proxy.server_input.next(), Some(line));
    proxy.client.send(answer(&form, true));
    proxy.assert_passes(PING);
    assert!(sandbox.run(&["log"]).stdout.contains("approved by the MCP client's user"));
}

#[test]
fn anything_but_a_plain_yes_stops_the_call() {
    let sandbox = bank();
    let mut proxy = after_handshake(&sandbox, json!({"form": {}, "url": {}}));
    for mut answer in [
        json!({"result": consent(false)}),
        json!({"result": {"action": "accept"}}),
        json!({"result": {"action": "accept", "content": {"approve": "true"}}}),
        json!({"result": {"action": "decline", "content": {"approve": true}}}),
        json!({"result": {"action": "cancel"}}),
        json!({"error": {"code": -32601, "message": "no forms here"}}),
    ] {
        answer["id"] = proxy.refusal(call(1, "refund"))["id"].take();
        let stopped = proxy.refusal(format!("{answer}\n"));
        assert!(stopped["id"] == 1 && blocked(&stopped).contains("callward allow"), "{stopped}");
    }
}

#[test]
fn a_denial_and_a_client_without_forms_are_not_asked() {
    let sandbox = bank();
    after_handshake(&sandbox, json!({})).assert_blocks(&call(1, "close_account"), "no-closing");
    for elicitation in [Value::Null, json!({"url": {}})] {
        after_handshake(&sandbox, elicitation).assert_blocks(&call(1, "refund"), "callward allow");
    }
}

#[test]
fn a_held_call_can_be_cancelled_and_is_judged_again() {
    let sandbox = bank();
    let mut proxy = after_handshake(&sandbox, json!({}));
    let forms = [1, 2, 3].map(|id| proxy.refusal(call(id, "refund")));
    let cancel = json!({"method": "notifications/cancelled", "params": {"requestId": 1}});
    assert_eq!(proxy.refusal(format!("{cancel}\n"))["params"]["requestId"], forms[0]["id"]);
    proxy.client.send(answer(&forms[0], true) + &answer(&forms[1], true));
    assert_eq!(proxy.server_input.next(), Some(call(2, "refund")));
    proxy.assert_returns(&reply(2, says("refunded")));
    proxy.assert_blocks(&answer(&forms[2], true), "one-refund");
}

#[test]
fn without_a_handshake_the_answer_comes_with_the_call_and_holds_for_it_alone() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    let ask = |proxy: &mut Proxy, line: String, approve| {
        let result = proxy.refusal(line)["result"].take();
        assert_eq!(result["resultType"], "input_required", "{result}");
        let key = result["inputRequests"].as_object().unwrap().keys().next().unwrap();
        json!({"requestState": result["requestState"], "inputResponses": {key: consent(approve)}})
    };
    let no = ask(&mut proxy, refund(1, 5, json!({})), false);
    proxy.assert_blocks(&refund(2, 5, no), "did not approve");

    let yes = ask(&mut proxy, refund(3, 5, json!({})), true);
    ask(&mut proxy, refund(4, 500, yes.clone()), true);
    proxy.client.send(refund(5, 5, yes.clone()));
    assert_eq!(proxy.server_input.next(), Some(refund(5, 5, json!({}))));
    ask(&mut proxy, refund(6, 5, yes), true);

    proxy.assert_returns(&reply(5, json!({"resultType": "input_required", "requestState": "s"})));
    proxy.assert_passes(&refund(7, 5, json!({"requestState": "s", "inputResponses": {}})));
}
