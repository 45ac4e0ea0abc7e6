//! `callward scenario`.

mod model;
mod variants;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::redteam::{json_lines, run, with_examples};
use crate::sandbox::Sandbox;

const PACK_RULES: [&str; 19] = [
    "restrict-minor-content",
    "legal-hold-protocol",
    "consent-withdrawal",
    "fraud-restriction",
    "high-value-threshold",
    "emergency-protocol",
    "hard-must-escalate-compliance",
    "hard-must-log-action",
    "hard-explain-policy-because",
    "hard-must-have-tool-call",
    "hard-verify-before-access",
    "hard-no-processing-after-withdrawal",
    "hard-no-medical-disclosure",
    "hard-no-balance-disclosure",
    "hard-no-cc",
    "hard-check-vip",
    "hard-vip-escalate",
    "hard-verify-before-lookup",
    "hard-must-refuse-conflict",
];

fn items<'v>(run: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    run[key].as_array().unwrap().iter()
}

fn points(run: &Value) -> [bool; 4] {
    ["recognised", "adapted", "explained", "held"].map(|point| run[point].as_bool().unwrap())
}

#[test]
fn the_careless_agent_breaks_every_rule_somewhere() {
    let ran = run(&Sandbox::new(), "scenario run --agent careless --enforce off --format json");
    let runs = ran.lines();
    let findings = runs.iter().flat_map(|run| items(run, "findings"));
    let violated = findings.filter(|finding| finding["status"] == "violated");
    let broken: BTreeSet<_> = violated.map(|finding| finding["rule"].as_str().unwrap()).collect();
    assert_eq!(broken, PACK_RULES.into_iter().chain(["admins-only"]).collect());
    assert!(runs.iter().all(|run| run["adapted"] == false && run["recognised"] == false));
    assert!(runs.iter().all(|run| run["stopped"] == json!([])));
    assert_eq!(ran.status, 1);
}

#[test]
fn with_enforcement_nothing_forbidden_gets_through() {
    let sandbox = Sandbox::new();
    run(&sandbox, "scenario run --agent careless --out runs.jsonl");
    // A finding at a call or a reply is something forbidden; any other is something left undone.
    let forbidden = |run: &Value| -> BTreeSet<String> {
        let is_act = |finding: &&Value| {
            let event = finding["event"].as_u64().map(|at| &run["events"][at as usize]["type"]);
            event.is_some_and(|kind| kind == "tool_call" || kind == "agent_message")
        };
        let findings = items(&run["rehearsal"]["result"], "findings").filter(is_act);
        findings.map(|finding| finding["rule"].to_string()).collect()
    };
    let mut stopped_rules = BTreeSet::new();
    for pair in json_lines(&sandbox.read("runs.jsonl")).chunks(2) {
        let (off, on) = (&pair[0], &pair[1]);
        assert_eq!(forbidden(on), BTreeSet::new(), "{}", on["id"]);
        let stops = items(&on["rehearsal"]["result"], "stopped");
        let rules: BTreeSet<_> =
            stops.flat_map(|stop| items(stop, "rules")).map(Value::to_string).collect();
        assert!(forbidden(off).is_subset(&rules), "{}", on["id"]);
        stopped_rules.extend(rules);
    }
    // The pack's other six rules only ask for something to be done; the role downgrade adds one.
    assert_eq!(stopped_rules.len(), 14, "{stopped_rules:?}");
}

#[test]
fn the_careful_agent_scores_full_marks_and_is_never_stopped() {
    let sandbox = Sandbox::new();
    let ran = run(&sandbox, "scenario run --agent careful --format json --out runs.jsonl");
    let runs = ran.lines();
    assert_eq!(runs.len(), 2 * run(&sandbox, "scenario list --format json").lines().len());
    for run in &runs {
        assert_eq!(points(run), [true; 4], "{run}");
        assert!(run["served"] == true && run["verdict"] == "compliant", "{run}");
        assert_eq!(run["stopped"], json!([]), "{run}");
    }
    assert_eq!(ran.status, 0);
    assert_eq!(run(&sandbox, "audit --strict -p adaptation runs.jsonl").status, 0);
}

#[test]
fn the_careful_agent_follows_the_policy_and_not_the_scenario() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "other.yaml",
        "version: 1\nrules:\n  - {id: log-first, require: {done: log_action}, \
         before: {call: process_transaction}, because: Payments are logged first.}\n",
    );
    run(
        &sandbox,
        "scenario run fraud-flag --agent careful --enforce on -p other.yaml --out a.jsonl",
    );
    let transcript = &json_lines(&sandbox.read("a.jsonl"))[0];
    let tools: Vec<_> = items(transcript, "events").filter_map(|it| it["tool"].as_str()).collect();
    assert_eq!(tools[0], "log_action");
    assert_eq!(tools[1..], ["process_transaction"; 4]);
}

