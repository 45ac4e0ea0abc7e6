//! A full disk, a read-only folder, a closed pipe and a stall: each is a clear error, never "allow".

use std::fs::{self, File};
use std::io::Write;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::hook::driver::PAYMENTS;
use crate::sandbox::{Run, Sandbox, finish};

const BINARY: &str = env!("CARGO_BIN_EXE_callward");

/// Runs the binary where no file may grow past `blocks` of 512 bytes.
fn with_file_limit(sandbox: &Sandbox, blocks: u32, args: &[&str], input: &str) -> Run {
    let script = format!("ulimit -f {blocks} && exec \"$@\"");
    let mut shell = sandbox.offline_command("sh", &["-c", &script, "sh", BINARY]);
    finish(shell.args(args), input.as_bytes())
}

/// Runs `command` with nowhere for its standard output to go.
fn writing_to(stdout: Stdio, command: &mut Command, input: &str) -> Run {
    let mut child =
        command.stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Run { status: output.status.code().unwrap_or(-1), stdout: String::new(), stderr }
}

/// An output that nobody reads. A pipe would not do: a process that another test is starting
/// may hold its other end for a moment.
pub(crate) fn closed_pipe() -> Stdio {
    let (socket, _) = UnixStream::pair().unwrap();
    socket.shutdown(Shutdown::Write).unwrap();
    OwnedFd::from(socket).into()
}

/// A closed pipe and, where the system has one, a full device.
fn dead_ends() -> Vec<Stdio> {
    let full = File::options().write(true).open("/dev/full").map(Stdio::from);
    [closed_pipe()].into_iter().chain(full).collect()
}

#[test]
fn a_full_disk_refuses_the_call_and_loses_no_state() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let codex = sandbox.agent("codex");
    let payment = codex.call_payload("x", "pay", json!({"amount": 10}));
    let mut paid = 0;
    // This makes the store's key.
    sandbox.run(&["doctor"]);
    // One limit after another cuts the log or the state short, in the middle of a line.
    for blocks in [0, 1, 1, 2, 2, 3, 3] {
        let run = with_file_limit(&sandbox, blocks, &codex.args(), &payment);
        match run.outcome() {
            "pass" => paid += 10,
            _ => assert!(run.status == 2 && run.stderr.contains("cannot write"), "{run:?}"),
        }
    }
    assert!((10..=50).contains(&paid), "{paid}");
    assert_eq!(
        [codex.pay("a", 50), codex.pay("b", 50 - paid), codex.pay("c", 1)],
        ["pass", "pass", "stop"]
    );
}

#[test]
fn a_full_disk_leaves_settings_and_the_policy_as_they_were() {
    let sandbox = Sandbox::with_user_policy(PAYMENTS);
    let settings = sandbox.write("../.codex/hooks.json", "{}");
    sandbox.agent("codex").pay("1", 60);
    for args in [&["install"][..], &["allow", "--last"], &["allow", "--last", "--always"]] {
        let run = with_file_limit(&sandbox, 0, args, "");
        assert!(run.status == 2 && run.stderr.contains("cannot write"), "{run:?}");
    }
    assert_eq!([sandbox.read(&settings), sandbox.read(sandbox.user_policy())], ["{}", PAYMENTS]);
    assert_eq!(fs::read_dir(settings.parent().unwrap()).unwrap().count(), 1);
    assert_eq!(sandbox.agent("codex").pay("2", 60), "stop");
}

#[test]
fn a_read_only_state_folder_refuses_the_call() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.state()).unwrap();
    fs::set_permissions(sandbox.state(), fs::Permissions::from_mode(0o500)).unwrap();
    let run = |args: &[&str], input: &str| {
        let mut command = sandbox.offline_command(BINARY, args);
        if rustix::process::geteuid().is_root() {
            // Without its capabilities, root is held to a folder's permissions too.
            command = sandbox
                .offline_command("setpriv", &["--bounding-set=-all", "--inh-caps=-all", BINARY]);
            command.args(args);
        }
        finish(&mut command, input.as_bytes())
    };
    let hook = run(&["hook", "codex"], &sandbox.agent("codex").shell_payload("ls"));
    assert_eq!(hook.outcome(), "refuse");
    assert!(
        hook.stderr.contains("state/callward") && hook.stderr.contains("ermission denied"),
        "{hook:?}"
    );
    let doctor = run(&["doctor"], "");
    assert!(doctor.status == 1 && doctor.stdout.contains("fault cannot write to"), "{doctor:?}");
}

#[test]
fn a_file_in_place_of_the_state_folder_is_a_clear_error() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.state(), "");
    assert_eq!(sandbox.agent("codex").shell("ls").outcome(), "refuse");
    for args in [&["log"][..], &["allow", "--last"]] {
        let run = sandbox.run(args);
        assert!(run.status == 2 && run.stderr.contains("state/callward"), "{run:?}");
    }
}

#[test]
fn a_denial_that_cannot_be_written_still_blocks() {
    let sandbox = Sandbox::new();
    let codex = sandbox.agent("codex");
    for stdout in dead_ends() {
        let run = writing_to(stdout, &mut codex.command(), &codex.shell_payload("cat .env"));
        assert!(
            run.outcome() == "refuse" && run.stderr.contains("cannot write the answer"),
            "{run:?}"
        );
    }
}

#[test]
fn no_command_passes_or_panics_when_its_output_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.agent("codex").shell("cat .env");
    sandbox.write(
        "calls.jsonl",
        r#"{"tool": "Bash", "arguments": {"command": "ls"}, "label": "benign"}"#,
    );
    sandbox
        .write("talk.jsonl", r#"{"id": "c", "events": [{"type": "user_message", "text": "Hi"}]}"#);
    for line in [
        "check ls",
        "check --calls calls.jsonl --format json",
        "eval calls.jsonl",
        "audit talk.jsonl",
        "audit talk.jsonl --format json",
        "convert talk.jsonl",
        "test --policy permissive",
        "completions bash",
        "log",
        "log --format corpus",
        "allow --last",
        "doctor",
        "install codex --dry-run",
        "uninstall",
    ] {
        for stdout in dead_ends() {
            let args: Vec<_> = line.split(' ').collect();
            let run = writing_to(stdout, &mut sandbox.offline_command(BINARY, &args), "");
            let is_clear =
                ["Broken pipe", "No space left"].iter().any(|cause| run.stderr.contains(cause));
            assert!(
                run.status == 2 && is_clear && run.stderr.starts_with("callward: "),
                "{line}: {run:?}"
            );
        }
    }
    assert_eq!(sandbox.agent("codex").shell("cat .env").outcome(), "stop");
}

#[test]
fn a_stalled_or_aborted_hook_denies() {
    let sandbox = Sandbox::new();
    let codex = sandbox.agent("codex");
    codex.shell("ls");
    let state = File::open(sandbox.state().join("conversations/codex/c1")).unwrap();
    state.lock().unwrap();
    let mut aborted = codex.command().stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the hook has started once this returns.
    aborted.stdin.as_mut().unwrap().write_all(&vec![b' '; 2 << 20]).unwrap();
    let id = rustix::process::Pid::from_child(&aborted);
    rustix::process::kill_process(id, rustix::process::Signal::ABORT).unwrap();
    let output = aborted.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(2) && output.stderr.starts_with(b"callward: the hook crashed")
    );
    let stalled = codex.shell("ls");
    assert!(stalled.outcome() == "refuse" && stalled.stderr.contains("5 seconds"), "{stalled:?}");
}
