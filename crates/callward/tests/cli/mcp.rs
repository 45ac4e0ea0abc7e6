//! `callward mcp`, with the test playing both client and server. `tests/mcp` has the official SDK.

mod asking;
mod http;
mod outside;
mod pins;
mod process;
mod replies;
mod results;

use std::fs::File;
use std::io::Write;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::serve::running::{Lines, Running, bank};

const PING: &str = "{\"jsonrpc\":\"2.0\",\"id\":\"ping\",\"method\":\"ping\"}\n";

/// A stdio proxy, whose server is a pair of named pipes.
pub(crate) struct Proxy {
    client: Running,
    server_input: Lines,
    server_output: File,
}

impl Proxy {
    pub(crate) fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let pipes = tempfile::tempdir_in(sandbox.home()).unwrap();
        let [input, output] = ["in", "out"].map(|name| pipes.path().join(name));
        assert!(Command::new("mkfifo").args([&input, &output]).status().unwrap().success());
        let mut command = sandbox.command(&["mcp"]);
        command.args(flags).args(["--", "sh", "-c", r#"cat "$OUT" & exec cat >"$IN""#]);
        let client = Running::start(command.env("IN", &input).env("OUT", &output));
        // Opened for both, a pipe does not wait for its other end.
        let open = |path| File::options().read(true).write(true).open(path).unwrap();
        let mut proxy =
            Self { client, server_input: Lines::of(open(&input)), server_output: open(&output) };
        proxy.server_output.write_all(b"{}\n").unwrap();
        assert!(proxy.client.stdout.next().is_some(), "{:?}", proxy.client.stderr.next());
        proxy.assert_passes(PING);
        proxy
    }

    fn bank(sandbox: &Sandbox) -> Self {
        Self::start(sandbox, &["--policy", "bank.yaml"])
    }

    pub(crate) fn assert_passes(&mut self, line: &str) {
        self.client.send(line);
        assert_eq!(self.server_input.next().as_deref(), Some(line));
    }

    /// What the client gets when the server sends `line`.
    pub(crate) fn returned(&mut self, line: &str) -> String {
        self.server_output.write_all(line.as_bytes()).unwrap();
        self.client.stdout.next().unwrap()
    }

    /// The same, parsed.
    fn shown(&mut self, line: &str) -> Value {
        serde_json::from_str(&self.returned(line)).unwrap()
    }

    /// Asserts that the client gets nothing of `line`.
    fn assert_drops(&mut self, line: &str) {
        assert_eq!(self.returned(&format!("{line}{{}}\n")), "{}\n");
    }

    fn assert_returns(&mut self, line: &str) {
        assert_eq!(self.returned(line), line);
    }

    /// The proxy's own reply to `line`, which must not reach the server.
    fn refusal(&mut self, line: impl AsRef<[u8]>) -> Value {
        self.client.send(line);
        self.assert_passes(PING);
        serde_json::from_str(&self.client.stdout.next().unwrap()).unwrap()
    }

    /// The proxy's own reply to `line`, unless that lets a message through to the server.
    pub(crate) fn intercepted(&mut self, line: &str) -> Option<Value> {
        self.client.send(format!("{line}{PING}"));
        if self.server_input.next().unwrap() == PING {
            return Some(serde_json::from_str(&self.client.stdout.next().unwrap()).unwrap());
        }
        assert_eq!(self.server_input.next().unwrap(), PING);
        None
    }

    fn assert_blocks(&mut self, line: &str, rule: &str) -> String {
        let text = blocked(&self.refusal(line));
        assert!(text.contains(rule), "{text}");
        text
    }
}

/// The text of a tool error.
fn blocked(reply: &Value) -> String {
    let text = reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}"));
    let content = json!([{"type": "text", "text": text}]);
    let result = json!({"resultType": "complete", "isError": true, "content": content});
    assert_eq!(reply["result"], result);
    text.to_owned()
}

fn request(id: impl Into<Value>, method: &str, params: Value) -> String {
    format!("{}\n", json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params}))
}

