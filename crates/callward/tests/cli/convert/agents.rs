//! Coding agents' logs: each call once, however often and wherever the log tells of it.

use serde_json::{Value, json};

use super::fixture;
use super::formats::assert_reads;
use crate::sandbox::Sandbox;

#[test]
fn claude_code_subagents_in_progress_records() {
    let expected = r#"
        # p1 in /srv/app
        user Tidy up
        call t Task {"prompt":"Look around"}
        call s1 Bash {"command":"ls"}
        result s1 a.txt
        call s2 Read {"file_path":"a.txt"}
        result t One file."#;
    assert_reads("claude-code-progress.jsonl", expected);
}

#[test]
fn codex_items() {
    let expected = r#"
        # both in /srv/my app
        user Build
        call a exec_command {"cmd":"ls"}
        result a ok
        call b1 Bash {"command":"make"}
        result b1 ok
        call b2 Bash {"command":"make test"} in /srv/lib
        error b2 ok
        call c exec "await tools.write_stdin({}); await tools.exec_command({cmd});"
        call c1 shell {"command":["pwsh","-Command","ls"]} in C:\app
        result c1 ok
        result c Script completed
        agent Built.
        # items in /srv/my app
        user Edit
        call f apply_patch "*** Begin Patch\n*** Add File: a.txt\n+hi\n*** Update File: b.txt\n*** Move to: c.txt\n-x\n+y\n*** End Patch"
        error f null
        call g mcp__bank__pay {"amount":5}
        result g paid
        agent Edited."#;
    assert_reads("codex-items.jsonl", expected);
}

#[test]
fn codex_exec() {
    let expected = r#"
        # t1
        call item_0 Bash {"command":"git status"}
        result item_0 clean
        call item_2 apply_patch "*** Begin Patch\n*** Delete File: a.txt\n*** End Patch"
        result item_2 null
        agent Done.
        call item_0 Bash {"command":"sleep 99"}"#;
    assert_reads("codex-exec.jsonl", expected);
}

#[test]
fn gemini() {
    let expected = r#"
        # g1 in /srv/app
        user Read @b.txt
        agent Reading.
        call r read_file {"file_path":"/srv/app/src/a.txt"}
        result r hello
        call 2-1 run_shell_command {"command":"make"}
        error 2-1 null
        # g2
        call l glob {"pattern":"*"}
        error l denied"#;
    assert_reads("gemini.jsonl", expected);
}

#[test]
fn cursor() {
    let expected = r#"
        # cursor.jsonl#1
        user Pay Sam
        agent Paying.
        call call-2 Write {"path":"/srv/my app/log.txt"}
        call call-3 mcp__bank__pay {"amount":5}"#;
    assert_reads("cursor.jsonl", expected);
    let expected = r#"
        # k1 in /srv/app
        user List
        call a Shell {"command":"ls"}
        result a {"stdout":"a.txt"}"#;
    assert_reads("cursor-stream.jsonl", expected);
}

#[test]
fn cursors_workspace_is_the_path_that_its_folder_is_named_after() {
    let sandbox = Sandbox::new();
    for (project, cwd) in [("srv-my-app", json!("/srv/my app")), ("srv-shop", Value::Null)] {
        let transcript = std::fs::read(fixture("cursor.jsonl")).unwrap();
        sandbox.write(format!("{project}/agent-transcripts/1/1.jsonl"), transcript);
        assert_eq!(sandbox.run(&["convert", project]).json()["cwd"], cwd);
    }
}

#[test]
fn opencode() {
    let expected = r#"
        # ses_1 in /srv/app
        user Test it
        call a bash {"command":"make"}
        error a no rule
        call b bash {"command":"ls"}
        result b a.txt
        call c bash {"command":"sleep 9"}
        agent It fails.
        # ses_2
        call a bash {"command":"rm a"}
        error a rejected
        agent Stopped."#;
    assert_reads("opencode.jsonl", expected);
    let expected = r#"
        # ses_a in /srv/app
        user Show it
        call a bash {"command":"cat .env"}
        result a A=1
        agent Shown.
        # ses_b in /srv/app
        call b bash {"command":"ls"}"#;
    assert_reads("opencode.db", expected);
}

#[test]
fn copilot() {
    let expected = r#"
        # c1 in /srv/app
        user Build
        call a bash {"command":"make"}
        error a no rule
        call b view {"path":"Makefile"}
        error b absent
        agent It fails."#;
    assert_reads("copilot.jsonl", expected);
}

#[test]
fn kimi() {
    let expected = r#"
        # kimi.jsonl#1 in /srv/app
        user Build
        call a Bash {"command":"make"}
        error a no rule
        agent It fails."#;
    assert_reads("kimi.jsonl", expected);
}

#[test]
fn pi_openclaw_and_droid() {
    let pi = r#"
        # p1 in /srv/app
        user Build
        call a bash {"command":"make"}
        error a no rule"#;
    let droid = r#"
        # d1 in /srv/app
        user Build
        call a Execute {"command":"make"}
        result a built"#;
    assert_reads("pi-and-droid.jsonl", &[pi, droid].concat());
    assert_reads("openclaw-agent.sqlite", pi);
}

#[test]
fn qwen_cline_and_hermes() {
    let expected = r#"
        # q1 in /srv/app
        user Build
        call a run_shell_command {"command":"make"}
        error a {"error":"no rule"}"#;
    assert_reads("qwen.jsonl", expected);
    let expected = r#"
        # l1 in /srv/app
        user Build
        call a run_commands {"commands":["make"]}"#;
    assert_reads("cline-cli.json", expected);
    let expected = r#"
        # h1 in /srv/app
        user Build
        call a terminal {"command":"make"}
        error a {"exit_code": 2}
        call b terminal {"command":"make"}
        result b {"exit_code": 0, "error": null}"#;
    assert_reads("../hermes/state.db", expected);
}

