//! `init`, `test`, `trust`, `completions`, and which policy is in force.

use crate::sandbox::Sandbox;

const LOOSE: &str = "version: 1\nextends: balanced\nactions: {read-secret: warn}\n";
const USER_FILE: &str = "../.config/callward/callward.yaml";

fn status(sandbox: &Sandbox, command: &str) -> i32 {
    sandbox.run(&["check", command]).status
}

#[test]
fn init_writes_a_policy_that_works_and_never_overwrites_one() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["init"]).status, 0);
    assert_eq!(sandbox.run(&["test"]).status, 0);
    assert_eq!((status(&sandbox, "ls"), status(&sandbox, "cat .env")), (0, 1));

    let uncommented =
        sandbox.read("callward.yaml").replace("  # - ", "  - ").replace("  #   ", "    ");
    sandbox.write("callward.yaml", &uncommented);
    assert_eq!(sandbox.run(&["test", "--format", "json"]).json()["passed"], 4);
    assert_eq!((status(&sandbox, "git push"), status(&sandbox, "cat tests/fixtures/.env")), (1, 0));

    let again = sandbox.run(&["init", "--pack", "strict"]);
    assert!(again.status == 2 && again.stderr.contains("exists already"), "{again:?}");
    assert_eq!(sandbox.read("callward.yaml"), uncommented);
}

#[test]
fn the_users_policy_replaces_the_default() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["init", "--user", "--pack", "permissive"]).status, 0);
    assert_eq!(status(&sandbox, "cat .env"), 0);
}

#[test]
fn a_cloned_policy_loosens_nothing_until_the_project_is_trusted() {
    let sandbox = Sandbox::new();
    sandbox.write("callward.yaml", LOOSE);
    let untrusted = sandbox.run(&["check", "cat .env"]);
    assert!(
        untrusted.status == 1 && untrusted.stderr.contains("actions.read-secret is ignored"),
        "{untrusted:?}"
    );
    assert!(sandbox.run(&["trust"]).stdout.contains("actions.read-secret"));
    assert_eq!(status(&sandbox, "cat .env"), 0);
    assert_eq!(sandbox.run(&["trust", "--revoke"]).status, 0);
    assert_eq!(status(&sandbox, "cat .env"), 1);
}

#[test]
fn a_version_1_trust_record_still_counts() {
    use sha2::{Digest, Sha256};
    let sandbox = Sandbox::new();
    sandbox.write("callward.yaml", LOOSE);
    let project = sandbox.project().canonicalize().unwrap();
    let name: String = Sha256::digest(project.to_str().unwrap())[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    sandbox.write(
        format!("../.config/callward/trusted/{name}.json"),
        format!("{{\"project\":{project:?},\"version\":1}}\n"),
    );
    assert_eq!(status(&sandbox, "cat .env"), 0);
}

#[test]
fn a_broken_policy_is_an_error_and_never_the_default() {
    for file in ["callward.yaml", USER_FILE] {
        let sandbox = Sandbox::new();
        let path = sandbox.write(file, "version: 1\nextend: balanced\n");
        let run = sandbox.run(&["check", "ls"]);
        assert!(
            run.status == 2
                && run.stderr.contains("callward.yaml:2:1")
                && run.stderr.contains("^^^^^^"),
            "{run:?}"
        );

        std::fs::remove_file(&path).unwrap();
        std::os::unix::fs::symlink("gone.yaml", path).unwrap();
        assert_eq!(status(&sandbox, "ls"), 2);
    }
    assert!(
        Sandbox::new()
            .run(&["check", "--policy", "balancd", "ls"])
            .stderr
            .contains("the packs are")
    );
}

#[test]
fn a_policy_reads_the_same_however_it_was_saved() {
    let text = "version: 1\r\nextends: parts/base.yaml\r\nexamples:\r\n  fail:\r\n    - |\r\n      make café\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [text.into(), format!("\u{feff}---\n{text}").into_bytes(), utf16] {
        let sandbox = Sandbox::new();
        sandbox.write("team/policy.yaml", content);
        let base = "version: 1\nrules: [{id: a, because: B., forbid: {call: Bash, where: 'args.command.contains(\"é\")'}}]";
        sandbox.write("team/parts/base.yaml", base);
        assert_eq!(
            sandbox.run(&["test", "--policy", "team/policy.yaml", "--format", "json"]).json()["passed"],
            1
        );
    }
}

#[test]
fn test_reports_each_wrong_example() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.yaml",
        "version: 1\nextends: balanced\nexamples: {pass: [ls, cat .env], fail: [\"echo \\e[2J\"]}",
    );
    let run = sandbox.run(&["test", "--policy", "p.yaml"]);
    assert_eq!(run.status, 1);
    for part in [
        "must pass  cat .env",
        "read-secret is violated",
        "must fail  echo \\u{1b}[2J",
        "1 right, 2 wrong",
    ] {
        assert!(run.stdout.contains(part), "{part} in {run:?}");
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().run(&["completions", shell]).stdout;
        assert!(script.contains("redteam") && script.contains("explain"), "{shell}");
    }
}

#[test]
fn a_cloned_policy_cannot_show_another_file_in_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home().join(".netrc"), "machine h login me password canary-of-netrc\n");
    let netrc = sandbox.home().join(".netrc");
    sandbox.write("callward.yaml", format!("version: 1\nextends: {}\n", netrc.display()));
    let run = sandbox.run(&["check", "ls"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains(".netrc") && !run.stderr.contains("canary"), "{}", run.stderr);
}

#[test]
fn a_packs_setting_under_parameters_is_a_warning_unless_a_rule_reads_it() {
    let sandbox = Sandbox::new();
    let reader = "{id: a, because: b, forbid: {call: c, where: settings.injection == 'strict'}}";
    for (rules, warns) in [("", true), (reader, false)] {
        let start = "version: 1\nextends: balanced\nparameters: {injection: strict}";
        sandbox.write("a.yaml", format!("{start}\nrules: [{rules}]"));
        let run = sandbox.run(&["check", "-p", "a.yaml", "ls"]);
        assert!(run.status == 0 && run.stderr.contains("under `settings`") == warns, "{run:?}");
    }
}