fn call(id: impl Into<Value>, tool: &str) -> String {
    request(id, "tools/call", json!({"name": tool}))
}

fn pay(id: u32, amount: u32) -> String {
    request(id, "tools/call", json!({"name": "pay", "arguments": {"amount": amount}}))
}

fn reply(id: impl Into<Value>, result: Value) -> String {
    format!("{}\n", json!({"jsonrpc": "2.0", "id": id.into(), "result": result}))
}

fn says(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

#[test]
fn messages_pass_byte_for_byte() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    for line in [
        "{ \"params\":{\"arguments\":{\"n\":1.50e0,\"s\":\"\\u00e9é\"},\"name\":\"look\",\"_meta\":{}},\t\
         \"method\":\"tools/call\", \"id\":18446744073709551615,\"jsonrpc\":\"2.0\" }\r\n",
        "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n",
        "{\"jsonrpc\":\"2.0\",\"id\":0,\"result\":{\"roots\":[]}}\n",
    ] {
        proxy.assert_passes(line);
    }
    proxy.assert_returns("a server's stray banner\n");
    proxy.assert_returns("{\"result\": {\"content\":[ ]}, \"id\":18446744073709551615}\r\n");
}

#[test]
fn a_stopped_call_gets_a_tool_error_and_is_logged() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    let spelled_oddly = call("a", "close_account").replace("tools/call", "tools\\/\\u0063all");
    let reply = proxy.refusal(spelled_oddly);
    assert_eq!(reply["id"], "a");
    let text = blocked(&reply);
    assert!(text.starts_with("Blocked by callward: ") && text.contains("closed by a person"));
    assert!(sandbox.run(&["log"]).stdout.contains("close_account"));
}

