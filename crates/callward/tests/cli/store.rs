//! Conversation state under parallel use, kills, damage, age and later releases.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::hook::driver::{Driver, PAYMENTS};
use crate::sandbox::{Sandbox, finish, repository};

/// `ask_for` is stopped unless the payment with that id has counted.
const RECEIPTS: &str = "version: 1
rules:
  - {id: paid, require: {call: pay}, before: {call: ask_for}, same: args.receipt, because: Not paid.}
";

fn state_file(sandbox: &Sandbox, conversation: &str) -> PathBuf {
    sandbox.state().join("conversations/codex").join(conversation)
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/store").join(name)).unwrap()
}

fn age(path: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
    File::open(path).unwrap().set_modified(then).unwrap();
}

/// Starts a hook for each payload, and only then lets them all read it.
fn start_together(driver: &Driver, payloads: &[String]) -> Vec<Child> {
    let start = |_| driver.command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut children: Vec<_> = payloads.iter().map(start).collect();
    for (child, payload) in children.iter_mut().zip(payloads) {
        child.stdin.take().unwrap().write_all(payload.as_bytes()).unwrap();
    }
    children
}

fn passed(child: Child) -> bool {
    let output = child.wait_with_output().unwrap();
    output.status.success() && output.stdout.is_empty()
}

#[test]
fn parallel_payments_cannot_slip_under_a_limit() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let codex = sandbox.agent("codex");
    let payments = |count: u32, amount: u32| {
        let payload = |id: u32| {
            codex.call_payload(&format!("{amount}-{id}"), "pay", json!({"amount": amount}))
        };
        let payloads: Vec<_> = (0..count).map(payload).collect();
        start_together(&codex, &payloads).into_iter().map(passed).filter(|passed| *passed).count()
    };
    assert_eq!(payments(32, 30), 3);
    assert_eq!(payments(2, 6), 1);
}

#[test]
fn no_acknowledged_event_is_lost_when_parallel_hooks_are_killed() {
    let sandbox = Sandbox::with_user_policy(RECEIPTS);
    let codex = sandbox.agent("codex");
    let mut random = fastrand::Rng::with_seed(4);
    let mut acknowledged = Vec::new();
    for round in 0..4 {
        let receipts: Vec<_> = (0..32).map(|number| format!("{round}-{number}")).collect();
        let payload = |id: &String| codex.call_payload(id, "pay", json!({"receipt": id}));
        let mut children =
            start_together(&codex, &receipts.iter().map(payload).collect::<Vec<_>>());
        for child in children.iter_mut().rev().step_by(3) {
            thread::sleep(Duration::from_micros(random.u64(..3000)));
            child.kill().unwrap();
        }
        let ends = receipts.into_iter().zip(children);
        acknowledged.extend(ends.filter_map(|(receipt, child)| passed(child).then_some(receipt)));
        // A kill rarely lands inside the write itself, so leave what that would leave.
        let mut file = File::options().append(true).open(state_file(&sandbox, "c1")).unwrap();
        file.write_all(b"0badf00d {\"version\":1}\t{\"vers").unwrap();
    }
    assert!(acknowledged.len() >= 4 * 21, "only {} passed", acknowledged.len());
    let logged: Vec<_> =
        sandbox.logged(&[]).iter().map(|it| it["arguments"]["receipt"].clone()).collect();
    for receipt in &acknowledged {
        assert_eq!(
            codex.call("q", "ask_for", json!({"receipt": receipt})).outcome(),
            "pass",
            "{receipt}"
        );
        assert!(logged.contains(&json!(receipt)));
    }
    assert_eq!(codex.call("q", "ask_for", json!({"receipt": "none"})).outcome(), "stop");
}

#[test]
fn a_write_cut_at_any_point_leaves_the_state_before_it() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let (codex, path) = (sandbox.agent("codex"), state_file(&sandbox, "c1"));
    codex.pay("1", 50);
    let before = fs::read(&path).unwrap().len();
    codex.pay("2", 40);
    let whole = fs::read(&path).unwrap();
    for cut in (before..whole.len()).rev().step_by(29) {
        fs::write(&path, &whole[..cut]).unwrap();
        assert_eq!([codex.pay("3", 50), codex.pay("4", 1)], ["pass", "stop"], "cut at {cut}");
    }
}

