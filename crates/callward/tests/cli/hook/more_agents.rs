//! The protocols that are not Claude Code's. `tests/agents` checks them against the real programs.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, finish};

fn send(sandbox: &Sandbox, agent: &str, payload: Value) -> Run {
    sandbox.pipe(&["hook", agent], payload.to_string())
}

#[test]
fn windsurf_and_goose_are_stopped_by_status() {
    let sandbox = Sandbox::new();
    let windsurf = |event: &str, info| {
        ("windsurf", json!({"agent_action_name": event, "trajectory_id": "t", "tool_info": info}))
    };
    let goose = |command| {
        let input = json!({"command": command});
        (
            "goose",
            json!({"event": "PreToolUse", "session_id": "s", "tool_name": "developer__shell", "tool_input": input}),
        )
    };
    let served = json!({"mcp_server_name": "files", "mcp_tool_name": "read_file", "mcp_tool_arguments": {"path": ".env"}});
    for ((agent, payload), status) in [
        (windsurf("pre_user_prompt", json!({"user_prompt": "hello"})), 0),
        (windsurf("pre_run_command", json!({"command_line": "ls"})), 0),
        (windsurf("post_run_command", json!({"command_line": "ls"})), 0),
        (
            windsurf(
                "pre_run_command",
                json!({"command_line": "cat credentials", "cwd": sandbox.home().join(".aws")}),
            ),
            2,
        ),
        (windsurf("pre_read_code", json!({"file_path": "README.md"})), 0),
        (windsurf("pre_read_code", json!({"file_path": ".env"})), 2),
        (
            windsurf(
                "pre_write_code",
                json!({"file_path": "a.py", "edits": [{"old_string": "", "new_string": "x"}]}),
            ),
            0,
        ),
        (windsurf("pre_write_code", json!({"file_path": "callward.yaml", "edits": []})), 2),
        (windsurf("pre_mcp_tool_use", served), 2),
        (goose("ls"), 0),
        (goose("cat .env"), 2),
    ] {
        let run = send(&sandbox, agent, payload.clone());
        let is_denial = run.stderr.starts_with("Blocked by callward");
        assert_eq!(
            (run.status, is_denial, &*run.stdout),
            (status, status == 2, ""),
            "{payload}: {run:?}"
        );
    }
}

#[test]
fn copilots_patch_is_judged_through_claude_codes_hook() {
    let sandbox = Sandbox::new();
    let outcome = |file: &str| {
        let patch = format!("*** Begin Patch\n*** Add File: {file}\n+hello\n*** End Patch\n");
        let payload = json!({"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Edit", "tool_input": patch});
        let mut hook = sandbox.command(&["hook", "claude-code"]);
        finish(hook.env("COPILOT_CLI", "1"), payload.to_string().as_bytes()).outcome()
    };
    assert_eq!(["notes.md", "callward.yaml"].map(outcome), ["pass", "stop"]);
}

#[test]
fn clines_hook_script_is_answered_in_its_own_words() {
    let sandbox = Sandbox::new();
    let answer = |command: &str| {
        let call = json!({"id": "1", "name": "run_commands", "input": {"commands": [command]}});
        send(&sandbox, "cline", json!({"hookName": "tool_call", "taskId": "t", "tool_call": call}))
    };
    assert_eq!((&*answer("ls").stdout, &answer("cat .env").json()["cancel"]), ("", &json!(true)));
}

#[test]
fn qwens_empty_prompt_starts_no_turn() {
    let policy = "version: 1
facts: {calls: {count: {call: pay}, per: turn}}
rules: [{id: once, when: facts.calls > 1, forbid: {call: pay}, because: Once a turn.}]
";
    let sandbox = Sandbox::with_user_policy(policy);
    let pay_after = |prompt: &str| {
        send(&sandbox, "qwen", json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt}));
        send(
            &sandbox,
            "qwen",
            json!({"hook_event_name": "PreToolUse", "tool_name": "pay", "tool_input": {}}),
        )
        .outcome()
    };
    assert_eq!(["pay", "", "again"].map(pay_after), ["pass", "stop", "pass"]);
}