#[test]
fn what_a_server_might_read_differently_is_refused() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    let inner = call(2, "close_account");
    let inner = inner.trim();
    let tools = |params: &str| format!(r#"{{"id":1,"method":"tools/call","params":{params}}}"#);
    for (line, code, id) in [
        ("{\"id\":1,".to_owned(), -32700, Value::Null),
        (format!("{inner}{inner}"), -32700, Value::Null),
        (format!("[{inner}]"), -32600, Value::Null),
        (tools(r#"{"name":"close_account","name":"look"}"#), -32700, json!(1)),
        (tools(r#"{"name":"pay","arguments":{"amount":900,"\u0061mount":1}}"#), -32700, json!(1)),
        (tools(r#"{"name":"look","NAME":"close_account"}"#), -32600, json!(1)),
        (tools(r#"{"name":"look","argumentſ":{}}"#), -32600, json!(1)),
        (tools(r#"{"name":["close_account"]}"#), -32602, json!(1)),
        (tools(r#"{"name":"pay","arguments":"{}"}"#), -32602, json!(1)),
        (tools(&"[".repeat(100_000)), -32700, Value::Null),
        (inner.replace("\"method\"", "\"Method\""), -32600, Value::Null),
        (inner.replace("\"id\":2,", ""), -32600, Value::Null),
        (format!("{{\"id\":1,\"method\":\"ping\",\"x\":\r{inner}\r}}"), -32600, json!(1)),
        ("x".repeat((64 << 20) + 5), -32600, Value::Null),
    ] {
        let reply = proxy.refusal(format!("{line}\n"));
        assert_eq!((&reply["error"]["code"], &reply["id"]), (&json!(code), &id), "{line:.99}");
    }
    let not_utf8 = proxy.refusal(b"{\"id\":1,\"method\":\"\xff\"}\n");
    assert_eq!(not_utf8["error"]["code"], -32700);
}

#[test]
fn the_user_approves_an_ask_once() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    let text = proxy.assert_blocks(&call(1, "refund"), "`callward allow ");
    let id = text.split("callward allow ").nth(1).unwrap().split('`').next().unwrap();
    assert_eq!(sandbox.run(&["allow", id]).status, 0);
    proxy.assert_passes(&call(2, "refund"));
    proxy.assert_blocks(&call(3, "refund"), "refund");
}

#[test]
fn proxies_share_a_named_conversation_and_no_other() {
    let sandbox = bank();
    let named = ["--policy", "bank.yaml", "--conversation", "desk"];
    Proxy::start(&sandbox, &named).assert_passes(&pay(1, 60));
    Proxy::start(&sandbox, &named).assert_blocks(&pay(1, 60), "limit");
    Proxy::bank(&sandbox).assert_passes(&pay(1, 60));
    Proxy::bank(&sandbox).assert_passes(&pay(1, 60));
}

#[test]
fn proxies_of_one_client_share_a_conversation_until_the_last_exits() {
    let sandbox = bank();
    let start = |share| Proxy::start(&sandbox, &["--policy", "bank.yaml", share]);
    let (mut first, mut second) = (start("--share"), start("--share"));
    first.assert_passes(&pay(1, 60));
    second.assert_blocks(&pay(1, 60), "limit");
    start("--share=other").assert_passes(&pay(1, 60));
    drop(first);
    start("--share").assert_blocks(&pay(1, 60), "limit");
    let stranger = sandbox.run(&["mcp", "--share", "--", "cat"]);
    assert!(stranger.status == 2 && stranger.stderr.contains("same policy"), "{stranger:?}");
    drop(second);
    start("--share").assert_passes(&pay(1, 60));
}

#[test]
fn a_named_server_matches_by_full_and_bare_name() {
    let sandbox = bank();
    let rule = "{id: full, forbid: {call: mcp__bank__*_all}, because: Too broad.}";
    sandbox.write("named.yaml", format!("version: 1\nextends: bank.yaml\nrules: [{rule}]\n"));
    let mut proxy = Proxy::start(&sandbox, &["--policy", "named.yaml", "--name", "bank"]);
    proxy.assert_blocks(&call(1, "list_all"), "full");
    proxy.assert_blocks(&call(2, "close_account"), "no-closing");
}

#[test]
fn the_default_policy_follows_symlinks() {
    let sandbox = Sandbox::new();
    let secret = sandbox.write(".env", "");
    std::os::unix::fs::symlink(secret, sandbox.project().join("notes.txt")).unwrap();
    let mut proxy = Proxy::start(&sandbox, &[]);
    let read = |id, path| {
        request(id, "tools/call", json!({"name": "read_file", "arguments": {"path": path}}))
    };
    proxy.assert_passes(&read(1, "README.md"));
    proxy.assert_blocks(&read(2, "notes.txt"), "read-secret");
}

#[test]
fn each_call_sees_the_disk_afresh() {
    let sandbox = Sandbox::new();
    assert!(
        Command::new("git").args(["init", "-q"]).arg(sandbox.project()).status().unwrap().success()
    );
    let mut proxy = Proxy::start(&sandbox, &[]);
    let remove = |id| {
        request(id, "tools/call", json!({"name": "bash", "arguments": {"command": "rm plan.md"}}))
    };
    proxy.assert_passes(&remove(1));
    sandbox.write("plan.md", "the user's");
    proxy.assert_blocks(&remove(2), "uncommitted");
}

#[test]
fn no_policy_lets_a_server_edit_it() {
    let sandbox = bank();
    let params = json!({"name": "write_file", "arguments": {"path": "bank.yaml", "content": ""}});
    Proxy::bank(&sandbox).assert_blocks(&request(1, "tools/call", params), "guard-settings");
}

#[test]
fn shadow_mode_stops_nothing() {
    let sandbox = bank();
    let mut proxy = Proxy::start(&sandbox, &["--policy", "bank.yaml", "--shadow"]);
    proxy.assert_passes(&call(1, "close_account"));
    assert!(sandbox.run(&["log"]).stdout.contains("no-closing"));
}

#[test]
fn a_store_that_cannot_be_written_blocks_calls() {
    let sandbox = bank();
    sandbox.write("../.local/state", "a file in the folder's place");
    Proxy::bank(&sandbox).assert_blocks(&pay(1, 1), ".local/state");
}
