//! Trust covers what a project's policy says, in all the project's worktrees.

use std::fs;
use std::path::PathBuf;

use crate::sandbox::{Sandbox, finish};

const LOOSE: &str = "version: 1\nextends: balanced\nactions: {read-secret: warn}\n";
const READ: &str = "cat .env";

fn trusted(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git(&["init", "-q"]);
    for (name, text) in files {
        sandbox.write(name, text);
    }
    assert_eq!(sandbox.run(&["trust"]).status, 0);
    sandbox
}

fn record(sandbox: &Sandbox) -> PathBuf {
    let folder = sandbox.home().join(".config/callward/trusted");
    fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
}

#[test]
fn a_changed_policy_only_tightens_and_says_so_until_it_is_trusted_again() {
    for changed in ["callward.yaml", "ops/base.yaml"] {
        let own = "version: 1\nextends: ops/base.yaml\n";
        let sandbox = trusted(&[("callward.yaml", own), ("ops/base.yaml", LOOSE)]);
        assert_eq!(sandbox.run(&["check", READ]).status, 0);
        sandbox.write(changed, "version: 1\n");
        let run = sandbox.run(&["check", READ]);
        assert!(run.status == 1 && run.stderr.contains("has changed since"), "{run:?}");
        assert!(sandbox.run(&["doctor"]).stdout.contains("has changed since"));
        assert_eq!(sandbox.agent("codex").shell(READ).outcome(), "stop");
        sandbox.run(&["trust"]);
        assert_eq!(sandbox.run(&["check", READ]).status, 0);
    }
}

#[test]
fn trust_holds_in_a_worktree_but_not_in_a_folder_that_claims_to_be_one() {
    let sandbox = trusted(&[("callward.yaml", LOOSE)]);
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "first"]);
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    sandbox.write("../copy/callward.yaml", LOOSE);
    sandbox.write("../copy/.git", sandbox.read("../tree/.git"));
    let status = |folder: &str| {
        finish(sandbox.command(&["check", READ]).current_dir(sandbox.home().join(folder)), b"")
            .status
    };
    assert_eq!(["tree", "copy"].map(status), [0, 1]);
    sandbox.write("../tree/callward.yaml", format!("{LOOSE}# edited\n"));
    assert_eq!(["project", "tree"].map(status), [0, 1]);
    sandbox.run(&["trust", "../tree"]);
    assert_eq!(["project", "tree"].map(status), [0, 0]);
    sandbox.run(&["trust", "--revoke"]);
    assert_eq!(["project", "tree"].map(status), [1, 1]);
}

#[test]
fn allow_always_keeps_the_trust() {
    let sandbox = trusted(&[("callward.yaml", LOOSE), (".gitignore", "callward.yaml\n")]);
    let codex = sandbox.agent("codex");
    assert_eq!(codex.shell("git push --force origin wip").outcome(), "stop");
    assert_eq!(sandbox.run(&["allow", "--last", "--always"]).status, 0);
    assert!(sandbox.read("callward.yaml").contains("origin wip"));
    assert_eq!(
        ["git push --force origin wip", READ].map(|it| codex.shell(it).outcome()),
        ["pass"; 2]
    );
}

#[test]
fn a_version_1_record_is_pinned_to_what_it_first_finds() {
    let sandbox = trusted(&[("callward.yaml", "version: 1\nextends: balanced\n")]);
    fs::write(record(&sandbox), include_str!("../fixtures/store/trust-v1.json")).unwrap();
    sandbox.write("callward.yaml", LOOSE);
    assert_eq!(sandbox.run(&["check", READ]).status, 0);
    sandbox.write("callward.yaml", "version: 1\n");
    assert_eq!(sandbox.run(&["check", READ]).status, 1);
}

#[test]
fn a_version_2_record_still_covers_its_policy() {
    let sandbox = trusted(&[("callward.yaml", "version: 1\nextends: balanced\n")]);
    fs::write(record(&sandbox), include_str!("../fixtures/store/trust-v2.json")).unwrap();
    sandbox.write("callward.yaml", LOOSE);
    assert_eq!(sandbox.run(&["check", READ]).status, 0);
}

#[test]
fn a_policy_may_end_in_yml() {
    let sandbox = Sandbox::new();
    sandbox
        .write("callward.yml", "version: 1\nrules: [{id: r, forbid: {call: Bash}, because: x}]\n");
    assert_eq!(sandbox.run(&["check", "ls"]).status, 1);
    sandbox.write("callward.yaml", "version: 1\n");
    let run = sandbox.run(&["check", "ls"]);
    assert!(run.status == 0 && run.stderr.contains("callward.yml is not read"), "{run:?}");
}

#[test]
fn trusting_names_the_rules_that_it_takes_away() {
    let said = |policy| {
        let sandbox = Sandbox::new();
        sandbox.write("callward.yaml", policy);
        sandbox.run(&["trust"]).stdout
    };
    let alone = said("version: 1");
    assert!(alone.contains("no longer in force: ") && alone.contains("read-secret"), "{alone}");
    assert!(!said(LOOSE).contains("no longer"));
}
