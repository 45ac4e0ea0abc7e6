//! Plays a coding agent's side of its hook protocol. No command in a payload is ever run.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

pub(crate) const AGENTS: [&str; 4] = ["claude-code", "codex", "gemini", "cursor"];

/// Payments may total 100; one over 50 needs the user's approval.
pub(crate) const PAYMENTS: &str = "version: 1
facts:
  spent: {sum: args.amount, over: {call: pay}}
rules:
  - {id: limit, when: facts.spent > 100, forbid: {call: pay}, because: The limit is 100.}
  - id: large
    forbid: {call: pay, where: args.amount > 50}
    action: ask
    because: This is a large payment.
";

/// One conversation of one agent.
pub(crate) struct Driver<'s> {
    pub(crate) sandbox: &'s Sandbox,
    pub(crate) agent: &'static str,
    pub(crate) flags: Vec<&'static str>,
    pub(crate) conversation: String,
    pub(crate) cwd: PathBuf,
}

impl Sandbox {
    pub(crate) fn agent(&self, agent: &'static str) -> Driver<'_> {
        let conversation = "c1".to_owned();
        Driver { sandbox: self, agent, flags: Vec::new(), conversation, cwd: self.project() }
    }

    pub(crate) fn with_user_policy(policy: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write(sandbox.user_policy(), policy);
        sandbox
    }

    pub(crate) fn user_policy(&self) -> PathBuf {
        self.home().join(".config/callward/callward.yaml")
    }

    pub(crate) fn state(&self) -> PathBuf {
        self.home().join(".local/state/callward")
    }

    pub(crate) fn logged(&self, filters: &[&str]) -> Vec<Value> {
        self.run(&[&["log", "--format", "json"], filters].concat()).lines()
    }
}

impl Driver<'_> {
    /// The agent's own word, of those given in the order of [`AGENTS`].
    fn pick(&self, words: [&'static str; 4]) -> &'static str {
        words[AGENTS.iter().position(|agent| *agent == self.agent).unwrap()]
    }

    pub(crate) fn args(&self) -> Vec<&'static str> {
        [&["hook", self.agent], &self.flags[..]].concat()
    }

    pub(crate) fn command(&self) -> Command {
        self.sandbox.command(&self.args())
    }

    pub(crate) fn payload(&self, event: &str, mut keys: Value) -> String {
        keys["hook_event_name"] = event.into();
        if self.agent == "cursor" {
            keys["conversation_id"] = self.conversation.clone().into();
            keys["cursor_version"] = "3.0.0".into();
            keys["workspace_roots"] = json!([self.cwd]);
        } else {
            keys["session_id"] = self.conversation.clone().into();
            keys["cwd"] = json!(self.cwd);
        }
        if self.agent == "gemini" {
            keys.as_object_mut().unwrap().remove("tool_use_id");
        }
        keys.to_string()
    }

    pub(crate) fn send(&self, event: &str, keys: Value) -> Run {
        self.sandbox.pipe(&self.args(), self.payload(event, keys))
    }

    pub(crate) fn prompt(&self, text: &str) -> Run {
        let event = self.pick([
            "UserPromptSubmit",
            "UserPromptSubmit",
            "BeforeAgent",
            "beforeSubmitPrompt",
        ]);
        self.send(event, json!({"prompt": text}))
    }

    pub(crate) fn call_payload(&self, id: &str, tool: &str, input: Value) -> String {
        let event = self.pick(["PreToolUse", "PreToolUse", "BeforeTool", "preToolUse"]);
        self.payload(event, json!({"tool_use_id": id, "tool_name": tool, "tool_input": input}))
    }

    pub(crate) fn call(&self, id: &str, tool: &str, input: Value) -> Run {
        self.sandbox.pipe(&self.args(), self.call_payload(id, tool, input))
    }

    pub(crate) fn shell_payload(&self, command: &str) -> String {
        let tool = self.pick(["Bash", "Bash", "run_shell_command", "Shell"]);
        self.call_payload("s", tool, json!({"command": command}))
    }

    pub(crate) fn shell(&self, command: &str) -> Run {
        self.sandbox.pipe(&self.args(), self.shell_payload(command))
    }

    pub(crate) fn pay(&self, id: &str, amount: u32) -> &'static str {
        self.call(id, "pay", json!({"amount": amount})).outcome()
    }

    /// The result of an MCP tool, in the agent's own shape.
    pub(crate) fn result(
        &self,
        id: &str,
        tool: &str,
        input: Value,
        text: &str,
        failed: bool,
    ) -> Run {
        let blocks = json!([{"type": "text", "text": text}]);
        let wrapped =
            json!([{"text": format!("<untrusted_context>\n{text}\n</untrusted_context>")}]);
        let error = failed.then(|| json!({"message": text}));
        let (event, key, value) = match (self.agent, failed) {
            ("claude-code", false) => ("PostToolUse", "tool_response", blocks),
            ("claude-code", true) => ("PostToolUseFailure", "error", text.into()),
            ("codex", _) => {
                ("PostToolUse", "tool_response", json!({"content": blocks, "isError": failed}))
            }
            ("gemini", _) => {
                ("AfterTool", "tool_response", json!({"llmContent": wrapped, "error": error}))
            }
            (_, false) => {
                ("postToolUse", "tool_output", json!({"content": blocks}).to_string().into())
            }
            (_, true) => ("postToolUseFailure", "error_message", text.into()),
        };
        self.send(
            event,
            json!({"tool_use_id": id, "tool_name": tool, "tool_input": input, key: value}),
        )
    }

    /// Ends a turn with `reply`, `again` if the hook has held it back already.
    pub(crate) fn end_turn(&self, reply: &str, again: bool) -> Run {
        if self.agent == "cursor" {
            assert_eq!(self.send("afterAgentResponse", json!({"text": reply})).json(), json!({}));
            return self
                .send("stop", json!({"status": "completed", "loop_count": u8::from(again)}));
        }
        let key = if self.agent == "gemini" { "prompt_response" } else { "last_assistant_message" };
        self.send(
            self.pick(["Stop", "Stop", "AfterAgent", ""]),
            json!({key: reply, "stop_hook_active": again}),
        )
    }
}

impl Run {
    /// What an agent makes of a hook's answer: `pass`, `ask`, `stop` or, for status 2, `refuse`.
    pub(crate) fn outcome(&self) -> &'static str {
        if self.status == 2 {
            assert!(self.stderr.contains("callward doctor"), "no repair in {self:?}");
            return "refuse";
        }
        assert_eq!((self.status, &*self.stderr), (0, ""));
        let answer = if self.stdout.is_empty() { Value::Null } else { self.json() };
        let decisions = ["/hookSpecificOutput/permissionDecision", "/decision", "/permission"];
        match decisions.iter().find_map(|pointer| answer.pointer(pointer)?.as_str()) {
            Some("ask") => "ask",
            Some("deny" | "block") => "stop",
            _ if answer["continue"] == false || answer["followup_message"].is_string() => "stop",
            _ => "pass",
        }
    }

    /// The id after `callward allow` in a denial.
    pub(crate) fn approval_id(&self) -> &str {
        &self.stdout.split_once("callward allow ").expect("no advice").1[..16]
    }
}
