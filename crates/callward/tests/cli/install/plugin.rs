//! The Claude Code plugin, in `plugin/`.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use super::{BINARY, CLAUDE};
use crate::sandbox::{Sandbox, repository};

fn packaged(name: &str) -> Value {
    serde_json::from_slice(&fs::read(repository().join("plugin").join(name)).unwrap()).unwrap()
}

fn put_on_path(sandbox: &Sandbox) {
    fs::create_dir(sandbox.home().join("bin")).unwrap();
    symlink(BINARY, sandbox.home().join("bin/callward")).unwrap();
}

#[test]
fn it_has_this_version_and_the_hooks_that_install_writes() {
    let sandbox = Sandbox::new();
    put_on_path(&sandbox);
    sandbox.offline(&["install", "claude-code", "--project"]);
    assert_eq!(packaged("hooks/hooks.json"), sandbox.settings(".claude/settings.json"));
    assert_eq!(packaged(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn doctor_knows_it_and_the_agent_cannot_change_it() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE, r#"{"enabledPlugins": {"callward@callward": true}}"#);
    sandbox.assert_fault("not on PATH");
    put_on_path(&sandbox);
    assert_eq!(sandbox.offline(&["doctor"]).status, 0);
    let is_guarded = |file| {
        sandbox
            .run(&["check", &format!("echo {{}} > ~/.claude/plugins/{file}")])
            .stdout
            .contains("guard-settings")
    };
    let files = [
        "installed_plugins.json",
        "cache/callward/callward/1/hooks/hooks.json",
        "cache/other/a.md",
    ];
    assert_eq!(files.map(is_guarded), [true, true, false]);
    sandbox.offline(&["install", "claude-code"]);
    sandbox.assert_fault("count twice");
}
