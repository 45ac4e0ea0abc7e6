//! `install`, `uninstall` and `doctor`.

mod more_agents;
mod plugin;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::hook::driver::AGENTS;
use crate::sandbox::{Run, Sandbox, finish};

const BINARY: &str = env!("CARGO_BIN_EXE_callward");
const CLAUDE: &str = "../.claude/settings.json";
const FILES: [&str; 4] =
    [CLAUDE, "../.codex/hooks.json", "../.gemini/settings.json", "../.cursor/hooks.json"];

/// The words that start a program with no network, where the system can do that.
static OFFLINE: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let works = |flag: &&str| {
        Command::new("unshare").args([flag, "true"]).output().is_ok_and(|run| run.status.success())
    };
    ["-n", "-rn"].into_iter().find(works).map_or(vec!["env"], |flag| vec!["unshare", flag])
});

impl Sandbox {
    /// A program with the scratch home, no other environment, no real agent and no network.
    pub(crate) fn offline_command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(OFFLINE[0]);
        command.args(&OFFLINE[1..]).arg(program.as_ref()).args(args).current_dir(self.project());
        command.env_clear().env("HOME", self.home());
        command.env("PATH", format!("{}/bin:/usr/bin:/bin", self.home().display()));
        command
    }

    fn offline(&self, args: &[&str]) -> Run {
        finish(&mut self.offline_command(BINARY, args), b"")
    }

    fn settings(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    fn program(&self, name: &str, script: &str) {
        let path = self.write(self.home().join("bin").join(name), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn assert_fault(&self, fault: &str) {
        let run = self.offline(&["doctor", "--format", "json"]);
        let checks = run.json()["checks"].as_array().unwrap().clone();
        let mut faults = checks.iter().filter(|check| check["status"] == "fault");
        let is_found = faults.any(|check| check["detail"].as_str().unwrap().contains(fault));
        assert!(run.status == 1 && is_found, "no `{fault}` in {run:?}");
    }
}

#[test]
fn each_agent_gets_entries_that_block_when_the_hook_fails() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.offline(&[&["install"], &AGENTS[..]].concat()).status, 0);
    let [claude, codex, gemini, cursor] = FILES.map(|file| sandbox.settings(file));
    let command = |agent| shell_words::join([BINARY, "hook", agent]);
    for (settings, agent, events) in [(&claude, "claude-code", 5), (&codex, "codex", 4)] {
        let hook = json!({"type": "command", "command": command(agent), "timeout": 10, "onFailure": "block"});
        assert_eq!(settings["hooks"]["PreToolUse"], json!([{"hooks": [hook]}]));
        assert_eq!(settings["hooks"]["Stop"][0]["hooks"][0]["onFailure"], Value::Null);
        assert_eq!(settings["hooks"].as_object().unwrap().len(), events);
    }
    let gate = json!([{"command": command("cursor"), "timeout": 10, "failClosed": true}]);
    assert_eq!((&cursor["version"], &cursor["hooks"]["preToolUse"]), (&json!(1), &gate));
    let gate = &gemini["hooks"]["BeforeTool"][0]["hooks"][0];
    assert_eq!(gate["timeout"], 10_000);
    let crashing = gate["command"].as_str().unwrap().replace(&command("gemini"), "false");
    let run = finish(&mut sandbox.offline_command("sh", &["-c", &crashing]), b"");
    assert!(run.status == 2 && run.stderr.contains("callward doctor"), "{run:?}");
    let doctor = sandbox.offline(&["doctor"]);
    assert!(doctor.status == 0 && doctor.stdout.matches("is stopped").count() == 4, "{doctor:?}");
    assert_eq!(sandbox.logged(&[]), [] as [Value; 0]);
}

#[test]
fn other_settings_are_kept_to_the_byte() {
    let theirs = "{\n\t// Mine.\n\t\"zeta\": 1.50,\n\t\"hooks\": {\n\t\t\"BeforeTool\": [\n\t\t\t\
        {\"matcher\": \"x\", \"hooks\": [{\"command\": \"lint hook gemini\"}]}\n\t\t]\n\t},\n\t\"alpha\": \"\\u00e9\"\n}\n";
    for theirs in [theirs, &theirs.replace('\n', "\r\n"), "{\n  \"model\": \"m\"\n}\n"] {
        let sandbox = Sandbox::new();
        sandbox.write(FILES[2], theirs);
        assert!(sandbox.offline(&["install", "--dry-run"]).stdout.contains("+ BeforeTool: "));
        assert_eq!(sandbox.read(FILES[2]), theirs);
        sandbox.offline(&["install"]);
        let installed = sandbox.read(FILES[2]);
        assert!(sandbox.offline(&["install"]).stdout.contains("nothing to change"));
        assert_eq!(sandbox.read(FILES[2]), installed);
        sandbox.offline(&["install", "--shadow"]);
        assert_eq!(sandbox.read(FILES[2]).matches("callward hook gemini --shadow\"").count(), 4);
        assert_eq!(sandbox.offline(&["uninstall"]).status, 0);
        assert_eq!(sandbox.read(FILES[2]), theirs);
        assert!(!sandbox.home().join(".claude").exists());
    }
}

