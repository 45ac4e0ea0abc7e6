//! The agents whose hook is a plugin, in TOML, or spread over several files.

use serde_json::json;

use crate::sandbox::Sandbox;

const AGENTS: [&str; 11] = [
    "copilot", "opencode", "cline", "qwen", "pi", "openclaw", "hermes", "kimi", "droid",
    "windsurf", "goose",
];

#[test]
fn each_is_installed_found_sound_and_uninstalled() {
    for agent in AGENTS {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.offline(&["install", agent]).status, 0, "{agent}");
        assert!(
            sandbox.offline(&["install", agent]).stdout.contains("nothing to change"),
            "{agent}"
        );
        let doctor = sandbox.offline(&["doctor"]);
        let is_sound = doctor.stdout.contains("is stopped") && !doctor.stdout.contains("note");
        assert!(doctor.status == 0 && is_sound, "{agent}: {doctor:?}");
        assert!(sandbox.offline(&["install", agent, "--shadow"]).stdout.contains("changed"));
        assert!(sandbox.offline(&["doctor"]).stdout.contains("shadow mode"), "{agent}");
        assert_eq!(sandbox.offline(&["uninstall"]).status, 0, "{agent}");
        sandbox.assert_fault("no agent is guarded");
    }
}

#[test]
fn the_users_own_settings_are_kept() {
    let sandbox = Sandbox::new();
    let kimi = "# mine\nmodel = \"k2\"\n\n[[hooks]]\nevent = \"Stop\"\ncommand = \"say done\"\n";
    let openclaw =
        "{\n  // mine\n  plugins: {\n    allow: [\"voice\"],\n    entries: {},\n  },\n}\n";
    let hermes = "# mine\nplugins:\n  enabled:\n  - voice\n";
    let files =
        ["../.kimi-code/config.toml", "../.openclaw/openclaw.json", "../.hermes/config.yaml"];
    for (file, text) in files.iter().zip([kimi, openclaw, hermes]) {
        sandbox.write(file, text);
    }
    assert_eq!(sandbox.offline(&["install"]).status, 0);
    let [toml, json, yaml] = files.map(|file| sandbox.read(file));
    assert!(toml.starts_with(kimi) && toml.matches("hook kimi").count() == 5, "{toml}");
    assert!(json.contains("// mine") && json.matches("\"callward\"").count() == 2, "{json}");
    assert_eq!(yaml, "# mine\nplugins:\n  enabled:\n  - callward\n  - voice\n");
    sandbox.offline(&["uninstall"]);
    assert_eq!(sandbox.read(files[0]), kimi);
    assert!(!sandbox.read(files[1]).contains("callward"));
    assert!(!sandbox.home().join(".hermes/plugins/callward").exists());
}

#[test]
fn doctor_finds_a_plugin_that_is_not_loaded_or_a_hook_that_is_switched_off() {
    let sandbox = Sandbox::new();
    sandbox.offline(&["install", "hermes", "copilot", "gemini"]);
    sandbox.write("../.hermes/config.yaml", "plugins: {enabled: [], disabled: [callward]}\n");
    sandbox.assert_fault("config.yaml does not load the hook");
    sandbox.write(".github/copilot/settings.json", r#"{"disableAllHooks": true}"#);
    sandbox.assert_fault("`disableAllHooks`");
    let gate = &sandbox.settings("../.gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"][0];
    let disabled = json!({"hooksConfig": {"disabled": [gate["command"]]}});
    sandbox.write(".gemini/settings.json", disabled.to_string());
    sandbox.assert_fault("`hooksConfig.disabled`");
}

#[test]
fn what_cannot_be_done_is_refused_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let plugin = sandbox.write("../.pi/agent/extensions/callward.js", "// my own\n");
    let settings = "api_key = \"canary-7c1d\" oops\n";
    sandbox.write("../.kimi-code/config.toml", settings);
    for (args, cause) in [
        (&["pi"][..], "callward did not write it"),
        (&["kimi"], "not valid TOML: line 1"),
        (&["hermes", "--project"], "takes no hooks from a project"),
        (&["pi", "--managed", "--dry-run"], "takes no hooks from an administrator"),
    ] {
        let run = sandbox.offline(&[&["install"], args].concat());
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
        assert!(!run.stderr.contains("canary"), "{run:?}");
    }
    assert_eq!(
        [sandbox.read(plugin), sandbox.read("../.kimi-code/config.toml")],
        ["// my own\n", settings]
    );
}

#[test]
fn the_agent_cannot_remove_any_of_their_hooks() {
    let sandbox = Sandbox::new();
    let installed = sandbox.offline(&[&["install"], &AGENTS[..]].concat()).stdout;
    let files: Vec<_> = installed
        .lines()
        .filter_map(|line| line.split_once(": changed ").or(line.split_once("  and ")))
        .collect();
    assert!(files.len() > AGENTS.len(), "{installed}");
    for (_, file) in files {
        assert_eq!(sandbox.agent("codex").shell(&format!("rm {file}")).outcome(), "stop", "{file}");
    }
}
