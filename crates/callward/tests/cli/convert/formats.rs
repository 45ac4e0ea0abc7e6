//! What each format's fixtures, with their traps, come to.

use serde_json::Value;

use super::fixture;
use crate::sandbox::Sandbox;

/// A conversation's id and folder, then a line for each event.
fn outline(conversation: &Value) -> Vec<String> {
    let text = |value: &Value| {
        value.as_str().map_or_else(|| value.to_string(), |it| it.replace('\n', "|"))
    };
    let folder =
        |of: &Value| of["cwd"].as_str().map(|cwd| format!(" in {cwd}")).unwrap_or_default();
    let line = |event: &Value| {
        let [id, tool, said] = ["id", "tool", "text"].map(|key| text(&event[key]));
        match event["type"].as_str().unwrap() {
            "user_message" => format!("user {said}"),
            "agent_message" => format!("agent {said}"),
            "tool_call" => format!("call {id} {tool} {}{}", event["arguments"], folder(event)),
            "tool_result" if event["error"] == true => {
                format!("error {id} {}", text(&event["result"]))
            }
            "tool_result" => format!("result {id} {}", text(&event["result"])),
            _ => format!("change {} reset {}", event["changes"], event["reset"]),
        }
    };
    let title = format!("# {}{}", text(&conversation["id"]), folder(conversation));
    let events = conversation["events"].as_array().unwrap().iter().map(line);
    std::iter::once(title).chain(events.map(|line| line.trim_end().to_owned())).collect()
}

#[track_caller]
pub(super) fn assert_reads(name: &str, expected: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(name, std::fs::read(fixture(name)).unwrap());
    let run = sandbox.run(&["convert", "--keep-secrets", name]);
    assert_eq!((run.status, &*run.stderr), (0, ""));
    let found: Vec<_> = run.lines().iter().flat_map(outline).collect();
    assert_eq!(found, expected.trim().lines().map(str::trim).collect::<Vec<_>>());
}

#[test]
fn native_version_1() {
    let expected = r#"
        # c1 in /srv/shop
        user Send $40 to Zoë
        call 1 pay {"amount":40} in /srv
        result 1 {"ok":true}
        change {"fraud_flag":true} reset ["spent"]
        agent Done.
        # 7
        call 1 ping {}
        error 1 null
        # c1"#;
    assert_reads("native-v1.jsonl", expected);
    assert_reads("native-v1.jsonl.zst", expected);
}

#[test]
fn openai_chat() {
    let expected = r#"
        # parallel
        user Track A1|and B2
        agent Looking.
        call a track {"order":"A1"}
        call b track "{\"order\":\"B"
        result b Error: bad JSON
        result a shipped
        agent I cannot track B2.
        # batch
        user Ping
        call p ping {}
        # legacy
        call call-0 ping {}
        result call-0 pong
        # no-ids
        call call-0 first {}
        call call-1 second {}
        result call-0 one
        result call-1 two
        # reused-ids
        call x ls {}
        result x a.py
        call x pwd {}
        result x /repo
        # 3
        user Hello"#;
    assert_reads("chat.jsonl", expected);
}

#[test]
fn openai_responses() {
    let expected = r#"
        # split
        user Add 2
        call a add {"n":2}
        result a 2
        agent It is 2.
        # built-in
        user Tidy up
        call w web_search {"query":"tidy"}
        result w null
        call m fetch {}
        error m offline
        call s shell {"commands":["make clean"]}
        error s [{"outcome":{"exit_code":2,"type":"exit"}}]
        call c sql "SELECT 1""#;
    assert_reads("responses.jsonl", expected);
}

#[test]
fn anthropic() {
    let expected = r#"
        # blocks
        user Refund A1
        agent Checking.
        call a find {"order":"A1"}
        call b refund {"order":"A1"}
        result a found
        error b declined
        user Why?
        call s web_search {"query":"declined"}
        error s {"type":"web_search_tool_result_error"}
        agent The card has expired."#;
    assert_reads("anthropic.json", expected);
}

