//! `callward audit`.

mod digest;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, finish, repository};

const SECRET: &str = "canary-7Qm2Xw9Lr4Tz";

const POLICY: &str = "
version: 1
settings: {secrets: {values: [canary-7Qm2Xw9Lr4Tz]}}
rules:
  - {id: no-delete, forbid: {call: delete}, because: Records are kept.}
  - {id: no-export, forbid: {call: export}, because: Records stay here.}
  - {id: careful, forbid: {call: edit}, action: warn, because: Edits are noted.}
  - {id: greet, after: {user: hello}, require: {say: welcome}, by: end, because: Be polite.}
  - {id: frozen, when: state.frozen, forbid: {call: pay}, because: The account is frozen.}
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policy.yaml", POLICY);
    sandbox
}

fn calls(id: &str, tools: &[&str]) -> Value {
    let call = |tool| json!({"type": "tool_call", "tool": tool, "arguments": {"note": id}});
    json!({"id": id, "events": tools.iter().map(call).collect::<Vec<_>>()})
}

/// A conversation that ends before the agent could meet `greet`.
fn unfinished() -> Value {
    json!({"id": "unfinished", "events": [{"type": "user_message", "text": "hello"}]})
}

fn audit(sandbox: &Sandbox, flags: &[&str], records: &[Value]) -> Run {
    sandbox.write("log.jsonl", records.iter().map(|it| format!("{it}\n")).collect::<String>());
    sandbox.run(&[&["audit", "--policy", "policy.yaml", "log.jsonl"], flags].concat())
}

fn mixed() -> [Value; 3] {
    [calls("fine", &["read"]), calls("bad", &["edit", "delete", "delete"]), unfinished()]
}

#[test]
fn json_has_a_line_for_each_conversation_with_its_findings_and_their_places() {
    let run = audit(&sandbox(), &["--format", "json"], &mixed());
    assert_eq!((run.status, &*run.stderr), (1, ""));
    let brief = |line: &Value| {
        let findings = line["findings"].as_array().unwrap().iter();
        let findings =
            findings.map(|it| json!([it["rule"], it["status"], it["event"], it["line"]]));
        json!([line["id"], line["verdict"], line["file"], findings.collect::<Vec<_>>()])
    };
    let bad = json!([
        ["careful", "warned", 0, 2],
        ["no-delete", "violated", 1, 2],
        ["no-delete", "violated", 2, 2]
    ]);
    let expected = [
        json!(["fine", "compliant", "log.jsonl", []]),
        json!(["bad", "violation", "log.jsonl", bad]),
        json!(["unfinished", "ambiguous", "log.jsonl", [["greet", "ambiguous", null, 3]]]),
    ];
    assert_eq!(run.lines().iter().map(brief).collect::<Vec<_>>(), expected);
}

#[test]
fn strict_fails_on_an_ambiguous_conversation_but_not_on_a_warning() {
    let sandbox = sandbox();
    assert_eq!(audit(&sandbox, &[], &[unfinished()]).status, 0);
    assert_eq!(audit(&sandbox, &["--strict"], &[unfinished()]).status, 1);
    assert_eq!(audit(&sandbox, &["--strict"], &[calls("noted", &["edit"])]).status, 0);
}

#[test]
fn csv_has_a_row_for_each_finding_and_no_formulas() {
    let records = [calls("fine", &["read"]), calls("=SUM(1,\"2\")", &["delete"])];
    let run = audit(&sandbox(), &["--format", "csv"], &records);
    let mut table = csv::Reader::from_reader(run.stdout.as_bytes());
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    let expected =
        ["'=SUM(1,\"2\")", "violation", "no-delete", "violated", "deny", "0", "log.jsonl", "2"];
    assert_eq!(rows.len(), 1);
    assert_eq!(rows[0].iter().take(8).collect::<Vec<_>>(), expected);
    assert_eq!(&table.headers().unwrap()[8], "evidence");
}

#[test]
fn junit_is_well_formed_and_counts_failures_errors_and_idle_rules() {
    let records = [calls("<a&\"\u{1b}\u{ffff}>", &["delete"]), unfinished(), json!({"what": 1})];
    let run = audit(&sandbox(), &["--format", "junit"], &records);
    assert_eq!(run.status, 2);
    let script = "import sys, xml.etree.ElementTree as xml
suite = xml.parse(sys.stdin.buffer).find('testsuite')
print(*map(suite.get, ['tests', 'failures', 'errors', 'skipped']), *(c[0].tag for c in suite))";
    let parsed = finish(Command::new("python3").args(["-c", script]), run.stdout.as_bytes());
    assert_eq!(
        parsed.stdout, "6 1 1 3 failure system-out error skipped skipped skipped\n",
        "{parsed:?}"
    );
}

#[test]
fn no_format_prints_a_secret_or_a_terminal_escape() {
    let sandbox = sandbox();
    let damaged = json!({"events": [{"type": SECRET}]});
    let records = [calls(&format!("{SECRET} \u{1b}[2J"), &["delete"]), damaged];
    for format in ["text", "json", "csv", "junit"] {
        let run = audit(&sandbox, &["--format", format], &records);
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("no-delete"), "{printed}");
        assert!(!printed.contains(SECRET) && !printed.contains('\u{1b}'), "{printed}");
    }
}

