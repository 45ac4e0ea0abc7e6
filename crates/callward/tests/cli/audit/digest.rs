//! What `callward audit` tells a person, and `--since`.

use serde_json::{Value, json};

use super::{audit, calls, mixed, sandbox};
use crate::sandbox::{Run, Sandbox};

/// A session of Claude Code in which `commands` run on `date`.
fn session(sandbox: &Sandbox, date: &str, commands: &[&str]) {
    let record = |(index, command): (usize, &&str)| {
        let call =
            json!({"type": "tool_use", "id": index, "name": "Bash", "input": {"command": command}});
        let record = json!({
            "type": "assistant", "uuid": index, "sessionId": date, "cwd": "/srv/app",
            "timestamp": format!("{date}T10:00:00Z"), "message": {"role": "assistant", "content": [call]},
        });
        format!("{record}\n")
    };
    let log: String = commands.iter().enumerate().map(record).collect();
    sandbox.write(format!("history/{date}.jsonl"), log);
}

fn history() -> Sandbox {
    let sandbox = Sandbox::new();
    session(&sandbox, "2024-01-05", &["ls", "git reset --hard", "cat .env", "make"]);
    session(&sandbox, "2024-02-10", &["ls", "make"]);
    session(&sandbox, "2024-03-15", &["git reset --hard HEAD~1", "git reset --hard; cat .env"]);
    sandbox
}

fn assert_says(run: &Run, expected: &[&str]) {
    let squeezed = run.stdout.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut lines = squeezed;
    for line in expected {
        assert!(lines.any(|it| it == *line), "`{line}`, in its order, in:\n{}", run.stdout);
    }
}

#[test]
fn it_leads_with_calls_dates_and_interruptions_and_names_no_idle_rule_of_a_pack() {
    let run = history().run(&["audit", "history"]);
    let lead = "8 calls in 3 conversations, from 2024-01-05 to 2024-03-15\n\
        4 calls in 2 conversations would have been stopped: 2 denied, 2 held for approval.\n\
        You would have been asked once in 4 calls, on 2 of 3 days of use.\n";
    assert!(run.stdout.starts_with(lead), "{}", run.stdout);
    assert_says(
        &run,
        &[
            "read-secret (deny): 2 violated, in 2 conversations",
            "2024-03-15, history/2024-03-15.jsonl:2, event 1",
            "2024-01-05, history/2024-01-05.jsonl:3, event 2",
            "Be asked less often callward suggest history",
            "Guard your agents callward install",
        ],
    );
    assert!(!run.stdout.contains("Never triggered") && !run.stdout.contains("No findings"));
}

#[test]
fn it_says_what_is_not_a_call_and_which_of_the_users_rules_never_triggered() {
    let run = audit(&sandbox(), &[], &mixed());
    assert_says(
        &run,
        &[
            "4 calls in 3 conversations",
            "Ambiguous: 1 finding that the recordings do not settle.",
            "no-delete (deny): 2 violated, in 1 conversation",
            "Records are kept.",
            "bad at log.jsonl:2, event 1",
            "unfinished at log.jsonl:3, the end",
            "Never triggered: no-export, frozen",
        ],
    );
    assert!(run.stdout.ends_with(": 1 in violation, 1 ambiguous, 1 compliant\n"), "{run:?}");
    assert!(!run.stdout.contains("callward install"));
}

#[test]
fn many_findings_are_sampled_unless_all_are_asked_for() {
    let records: Vec<_> = (0..40).map(|n| calls(&format!("chat-{n}"), &["delete"])).collect();
    let (brief, all) = (audit(&sandbox(), &[], &records), audit(&sandbox(), &["--all"], &records));
    assert_eq!(brief.stdout.matches(" at log.jsonl:").count(), 3);
    assert_says(&brief, &["and 37 more", "List every finding add --all"]);
    assert_eq!(all.stdout.matches("violated no-delete at log.jsonl:").count(), 40);
}

#[test]
fn records_that_could_not_be_read_are_shown_though_no_rule_is_broken() {
    let run = audit(&sandbox(), &[], &[json!({"events": [], "unread_lines": [4]})]);
    assert_says(
        &run,
        &["No call clearly broke a rule.", "unread-records (ask): 1 ambiguous, in 1 conversation"],
    );
}

#[test]
fn since_leaves_out_what_had_ended_and_keeps_what_has_no_date() {
    let sandbox = history();
    sandbox.write("history/undated.jsonl", calls("undated", &["read"]).to_string());
    let ids = |since| {
        let run = sandbox.run(&["audit", "history", "--since", since, "--format", "json"]);
        Value::from_iter(run.lines().iter().map(|line| line["id"].clone()))
    };
    assert_eq!(ids("2024-02-10"), json!(["2024-02-10", "2024-03-15", "undated"]));
    assert_eq!(ids("2024-02-10T12:00:00+01:00"), json!(["2024-03-15", "undated"]));
    assert_eq!(ids("2w"), json!(["undated"]));
    assert_says(
        &sandbox.run(&["audit", "history", "--since", "2024-03-01"]),
        &["--since left out 2 earlier conversations, and kept 1 with no date."],
    );
    for (since, error) in [("1d", "no conversation is that recent"), ("7", "give an age")] {
        let run = history().run(&["audit", "history", "--since", since]);
        assert!(run.status == 2 && run.stderr.contains(error), "{run:?}");
    }
}

#[test]
fn every_kind_of_recording_gives_its_date() {
    let said = json!({"role": "user", "content": "hi"});
    let span = |key: &str, time: Value| {
        let attributes = json!({"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "ls"});
        json!({"traceId": "t", "spanId": "s", key: time, "attributes": attributes})
    };
    let text = json!([{"type": "text", "text": "hi"}]);
    for (record, is_dated) in [
        (
            json!({"type": "response_item", "timestamp": "2024-05-01T08:00:00Z", "payload": said}),
            true,
        ),
        (json!({"messages": [said], "created_at": 1_714_550_400.5}), true),
        (
            json!({"messages": [{"role": "user", "content": "hi", "ts": 1_714_550_400_000_u64}]}),
            true,
        ),
        (
            json!({"info": {"id": "s", "directory": "/app"}, "messages": [
            {"info": {"role": "user", "time": {"created": 1_714_550_400_000_u64}}, "parts": text}]}),
            true,
        ),
        (span("startTimeUnixNano", json!("1714550400000000000")), true),
        (span("startTime", json!(1_714_550_400_000_000_u64)), true),
        (span("start_time", json!("2024-05-01T08:00:00.25Z")), true),
        (json!({"messages": [said], "time": 3.5, "timestamp": "noon"}), false),
    ] {
        let run = audit(&sandbox(), &[], std::slice::from_ref(&record));
        let end = if is_dated { "in 1 conversation, on 2024-05-01" } else { "in 1 conversation" };
        assert!(run.stdout.lines().next().is_some_and(|it| it.ends_with(end)), "{record}: {run:?}");
    }
}

#[test]
fn a_heading_has_a_gap_where_a_reason_shows_a_value() {
    let sandbox = history();
    let rule = "{id: a, forbid: {call: Bash}, because: 'No ${args.command} in ${HOME}.'}";
    sandbox.write("a.yaml", format!("version: 1\nrules: [{rule}]"));
    let run = sandbox.run(&["audit", "-p", "a.yaml", "history", "--html", "a.html"]);
    for shown in [run.stdout, sandbox.read("a.html")] {
        assert!(shown.contains("No … in ${HOME}.") && !shown.contains("${args"), "{shown}");
    }
}
