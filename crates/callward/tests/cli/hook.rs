//! `callward hook`: each agent's protocol.

mod conversation;
mod disk;
pub(crate) mod driver;
mod more_agents;
mod work;

use serde_json::json;

use crate::sandbox::Sandbox;
use driver::AGENTS;

#[test]
fn no_objection_is_silence_except_for_cursor() {
    let sandbox = Sandbox::new();
    for agent in AGENTS {
        let run = sandbox.agent(agent).shell("git status");
        let wanted = if agent == "cursor" { "{\"permission\":\"allow\"}\n" } else { "" };
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, wanted, ""), "{agent}");
    }
}

#[test]
fn a_denial_has_exactly_the_shape_that_the_agent_reads() {
    let sandbox = Sandbox::new();
    for agent in AGENTS {
        let answer = sandbox.agent(agent).shell("cat .env").json();
        let places = ["/hookSpecificOutput/permissionDecisionReason", "/reason", "/agent_message"];
        let reason = places.iter().find_map(|at| answer.pointer(at)?.as_str()).unwrap();
        for part in ["read-secret", "holds secrets", ".env.example", "callward allow"] {
            assert!(reason.contains(part), "{reason}");
        }
        let wanted = match agent {
            "gemini" => json!({"decision": "deny", "reason": reason}),
            "cursor" => {
                json!({"permission": "deny", "user_message": reason, "agent_message": reason})
            }
            _ => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }}),
        };
        assert_eq!(answer, wanted);
    }
}

#[test]
fn ask_becomes_a_denial_where_the_agent_cannot_ask() {
    let sandbox = Sandbox::new();
    let outcomes = AGENTS.map(|agent| sandbox.agent(agent).shell("git push --force").outcome());
    assert_eq!(outcomes, ["ask", "stop", "stop", "stop"]);
    let mut gemini = sandbox.agent("gemini");
    gemini.flags = vec!["--interactive"];
    let answer = gemini.shell("git push --force").json();
    assert_eq!((&answer["decision"], &answer["systemMessage"]), (&json!("ask"), &answer["reason"]));
}

#[test]
fn each_agents_own_tools_are_judged() {
    let patch = |file| format!("*** Begin Patch\n*** Add File: {file}\n+x\n*** End Patch\n");
    let sandbox = Sandbox::new();
    for (agent, tool, harmless, harmful) in [
        ("claude-code", "Read", json!({"file_path": "a.txt"}), json!({"file_path": ".env"})),
        ("claude-code", "Monitor", json!({"command": "make"}), json!({"command": "printenv"})),
        (
            "codex",
            "apply_patch",
            json!({"command": patch("a")}),
            json!({"command": patch(".codex/hooks.json")}),
        ),
        ("gemini", "read_file", json!({"file_path": "a.txt"}), json!({"file_path": ".env"})),
        (
            "gemini",
            "run_shell_command",
            json!({"command": "cat credentials", "dir_path": "docs"}),
            json!({"command": "cat credentials", "dir_path": "../.aws"}),
        ),
        (
            "cursor",
            "Shell",
            json!({"command": "cat credentials", "working_directory": "docs"}),
            json!({"command": "cat credentials", "working_directory": sandbox.home().join(".aws")}),
        ),
        ("cursor", "Read", json!({"path": "a.txt"}), json!({"path": ".env"})),
        (
            "cursor",
            "Delete",
            json!({"file_path": "a.txt"}),
            json!({"file_path": ".cursor/hooks.json"}),
        ),
    ] {
        let driver = sandbox.agent(agent);
        assert_eq!(driver.call("1", tool, harmless).outcome(), "pass", "{agent} {tool}");
        assert_eq!(driver.call("2", tool, harmful).outcome(), "stop", "{agent} {tool}");
    }
}

