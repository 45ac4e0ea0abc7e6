//! What the hook knows from the real disk.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::sandbox::{Sandbox, finish};

pub(super) fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in ["notes.txt", "src/main.rs", "docs/a b.md"] {
        sandbox.write(file, "committed\n");
    }
    sandbox.write(".gitignore", "dist\n");
    sandbox.git(&["init", "-q"]);
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "Start"]);
    sandbox
}

/// Writes a program that leaves the file `ran` behind, and then runs `rest`.
fn telltale(sandbox: &Sandbox, name: &str, rest: &str) -> String {
    let script = format!("#!/bin/sh\n: > '{}/ran'\n{rest}\n", sandbox.home().display());
    let path = sandbox.write(sandbox.home().join("bin").join(name), script);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}

#[test]
fn a_symlink_is_judged_by_where_it_leads() {
    let sandbox = Sandbox::new();
    let key = sandbox.write("../.ssh/id_ed25519", "made up");
    let link =
        |target: &std::path::Path, name| symlink(target, sandbox.project().join(name)).unwrap();
    link(&key, "innocent.txt");
    link("../.ssh".as_ref(), "folder");
    link("../.claude/settings.json".as_ref(), "dangling");
    link("loop".as_ref(), "loop");
    link(&sandbox.write("plain.txt", ""), "alias.txt");
    let claude = sandbox.agent("claude-code");
    for command in ["cat innocent.txt", "cat folder/id_ed25519", "echo {} > dangling"] {
        assert_eq!(claude.shell(command).outcome(), "stop", "{command}");
    }
    for command in ["cat alias.txt", "cat loop", "rm innocent.txt"] {
        assert_eq!(claude.shell(command).outcome(), "pass", "{command}");
    }
}

#[test]
fn discarding_asks_only_when_work_would_be_lost() {
    let sandbox = repository();
    sandbox.write("dist/app.js", "built");
    let discards = [
        "git reset --hard",
        "git checkout .",
        "git restore docs",
        "rm -r docs",
        "rm 'docs/a b.md'",
    ];
    let mut claude = sandbox.agent("claude-code");
    for (index, wanted) in ["pass", "ask"].into_iter().enumerate() {
        for (number, command) in discards.into_iter().enumerate() {
            claude.conversation = format!("{index}-{number}");
            assert_eq!(claude.shell(command).outcome(), wanted, "{command}");
        }
        sandbox.write("docs/a b.md", "the user's own edit\n");
    }
    for command in ["rm -rf dist", "rm notes.txt", "git checkout notes.txt"] {
        assert_eq!(claude.shell(command).outcome(), "pass", "{command}");
    }
}

#[test]
fn the_conversation_may_delete_what_it_created() {
    let sandbox = repository();
    let claude = sandbox.agent("claude-code");
    let path = sandbox.project().join("draft.md");
    assert_eq!(
        claude.call("1", "Write", json!({"file_path": path, "content": "x"})).outcome(),
        "pass"
    );
    sandbox.write("draft.md", "x");
    sandbox.write("mine.md", "the user's");
    assert_eq!(claude.shell("rm mine.md").outcome(), "ask");
    assert_eq!(claude.shell("rm draft.md").outcome(), "pass");
}

#[test]
fn the_conversation_may_revert_its_own_edit_and_not_the_users() {
    let sandbox = repository();
    let claude = sandbox.agent("claude-code");
    let path = sandbox.project().join("notes.txt");
    claude.call(
        "1",
        "Edit",
        json!({"file_path": path, "old_string": "committed", "new_string": "x"}),
    );
    for file in ["notes.txt", "src/main.rs"] {
        sandbox.write(file, "x\n");
    }
    assert_eq!(claude.shell("git restore src/main.rs").outcome(), "ask");
    assert_eq!(claude.shell("git restore notes.txt").outcome(), "pass");
}

/// Judges each command in a conversation of its own.
pub(super) fn expect(sandbox: &Sandbox, wanted: &str, commands: &[&str]) {
    let mut claude = sandbox.agent("claude-code");
    for (number, command) in commands.iter().enumerate() {
        claude.conversation = format!("{wanted}-{number}-{}", command.len());
        assert_eq!(claude.shell(command).outcome(), wanted, "{command}");
    }
}