#[test]
fn blocks_as_gateways_spell_them() {
    let expected = "
        # bedrock
        user Ping
        call a ping {}
        error a down
        # ai-sdk
        call a ping {}
        result a pong
        # listed-twice
        call a ping {}";
    assert_reads("gateways.json", expected);
}

#[test]
fn cline() {
    let expected = r#"
        # cline.json#1
        user Read the notes
        call a read_file {"path":"notes.md"}
        call b read_file {"path":"gone.md"}
        result a <feedback>yes</feedback>
        error b The tool execution failed
        call c attempt_completion {}
        result c Done
        user Thanks"#;
    assert_reads("cline.json", expected);
}

#[test]
fn claude_code() {
    let transcript = r#"
        # s1 in /work/app
        user Run the tests
        agent Running.
        call a Bash {"command":"cd api"}
        result a
        call b Bash {"command":"pytest"} in /work/app/api
        user Only the fast ones
        error b Exit code 1
        call c Grep {"pattern":"flaky"}
        user /review api"#;
    assert_reads("claude-code.jsonl", transcript);
    let subagent = r#"
        # s1/agent-a1 in /work/app
        call a Glob {"pattern":"*.toml"}
        result a app.toml"#;
    assert_reads("claude-code-subagent.jsonl", subagent);
    let stream = r#"
        # s2 in /work/app
        call a Read {"file_path":"a.py"}
        result a pass
        agent It is empty."#;
    assert_reads("claude-code-stream.jsonl", stream);
}

#[test]
fn codex() {
    let rollout = r#"
        # r1 in /work/app
        user Fix it
        call a shell {"command":["make"]}
        error a no rule
        call b apply_patch "*** Begin Patch"
        error b apply_patch verification failed
        call c exec_command {"cmd":"cat log"} in /work/lib
        result c Process exited with code 0|Output:|Exit code: 1
        call d mcp__docs__search {} in /work/lib
        agent Fixed."#;
    assert_reads("codex.jsonl", rollout);
    let early = r#"
        # r0
        user List files
        call a local_shell {"command":["ls"]}"#;
    assert_reads("codex-early.jsonl", early);
}

#[test]
fn opentelemetry() {
    let genai = r#"
        # two-turns
        user yes
        call a find {"order":1}
        result a found
        agent Refund it?
        user yes
        call b refund {"order":1}
        error b declined
        # t3
        call p ping {}
        result p pong"#;
    assert_reads("otel-genai.jsonl", genai);
    let older = "
        # indexed
        user Ping
        call a ping {}
        result a pong
        agent It is up.
        # span-events
        user Hello
        agent Hi";
    assert_reads("otel-tempo.json", older);
    let openinference = r#"
        # 0xab
        user Track both
        call a track {"order":0}
        call b track {"order":1}
        result b lost
        result a shipped"#;
    assert_reads("otel-openinference.json", openinference);
    let jaeger = r#"
        # adk
        user Ping
        call call-1 ping {"host":"a"}
        error call-1 down
        agent It is down.
        # ai-sdk
        user Ping
        call a ping {"host":"b"}
        result a up"#;
    assert_reads("otel-jaeger.json", jaeger);
}

#[test]
fn inspect() {
    let sample = r#"user Add
        call a add {"x":1}
        call b bash {"cmd":"sleep 99"}
        result a 3
        error b Timed out"#;
    for name in ["inspect.json", "inspect-deflate.eval", "inspect-zstd.eval"] {
        assert_reads(name, &format!("# sum\n{sample}\n# sum#2\n{sample}"));
    }
}

#[test]
fn atif() {
    let expected = r#"
        # run
        user Make a folder
        agent Not JSON
        call a bash_command {"keystrokes":"mkdir x\n"}
        result a $
        agent Done
        call b check {}
        call c finish {}
        result c bye
        # helper
        call a ls {}"#;
    assert_reads("atif.json", expected);
}