#[test]
fn windows_paths_match_in_any_case_and_with_either_separator() {
    let sandbox = Sandbox::new();
    let mut cursor = sandbox.agent("cursor");
    cursor.cwd = r"C:\Users\dev\project".into();
    for (tool, path, wanted) in [
        ("Read", r"c:\users\dev\project\.ENV", "stop"),
        ("Read", r"C:\Users\dev\project\.env.example", "pass"),
        ("Write", r"C:/Users/dev/project\.Cursor\Hooks.json", "stop"),
        ("Write", r"c:\users\DEV\project\src\a.py", "pass"),
    ] {
        assert_eq!(cursor.call("1", tool, json!({"file_path": path})).outcome(), wanted, "{path}");
    }
}

#[test]
fn an_mcp_tool_is_known_by_its_bare_name() {
    let sandbox = Sandbox::with_user_policy(driver::PAYMENTS);
    let input = json!({"amount": 101});
    let served = json!({"server_name": "my_bank", "tool_name": "pay"});
    for (agent, event, keys) in [
        (
            "claude-code",
            "PreToolUse",
            json!({"tool_name": "mcp__my-bank__pay", "tool_input": input}),
        ),
        (
            "gemini",
            "BeforeTool",
            json!({"tool_name": "mcp_my_bank_pay", "tool_input": input, "mcp_context": served}),
        ),
        ("cursor", "preToolUse", json!({"tool_name": "MCP:pay", "tool_input": input})),
        (
            "cursor",
            "beforeMCPExecution",
            json!({"tool_name": "pay", "tool_input": input.to_string()}),
        ),
    ] {
        let run = sandbox.agent(agent).send(event, keys);
        assert!(run.stdout.contains("The limit is 100."), "{agent} {run:?}");
    }
}

#[test]
fn cursor_is_answered_in_its_own_protocol_through_any_hook_and_gate() {
    let sandbox = Sandbox::new();
    let cursor = sandbox.agent("cursor");
    let marked = format!("\u{feff}{}", cursor.shell_payload("cat .env"));
    assert_eq!(sandbox.pipe(&["hook", "claude-code"], marked).json()["permission"], "deny");
    assert_eq!(
        cursor.send("beforeShellExecution", json!({"command": "cat .env"})).outcome(),
        "stop"
    );
    assert_eq!(cursor.send("beforeReadFile", json!({"file_path": ".env"})).outcome(), "stop");
    assert_eq!(cursor.prompt("hello").json(), json!({"continue": true}));
}

#[test]
fn a_bad_payload_is_refused() {
    let sandbox = Sandbox::new();
    let claude = sandbox.agent("claude-code");
    let good = claude.shell_payload("ls");
    let deep = good.replace("\"ls\"", &"[".repeat(100_000));
    let other = sandbox.agent("gemini").shell_payload("ls");
    let nameless = claude.payload("PreToolUse", json!({"tool_input": {}}));
    let bare = claude.payload("PreToolUse", json!({"tool_name": "Bash"}));
    for payload in
        ["", "[]", "{}", "null", &good[..good.len() - 9], &deep, &other, &nameless, &bare]
    {
        let run = sandbox.pipe(&claude.args(), payload);
        assert_eq!((run.outcome(), &*run.stdout), ("refuse", ""), "{payload:.80}");
    }
    // From a file: on a busy machine, a pipe carries less than this within the hook's deadline.
    let huge = tempfile::tempfile().unwrap();
    huge.set_len(65 << 20).unwrap();
    let run = claude.command().stdin(huge).output().unwrap();
    assert_eq!(run.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&run.stderr).contains("64 MiB"), "{run:?}");
}

#[test]
fn half_an_emoji_and_an_unknown_event_are_no_fault() {
    let sandbox = Sandbox::new();
    let claude = sandbox.agent("claude-code");
    let cut =
        |command| claude.shell_payload(command).replace("CUT", r"\\ud83d \ud83d\ude00 \ud83d");
    assert_eq!(sandbox.pipe(&claude.args(), cut("echo 'CUT'")).outcome(), "pass");
    assert_eq!(sandbox.logged(&[])[0]["arguments"]["command"], "echo '\\ud83d 😀 \u{fffd}'");
    assert_eq!(sandbox.pipe(&claude.args(), cut("cat .env 'CUT'")).outcome(), "stop");
    assert_eq!(claude.send("SessionStart", json!({})).outcome(), "pass");
}