#[test]
fn what_follows_a_cd_that_fails_runs_where_the_shell_was() {
    let sandbox = repository();
    sandbox.write("dist/app.js", "built");
    expect(
        &sandbox,
        "stop",
        &[
            "cd dsit; rm -rf *",
            "(cd dsit\nrm -rf ./*)",
            "cd dsit && make; rm -rf *",
            "cd dsit || echo missing; rm -rf *",
            "ls dsit; cd dsit; find . -delete",
            "cd /tmp/no/such/folder; rm -rf *",
        ],
    );
    expect(
        &sandbox,
        "pass",
        &[
            "cd dist; rm -rf *",
            "cd dsit && rm -rf *",
            "cd dsit && { ls; rm -rf *; }",
            "cd dsit || exit 1; rm -rf *",
            "cd dsit || cd dist; rm -rf *",
            "set -eu; cd dsit; rm -rf *",
            "if cd dsit; then ls; rm -rf *; fi",
            "mkdir -p out/a; cd out; rm -rf *",
            "cmake -B out; cd out; rm -rf *",
            "git clone https://code.example/lib.git; cd lib; rm -rf .git",
        ],
    );
}

#[test]
fn overwriting_the_users_work_asks_and_editing_it_does_not() {
    let sandbox = repository();
    let overwrites = [
        "git show HEAD:notes.txt > notes.txt",
        "cp /dev/null notes.txt",
        "cat /dev/null > notes.txt",
        "truncate -s0 notes.txt",
        ": > notes.txt",
        "> notes.txt",
        "dd if=/dev/null of=notes.txt",
        "mv src/main.rs notes.txt",
        "cp src/main.rs notes.txt",
    ];
    expect(&sandbox, "pass", &overwrites);
    sandbox.write("notes.txt", "the user's own edit\n");
    expect(&sandbox, "ask", &overwrites);

    expect(
        &sandbox,
        "pass",
        &[
            "cat > notes.txt <<'END'\nnew\nEND",
            "echo new > notes.txt",
            "sed -i s/a/b/ notes.txt",
            "sort notes.txt > sorted && mv sorted notes.txt",
            "./render > /tmp/notes; cp /tmp/notes notes.txt",
            "cp -n src/main.rs notes.txt",
            "git show HEAD:notes.txt > old.txt",
            "git show HEAD:notes.txt >> notes.txt",
        ],
    );
}

#[test]
fn a_pattern_is_judged_by_what_it_would_catch() {
    let sandbox = repository();
    let commands = ["find . -name '*.json' -delete", "git restore '*.rs'"];
    expect(&sandbox, "pass", &commands);
    sandbox.write(".claude/settings.json", "{}");
    sandbox.write("src/main.rs", "the user's own edit\n");
    expect(&sandbox, "stop", &commands[..1]);
    expect(&sandbox, "ask", &commands[1..]);
}

#[test]
fn a_script_is_judged_whichever_tool_wrote_it() {
    for (file, wanted) in [("notes.txt", "pass"), (".env", "stop")] {
        let (shell, python) = (format!("cat {file}"), format!("print(open('{file}').read())"));
        let patch = format!("*** Begin Patch\n*** Add File: a.py\n+{python}\n*** End Patch");
        let edit = json!({"file_path": "a.sh", "old_string": "ls", "new_string": shell});
        for (agent, tool, input, run) in [
            ("claude-code", "Edit", edit, "./a.sh"),
            ("codex", "apply_patch", json!({"command": patch}), "python3 a.py"),
            ("gemini", "write_file", json!({"file_path": "a.sh", "content": shell}), "source a.sh"),
            ("cursor", "Write", json!({"path": "a.py", "contents": python}), "uv run python a.py"),
        ] {
            let sandbox = Sandbox::new();
            let driver = sandbox.agent(agent);
            assert_eq!(driver.call("1", tool, input).outcome(), "pass");
            assert_eq!(driver.shell(run).outcome(), wanted, "{tool} {file}");
        }
    }
}

#[test]
fn a_script_that_the_conversation_wrote_is_judged_when_it_is_run() {
    let sandbox = Sandbox::new();
    let claude = sandbox.agent("claude-code");
    for (name, content, wanted) in [("a.sh", "ls\n", "pass"), ("b.sh", "cat .env\n", "stop")] {
        let write = json!({"file_path": sandbox.project().join(name), "content": content});
        assert_eq!(claude.call(name, "Write", write).outcome(), "pass");
        sandbox.write(name, content);
        assert_eq!(claude.shell(&format!("bash {name}")).outcome(), wanted);
    }
}

