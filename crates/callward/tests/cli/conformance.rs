//! Every front decides as one monitor in memory does, on seeded random policies and conversations.
//!
//! `CONFORMANCE_ROUNDS=20` tries twenty times as many cases.

mod cases;
mod expected;
mod hooks;
mod in_process;
mod programs;

use std::{env, fs};

use serde_json::json;

use self::cases::Case;
use self::expected::{Abilities, Expected};
use crate::sandbox::repository;

/// `count` cases a round, from the seed `first` on.
fn cases(first: u64, count: u64) -> impl Iterator<Item = Case> {
    let rounds = env::var("CONFORMANCE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (first..first + count * rounds).map(Case::new)
}

#[test]
fn the_cases_stop_every_kind_of_event() {
    let mut stopped = std::collections::BTreeSet::new();
    for case in cases(0, 300) {
        let steps = Expected::of(&case, Abilities::ALL).steps;
        stopped.extend(steps.iter().map(|step| (step.event.name(), step.outcome)));
    }
    assert_eq!(stopped.len(), 5 * 3, "{stopped:?}");
}

/// The bindings' tests replay this file. It leaves out the packs, whose decisions improve.
#[test]
fn the_cases_on_file_are_current() {
    let own = (0..).map(Case::new).filter(|case| case.document["extends"].is_null());
    let lines = own.take(40).map(|case| {
        let Expected { steps, verdict } = Expected::of(&case, Abilities::ALL);
        let steps = steps.iter().map(|step| {
            let (rules, approve) = (&step.rules, step.is_approved);
            json!({"event": step.event, "decision": step.outcome, "rules": rules, "approve": approve})
        });
        let line = json!({
            "seed": case.seed,
            "policy": case.document,
            "state": case.state,
            "steps": steps.collect::<Vec<_>>(),
            "verdict": verdict,
        });
        format!("{line}\n")
    });
    let lines: String = lines.collect();
    let file = repository().join("crates/callward/tests/fixtures/conformance/cases.jsonl");
    if env::var_os("UPDATE_CASES").is_some() {
        fs::write(&file, &lines).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == lines, "run this test with UPDATE_CASES=1");
}