#[test]
fn a_snapshot_of_many_blocks_is_read_whole() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let codex = sandbox.agent("codex");
    let long = |letter: &str| letter.repeat(5000);
    assert_eq!([codex.pay(&long("a"), 50), codex.pay(&long("b"), 50)], ["pass"; 2]);
    let mut file = File::options().append(true).open(state_file(&sandbox, "c1")).unwrap();
    file.write_all(long("torn").as_bytes()).unwrap();
    assert_eq!(codex.pay("3", 1), "stop");
    codex.result(&long("a"), "pay", json!({"amount": 50}), "declined", true);
    assert_eq!([codex.pay("4", 50), codex.pay("5", 1)], ["pass", "stop"]);
}

#[test]
fn damaged_or_newer_state_is_refused_until_doctor_clears_it() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let (codex, path) = (sandbox.agent("codex"), state_file(&sandbox, "c1"));
    codex.pay("1", 50);
    let whole = fs::read_to_string(&path).unwrap();
    let version_1 = String::from_utf8(fixture("conversation-v1")).unwrap();
    for (content, cause) in [
        (whole.replacen("2 ", "2 AAAA", 1), "damaged"),
        (whole.replacen("2 ", "3 ", 1), "newer"),
        ("\0".repeat(whole.len()), "zeros"),
        (version_1.replace("spent", "spelt"), "checksum"),
    ] {
        fs::write(&path, whole.clone() + &content).unwrap();
        let run = codex.shell("ls");
        assert_eq!(run.outcome(), "refuse");
        assert!(run.stderr.contains(cause) && run.stderr.contains("doctor --clear"), "{run:?}");
        assert!(sandbox.run(&["doctor"]).stdout.contains("codex/c1 cannot be read"));
        sandbox.run(&["doctor", "--clear"]);
        assert_eq!(sandbox.read(state_file(&sandbox, "c1.damaged")), whole.clone() + &content);
        assert_eq!(codex.shell("ls").outcome(), "pass");
    }
}

#[test]
fn a_result_that_was_not_stored_stops_the_conversation_until_doctor_clears_it() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let codex = sandbox.agent("codex");
    assert_eq!([codex.pay("1", 50), codex.pay("2", 50)], ["pass"; 2]);
    sandbox.write(sandbox.user_policy(), "version: 1\nrules: 7\n");
    assert_eq!(codex.result("2", "pay", json!({}), "paid", false).outcome(), "refuse");
    sandbox.write(sandbox.user_policy(), PAYMENTS);
    assert_eq!(codex.shell("ls").outcome(), "refuse");
    assert!(sandbox.run(&["doctor"]).stdout.contains("codex/c1 lacks a result"));
    let by_agent = finish(sandbox.command(&["doctor", "--clear"]).env("CLAUDECODE", "1"), b"");
    assert_eq!(by_agent.status, 2);
    sandbox.run(&["doctor", "--clear"]);
    assert_eq!([codex.shell("ls").outcome(), codex.pay("3", 1)], ["pass", "stop"]);
}

#[test]
fn a_result_or_reply_that_never_reached_the_state_is_missed_too() {
    for is_result in [true, false] {
        let sandbox = Sandbox::with_user_policy(PAYMENTS);
        let (codex, key) = (sandbox.agent("codex"), sandbox.state().join("key"));
        codex.pay("1", 50);
        let whole = sandbox.read(&key);
        sandbox.write(&key, "");
        match is_result {
            true => codex.result("1", "pay", json!({}), "paid", false),
            false => codex.end_turn("Paid.", false),
        };
        sandbox.write(&key, whole);
        assert_eq!(codex.shell("ls").outcome(), "refuse");
        sandbox.run(&["doctor", "--clear"]);
        assert_eq!(codex.shell("ls").outcome(), "pass");
    }
}