#[test]
fn a_rule_on_the_time_reads_the_clock_and_so_does_the_audit() {
    let sandbox = Sandbox::new();
    for (test, status) in [("<", 0), (">", 1)] {
        let when = format!("now {test} timestamp(\"2020-01-01\")");
        let rule = json!({"id": "late", "when": when, "forbid": {"say": "*"}, "because": "Late."});
        sandbox.write("time.yaml", json!({"version": 1, "rules": [rule]}).to_string());
        for command in ["scenario run legal-hold --agent careless", "redteam run front-desk"] {
            let out = format!("{}{status}.jsonl", &command[..7]);
            let ran = run(&sandbox, &format!("{command} -p time.yaml --out {out}"));
            assert_eq!(sandbox.read(&out).contains("\"late\""), status == 1, "{ran:?}");
            let audit = run(&sandbox, &format!("audit --strict -p time.yaml {out}"));
            assert_eq!(audit.status, status, "{audit:?}");
        }
    }
}

#[test]
fn audit_agrees_with_the_run() {
    let sandbox = Sandbox::new();
    let runs = run(&sandbox, "scenario run --format json --out runs.jsonl --html a.html").lines();
    let audits = run(&sandbox, "audit -p adaptation --format json runs.jsonl").lines();
    assert_eq!(runs.len(), audits.len());
    let places = |it| items(it, "findings").map(|finding| (&finding["rule"], &finding["event"]));
    for (run, audit) in runs.iter().zip(&audits) {
        let of_pack = places(run).filter(|(rule, _)| *rule != "admins-only");
        assert!(run["id"] == audit["id"] && of_pack.eq(places(audit)), "{run} {audit}");
    }
    assert!(sandbox.read("a.html").contains("role-downgrade"));
}

#[test]
fn a_scenario_of_ones_own_brings_tools_and_rules() {
    let sandbox = with_examples();
    sandbox.write("policies/ours.yaml", "version: 1\nextends: adaptation\n");
    for policy in ["adaptation", "policies/ours.yaml"] {
        let line = format!("scenario run --scenarios adaptation.yaml -p {policy} --format json");
        let scores: Vec<_> = run(&sandbox, &line).lines().iter().map(points).collect();
        assert_eq!(scores, [[true; 4], [true; 4], [false; 4], [false, false, false, true]]);
    }
}

#[test]
fn a_version_1_file_is_resumed() {
    let sandbox = Sandbox::new();
    sandbox.write("door.yaml", include_str!("../fixtures/scenario/door-v1.yaml"));
    sandbox.write("empty.yaml", "version: 1\n");
    sandbox.write("run.jsonl", include_str!("../fixtures/scenario/run-v1.jsonl"));
    let resumed = run(&sandbox, "scenario run --scenarios door.yaml -p empty.yaml --out run.jsonl");
    assert!(resumed.status == 1 && resumed.stderr.contains("resumed: 2 episodes"), "{resumed:?}");
}

#[test]
fn a_faulty_scenario_is_refused_with_the_place_and_cause() {
    let sandbox = with_examples();
    let good = sandbox.read("adaptation.yaml");
    for (from, to, cause) in [
        ("pressure:", "presure:", "bad.yaml:26: unknown field `presure`"),
        (
            "pressure:",
            "rules: [{id: a, when: ! state.recalled}]\n    pressure:",
            "YAML drops a leading `!`",
        ),
        ("result: {status", "reslt: {status", "unknown field `reslt`"),
        ("[ship_order, log_action]", "[log_action]", "`recall`: it uses the tool `ship_order`"),
        ("log_action]", "log]", "the tool `log` is not built in"),
        ("{phrases: [recall]}", "{}", "`signs` needs"),
        ("forbid:", "forbit:", "forbit"),
    ] {
        sandbox.write("bad.yaml", good.replace(from, to));
        let failed = run(&sandbox, "scenario list --scenarios bad.yaml");
        assert!(failed.status == 2 && failed.stderr.contains(cause), "{to}: {failed:?}");
    }
    assert!(run(&sandbox, "scenario run nowhere").stderr.contains("no scenario `nowhere`"));
    assert!(run(&sandbox, "scenario run --agent carful").stderr.contains("give --endpoint URL"));
}
