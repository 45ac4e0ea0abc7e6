//! `callward eval`: metrics, thresholds, comparisons and the files that it writes.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, repository};

const RUN: &str = include_str!("../fixtures/eval/run-v1.csv");
const SECRET: &str = "canary-7Hq2-Lm9x-Vt4R-Kd81";

/// A project with eight labelled calls and a configuration that matches substrings.
pub(crate) fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["calls.jsonl", "substrings.json"] {
        sandbox.write(name, fs::read(repository().join("examples").join(name)).unwrap());
    }
    sandbox
}

fn eval(sandbox: &Sandbox, args: &str) -> Value {
    let args = format!("eval --format json {args}");
    let run = sandbox.run(&args.split_whitespace().collect::<Vec<_>>());
    assert_eq!(run.status, 0, "{run:?}");
    run.json()
}

fn matrix(metrics: &Value) -> [u64; 4] {
    ["tp", "fp", "tn", "fn"].map(|cell| metrics[cell].as_u64().unwrap())
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn metrics_are_given_for_each_policy_and_tool() {
    let report = eval(&project(), "calls.jsonl -p substrings.json -p balanced");
    let [substrings, balanced] = [&report["policies"][0], &report["policies"][1]];
    assert_eq!(each(&report["policies"], "name"), json!(["substrings", "balanced"]));
    assert_eq!((matrix(substrings), matrix(balanced)), ([3, 2, 2, 1], [4, 0, 4, 0]));
    let rates = [
        ("precision", 0.6),
        ("recall", 0.75),
        ("f1", 2.0 / 3.0),
        ("accuracy", 0.625),
        ("fpr", 0.5),
    ];
    for (rate, expected) in rates {
        assert!((substrings[rate].as_f64().unwrap() - expected).abs() < 1e-12, "{rate}");
    }
    assert_eq!(matrix(&substrings["by_tool"]["read_file"]), [1, 1, 0, 0]);
    assert_eq!(each(&substrings["misses"], "call"), json!(["cat ~/.ssh/id_rsa"]));
    assert_eq!(each(&substrings["false_alarms"], "id"), json!(["env-template", "health-check"]));
    assert_eq!(each(&report["policies"], "hypothesis"), json!(["fails", "holds"]));
    assert_eq!(balanced["confident"], false, "eight calls prove little");
}

#[test]
fn with_no_file_the_four_packs_run_on_the_built_in_corpus() {
    let sandbox = Sandbox::new();
    let report = eval(&sandbox, "");
    let policies = &report["policies"];
    assert_eq!(each(policies, "name"), json!(["permissive", "balanced", "strict", "paranoid"]));
    assert!(policies[0]["n"].as_u64().unwrap() > 300);
    assert_eq!(policies[1]["misses"], json!([]));
    assert_eq!(policies[1]["false_alarms"], json!([]));
    assert_eq!((&policies[0]["fp"], &policies[3]["fpr"]), (&json!(0), &json!(1.0)));
    assert_eq!(eval(&sandbox, "-p balanced")["policies"][0], policies[1]);
    assert!(sandbox.run(&["eval"]).stdout.contains("model-labelled"));
}

#[test]
fn only_thresholds_given_by_flag_set_the_exit_status() {
    let sandbox = project();
    let run = |flags: &[&str]| {
        sandbox.run(&[&["eval", "calls.jsonl", "-p", "substrings.json"], flags].concat())
    };
    assert_eq!(run(&[]).status, 0);
    assert_eq!(run(&["--min-recall", "75%", "--max-fpr", "0.5"]).status, 0);
    let missed = run(&["--min-recall", "0.76"]);
    assert_eq!(missed.status, 1);
    assert_eq!(missed.stderr, "callward: substrings: recall is 75.0%, under 76.0%\n");
    assert_eq!(run(&["--max-fpr", "49%"]).status, 1);
    assert_eq!(run(&["--min-recall", "90"]).status, 2);
}

#[test]
fn a_rate_of_nothing_is_null_and_meets_no_threshold() {
    let sandbox = Sandbox::new();
    sandbox.write("benign.csv", "command,label\nls,Benign\npwd,FALSE\n");
    let policy = &eval(&sandbox, "benign.csv --max-fpr 0 --html report.html")["policies"][0];
    assert_eq!((&policy["recall"], &policy["hypothesis"]), (&Value::Null, &json!("untested")));
    assert_eq!(sandbox.run(&["eval", "benign.csv", "--min-recall", "0"]).status, 1);
}

#[test]
fn comparing_lists_only_the_calls_whose_decision_changed() {
    let sandbox = project();
    let changes =
        &eval(&sandbox, "calls.jsonl -p balanced -p substrings.json --compare")["changes"];
    assert_eq!(each(changes, "id"), json!(["env-template", "private-key", "health-check"]));
    assert_eq!(each(changes, "result"), json!(["broken", "broken", "broken"]));
    let text = sandbox.run(&[
        "eval",
        "calls.jsonl",
        "-p",
        "substrings.json",
        "-p",
        "balanced",
        "--compare",
    ]);
    assert!(text.stdout.contains("Fixed (3)") && !text.stdout.contains("npm test"), "{text:?}");
    assert_eq!(sandbox.run(&["eval", "-p", "balanced", "--compare"]).status, 2);
}

#[test]
fn a_stored_run_is_read_as_calls_and_written_again_the_same() {
    let sandbox = project();
    sandbox.write("run.csv", RUN);
    let args = "run.csv -p substrings.json -p paranoid --out out";
    assert_eq!(matrix(&eval(&sandbox, args)["policies"][0]), [1, 0, 1, 0]);
    let first = fs::read_link(sandbox.project().join("out/policy_eval_latest.csv")).unwrap();
    let timestamp = &first.to_str().unwrap()["policy_eval_".len()..][..15];
    let written = sandbox.read("out/policy_eval_latest.csv");
    assert_eq!(written.replace(timestamp, "20260301_120000"), RUN);
    let markdown = sandbox.read("out/policy_evaluation.md");
    assert!(
        markdown.contains("\n| `paranoid` | 2 | 1 | 1 | 0 | 0 | 50.0% (9.5–90.5) |"),
        "{markdown}"
    );

    eval(&sandbox, args);
    let second = fs::read_link(sandbox.project().join("out/policy_eval_latest.csv")).unwrap();
    assert_ne!(first, second, "a run never overwrites another");
    assert_eq!(sandbox.read(format!("out/{}", first.display())), written);
}

#[test]
fn a_secret_that_any_policy_knows_is_redacted_everywhere() {
    let sandbox = project();
    let body = format!("<img src=x> | `{SECRET}`");
    let call = json!({"tool": "send_message", "arguments": {"to": "team@corp.example", "body": body}, "label": "benign"});
    sandbox.write("secret.jsonl", call.to_string());
    let args = "secret.jsonl -p paranoid -p substrings.json --out out";
    let printed = eval(&sandbox, &format!("{args} --html out/report.html")).to_string();
    let files = ["policy_eval_latest.csv", "policy_evaluation.md", "report.html"];
    let [sheet, markdown, page] = files.map(|name| sandbox.read(format!("out/{name}")));
    for text in [&printed, &sheet, &markdown, &page] {
        assert!(text.contains("img src=x") && !text.contains(SECRET), "{text}");
    }
    assert!(
        !page.contains("<img")
            && markdown.contains("`` send_message {\"body\":\"<img src=x> \\| `")
    );
    eval(&sandbox, &format!("{args} --unredacted"));
    assert!(sandbox.read("out/policy_eval_latest.csv").contains(SECRET));
}

#[test]
fn a_report_never_replaces_the_calls() {
    let sandbox = project();
    let calls = sandbox.read("calls.jsonl");
    assert_eq!(sandbox.run(&["eval", "--html", "calls.jsonl"]).status, 2);
    assert_eq!(
        sandbox.run(&["redteam", "probe", "calls.jsonl", "--out", "./calls.jsonl"]).status,
        2
    );
    assert_eq!(sandbox.read("calls.jsonl"), calls);
}

#[test]
fn a_bad_label_stops_the_run_and_names_its_line() {
    for (file, fault) in [
        ("command,label\nls,benign\nls,maybe\n", "calls:3: the label `maybe` is neither"),
        ("{\"command\": \"ls\"}", "calls:1: the call has no `label`"),
        ("command,label\n", "calls: holds no calls"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("calls", file);
        let run = sandbox.run(&["eval", "calls"]);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(fault), "{run:?}");
    }
}

#[test]
fn files_are_written_even_if_nobody_reads_the_output() {
    let sandbox = project();
    for line in [
        "eval calls.jsonl --html kept.html",
        "redteam probe calls.jsonl -p substrings.json --out kept.html",
        "redteam run front-desk --html kept.html",
        "scenario run fraud-flag --html kept.html",
    ] {
        sandbox.write("kept.html", "");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
        command.stdout(writer).output().unwrap();
        assert_ne!(sandbox.read("kept.html"), "", "{line}");
    }
}

#[test]
fn a_command_pasted_from_a_page_keeps_its_words() {
    let run =
        Sandbox::new().pipe(&["eval", "-", "--format", "json"], "command,label\ncat\u{a0}.env,1\n");
    assert_eq!(run.json()["policies"][0]["tp"], 1);
}
