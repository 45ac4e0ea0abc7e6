//! What the service refuses.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::description::assert_describes;
use super::running::{Client, Listening, PATIENCE, bank};
use super::{ask, pay, serve};

const EVENTS: &str = "POST /v1/conversations/c/events";
const TOKEN: &str = "made-up-token-for-tests";

fn status(client: &Client, headers: &[(&str, &str)]) -> u16 {
    let reply = client.send(EVENTS, headers, &pay(1).to_string());
    assert_describes(EVENTS, &reply);
    reply.status
}

/// Sends a request whose head ends with `rest`, and reads until the service hangs up.
fn raw(client: &Client, rest: &[u8]) -> String {
    let mut stream = TcpStream::connect(client.address()).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    write!(stream, "{EVENTS} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n").unwrap();
    // A refusal may come before all is sent.
    stream.write_all(rest).ok();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).ok();
    String::from_utf8(response).unwrap()
}

#[test]
fn another_address_needs_a_sound_token() {
    let sandbox = bank();
    let run = sandbox.run(&["serve", "--listen", "0.0.0.0:0"]);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("needs a token"), "{run:?}");
    for weak in ["", "hunter2\n"] {
        sandbox.write("token", weak);
        let run = sandbox.run(&["serve", "--listen", "0", "--token-file", "token"]);
        assert_eq!(run.status, 2);
        assert!(run.stderr.contains("must be 16 to") && !run.stderr.contains("hunter2"), "{run:?}");
    }
}

#[test]
fn a_token_comes_from_the_environment_or_a_file_and_guards_all_but_health() {
    let sandbox = bank();
    sandbox.write("token", format!("\u{feff}{TOKEN}\r\n"));
    let from_variable = Listening::start(sandbox.command(&["serve"]).env("CALLWARD_TOKEN", TOKEN));
    for service in [from_variable, serve(&sandbox, &["--token-file", "token"])] {
        let client = &service.client;
        let with = |value: String| status(client, &[("Authorization", &value)]);
        assert_eq!(status(client, &[]), 401);
        assert_eq!(with(format!("Bearer {}", &TOKEN[..20])), 401);
        assert_eq!(with(format!("Basic {TOKEN}")), 401);
        assert_eq!(with(format!("bearer {TOKEN}")), 200);
        let bearer = format!("Bearer {TOKEN}");
        assert_eq!(status(client, &[("Authorization", &bearer), ("Host", "guard.example")]), 200);
        assert_eq!(client.send("GET /metrics", &[], "").headers["www-authenticate"], "Bearer");
        assert_eq!(client.send("GET /health", &[], "").status, 200);
    }
}

#[test]
fn web_pages_and_rebound_names_are_refused() {
    let sandbox = bank();
    let Listening { client, process: _process } = &serve(&sandbox, &[]);
    for (header, expected) in [
        (("Origin", "https://page.example"), 403),
        (("Origin", "null"), 403),
        (("Sec-Fetch-Site", "cross-site"), 403),
        (("Host", "page.example:8470"), 403),
        (("Host", "127.0.0.1.page.example"), 403),
        (("Content-Type", "text/plain"), 415),
    ] {
        assert_eq!(status(client, &[header]), expected, "{header:?}");
    }
    assert_eq!(ask(client, "GET c", Value::Null).status, 404);
    for header in [
        ("Host", "LOCALHOST:1"),
        ("Host", "[::1]:8470"),
        ("Content-Type", "Application/JSON; charset=\"UTF-8\""),
    ] {
        assert_eq!(status(client, &[header]), 200, "{header:?}");
    }
}

#[test]
fn a_bad_body_is_refused_with_its_cause() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    let deep = format!(r#"{{"type":"tool_call","tool":"t","arguments":{}"#, "[".repeat(100_000));
    for (body, cause) in [
        ("{\n\"type\": ", "line 2"),
        ("[]", "one JSON object"),
        (r#"{"type":"tool_call"}"#, "missing field `tool`"),
        (r#"{"type":"canary-7c41d09be2"}"#, "unknown variant"),
        (r#"{"type":"tool_call","tool":"pay","arguments":{"amount":900,"amount":1}}"#, "repeated"),
        (&deep, "recursion limit"),
    ] {
        let reply = service.client.send(EVENTS, &[], body);
        assert_describes(EVENTS, &reply);
        assert_eq!((reply.status, &reply.json()["decision"]), (400, &Value::from("deny")));
        assert!(reply.text.contains(cause) && !reply.text.contains("7c41d09be2"), "{reply:?}");
    }
    assert_eq!(service.client.send(EVENTS, &[], &format!("\u{feff}{}", pay(1))).status, 200);
    assert_eq!(service.client.send("GET /v2", &[], "").json()["decision"], "deny");
}

#[test]
fn what_python_and_javascript_write_in_place_of_json_is_read() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    for (body, decision) in [
        (r#"{"type":"tool_result","id":"1","result":{"mean":NaN,"text":"cut \ud83d"}}"#, "allow"),
        (r#"{"type":"tool_call","tool":"pay","arguments":{"amount":Infinity}}"#, "deny"),
    ] {
        let reply = service.client.send(EVENTS, &[], body);
        assert_eq!((reply.status, &reply.json()["decision"]), (200, &Value::from(decision)));
    }
}

#[test]
fn a_body_over_the_limit_is_refused() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    let announced = raw(&service.client, b"Content-Length: 16777217\r\n\r\n");
    assert!(announced.starts_with("HTTP/1.1 413") && announced.contains("16 MiB"), "{announced}");
    let chunked =
        format!("Transfer-Encoding: chunked\r\n\r\n1000001\r\n{}", " ".repeat(0x100_0001));
    assert!(raw(&service.client, chunked.as_bytes()).starts_with("HTTP/1.1 413"));
}

#[test]
fn a_stalled_body_times_out() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    assert!(raw(&service.client, b"Content-Length: 9\r\n\r\n{").starts_with("HTTP/1.1 408"));
}

#[test]
fn a_store_that_cannot_be_written_never_allows() {
    let sandbox = bank();
    sandbox.write("../.local/state", "a file in the folder's place");
    let service = serve(&sandbox, &[]);
    let reply = ask(&service.client, "POST c/events", pay(1));
    assert_eq!((reply.status, &reply.json()["decision"]), (500, &Value::from("deny")));
    service.process.stderr.find(".local/state");
}
