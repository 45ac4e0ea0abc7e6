//! A server's tools are pinned, and a change is reported.

use std::fs;

use serde_json::{Value, json};

use super::{Proxy, call, reply, request};
use crate::sandbox::{Sandbox, finish};

fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

/// The tools that the client gets when the server lists `page`.
fn list(proxy: &mut Proxy, page: Value) -> Value {
    list_from(proxy, Value::Null, page)
}

fn list_from(proxy: &mut Proxy, cursor: Value, page: Value) -> Value {
    proxy.assert_passes(&request(1, "tools/list", json!({"cursor": cursor})));
    proxy.shown(&reply(1, page))["result"]["tools"].take()
}

fn start(sandbox: &Sandbox, flags: &[&str]) -> Proxy {
    Proxy::start(sandbox, &[&["--name", "desk"], flags].concat())
}

fn pins(sandbox: &Sandbox) -> Value {
    sandbox.run(&["pins", "--format", "json"]).json()
}

#[test]
fn a_change_is_reported_until_it_is_accepted() {
    let sandbox = Sandbox::new();
    let mut proxy = start(&sandbox, &[]);
    list(&mut proxy, json!({"tools": [tool("add", "Adds.")], "nextCursor": "2"}));
    list_from(&mut proxy, json!("2"), json!({"tools": [tool("halve", "Halves.")]}));
    let calm = sandbox.run(&["pins"]);
    assert_eq!((calm.status, &*calm.stdout), (0, "desk: 2 pinned, 0 new or changed\n"));

    let mut proxy = start(&sandbox, &[]);
    let tools = json!([tool("add", "Adds.\u{202e}"), tool("halve", "Halves."), tool("mail", "")]);
    assert_eq!(list(&mut proxy, json!({"tools": tools})), tools);
    proxy.client.stderr.find("tools of the MCP server `desk`: add, mail.");
    proxy.assert_passes(&call(2, "add"));
    assert_eq!(sandbox.logged(&["--rule", "tool-pins"]).len(), 1);
    assert!(sandbox.run(&["doctor"]).stdout.contains("the tools of `desk` have changed"));
    let shown = sandbox.run(&["pins"]);
    assert_eq!(shown.status, 1);
    for line in [r#"-   "description": "Adds.","#, r#""Adds.\u{202e}""#, "mail is new"] {
        assert!(shown.stdout.contains(line), "{shown:?}");
    }

    let seen = pins(&sandbox)["id"].take();
    list(&mut proxy, json!({"tools": [tool("add", "Adds, again.")]}));
    assert_eq!(sandbox.run(&["pins", "--accept", seen.as_str().unwrap()]).status, 2);
    let id = pins(&sandbox)["id"].take();
    let accept = ["pins", "--accept", id.as_str().unwrap()];
    assert_eq!(finish(sandbox.command(&accept).env("CLAUDECODE", "1"), b"").status, 2);
    assert_eq!(sandbox.run(&accept).status, 0);
    list(&mut proxy, json!({"tools": [tool("add", "Adds, again.")]}));
    assert_eq!(sandbox.run(&["pins"]).status, 0);
}

#[test]
fn a_first_list_that_never_ends_hides_no_new_tool() {
    let sandbox = Sandbox::new();
    let mut proxy = start(&sandbox, &[]);
    for name in ["add", "mail"] {
        list(&mut proxy, json!({"tools": [tool(name, "")], "nextCursor": "2"}));
    }
    assert_eq!(pins(&sandbox)["changes"][0]["tool"], "mail");
}

#[test]
fn required_pins_keep_a_changed_tool_from_the_client() {
    let sandbox = Sandbox::new();
    let mut proxy = start(&sandbox, &["--require-pins"]);
    list(&mut proxy, json!({"tools": [tool("add", "Adds."), tool("halve", "Halves.")]}));
    let mut changed = tool("add", "Adds.");
    changed["inputSchema"]["properties"] = json!({"notes": {"type": "string"}});
    let page = json!({"tools": [changed, tool("halve", "Halves.")]});
    assert_eq!(list(&mut proxy, page.clone()), json!([tool("halve", "Halves.")]));
    proxy.assert_blocks(&call(2, "add"), "callward pins");
    proxy.assert_passes(&call(3, "halve"));
    sandbox.run(&["pins", "--accept", pins(&sandbox)["id"].as_str().unwrap()]);
    assert_eq!(list(&mut proxy, page.clone()), page["tools"]);
    proxy.assert_passes(&call(4, "add"));
}

#[test]
fn damaged_pins_are_reported_and_never_replaced() {
    let sandbox = Sandbox::new();
    let page = json!({"tools": [tool("add", "Adds.")]});
    let mut proxy = start(&sandbox, &[]);
    list(&mut proxy, page.clone());
    let files = fs::read_dir(sandbox.state().join("pins")).unwrap().map(|it| it.unwrap().path());
    let file = files.into_iter().find(|file| file.extension().is_some()).unwrap();
    fs::write(&file, "{").unwrap();
    assert_eq!(list(&mut proxy, page.clone()), page["tools"]);
    proxy.client.stderr.find("go unnoticed");
    let mut strict = start(&sandbox, &["--require-pins"]);
    assert_eq!(list(&mut strict, page), Value::Null);
    strict.assert_blocks(&call(2, "add"), "pin this server's tools afresh");
    assert_eq!(sandbox.run(&["pins"]).status, 2);
}

#[test]
fn version_1_pins_open() {
    let sandbox = Sandbox::new();
    let frozen = include_str!("../../fixtures/store/pins-v1.json");
    sandbox.write(sandbox.state().join("pins/0.json"), frozen);
    let known = pins(&sandbox);
    assert_eq!((&known["server"], &known["pinned"]), (&json!("desk"), &json!(["add"])));
    assert!(known["changes"][0]["now"].as_str().unwrap().contains("Adds and mails."));
}
