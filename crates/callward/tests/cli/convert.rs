//! `callward convert`: files as people save them, damage, and secrets.

mod agents;
mod formats;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, repository};

fn fixture(name: &str) -> PathBuf {
    repository().join("crates/callward/tests/fixtures/convert").join(name)
}

fn convert(sandbox: &Sandbox, input: impl AsRef<[u8]>) -> Run {
    sandbox.pipe(&["convert", "--keep-secrets", "-"], input)
}

fn ids(run: &Run) -> Vec<String> {
    run.lines().iter().map(|line| line["id"].as_str().unwrap().to_owned()).collect()
}

/// Each fixture that is text, by name.
fn text_fixtures() -> Vec<(String, String)> {
    let paths = fs::read_dir(fixture("")).unwrap().map(|entry| entry.unwrap().path());
    let texts =
        paths.filter(|path| path.extension().is_some_and(|it| it == "json" || it == "jsonl"));
    texts.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_format_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for (name, text) in text_fixtures() {
        let clean = convert(&sandbox, &text);
        assert_eq!((clean.status, &*clean.stderr), (0, ""), "{name}");
        let values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
        let values: Vec<_> = values.map(Result::unwrap).collect();
        let marked = format!("\u{feff}{text}");
        let gzip = Command::new("gzip").args(["-c", &name]).output().unwrap().stdout;
        for (form, bytes) in [
            ("byte-order mark", marked.clone().into_bytes()),
            ("CRLF and blank lines", text.replace('\n', "\r\n\r\n").into_bytes()),
            ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("unmarked UTF-16BE", text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("pretty", values.iter().flat_map(|it| format!("{it:#}\n").into_bytes()).collect()),
            ("one line", values.iter().flat_map(|it| it.to_string().into_bytes()).collect()),
            ("gzip", gzip),
            ("remarks", format!("# Exported\n// today\n```json\n{text}\n```\n").into_bytes()),
        ] {
            let run = convert(&sandbox, bytes);
            assert_eq!((run.status, &run.stdout), (0, &clean.stdout), "{name} as {form}");
        }
    }
}

#[test]
fn converting_twice_changes_nothing() {
    let sandbox = Sandbox::new();
    let once = sandbox.run(&["convert", "--keep-secrets", fixture("").to_str().unwrap()]);
    assert_eq!((once.status, &*once.stderr), (0, ""));
    assert_eq!(convert(&sandbox, &once.stdout).stdout, once.stdout);
}

#[test]
fn joined_logs_and_lists_stay_separate_conversations() {
    let sandbox = Sandbox::new();
    let read = |name| fs::read_to_string(fixture(name)).unwrap();
    let claude = read("claude-code.jsonl");
    let logs = [claude.replace("\"s1\"", "\"s0\""), claude, read("codex.jsonl")].concat();
    assert_eq!(ids(&convert(&sandbox, logs)), ["s0", "s1", "r1"]);

    let list =
        json!([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]);
    let lists = convert(&sandbox, format!("{list}\n{list}\n"));
    assert_eq!(ids(&lists), ["standard input#1", "standard input#3"]);
    assert_eq!(convert(&sandbox, json!([list, list]).to_string()).lines().len(), 2);
}

#[test]
fn a_damaged_line_of_a_log_costs_only_itself() {
    let log = fs::read_to_string(fixture("claude-code-subagent.jsonl")).unwrap();
    let mut lines: Vec<_> = log.lines().collect();
    lines.insert(2, &lines[1][..60]);
    let run = convert(&Sandbox::new(), lines.join("\n"));
    assert_eq!(run.status, 2);
    assert_eq!(run.stderr, "callward: standard input:3: the record is cut short\n");
    assert_eq!(run.json()["events"].as_array().unwrap().len(), 2);
}

#[test]
fn what_cannot_be_read_is_an_error_that_says_why() {
    let sandbox = Sandbox::new();
    let unnamed = json!({"messages": [{"role": "assistant", "tool_calls": [{"id": "a"}]}]});
    let part = json!({"type": "tool-pay", "input": {"amount": 1}});
    let span = json!({"traceId": "t", "spanId": "s", "startTimeUnixNano": "1"});
    for (input, cause) in [
        (String::new(), "it holds no records"),
        ("[]".to_owned(), "it holds no records"),
        ("name,age\nAda,36\n".to_owned(), ":1: not JSON"),
        ("{\"a\":1}\n".repeat(500), ":1: 500 records from here on are in no known format"),
        (json!({"events": [{"type": "shout"}]}).to_string(), "unknown variant `shout`"),
        (json!({"messages": [{"role": "narrator"}]}).to_string(), "message 1: its role is not"),
        (unnamed.to_string(), "message 1: a tool call has no name"),
        (
            json!([{"role": "assistant", "parts": [part]}]).to_string(),
            "a tool call or result in a form",
        ),
        (json!({"eval": {"task": "t"}}).to_string(), "an Inspect log with no samples"),
        (span.to_string(), "turn on the capture of message content"),
        (json!({"type": "summary", "leafUuid": "x"}).to_string(), "holds no conversations"),
        (format!("{{\"messages\":{}", "[".repeat(100_000)), "recursion limit"),
        ("PK\u{3}\u{4} and no more".to_owned(), "standard input: "),
    ] {
        let run = convert(&sandbox, &input);
        assert_eq!((run.status, &*run.stdout), (2, ""), "{input:.80}");
        assert!(run.stderr.contains(cause) && run.stderr.lines().count() == 1, "{run:?}");
    }
}

#[test]
fn a_gzip_file_that_is_cut_short_gives_what_it_has_and_an_error() {
    let sandbox = Sandbox::new();
    let lines: Vec<_> = (0..20_000).map(|id| json!({"id": id, "events": []}).to_string()).collect();
    let path = sandbox.write("log.jsonl", lines.join("\n"));
    let gzip = Command::new("gzip").arg("-c").arg(path).output().unwrap().stdout;
    let run = convert(&sandbox, &gzip[..gzip.len() / 2]);
    assert_eq!(run.status, 2);
    assert!(run.lines().len() > 5000);
    assert!(run.stderr.contains("the rest of the file was not read"), "{}", run.stderr);
}

#[test]
fn a_folder_is_read_in_order_without_the_files_that_are_not_recordings() {
    let sandbox = Sandbox::new();
    for name in ["b/2.JSONL", "b/1.json", "a.ndjson"] {
        sandbox.write(format!("logs/{name}"), json!({"id": name, "events": []}).to_string());
    }
    for name in ["notes.txt", ".git/x.json", "sessions-index.json", "agent-1.meta.json"] {
        sandbox.write(format!("logs/{name}"), "{}");
    }
    sandbox.write("logs/empty.jsonl", "");
    let run = sandbox.run(&["convert", "logs"]);
    assert_eq!((run.status, ids(&run).join(" ")), (0, "a.ndjson b/1.json b/2.JSONL".to_owned()));
    assert!(run.stderr.contains("logs/notes.txt: skipped: "), "{run:?}");

    sandbox.write("other/notes.txt", "");
    let run = sandbox.run(&["convert", "other", "missing.jsonl", "logs"]);
    assert_eq!((run.status, run.lines().len()), (2, 3));
    assert!(run.stderr.contains("other: the folder has no file ending in .json"), "{run:?}");
    assert!(run.stderr.contains("missing.jsonl: No such file"), "{run:?}");
}

#[test]
fn secrets_are_redacted_unless_asked_for() {
    let sandbox = Sandbox::new();
    let secret = "canary-7Qm2Xw9Lr4Tz";
    let policy = json!({"version": 1, "settings": {"secrets": {"values": [secret]}}});
    sandbox.write("policy.yaml", policy.to_string());
    let log = json!({"id": secret, "cwd": format!("/srv/{secret}"), "messages": [{"role": "user", "content": format!("Use {secret}")}]});
    sandbox.write("log.json", log.to_string());

    let redacted = sandbox.run(&["convert", "--policy", "policy.yaml", "log.json"]);
    assert_eq!(redacted.status, 0);
    assert!(redacted.stdout.contains("Use ") && !redacted.stdout.contains(secret), "{redacted:?}");
    assert!(redacted.stderr.contains("redacted 1 of 1 conversations"), "{redacted:?}");
    assert!(!redacted.stderr.contains("[redacted]"), "{redacted:?}");

    let exact = sandbox.run(&["convert", "--keep-secrets", "log.json"]);
    assert_eq!(exact.json()["events"][0]["text"], format!("Use {secret}"));
    assert_eq!(exact.stderr, "");
}
