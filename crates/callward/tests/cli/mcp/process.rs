//! The life of a stdio server.

use std::process::Stdio;

use rustix::process::{Pid, Signal, test_kill_process};

use super::PING;
use crate::hardening::closed_pipe;
use crate::sandbox::Sandbox;
use crate::serve::running::Running;

fn guarding(sandbox: &Sandbox, script: &str) -> Running {
    Running::start(&mut sandbox.command(&["mcp", "--", "sh", "-c", script]))
}

#[test]
fn closing_input_drains_the_server() {
    let script = "cat; sleep 0.2; echo late; echo aside >&2";
    let run = Sandbox::new().pipe(&["mcp", "--", "sh", "-c", script], format!("\n{}", PING.trim()));
    assert_eq!((run.status, run.stderr.as_str()), (0, "aside\n"));
    assert_eq!(run.stdout, format!("{PING}late\n"));
}

#[test]
fn neither_direction_waits_for_the_other() {
    let line =
        format!("{{\"method\":\"note\",\"params\":{{\"text\":\"{}\"}}}}\n", "x".repeat(1 << 18));
    let run = Sandbox::new().pipe(&["mcp", "--", "cat"], line.repeat(8));
    assert!(run.status == 0 && run.stdout == line.repeat(8), "{}", run.stderr);
}

#[test]
fn it_ends_when_the_server_does() {
    let sandbox = Sandbox::new();
    let mut proxy = guarding(&sandbox, "echo last; exit 3");
    assert_eq!(proxy.status(), Some(2));
    assert_eq!(proxy.stdout.next().unwrap(), "last\n");
    proxy.stderr.find("ended with exit status: 3");
    assert_eq!(guarding(&sandbox, "true").status(), Some(0));
}

#[test]
fn a_server_that_outstays_its_input_is_terminated() {
    let sandbox = Sandbox::new();
    let mut proxy =
        guarding(&sandbox, "trap 'echo terminated; exit' TERM; while sleep 0.2; do :; done");
    drop(proxy.child.stdin.take());
    assert_eq!(proxy.stdout.next().unwrap(), "terminated\n");
    assert_eq!(proxy.status(), Some(0));
}

#[test]
fn sigterm_ends_even_a_server_that_ignores_it() {
    let sandbox = Sandbox::new();
    let mut proxy = guarding(&sandbox, "trap '' TERM; echo $$; exec sleep 100");
    let server = Pid::from_raw(proxy.stdout.next().unwrap().trim().parse().unwrap()).unwrap();
    proxy.signal(Signal::TERM);
    assert_eq!(proxy.status(), Some(0));
    assert!(test_kill_process(server).is_err());
}

#[test]
fn a_client_that_stops_reading_is_an_error() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["mcp", "--", "echo", "{}"]);
    let output = command.stdin(Stdio::null()).stdout(closed_pipe()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to the client"));
}

#[test]
fn an_endless_line_from_the_server_is_an_error() {
    let sandbox = Sandbox::new();
    let mut proxy = guarding(&sandbox, "exec cat /dev/zero");
    proxy.stderr.find("over the limit of 64 MiB");
    assert_eq!((proxy.status(), proxy.stdout.next()), (Some(2), None));
}

#[test]
fn no_server_starts_under_a_broken_policy() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["mcp", "--policy", "absent.yaml", "--", "touch", "started"]);
    assert!(run.status == 2 && run.stderr.contains("absent.yaml"), "{run:?}");
    assert!(!sandbox.project().join("started").exists());
    let run = sandbox.run(&["mcp", "--", "./absent"]);
    assert!(run.status == 2 && run.stderr.contains("cannot start the MCP server"), "{run:?}");
}
