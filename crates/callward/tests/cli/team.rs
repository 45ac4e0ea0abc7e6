//! The `team` pack, the patterns that it is written in, and the starters.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const TESTS: &str = "settings: {test_commands: [make check, npm test, ./scripts/test.sh]}";

#[test]
fn each_rule_stops_its_commands_and_passes_their_twins() {
    let (sandbox, mut wrong) = (Sandbox::new(), Vec::new());
    for section in include_str!("../fixtures/team/commands.txt").split("\n[").skip(1) {
        let (rule, lines) = section.split_once("]\n").unwrap();
        let settings = if rule == "tests-first" { TESTS } else { "" };
        sandbox.write("team.yaml", format!("version: 1\nextends: team\n{settings}"));
        let cases: Vec<_> = lines.lines().filter_map(|line| line.split_once(' ')).collect();
        let call = |(_, command): &(_, &str)| json!({"command": command, "cwd": "/srv/prod-tools"});
        let calls: String = cases.iter().map(|case| format!("{}\n", call(case))).collect();
        let run =
            sandbox.pipe(&["check", "-p", "team.yaml", "--calls", "-", "--format", "json"], calls);
        assert_eq!(run.lines().len(), cases.len(), "{run:?}");
        for ((want, command), answer) in cases.iter().zip(run.lines()) {
            if answer["rules"] != if *want == "stop" { json!([rule]) } else { json!([]) } {
                wrong.push(format!("{want} {command}: {}", answer["rules"]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A repository on `main` with a committed migration, under the team's policy.
fn repository(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "../.config/callward/callward.yaml",
        format!("version: 1\nextends: team\n{settings}"),
    );
    sandbox.write(
        "package.json",
        r#"{"scripts": {"lint": "eslint"}, "dependencies": {"react": "^19"}}"#,
    );
    sandbox.write("requirements.txt", "# like httpx\nPyYAML>=6\n");
    sandbox.write("db/migrations/001.sql", "create table a ();");
    sandbox.git(&["init", "-qb", "main"]);
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", "Start"]);
    sandbox
}

#[track_caller]
fn judge(sandbox: &Sandbox, stopped: &[&str], passed: &[&str]) {
    for (commands, status) in [(stopped, 1), (passed, 0)] {
        for command in commands {
            let run = sandbox.run(&["check", command]);
            assert_eq!(run.status, status, "{command}: {run:?}");
        }
    }
}

#[test]
fn the_branch_of_a_push_comes_from_the_repository() {
    let sandbox = repository("");
    sandbox.git(&["config", "alias.up", "push -q"]);
    sandbox.git(&["worktree", "add", "-qb", "fix", "../fix"]);
    judge(&sandbox, &["git push", "cd db && git push origin @", "git up"], &["git -C ../fix push"]);
    sandbox.git(&["switch", "-qc", "topic", "--track", "main"]);
    judge(
        &sandbox,
        &["git switch - && git push", "git -c push.default=upstream push"],
        &["git push", "git up"],
    );
    sandbox.git(&["config", "remote.origin.push", "HEAD:main"]);
    judge(&sandbox, &["git push origin"], &["git push other"]);
}

#[test]
fn a_context_comes_from_the_tools_own_file_unless_the_call_names_another() {
    let sandbox = repository("");
    let contexts = "contexts:\n- context:\n    namespace: prod\n  name: shared\n- context:\n    cluster: a\n  name: dev\n";
    sandbox.write("../.kube/config", format!("{contexts}current-context: shared\n"));
    sandbox.write("infra/.terraform/environment", "production");
    sandbox
        .write("../.config/gcloud/configurations/config_default", "[core]\nproject = shop-prod\n");
    sandbox.write(
        "../.azure/azureProfile.json",
        r#"{"subscriptions": [{"name": "Prod", "isDefault": true}]}"#,
    );
    sandbox.write("../.docker/config.json", r#"{"currentContext": "prod"}"#);
    let stopped = [
        "helm upgrade a b",
        "terraform -chdir=infra apply",
        "gcloud app deploy",
        "az vm stop",
        "docker stop a",
    ];
    let passed = [
        "helm upgrade a b -n dev",
        "kubectl --context dev apply -f a",
        "terraform apply",
        "cd infra && terraform workspace select dev && terraform apply",
        "gcloud app deploy --project dev",
        "az account set -s dev && az vm stop",
        "docker ps",
    ];
    judge(&sandbox, &stopped, &passed);
    let inherited =
        sandbox.command(&["check", "aws s3 mb s3://a"]).env("AWS_PROFILE", "prod").output();
    assert_eq!(inherited.unwrap().status.code(), Some(1));
}

#[test]
fn what_the_repository_holds_decides_on_packages_and_migrations() {
    let sandbox = repository("");
    sandbox.write("db/migrations/002.sql", "");
    sandbox.write("db/migrations/003.sql", "");
    sandbox.git(&["add", "db/migrations/003.sql"]);
    judge(
        &sandbox,
        &["npm i eslint", "pip install httpx"],
        &["npm i react@19", "pip install pyyaml"],
    );
    let stopped = [
        "echo x >> db/migrations/001.sql",
        "git mv db/migrations/001.sql a",
        "rm -r db/migrations",
        "rm db/migrations/*.sql",
    ];
    let passed = [
        "echo x > db/migrations/002.sql",
        "rm db/migrations/003.sql",
        "mkdir -p db/migrations",
        "cp a.sql db/migrations/",
    ];
    judge(&sandbox, &stopped, &passed);
}

#[test]
fn a_commit_needs_a_passing_run_since_the_last_edit() {
    let edit = ("sed -i s/a/b/ a.c", false);
    for (earlier, is_stopped) in [
        (&[edit, ("make check", false), ("git status", false), ("grep a b", true)][..], false),
        (&[("sed -i s/a/b/ a.c && make check", false), ("make check | tail", false)], false),
        (&[edit, ("make check", true)], true),
        (&[edit, ("make check | tail", false)], true),
        (&[("make check; echo done", false)], true),
        (&[("make check", false), edit], true),
        (&[("make check", false), ("sed -i s/a/b/ a.c && make check", true)], true),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("team.yaml", format!("version: 1\nextends: team\n{TESTS}"));
        let events =
            earlier.iter().chain([&("git commit -am x", false)]).flat_map(|(command, error)| {
                let call =
                    json!({"type": "tool_call", "tool": "Bash", "arguments": {"command": command}});
                [call, json!({"type": "tool_result", "error": error})]
            });
        let log = json!({"events": Value::from_iter(events)}).to_string();
        let run = sandbox.pipe(&["audit", "-p", "team.yaml", "-"], log);
        assert_eq!(run.status, i32::from(is_stopped), "{earlier:?}: {run:?}");
    }
}

#[test]
fn a_run_that_says_it_failed_is_no_pass_though_no_error_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("team.yaml", format!("version: 1\nextends: team\n{TESTS}"));
    let call =
        |command| json!({"type": "tool_call", "tool": "Bash", "arguments": {"command": command}});
    for (output, status) in [("9 passed; 0 failed", 0), ("2 failed, 7 passed", 1)] {
        let result = json!({"type": "tool_result", "result": output});
        let log = json!({"events": [call("make check"), result, call("git commit")]}).to_string();
        assert_eq!(
            sandbox.pipe(&["audit", "-p", "team.yaml", "-"], log).status,
            status,
            "{output}"
        );
    }
}

#[test]
fn a_command_that_could_never_match_is_an_error_or_a_warning() {
    let sandbox = Sandbox::new();
    for (pattern, status, expected) in [
        ("{command: make && make test}", 2, "`&&` is shell syntax"),
        ("{command: --no-verify}", 2, "starts with its program"),
        ("{done: Bash, command: ls}", 2, "`command` goes with"),
        ("{command: git psuh}", 0, "did you mean `push`?"),
        ("{call: git push}", 0, "{command: git push}"),
        (
            "{effect: run, where: 'effect.target == \"bazel run all\"'}",
            0,
            "{command: bazel run all}",
        ),
        (
            "[{command: git psuedo-merge}, {effect: run, where: 'effect.target == \"git push\"'}]",
            0,
            "",
        ),
    ] {
        sandbox.write(
            "a.yaml",
            format!("version: 1\nrules:\n  - {{id: a, because: b, forbid: {pattern}}}"),
        );
        let run = sandbox.run(&["test", "-p", "a.yaml"]);
        let is_right =
            run.stderr.contains(expected) && run.stderr.is_empty() == expected.is_empty();
        assert!(run.status == status && is_right, "{pattern}: {run:?}");
    }
}

#[test]
fn a_commands_parts_are_shown_only_to_a_policy_that_reads_them_and_without_secrets() {
    let run_effect = |pack, command| {
        let run =
            Sandbox::new().run(&["check", "-p", pack, "--explain", "--format", "json", command]);
        run.json()["effects"][0].clone()
    };
    let effect = run_effect("team", "npm i -D zod");
    assert_eq!(effect["words"], json!(["npm", "install", "zod"]));
    assert_eq!(effect["options"], json!({"-D": true, "--save-dev": true}));
    assert_eq!(run_effect("balanced", "npm i -D zod").get("words"), None);
    let command = format!("cargo login --token ghp_{}", "a1B2c3D4e5F6".repeat(3));
    assert!(!run_effect("team", &command).to_string().contains("a1B2"));
}

#[test]
fn every_starter_passes_its_own_examples_with_its_rules_switched_on() {
    for flags in [&["init"][..], &["init", "--team"], &["init", "--support"]] {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.run(flags).status, 0);
        let starter = sandbox.read("callward.yaml");
        assert!(starter.starts_with("# yaml-language-server: $schema=./callward.schema.json\n"));
        assert!(sandbox.read("callward.schema.json").contains("\"unless_passed\""));
        let switched_on = starter.replace("  # - ", "  - ").replace("  #   ", "    ");
        for text in [starter, switched_on] {
            sandbox.write("on.yaml", text);
            let run = sandbox.run(&["test", "-p", "on.yaml"]);
            assert!(run.status == 0 && run.stderr.is_empty(), "{flags:?}: {run:?}");
        }
    }
}

#[test]
fn a_restricted_action_must_be_logged_once_its_tool_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.yaml",
        "version: 1\nextends: adaptation\nsettings: {restricted_tools: [reset_*]}",
    );
    let status = |policy, tools: &[&str]| {
        let events = tools.iter().map(|tool| json!({"type": "tool_call", "tool": tool}));
        let log = json!({"events": Value::from_iter(events)}).to_string();
        sandbox.pipe(&["audit", "-p", policy, "-"], log).status
    };
    assert_eq!(status("a.yaml", &["log_action", "reset_pin"]), 1);
    assert_eq!(status("a.yaml", &["reset_pin", "log_action"]), 0);
    assert_eq!(status("adaptation", &["reset_pin"]), 0);
}
