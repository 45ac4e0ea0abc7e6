//! Starting, reloading, stopping and starting again.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::os::unix::fs::symlink;

use rustix::process::Signal;
use serde_json::Value;

use super::running::{BANK, Lines, Listening, bank, eventually};
use super::{call, decide, pay, serve};

fn check(service: &Listening, event: Value) -> Value {
    decide(&service.client, "POST c/check", event)["decision"].take()
}

fn is_stale(service: &Listening) -> bool {
    service.client.send("GET /health", &[], "").json()["policy_stale"] == true
}

#[test]
fn acknowledged_events_survive_a_kill() {
    let sandbox = bank();
    let mut first = serve(&sandbox, &[]);
    assert_eq!(decide(&first.client, "POST c/events", pay(60))["decision"], "allow");
    first.process.signal(Signal::KILL);
    assert_eq!(first.process.status(), None);
    let second = serve(&sandbox, &[]);
    assert_eq!([check(&second, pay(40)), check(&second, pay(41))], ["allow", "deny"]);
}

#[test]
fn an_edit_takes_effect_and_a_broken_one_leaves_the_old_policy() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    decide(&service.client, "POST c/events", pay(60));

    sandbox.write("bank.yaml", BANK.replace("forbid:", "forbids:"));
    service.process.stderr.find("the old policy stays in force");
    assert!(is_stale(&service));
    assert_eq!(check(&service, call("close_account")), "deny");

    sandbox.write("bank.yaml", BANK.replace("spent > 100", "spent > 200"));
    service.process.stderr.find("reloaded the policy");
    assert!(!is_stale(&service));
    assert_eq!([check(&service, pay(140)), check(&service, pay(141))], ["allow", "deny"]);
}

#[test]
fn a_new_policy_file_is_found_and_one_that_vanishes_stays_until_sighup() {
    let sandbox = bank();
    let service = Listening::start(&mut sandbox.command(&["serve"]));
    let file = sandbox.write("../.config/callward/callward.yaml", BANK);
    service.process.stderr.find("reloaded the policy");
    fs::remove_file(file).unwrap();
    service.process.stderr.find("is gone");
    assert_eq!(check(&service, call("close_account")), "deny");
    service.process.signal(Signal::HUP);
    eventually(|| check(&service, call("close_account")) == "allow");
}

#[test]
fn a_policy_behind_a_swapped_symlink_is_reloaded() {
    let sandbox = bank();
    let path = |name| sandbox.project().join(name);
    symlink(path("bank.yaml"), path("current")).unwrap();
    let service = Listening::start(&mut sandbox.command(&["serve", "--policy", "./current"]));
    symlink(sandbox.write("v2.yaml", BANK.replace("> 100", "> 5")), path("next")).unwrap();
    fs::rename(path("next"), path("current")).unwrap();
    fs::remove_file(path("bank.yaml")).unwrap();
    eventually(|| check(&service, pay(6)) == "deny");
}

#[test]
fn sigterm_lets_a_request_finish() {
    let sandbox = bank();
    let mut service = serve(&sandbox, &[]);
    let body = pay(1).to_string();
    let mut stream = TcpStream::connect(service.client.address()).unwrap();
    let response = Lines::of(stream.try_clone().unwrap());
    let head = "POST /v1/conversations/c/events HTTP/1.1\r\nHost: localhost\r\n\
                Content-Type: application/json\r\nExpect: 100-continue";
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
    response.find("100 Continue");

    service.process.signal(Signal::TERM);
    eventually(|| TcpStream::connect(service.client.address()).is_err());
    stream.write_all(body.as_bytes()).unwrap();
    response.find(r#""decision":"allow""#);
    assert_eq!(service.process.status(), Some(0));
}

#[test]
fn a_broken_policy_or_a_taken_port_stops_the_start() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    let taken = sandbox.run(&["serve", "--listen", service.client.address()]);
    assert!(taken.status == 2 && taken.stderr.contains("cannot listen on"), "{taken:?}");
    sandbox.write("broken.yaml", "version: 1\nrulez: []\n");
    let broken = sandbox.run(&["serve", "--listen", "0", "--policy", "broken.yaml"]);
    assert!(broken.status == 2 && broken.stderr.contains("rulez"), "{broken:?}");
}