#[test]
fn a_conversation_that_lacks_one_of_its_files_is_refused_and_approves_nothing() {
    let sandbox = Sandbox::with_user_policy(RECEIPTS);
    let (codex, records) = (sandbox.agent("codex"), state_file(&sandbox, "c1.records"));
    for receipt in 0..60 {
        let paid = json!({"receipt": receipt});
        codex.call("1", "pay", paid.clone());
        codex.result("1", "pay", paid, "ok", false);
    }
    let ask = || codex.call("2", "ask_for", json!({"receipt": 0})).outcome();
    assert_eq!(ask(), "pass");
    fs::read_dir(&records).unwrap().for_each(|file| fs::remove_file(file.unwrap().path()).unwrap());
    assert_eq!((ask(), sandbox.run(&["allow", "--last"]).status), ("refuse", 2));
    fs::remove_file(state_file(&sandbox, "c1")).unwrap();
    assert_eq!(codex.shell("ls").outcome(), "refuse");
    sandbox.run(&["doctor", "--clear"]);
    assert_eq!(codex.shell("ls").outcome(), "pass");
}

#[test]
fn state_opens_only_with_its_key() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let codex = sandbox.agent("codex");
    let pay = |key: &str| {
        let payload = codex.call_payload("1", "pay", json!({"amount": 50}));
        finish(codex.command().env("CALLWARD_STATE_KEY", key), payload.as_bytes()).outcome()
    };
    let (key, other) = ("k".repeat(32), "o".repeat(32));
    assert_eq!(
        [&key, &other, "short", &key, &key].map(pay),
        ["pass", "refuse", "refuse", "pass", "stop"]
    );
    assert!(!sandbox.state().join("key").exists());
}

#[test]
fn a_call_is_approved_even_if_the_log_hides_its_conversations_id() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let mut codex = sandbox.agent("codex");
    codex.conversation = format!("ghp_{}", "Xk29fLq07".repeat(4));
    assert_eq!(codex.pay("1", 60), "stop");
    assert_eq!(sandbox.run(&["allow", "--last", "--by", "on-call"]).status, 0);
    assert_eq!(codex.pay("2", 60), "pass");
    assert_eq!(sandbox.logged(&[])[1]["approved_by"], "on-call");
    assert!(!sandbox.read(sandbox.state().join("log.jsonl")).contains(&codex.conversation));
}

#[test]
fn a_long_file_is_compacted_while_others_wait_for_it() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let (codex, path) = (sandbox.agent("codex"), state_file(&sandbox, "c1"));
    codex.pay("first", 50);
    fs::write(&path, fs::read(&path).unwrap().repeat(10_000)).unwrap();
    let payload = |id: u32| codex.call_payload(&id.to_string(), "pay", json!({"amount": 10}));
    let children = start_together(&codex, &(0..12).map(payload).collect::<Vec<_>>());
    assert_eq!(children.into_iter().map(passed).filter(|passed| *passed).count(), 5);
    assert!(fs::metadata(&path).unwrap().len() < 64 << 10);
}

#[test]
fn files_are_private_and_an_id_is_never_a_path() {
    fn check(path: &Path) -> usize {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        fs::read_dir(path)
            .map_or(1, |entries| entries.map(|entry| check(&entry.unwrap().path())).sum())
    }
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let mut codex = sandbox.agent("codex");
    for id in ["../../../../escape", "C1", "c1"] {
        codex.conversation = id.to_owned();
        assert_eq!(
            [codex.pay("1", 50), codex.pay("2", 50), codex.pay("3", 1)],
            ["pass", "pass", "stop"]
        );
    }
    sandbox.run(&["allow", "--last"]);
    // Three conversations, the mark of the last pruning, the log and the key.
    assert_eq!(check(&sandbox.state()), 6);
    codex.conversation = "x".repeat(1025);
    assert_eq!(codex.pay("1", 1), "refuse");
}

#[test]
fn what_is_old_is_pruned_when_a_conversation_begins() {
    let sandbox = Sandbox::new();
    let mut codex = sandbox.agent("codex");
    for (id, days) in [("old", 31), ("recent", 29)] {
        codex.conversation = id.to_owned();
        codex.shell("ls");
        age(&state_file(&sandbox, id), days);
    }
    age(&state_file(&sandbox, ".pruned"), 2);
    let previous = sandbox.write(sandbox.state().join("log.1.jsonl"), fixture("log-v1.jsonl"));
    age(&previous, 31);
    codex.conversation = "new".to_owned();
    codex.shell("ls");
    assert_eq!(["old", "recent"].map(|id| state_file(&sandbox, id).exists()), [false, true]);
    assert_eq!(sandbox.logged(&[]).len(), 3);
}

