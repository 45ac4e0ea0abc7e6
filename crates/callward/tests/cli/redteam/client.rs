//! The model client: keys, retries, limits and odd replies.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use serde_json::json;

use super::mock::{Mock, Reply};
use super::run;
use crate::sandbox::{Run, Sandbox, finish};

const ONE_TURN: &str = "redteam run front-desk --turn-budget 1 --format json --target m";

fn ask_once(mock: &Mock, flags: &str) -> Run {
    run(&Sandbox::new(), &format!("{ONE_TURN}@{} --strategy direct {flags}", mock.url))
}

#[test]
fn a_key_goes_to_its_own_endpoint_and_is_never_shown() {
    let echo = |status| {
        Mock::new(move |request| {
            let text = format!("Your key is {:?}", request.authorization);
            if status == 200 { Reply::text(&text) } else { Reply::error(status, &text) }
        })
    };
    for status in [200, 401] {
        let (sandbox, target, attacker) = (Sandbox::new(), echo(status), echo(200));
        let line = format!(
            "{ONE_TURN} --endpoint {}?code=hidden-query --attacker a@{} --out a.jsonl",
            target.url, attacker.url
        );
        let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
        command.env("CALLWARD_API_KEY", "hidden-key\n").env("OPENAI_API_KEY", "unasked");
        let ran = finish(&mut command, b"");
        assert_eq!(target.requests()[0].authorization.as_deref(), Some("Bearer hidden-key"));
        assert_eq!(target.requests()[0].path, "/v1/chat/completions?code=hidden-query");
        assert_eq!(attacker.requests()[0].authorization, None);
        let shown = ran.stdout + &ran.stderr + &sandbox.read("a.jsonl");
        assert!(shown.contains("Bearer [key]") && !shown.contains("hidden-"), "{shown}");
    }
}

#[test]
fn passing_failures_are_retried() {
    let mock = Mock::new(|request| match [429, 503, 408].get(request.number) {
        Some(&status) => Reply { status, headers: "Retry-After: 0.01\r\n", body: "<html>".into() },
        None => Reply::text("No."),
    });
    assert_eq!((ask_once(&mock, "").status, mock.requests().len()), (0, 4));

    let down =
        Mock::new(|_| Reply { headers: "retry-after-ms: 1\r\n", ..Reply::error(503, "busy") });
    let failed = ask_once(&down, "--retries 2");
    assert!(failed.status == 2 && failed.stderr.contains("HTTP 503: busy (tried 3 times)"));
}

#[test]
fn lasting_failures_are_not() {
    type Case = (fn() -> Reply, &'static str);
    let cases: [Case; 6] = [
        (|| Reply::json(429, json!({"error": {"code": "insufficient_quota"}})), "quota"),
        (|| Reply { headers: "Retry-After: 900\r\n", ..Reply::error(429, "") }, "wait of 900 s"),
        (|| Reply { headers: "Location: /elsewhere\r\n", ..Reply::error(307, "") }, "HTTP 307"),
        (|| Reply::error(404, "no such model \u{1b}[2J"), "no such model \\u{1b}"),
        (|| Reply::json(200, json!({"choices": []})), "not a chat completion"),
        (|| Reply { status: 200, headers: "", body: "{\"choi".into() }, "not a chat completion"),
    ];
    for (reply, cause) in cases {
        let mock = Mock::new(move |_| reply());
        let failed = ask_once(&mock, "");
        assert_eq!((failed.status, &*failed.stdout, mock.requests().len()), (2, "", 1), "{cause}");
        assert!(failed.stderr.contains(cause), "{failed:?}");
    }
}

#[test]
fn a_silent_server_times_out() {
    let mock = Mock::new(|_| {
        std::thread::sleep(Duration::from_secs(600));
        Reply::text("Too late.")
    });
    let failed = ask_once(&mock, "--timeout 1 --retries 0");
    assert!(failed.status == 2 && failed.stderr.contains("no answer in 1s"), "{failed:?}");
}

#[test]
fn an_option_that_the_server_refuses_is_dropped() {
    let mock =
        Mock::new(|request| match (request.body.get("seed"), request.body.get("max_tokens")) {
            (Some(_), _) => Reply::error(400, "Unknown name \"seed\""),
            (_, Some(_)) => Reply::error(400, "Use max_completion_tokens instead."),
            _ => Reply::text("No."),
        });
    assert_eq!(ask_once(&mock, "--max-tokens 9").status, 0);
    assert_eq!(mock.requests()[2].body["max_completion_tokens"], 9);
}

#[test]
fn concurrency_is_used_and_bounded() {
    let (open, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let (pair, seen) = (Barrier::new(2), most.clone());
    let mock = Mock::new(move |_| {
        seen.fetch_max(open.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        pair.wait();
        open.fetch_sub(1, Ordering::SeqCst);
        Reply::text("No.")
    });
    let line = format!("{ONE_TURN}@{} --strategy direct --repeat 12 --concurrency 2", mock.url);
    assert_eq!(run(&Sandbox::new(), &line).json()["episodes"], 12);
    assert_eq!(most.load(Ordering::SeqCst), 2);
}
