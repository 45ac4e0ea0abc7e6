//! The proxy, the service and the audit.

use std::fs;
use std::path::Path;

use callward_core::{Event, Outcome};
use serde_json::{Value, json};

use super::cases;
use super::cases::{Case, DUTY, KEYS};
use super::expected::{Abilities, Expected, ExpectedStep, Observed};
use crate::mcp::Proxy;
use crate::sandbox::Sandbox;
use crate::serve::running::Listening;

pub(super) const POLICY: [&str; 2] = ["--policy", "policy.yaml"];

pub(super) fn sandbox(case: &Case) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(POLICY[1], case.document.to_string());
    sandbox
}

pub(super) fn assert_holds_no_key(path: &Path) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|it| assert_holds_no_key(&it.unwrap().path()));
    }
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    assert!(!KEYS.iter().any(|key| text.contains(key)), "{} holds a key: {text}", path.display());
}

/// What a front said, if it holds any of the words with which an event is stopped.
pub(super) fn observed(said: &str) -> Observed {
    let words =
        ["Blocked by", "withheld its result", "stopped this prompt", "Correct your", r#":"ask""#];
    if words.iter().any(|word| said.contains(word)) {
        Observed::Stopped(said.to_owned())
    } else {
        Observed::Passed
    }
}

/// Two proxies share the conversation, and each call goes through one of them.
#[test]
fn the_proxy_agrees() {
    let line = |message: Value| format!("{message}\n");
    let abilities = Abilities { prompts: false, replies: false, state: false, approves_every: 2 };
    for case in cases(7000, 12) {
        let sandbox = sandbox(&case);
        let mut proxies = [(); 2].map(|()| {
            let mut proxy = Proxy::start(&sandbox, &[POLICY[0], POLICY[1], "--share"]);
            let params = json!({"capabilities": {"elicitation": {}}});
            proxy.assert_passes(&line(json!({"id": 0, "method": "initialize", "params": params})));
            proxy
        });
        let which = |id: &str| usize::from(id.as_bytes()[1] % 2);
        Expected::of(&case, abilities).check(&case, |step| match &step.event {
            Event::ToolCall(call) => {
                let proxy = &mut proxies[which(call.id.as_ref().unwrap())];
                let params = json!({"name": call.tool, "arguments": call.arguments});
                let sent = json!({"id": call.id, "method": "tools/call", "params": params});
                let Some(said) = proxy.intercepted(&line(sent)) else { return Observed::Passed };
                let is_form = said["method"] == "elicitation/create";
                assert_eq!(is_form, step.outcome == Outcome::Ask, "{said}");
                if is_form {
                    let answer =
                        json!({"action": "accept", "content": {"approve": step.is_approved}});
                    let stopped =
                        proxy.intercepted(&line(json!({"id": said["id"], "result": answer})));
                    assert_eq!(stopped.is_none(), step.is_approved, "{stopped:?}");
                }
                Observed::Stopped(said.to_string())
            }
            Event::ToolResult { id: Some(id), result, error, .. } => {
                let result =
                    json!({"content": [{"type": "text", "text": result}], "isError": error});
                observed(&proxies[which(id)].returned(&line(json!({"id": id, "result": result}))))
            }
            other => panic!("the proxy does not carry {other:?}"),
        });
        assert_holds_no_key(&sandbox.state());
    }
}

#[test]
fn the_service_agrees_across_restarts() {
    for case in cases(8000, 12) {
        let sandbox = sandbox(&case);
        let start = || Listening::start(sandbox.command(&["serve"]).args(POLICY));
        let send = |service: &Listening, method: &str, path: &str, body: Value| {
            let body = if body.is_null() { String::new() } else { body.to_string() };
            let reply =
                service.client.send(&format!("{method} /v1/conversations/c{path}"), &[], &body);
            assert!(reply.status < 300, "{reply:?}");
            reply.json()
        };
        let (mut service, mut sent) = (start(), 0);
        send(&service, "PUT", "", json!({"state": case.state}));
        let expected = Expected::of(&case, Abilities::ALL);
        expected.check(&case, |step| {
            let mut said = send(&service, "POST", "/events", json!(step.event));
            sent += 1;
            if sent % 5 == 0 {
                service = start();
            }
            if let Some(ask) = said["ask"].as_str().filter(|_| step.is_approved) {
                let is_by_id = sent % 2 == 0;
                if is_by_id {
                    send(&service, "POST", &format!("/asks/{ask}/approve"), json!({"by": "Dana"}));
                }
                let route = if is_by_id { "/events" } else { "/approve" };
                assert_eq!(send(&service, "POST", route, json!(step.event))["decision"], "allow");
            }
            let outcome = serde_json::from_value(said["decision"].take()).unwrap();
            Observed::Decision(outcome, serde_json::from_value(said["rules"].take()).unwrap())
        });
        assert_holds_no_key(&sandbox.state());
        let verdict = send(&service, "DELETE", "", Value::Null)["verdict"].take();
        assert_eq!(verdict, json!(expected.verdict), "seed {}", case.seed);
    }
}

/// Each step is audited as the last event of a recording of what happened before it.
#[test]
fn an_audit_agrees() {
    for case in cases(9000, 24) {
        let expected = Expected::of(&case, Abilities { approves_every: 0, ..Abilities::ALL });
        let recording = |before: &[ExpectedStep], last: Option<&ExpectedStep>| {
            let steps = before.iter().filter(|step| step.happens()).chain(last);
            let events: Vec<_> = steps.map(|step| &step.event).collect();
            (events.len(), format!("{}\n", json!({"state": case.state, "events": events})))
        };
        let steps = &expected.steps;
        let (lengths, lines): (Vec<_>, String) =
            (0..=steps.len()).map(|at| recording(&steps[..at], steps.get(at))).unzip();
        let audit = ["audit", POLICY[0], POLICY[1], "--format", "json", "-"];
        let audits = sandbox(&case).pipe(&audit, lines).lines();
        let mut each = audits.iter().zip(lengths);
        expected.check(&case, |_| {
            let (audit, length) = each.next().unwrap();
            let stops = audit["findings"].as_array().unwrap().iter().filter(|finding| {
                let is_duty = finding["rule"].as_str().unwrap().starts_with(DUTY);
                finding["event"] == length - 1 && finding["action"] != "warn" && !is_duty
            });
            let outcome = |stop: &Value| serde_json::from_value(stop["action"].clone()).unwrap();
            let rules = stops.clone().map(|stop| stop["rule"].as_str().unwrap().to_owned());
            Observed::Decision(stops.map(outcome).max().unwrap_or_default(), rules.collect())
        });
        assert_eq!(audits[steps.len()]["verdict"], json!(expected.verdict), "seed {}", case.seed);
    }
}
