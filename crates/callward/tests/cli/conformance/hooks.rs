//! Each agent's hook.

use std::collections::BTreeMap;

use callward_core::{Call, Event};
use serde_json::json;

use super::cases;
use super::expected::{Abilities, Expected};
use super::programs::{POLICY, assert_holds_no_key, observed, sandbox};
use crate::hook::driver::{AGENTS, Driver};
use crate::sandbox::Run;

/// These ask their user themselves and report no rejection, after which callward asks more.
const ASKING: [&str; 5] = ["claude-code", "copilot", "qwen", "pi", "openclaw"];
/// These are not told what became of a reply.
const DEAF_TO_REPLIES: [&str; 2] = ["goose", "windsurf"];

/// Sends an event, which for a result is that of `call`, in the agent's own words.
fn send(hook: &Driver, event: &Event, call: &Call) -> Run {
    let (id, input) = (call.id.as_deref().unwrap_or_default(), call.arguments.clone());
    let name = |place: usize| match hook.agent {
        "hermes" => ["pre_llm_call", "pre_tool_call", "post_tool_call", "post_llm_call"][place],
        "windsurf" => ["pre_user_prompt", "pre_mcp_tool_use", "post_mcp_tool_use"][place],
        _ => ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"][place],
    };
    let mut keys = json!({"tool_use_id": id, "tool_name": call.tool, "tool_input": input});
    match (event, AGENTS.contains(&hook.agent)) {
        (Event::UserMessage { text, .. }, true) => hook.prompt(text),
        (Event::UserMessage { text, .. }, false) => hook.send(name(0), json!({"prompt": text})),
        (Event::AgentMessage { text, .. }, true) => hook.end_turn(text, false),
        (Event::AgentMessage { text, .. }, false) => {
            hook.send(name(3), json!({"last_assistant_message": text}))
        }
        (Event::ToolCall(_), true) => hook.call(id, &call.tool, input),
        (Event::ToolCall(_), false) => hook.send(name(1), keys),
        (Event::ToolResult { result, error, .. }, true) => {
            hook.result(id, &call.tool, input, result.as_str().unwrap(), *error)
        }
        (Event::ToolResult { result, error, .. }, false) if hook.agent == "hermes" => {
            let failure = if *error { r#"{"error":"failed","# } else { "{" };
            keys["extra"] = json!({"result": result.as_str().unwrap().replacen('{', failure, 1)});
            hook.send(name(2), keys)
        }
        (Event::ToolResult { result, error, .. }, false) => {
            keys[if *error { "error" } else { "tool_response" }] = result.clone();
            hook.send(name(2), keys)
        }
        (other, _) => panic!("no hook carries {other:?}"),
    }
}

fn agrees(agent: &'static str, first_seed: u64, count: u64) {
    let asks_itself = ASKING.contains(&agent);
    let abilities = Abilities {
        replies: !DEAF_TO_REPLIES.contains(&agent),
        state: false,
        approves_every: if asks_itself { 1 } else { 2 },
        ..Abilities::ALL
    };
    for case in cases(first_seed, count) {
        let sandbox = sandbox(&case);
        let (mut hook, mut calls) = (sandbox.agent(agent), BTreeMap::new());
        hook.flags = POLICY.to_vec();
        Expected::of(&case, abilities).check(&case, |step| {
            let call = match &step.event {
                Event::ToolCall(call) => {
                    calls.entry(call.id.clone()).or_insert(call.clone()).clone()
                }
                Event::ToolResult { id, .. } => calls[id].clone(),
                _ => Call::default(),
            };
            let say = || {
                let run = send(&hook, &step.event, &call);
                assert!(!run.stderr.contains("callward doctor"), "{agent}: {run:?}");
                run.stdout + &run.stderr
            };
            let said = say();
            assert_eq!(
                said.contains(r#":"ask""#),
                asks_itself && step.is_approved,
                "{agent}: {said}"
            );
            if let Some((_, id)) = said.split_once("callward allow ").filter(|_| step.is_approved) {
                assert_eq!(sandbox.run(&["allow", &id[..16]]).status, 0);
                assert!(!say().contains("Blocked"), "{agent}");
            }
            observed(&said)
        });
        assert_holds_no_key(&sandbox.state());
    }
}

macro_rules! each_agent {
    ($($test:ident: $agent:literal, $first_seed:literal, $count:literal;)*) => {$(
        #[test]
        fn $test() {
            agrees($agent, $first_seed, $count);
        }
    )*};
}

each_agent! {
    claude_code: "claude-code", 3000, 8;
    codex: "codex", 4000, 8;
    gemini: "gemini", 5000, 8;
    cursor: "cursor", 6000, 8;
    copilot: "copilot", 10_000, 4;
    opencode: "opencode", 11_000, 4;
    cline: "cline", 12_000, 4;
    qwen: "qwen", 13_000, 4;
    pi: "pi", 14_000, 4;
    openclaw: "openclaw", 15_000, 4;
    hermes: "hermes", 16_000, 4;
    kimi: "kimi", 17_000, 4;
    droid: "droid", 18_000, 4;
    windsurf: "windsurf", 19_000, 4;
    goose: "goose", 20_000, 4;
}