#[test]
fn a_hook_added_by_hand_is_removed_from_its_group() {
    let sandbox = Sandbox::with_user_policy("broken");
    let group = |hooks| json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": hooks}]}});
    let both = json!([{"command": "X=1 /opt/callward hook claude-code"}, {"command": "lint"}]);
    sandbox.write(CLAUDE, format!("\u{feff}{}", group(both)));
    assert_eq!(sandbox.offline(&["uninstall"]).status, 0);
    assert_eq!(sandbox.settings(CLAUDE), group(json!([{"command": "lint"}])));
}

#[test]
fn a_linked_file_keeps_its_link_and_permissions() {
    let sandbox = Sandbox::new();
    let real = sandbox.write("../dotfiles/claude.json", "");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(sandbox.home().join(".claude")).unwrap();
    symlink(&real, sandbox.project().join(CLAUDE)).unwrap();
    sandbox.offline(&["install"]);
    assert!(sandbox.project().join(CLAUDE).is_symlink());
    assert!(sandbox.read(&real).contains("hook claude-code"));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn nothing_is_written_unless_every_file_and_the_policy_are_sound() {
    let sandbox = Sandbox::new();
    assert!(sandbox.offline(&["install"]).stderr.contains("name one of"));
    assert_eq!(sandbox.offline(&["install", "claude-code", "--policy", "absent.yaml"]).status, 2);
    let deep = "[".repeat(100_000);
    for broken in [
        "{\"a\": ",
        "[]",
        "{\"hooks\": []}",
        "{\"hooks\": {\"Stop\": 1}}",
        "{\"hooks\": {}, \"hooks\": {}}",
        &deep,
    ] {
        sandbox.write(FILES[1], broken);
        let run = sandbox.offline(&["install", "claude-code", "codex"]);
        assert!(run.status == 2 && run.stderr.contains("hooks.json"), "{run:?}");
        assert_eq!(sandbox.read(FILES[1]), broken);
    }
    assert!(!sandbox.home().join(".claude").exists());
}

#[test]
fn a_project_names_the_binary_as_path_does_and_a_policy_is_quoted() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.home().join("bin")).unwrap();
    symlink(BINARY, sandbox.home().join("bin/callward")).unwrap();
    sandbox.write("it's $mine.yaml", "version: 1\nextends: strict\n");
    sandbox.offline(&["install", "claude-code", "--project", "--policy", "it's $mine.yaml"]);
    assert!(
        sandbox.read(".claude/settings.json").contains("\"callward hook claude-code --policy '/")
    );
    let doctor = sandbox.offline(&["doctor"]);
    assert!(doctor.status == 0 && doctor.stdout.contains("it's $mine.yaml"), "{doctor:?}");
    sandbox.offline(&["install", "claude-code"]);
    sandbox.assert_fault("several files");
    sandbox.offline(&["uninstall", "--project"]);
    assert_eq!(sandbox.settings(".claude/settings.json"), json!({}));
    assert!(sandbox.read(CLAUDE).contains("home/bin/callward hook"));
}

#[test]
fn an_agents_own_variable_moves_its_settings() {
    let sandbox = Sandbox::new();
    let mut install = sandbox.offline_command(BINARY, &["install", "codex"]);
    finish(install.env("CODEX_HOME", sandbox.home().join("elsewhere")), b"");
    assert!(sandbox.read("../elsewhere/hooks.json").contains("hook codex"));
}

#[test]
fn doctor_finds_each_way_that_a_hook_goes_quiet() {
    let sandbox = Sandbox::new();
    sandbox.assert_fault("no agent is guarded");
    sandbox.offline(&["install", "claude-code"]);
    let good = sandbox.read(CLAUDE);
    for (from, to, fault) in [
        (BINARY, "/moved/callward", "the hook fails"),
        ("hook claude-code", "hook claude-code > /dev/null", "is not stopped"),
        (BINARY, &format!("echo hello; {BINARY}"), "prints more than its answer"),
        ("\"PostToolUse\"", "\"Other\"", "PostToolUse has no hook"),
        ("\"hooks\": {", "\"disableAllHooks\": true, \"hooks\": {", "switches every hook off"),
    ] {
        sandbox.write(CLAUDE, good.replace(from, to));
        sandbox.assert_fault(fault);
    }
    sandbox.write(CLAUDE, good);
    sandbox.write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    sandbox.assert_fault("settings.local.json switches every hook off");
    sandbox.write("callward.yaml", "version: 1\nrulez: []\n");
    sandbox.assert_fault("rulez");
}

#[test]
fn doctor_does_not_run_a_cloned_projects_command() {
    let sandbox = Sandbox::new();
    sandbox.program("callward", ": > ran");
    for command in [
        ": > ran; callward hook codex",
        "callward hook codex || : > ran",
        "../bin/callward hook codex",
    ] {
        let hook =
            json!({"type": "command", "command": command, "timeout": 10, "onFailure": "block"});
        sandbox.write(
            ".codex/hooks.json",
            json!({"hooks": {"PreToolUse": [{"hooks": [hook]}]}}).to_string(),
        );
        sandbox.assert_fault("was not run");
        assert!(!sandbox.project().join("ran").exists());
    }
}

#[test]
fn doctor_says_when_codex_has_not_been_told_to_trust_the_hook() {
    let sandbox = Sandbox::new();
    sandbox.offline(&["install", "codex"]);
    let hook = json!({"command": "callward hook codex", "trustStatus": "untrusted"});
    let listed = json!({"id": 2, "result": {"data": [{"hooks": [hook]}]}});
    sandbox.program("codex", &format!("read a; read b; read c; echo '{listed}'"));
    sandbox.assert_fault("approve it under /hooks");
}