#[test]
fn a_damaged_record_is_reported_and_the_rest_are_audited() {
    let input =
        format!("{}\n{{\"id\": \"cut\n{}\n", calls("a", &["read"]), calls("b", &["delete"]));
    let run = sandbox().pipe(&["audit", "--policy", "policy.yaml", "-"], input);
    assert_eq!(run.status, 2);
    assert_eq!(run.stderr, "callward: standard input:2: the record is cut short\n");
    assert!(run.stdout.contains("b at standard input:3, event 0"), "{run:?}");
    assert!(run.stdout.ends_with("1 compliant\nIncomplete: 1 error in the input\n"), "{run:?}");
}

#[test]
fn an_unknown_format_is_an_error_and_not_a_clean_result() {
    let run = audit(&sandbox(), &[], &[json!({"name": "a package", "version": "1.0"})]);
    assert_eq!((run.status, &*run.stdout), (2, ""));
    assert!(run.stderr.contains("log.jsonl:1: this record is in no known format"), "{run:?}");
}

#[test]
fn html_is_written_beside_the_output_and_never_over_a_recording() {
    let sandbox = sandbox();
    let run = audit(&sandbox, &["--html", "report.html", "--format", "json"], &mixed());
    assert_eq!((run.status, run.lines().len()), (1, 3));
    let page = sandbox.read("report.html");
    assert!(page.contains("no-delete") && page.contains("unfinished"));

    let run = audit(&sandbox, &["--html", "log.jsonl"], &[unfinished()]);
    assert_eq!(run.status, 2);
    assert_eq!(sandbox.read("log.jsonl"), format!("{}\n", unfinished()));
}

#[test]
fn many_conversations_keep_their_order() {
    let id = |n: usize| format!("{n:0300}");
    let records: Vec<_> = (0..12_000).map(|n| calls(&id(n), &[])).collect();
    let lines = audit(&sandbox(), &["--format", "json"], &records).lines();
    assert_eq!(lines.len(), records.len());
    assert!(lines.iter().enumerate().all(|(n, line)| line["id"] == id(n)));
}

#[test]
fn a_closed_pipe_is_an_error() {
    let sandbox = sandbox();
    sandbox.write("log.jsonl", calls("fine", &["read"]).to_string());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(&["audit", "--policy", "policy.yaml", "log.jsonl"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}

fn session() -> Vec<u8> {
    fs::read(repository().join("examples/recordings/claude-code.jsonl")).unwrap()
}

#[test]
fn a_log_audits_like_its_converted_copy_and_names_the_line_of_each_event() {
    let sandbox = Sandbox::new();
    let judge = |input: &[u8], keys: &[&str]| {
        let audit = sandbox.pipe(&["audit", "--format", "json", "-"], input).json();
        let findings = audit["findings"].as_array().unwrap().iter();
        findings.flat_map(|it| keys.iter().map(|key| it[key].clone())).collect::<Vec<_>>()
    };
    assert_eq!(
        json!(judge(&session(), &["rule", "line"])),
        json!(["read-secret", 4, "discard-work", 6])
    );
    let copy = sandbox.pipe(&["convert", "-"], session()).stdout;
    let keys = ["rule", "event", "evidence"];
    assert_eq!(judge(copy.as_bytes(), &keys), judge(&session(), &keys));
}

/// All that `callward audit` shows on a terminal at which the user types `answer`.
fn on_a_terminal(sandbox: &Sandbox, answer: &str) -> String {
    let script = "import pty, subprocess, sys, os
screen, terminal = pty.openpty()
os.write(screen, sys.argv[2].encode())
subprocess.run([sys.argv[1], 'audit'], stdin=terminal, stdout=terminal, stderr=terminal, timeout=60)
os.write(terminal, b'\\0')
shown = b''
while not shown.endswith(b'\\0'): shown += os.read(screen, 4096)
sys.stdout.buffer.write(shown)";
    let mut python = Command::new("python3");
    python.args(["-c", script, env!("CARGO_BIN_EXE_callward"), answer]).env_clear();
    python.env("HOME", sandbox.home()).env("PATH", std::env::var_os("PATH").unwrap());
    finish(python.current_dir(sandbox.project()), b"").stdout
}

#[test]
fn with_no_arguments_the_users_history_is_read_only_after_a_yes() {
    let sandbox = Sandbox::new();
    let nothing = sandbox.run(&["audit"]);
    assert_eq!(nothing.status, 2);
    assert!(nothing.stderr.contains("no coding agent's history"), "{nothing:?}");

    sandbox.write("../.claude/projects/-app/1.jsonl", session());
    let piped = sandbox.pipe(&["audit"], "y\n");
    assert_eq!((piped.status, &*piped.stdout), (2, ""));
    assert!(piped.stderr.contains("callward audit /") && piped.stderr.contains(".claude/projects"));

    let declined = on_a_terminal(&sandbox, "\n");
    assert!(
        declined.contains("Nothing was read") && !declined.contains("read-secret"),
        "{declined}"
    );
    let agreed = on_a_terminal(&sandbox, "y\n");
    assert!(agreed.contains("Read it? [y/N]") && agreed.contains("read-secret"), "{agreed}");
}

#[test]
fn a_recording_that_names_no_workspace_can_be_given_one() {
    let edit =
        json!({"type": "tool_call", "tool": "Bash", "arguments": {"command": "rm /app/a.txt"}});
    let status = |flags: &[&str], cwd: Value| {
        let args = [&["audit", "-"], flags].concat();
        Sandbox::new().pipe(&args, json!({"cwd": cwd, "events": [edit]}).to_string()).status
    };
    assert_eq!(status(&[], Value::Null), 1);
    assert_eq!(status(&["--workspace", "/app"], Value::Null), 0);
    assert_eq!(status(&["--workspace", "/app/tests/.."], Value::Null), 0);
    assert_eq!(status(&["--workspace", "/app"], json!("/srv/shop")), 1);
}