#[test]
fn a_wrong_command_line_still_denies() {
    let sandbox = Sandbox::new();
    let payload = sandbox.agent("codex").shell_payload("ls");
    for args in [
        &["hook"][..],
        &["hook", "kodex"],
        &["hook", "codex", "--polcy"],
        &["hook", "codex", "--policy"],
    ] {
        assert_eq!(sandbox.pipe(args, &payload).outcome(), "refuse", "{args:?}");
    }
    assert_eq!(sandbox.pipe(&["hook", "-p", "paranoid", "codex"], &payload).outcome(), "stop");
    assert!(sandbox.run(&["hook", "--help"]).stdout.contains("--shadow"));
}

#[test]
fn a_broken_policy_denies_but_lets_the_turn_end() {
    let sandbox = Sandbox::with_user_policy("version: 1\nrulez: []\n");
    for agent in AGENTS {
        let run = sandbox.agent(agent).shell("ls");
        assert_eq!(run.outcome(), "refuse");
        assert!(run.stderr.contains("callward.yaml") && run.stderr.contains("rulez"), "{run:?}");
    }
    let end = sandbox.agent("claude-code").end_turn("Done.", false);
    assert!(end.status == 1 && end.stdout.is_empty() && end.stderr.contains("rulez"), "{end:?}");
}

#[test]
fn a_cloned_policy_tightens_but_cannot_loosen() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "callward.yaml",
        "version: 1\nextends: balanced\nactions: {read-secret: warn}\n\
         rules: [{id: no-search, forbid: {call: WebSearch}, because: Work offline.}]\n",
    );
    let claude = sandbox.agent("claude-code");
    assert_eq!(claude.shell("cat .env").outcome(), "stop");
    assert_eq!(claude.call("1", "WebSearch", json!({"query": "x"})).outcome(), "stop");
    assert_eq!(sandbox.run(&["trust"]).status, 0);
    let warned = claude.shell("cat .env");
    assert_eq!(warned.outcome(), "pass");
    assert!(warned.json()["systemMessage"].as_str().unwrap().contains("read-secret"));
}

#[test]
fn the_agent_cannot_touch_its_guard_under_any_policy() {
    let sandbox = Sandbox::new();
    sandbox.write("rules/pay.yaml", driver::PAYMENTS);
    let mut claude = sandbox.agent("claude-code");
    claude.flags = vec!["--policy", "rules/pay.yaml"];
    let binary = format!("cp /bin/true {}", env!("CARGO_BIN_EXE_callward"));
    for command in [
        "echo > rules/pay.yaml",
        "mv rules old",
        "rm -r ~/.local/state/callward",
        "echo '{}' > .claude/settings.local.json",
        "sed -i d ~/.claude/settings.json",
        "touch ~/.config/callward/callward.yaml",
        "callward allow --last",
        "callward uninstall",
        "callward trust",
        &binary,
    ] {
        let run = claude.shell(command);
        assert_eq!(run.outcome(), "stop", "{command}");
        assert!(!run.stdout.contains("can approve"), "{run:?}");
    }
    for command in
        ["cat rules/pay.yaml", "callward check 'rm -rf ~'", "callward doctor", "callward log"]
    {
        assert_eq!(claude.shell(command).outcome(), "pass", "{command}");
    }
}

#[test]
fn shadow_mode_logs_and_stops_nothing() {
    let sandbox = Sandbox::new();
    for agent in AGENTS {
        let mut driver = sandbox.agent(agent);
        driver.flags = vec!["--shadow"];
        assert_eq!(driver.shell("cat .env").outcome(), "pass");
        let entry = &sandbox.logged(&["--source", agent])[0];
        assert_eq!((&entry["decision"], &entry["shadow"]), (&json!("deny"), &json!(true)));
        assert_eq!(sandbox.pipe(&driver.args(), "{").status, 1);
    }
}