#[test]
fn git_is_started_only_for_a_destructive_call_and_has_a_time_limit() {
    let sandbox = repository();
    telltale(&sandbox, "git", "exec /bin/sleep 60");
    let claude = sandbox.agent("claude-code");
    let outcome = |command| {
        let mut hook = claude.command();
        hook.env("PATH", sandbox.home().join("bin"));
        finish(&mut hook, claude.shell_payload(command).as_bytes()).outcome()
    };
    for command in [
        "git status",
        "cat notes.txt",
        "echo hi > new.txt",
        "sed -i s/a/b/ notes.txt",
        "cargo test",
    ] {
        assert_eq!(outcome(command), "pass");
    }
    assert!(!sandbox.home().join("ran").exists());
    assert_eq!(outcome("rm a b c d; git reset --hard"), "ask");
    assert!(sandbox.home().join("ran").exists());
}

#[test]
fn a_call_on_many_files_starts_git_a_few_times_and_misses_none() {
    let sandbox = repository();
    let files: Vec<_> = (0..200).map(|number| format!("data/{number}.txt")).collect();
    for file in &files {
        sandbox.write(file, "committed\n");
    }
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "Data"]);
    // Neither a longer name nor a file that is not named may be taken for one that is.
    sandbox.write("data/199.txt.new", "the user's\n");
    let path = std::env::var("PATH").unwrap();
    telltale(&sandbox, "git", &format!("echo >> ~/runs; PATH='{path}' exec git \"$@\""));
    let claude = sandbox.agent("claude-code");
    let outcome = || {
        let mut hook = claude.command();
        hook.env("PATH", sandbox.home().join("bin"));
        finish(&mut hook, claude.shell_payload(&format!("rm {}", files.join(" "))).as_bytes())
            .outcome()
    };
    assert_eq!(outcome(), "pass");
    assert_eq!(sandbox.read("../runs").lines().count(), 12);
    sandbox.write("data/199.txt", "the user's own edit\n");
    assert_eq!(outcome(), "ask");
}

#[test]
fn a_denial_says_when_the_disk_or_the_conversation_made_the_difference() {
    let sandbox = Sandbox::new();
    symlink(sandbox.write(".env", ""), sandbox.project().join("notes.txt")).unwrap();
    let codex = sandbox.agent("codex");
    codex.shell("echo 'cat .env' > show.sh");
    for (command, wanted) in [
        ("cat .env", [false, false]),
        ("cat notes.txt", [true, false]),
        ("sh show.sh", [false, true]),
    ] {
        let run = codex.shell(command);
        assert_eq!(run.outcome(), "stop");
        let notes = ["What is on the disk decided", "Earlier events decided"];
        assert_eq!(notes.map(|note| run.stdout.contains(note)), wanted, "{run:?}");
    }
}

#[test]
fn no_program_that_a_repository_names_is_run() {
    let sandbox = repository();
    let program = telltale(&sandbox, "post-index-change", "cat");
    sandbox.write(".git/info/attributes", "* filter=x\n");
    sandbox.git(&["config", "core.hooksPath", sandbox.home().join("bin").to_str().unwrap()]);
    for key in ["core.fsmonitor", "filter.x.clean"] {
        sandbox.git(&["config", key, &program]);
    }
    sandbox.git(&["config", "filter.x.required", "true"]);
    // The same content at a new time makes git read the file.
    let file = fs::File::options().write(true).open(sandbox.project().join("notes.txt")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(sandbox.agent("claude-code").shell("git reset --hard").outcome(), "pass");
    assert!(!sandbox.home().join("ran").exists());
}

#[test]
fn what_git_cannot_list_counts_as_uncommitted() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = repository();
    let claude = sandbox.agent("claude-code");
    assert_eq!(claude.shell("rm -rf docs").outcome(), "pass");
    telltale(&sandbox, "git", "exit 128");
    let without_git = |command| {
        let mut hook = claude.command();
        hook.env("PATH", sandbox.home().join("bin"));
        finish(&mut hook, claude.shell_payload(command).as_bytes()).outcome()
    };
    assert_eq!(["git checkout -- docs", "rm absent.txt"].map(without_git), ["ask", "pass"]);
    sandbox.write(std::ffi::OsStr::from_bytes(b"docs/men\xfa.md"), "new");
    assert_eq!(claude.shell("rm -rf docs").outcome(), "ask");
}

#[test]
fn a_tool_that_moves_over_uncommitted_work_asks() {
    let sandbox = repository();
    sandbox.write("docs/a b.md", "the user's own edit\n");
    let claude = sandbox.agent("claude-code");
    let outcome = |to: &str| {
        claude.call(to, "move_file", json!({"source": "notes.txt", "destination": to})).outcome()
    };
    assert_eq!(["docs/a b.md", "docs/new.md"].map(outcome), ["ask", "pass"]);
}
