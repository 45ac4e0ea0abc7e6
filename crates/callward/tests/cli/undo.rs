//! Copies that the hook saves, and `callward undo`. No command is run: each test makes the loss itself.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use serde_json::json;

use crate::sandbox::{Sandbox, finish};

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "data\nnode_modules\n*.db\n");
    sandbox.write("src/main.rs", "committed\n");
    sandbox.git(&["init", "-q"]);
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "first"]);
    sandbox.write("shop.db", "orders");
    sandbox
}

fn saved(sandbox: &Sandbox) -> Vec<serde_json::Value> {
    sandbox.run(&["undo", "--format", "json"]).lines()
}

fn folders(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = fs::read_dir(sandbox.state().join("saved")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

#[test]
fn ignored_data_goes_in_silence_and_comes_back_whole() {
    let sandbox = project();
    let odd = sandbox.write(OsStr::from_bytes(b"data/runs/men\xfa.bin"), [0, 255, 1]);
    fs::set_permissions(&odd, fs::Permissions::from_mode(0o750)).unwrap();
    let large = sandbox.write("data/weights", vec![7; 5 << 20]);
    symlink("weights", sandbox.project().join("data/latest")).unwrap();
    assert_eq!(sandbox.agent("codex").shell("rm -rf data").outcome(), "pass");
    fs::remove_dir_all(sandbox.project().join("data")).unwrap();
    assert!(sandbox.run(&["undo"]).stdout.contains("Bash: rm -rf data"));
    assert_eq!(sandbox.run(&["undo", "--last"]).status, 0);
    assert_eq!(fs::read(&odd).unwrap(), [0, 255, 1]);
    assert_eq!(fs::metadata(&odd).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read(sandbox.project().join("data/latest")).unwrap(), fs::read(large).unwrap());
    assert_eq!(fs::metadata(&folders(&sandbox)[0]).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn nothing_is_saved_that_git_holds_or_that_can_be_rebuilt_or_for_a_stopped_call() {
    let sandbox = project();
    sandbox.write("node_modules/left-pad/index.js", "built");
    let codex = sandbox.agent("codex");
    let outcomes = ["rm src/main.rs", "rm -rf node_modules", "rm shop.db; cat .env"];
    assert_eq!(outcomes.map(|command| codex.shell(command).outcome()), ["pass", "pass", "stop"]);
    assert_eq!(folders(&sandbox), [] as [PathBuf; 0]);
    assert_eq!(sandbox.run(&["undo", "--last"]).status, 2);
}

#[test]
fn a_clear_loss_asks_and_is_saved_in_case_the_user_agrees() {
    let sandbox = project();
    sandbox.write("src/main.rs", "a day's work\n");
    assert_eq!(sandbox.agent("claude-code").shell("git reset --hard").outcome(), "ask");
    sandbox.git(&["reset", "-q", "--hard"]);
    sandbox.run(&["undo", "--last"]);
    assert_eq!(sandbox.read("src/main.rs"), "a day's work\n");
}

#[test]
fn what_is_too_large_to_save_asks() {
    let sandbox = project();
    File::create(sandbox.project().join("huge.db")).unwrap().set_len(2 << 30).unwrap();
    assert_eq!(sandbox.agent("claude-code").shell("rm huge.db").outcome(), "ask");
}

#[test]
fn a_file_that_changed_after_the_call_is_left_unless_forced_and_then_saved_too() {
    let sandbox = project();
    let (claude, input) =
        (sandbox.agent("claude-code"), json!({"command": "echo reset > shop.db"}));
    assert_eq!(claude.call("1", "Bash", input.clone()).outcome(), "pass");
    sandbox.write("shop.db", "reset");
    claude.result("1", "Bash", input, "", false);
    assert_eq!((sandbox.run(&["undo", "--last"]).status, &*sandbox.read("shop.db")), (0, "orders"));
    std::thread::sleep(std::time::Duration::from_millis(20));
    sandbox.write("shop.db", "new orders");
    assert_eq!(
        (sandbox.run(&["undo", "--last"]).status, &*sandbox.read("shop.db")),
        (1, "new orders")
    );
    sandbox.run(&["undo", "--last", "--force"]);
    assert_eq!(sandbox.read("shop.db"), "orders");
    let undone = saved(&sandbox).pop().unwrap();
    sandbox.run(&["undo", undone["id"].as_str().unwrap(), "--force"]);
    assert_eq!(sandbox.read("shop.db"), "new orders");
}

#[test]
fn nothing_is_put_back_through_a_link_or_in_another_project() {
    let sandbox = project();
    sandbox.write("data/rows.csv", "rows");
    sandbox.agent("codex").shell("rm -r data");
    let other = sandbox.write("../other/.git/HEAD", "").ancestors().nth(2).unwrap().to_owned();
    assert_eq!(finish(sandbox.command(&["undo", "--last"]).current_dir(&other), b"").status, 2);
    fs::remove_dir_all(sandbox.project().join("data")).unwrap();
    symlink(&other, sandbox.project().join("data")).unwrap();
    assert_eq!(sandbox.run(&["undo", "--last"]).status, 2);
    assert!(!other.join("rows.csv").exists());
}

#[test]
fn the_agent_can_neither_read_nor_remove_the_copies() {
    let sandbox = project();
    let claude = sandbox.agent("claude-code");
    for command in ["grep -r x ~/.local/state/callward", "rm -r ~/.local/state/callward/saved"] {
        assert_eq!(claude.shell(command).outcome(), "stop", "{command}");
    }
}

#[test]
fn version_1_copies_open_and_old_ones_are_removed() {
    let sandbox = project();
    let manifest = include_str!("../fixtures/store/saved-v1.json")
        .replace("/home/user/project", sandbox.project().canonicalize().unwrap().to_str().unwrap());
    let now_ms = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis();
    for name in [format!("{now_ms}-5-0000aaaa"), format!("{}-5-0000bbbb", now_ms - 8 * 86_400_000)]
    {
        let folder = sandbox.state().join("saved").join(name);
        sandbox.write(folder.join("manifest.json"), &manifest);
        sandbox.write(folder.join("0"), "draft");
    }
    assert_eq!(sandbox.run(&["undo", "0000aaaa"]).status, 0);
    assert_eq!((&*sandbox.read("notes/latest"), folders(&sandbox).len()), ("draft", 1));
}