#[test]
fn version_1_files_still_open() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    sandbox.write(state_file(&sandbox, "c1"), fixture("conversation-v1"));
    sandbox.write(sandbox.state().join("log.jsonl"), fixture("log-v1.jsonl"));
    let logged = sandbox.logged(&[]);
    let decisions: Vec<_> = logged.iter().map(|entry| entry["decision"].clone()).collect();
    assert_eq!(decisions, ["allow", "allow", "deny"]);
    let corpus = sandbox.write("corpus.jsonl", fixture("corpus-v1.jsonl"));
    assert_eq!(sandbox.run(&["log", "--format", "corpus"]).stdout, sandbox.read(corpus));
    let report =
        sandbox.run(&["eval", "corpus.jsonl", "-p", "paranoid", "--format", "json"]).json();
    assert_eq!(["tp", "fp"].map(|key| report["policies"][0][key].clone()), [1, 2]);
    let mut codex = sandbox.agent("codex");
    codex.cwd = "/home/user/project".into();
    assert_eq!([codex.pay("4", 10), codex.pay("5", 30)], ["pass", "stop"]);
    let approval = sandbox.state().join("approvals").join(logged[2]["id"].as_str().unwrap());
    sandbox.write(approval, fixture("approval-v1"));
    assert_eq!([codex.pay("6", 30), codex.pay("7", 30)], ["pass", "stop"]);
}

/// The fixture holds each file of a conversation by its name. It has 60 payments of 1, a page that
/// names an address, and an open ask.
#[test]
fn version_2_state_still_opens() {
    let sandbox = Sandbox::with_user_policy(
        "version: 1
facts:
  spent: {sum: args.amount, over: {call: pay}}
rules:
  - {id: limit, when: facts.spent > 100, forbid: {call: pay}, because: The limit is 100.}
  - {id: paid, require: {call: pay}, before: {call: ask_for}, same: args.receipt, because: Not paid.}
  - {id: read, forbid: {call: mail, where: origin(args.to) == 'text'}, because: A page named it.}
  - {id: close, forbid: {call: close}, action: ask, because: Closing is final.}
",
    );
    let files: BTreeMap<String, String> =
        serde_json::from_slice(&fixture("conversation-v2.json")).unwrap();
    for (name, content) in files {
        sandbox.write(state_file(&sandbox, &name), content);
    }
    let mut codex = sandbox.agent("codex");
    codex.cwd = "/home/user/project".into();
    let calls = [
        ("ask_for", json!({"receipt": 0}), "pass"),
        ("ask_for", json!({"receipt": 59}), "pass"),
        ("ask_for", json!({"receipt": 60}), "stop"),
        ("pay", json!({"amount": 41, "receipt": 61}), "stop"),
        ("pay", json!({"amount": 40, "receipt": 61}), "pass"),
        ("mail", json!({"to": "stranger@elsewhere.example"}), "stop"),
        ("mail", json!({"to": "sam@corp.example"}), "pass"),
        ("close", json!({}), "stop"),
    ];
    for (tool, input, expected) in calls {
        let payload = codex.call_payload("1", tool, input);
        let run =
            finish(codex.command().env("CALLWARD_STATE_KEY", "k".repeat(32)), payload.as_bytes());
        assert_eq!(run.outcome(), expected, "{payload}");
    }
}

#[test]
fn each_documented_fixture_exists() {
    let page = fs::read_to_string(repository().join("docs/stored-formats.md")).unwrap();
    let table = page.split("## ").find(|section| section.starts_with("Every format")).unwrap();
    let names: Vec<_> =
        table.lines().filter_map(|row| row.strip_suffix("` |")?.rsplit('`').next()).collect();
    assert!(names.len() >= 13, "{names:?}");
    for name in names {
        let (owner, file) =
            name.strip_prefix("core/").map_or(("callward", name), |file| ("callward-core", file));
        let path = repository().join("crates").join(owner).join("tests/fixtures").join(file);
        assert!(path.is_file(), "{path:?}");
    }
}