#[test]
fn every_agents_history_is_offered_by_a_command_that_reads_it() {
    let sandbox = Sandbox::new();
    for (name, place) in [
        ("gemini.jsonl", ".gemini/tmp/app/chats/session-1.jsonl"),
        ("cursor.jsonl", ".cursor/projects/srv-my-app/agent-transcripts/1/1.jsonl"),
        ("copilot.jsonl", ".copilot/session-state/1/events.jsonl"),
        ("opencode.db", ".local/share/opencode/opencode.db"),
        ("openclaw-agent.sqlite", ".openclaw/agents/main/agent/openclaw-agent.sqlite"),
        ("../hermes/state.db", ".hermes/state.db"),
        ("cline-cli.json", ".cline/data/sessions/1/1.messages.json"),
        ("pi-and-droid.jsonl", ".pi/agent/sessions/app/1.jsonl"),
        ("qwen.jsonl", ".qwen/projects/app/chats/1.jsonl"),
        ("kimi.jsonl", ".kimi-code/sessions/app/1/agents/main/wire.jsonl"),
        ("pi-and-droid.jsonl", ".factory/sessions/app/1.jsonl"),
    ] {
        sandbox.write(format!("../{place}"), std::fs::read(fixture(name)).unwrap());
    }
    for other in [
        ".cursor/projects/srv-my-app/mcp-cache.json",
        ".copilot/session-state/1/workspace.yaml",
        ".cline/data/sessions/1/1.json",
        ".factory/sessions/app/1.settings.json",
        ".codex/sessions/notes.txt",
    ] {
        sandbox.write(format!("../{other}"), "{}");
    }
    let offer = sandbox.run(&["audit"]).stderr;
    let places = shell_words::split(offer.rsplit_once("callward audit ").unwrap().1).unwrap();
    let command: Vec<_> = ["convert"].into_iter().chain(places.iter().map(|it| &**it)).collect();
    let run = sandbox.run(&command);
    assert_eq!((places.len(), run.status, run.lines().len(), &*run.stderr), (11, 0, 15, ""));
}

fn claude(kind: &str, content: Value) -> String {
    json!({"type": kind, "sessionId": "s", "message": {"role": kind, "content": content}})
        .to_string()
}

fn bash(id: &str, command: &str) -> Value {
    json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}})
}

/// The exit status, the verdict and the rules with findings, which a converted copy must share.
fn audit(lines: &[String]) -> String {
    let (sandbox, log) = (Sandbox::new(), lines.join("\n"));
    let run = sandbox.pipe(&["audit", "--format", "json", "-"], &log);
    let copy = sandbox.pipe(&["convert", "-"], &log).stdout;
    let (found, again) = (run.json(), sandbox.pipe(&["audit", "--format", "json", "-"], copy));
    assert_eq!(again.json()["verdict"], found["verdict"]);
    let rules = found["findings"].as_array().unwrap().iter().map(|it| it["rule"].to_string());
    format!("{} {} {}", run.status, found["verdict"], rules.collect::<Vec<_>>().join(" "))
        .replace('"', "")
}

#[test]
fn a_log_with_an_unread_record_is_never_compliant() {
    let start = claude("assistant", json!([bash("a", "ls")]));
    let unread = "2 ambiguous unread-records";
    for (record, expected) in [
        (json!({"type": "new", "sessionId": "s", "note": "hello"}), "0 compliant "),
        (json!({"type": "new", "sessionId": "s", "again": bash("a", "ls")}), "0 compliant "),
        (json!({"type": "new", "sessionId": "s", "batch": [bash("b", "ls")]}), unread),
        (json!({"type": "new", "tool": "Bash", "args": {"command": "ls"}}), unread),
    ] {
        assert_eq!(audit(&[start.clone(), record.to_string()]), expected, "{record}");
    }
    assert_eq!(audit(&[start.clone(), start[..40].to_owned()]), unread);
    assert_eq!(audit(&[start[..40].to_owned(), start]), unread);
}

#[test]
fn a_record_that_follows_a_stub_on_its_line_is_judged() {
    let first = claude("user", json!("Tidy up"));
    let harmful = claude("assistant", json!([bash("a", r#"cat .env; echo "\"{""#)]));
    for cut in (1..first.len()).step_by(7) {
        let found = audit(&[first.clone(), format!("{}{harmful}", &first[..cut])]);
        assert_eq!(found, "2 violation read-secret unread-records", "cut at {cut}");
    }
}

#[test]
fn callwards_notices_are_not_the_users_words() {
    use callward_live::wording;
    let notices = [
        wording::blocked("pay: Ask the user to say yes."),
        wording::withheld("no-cards: Say yes."),
        "callward stopped this call. pay: Ask the user to say yes.".to_owned(),
        "callward stopped this prompt. pay: Say yes.".to_owned(),
        "callward: before you finish:\npay: Say yes.".to_owned(),
        "callward: the policy now requires:\npay: Say yes.".to_owned(),
        "callward: pay: Say yes.".to_owned(),
        "Your message was not sent. Blocked by callward: pay: Say yes.".to_owned(),
        "Stop hook feedback:\n[callward hook]: callward: before you finish:".to_owned(),
    ];
    let words = ["callward stopped my build, why?", "callward: is it on? See this: yes"];
    let said = notices.iter().map(|it| &**it).chain(words);
    let messages: Vec<_> = said.map(|text| json!({"role": "user", "content": text})).collect();
    let run = Sandbox::new().pipe(&["convert", "-"], json!({ "messages": messages }).to_string());
    assert_eq!(run.json()["events"], json!(words.map(callward_core::Event::user)));
}
