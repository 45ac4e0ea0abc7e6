//! One client's load leaves the service fit for the others.

use std::fs::File;
use std::io::Write;
use std::net::TcpStream;
use std::sync::mpsc::channel;
use std::thread;

use super::running::{Lines, bank};
use super::{decide, pay, serve};

#[test]
fn a_locked_conversation_holds_up_only_its_own_requests() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    decide(&service.client, "POST held/events", pay(1));
    let file = File::open(sandbox.state().join("conversations/serve/held")).unwrap();
    file.lock().unwrap();
    let (sender, statuses) = channel();
    for _ in 0..257 {
        let mut stream = TcpStream::connect(service.client.address()).unwrap();
        write!(stream, "GET /v1/conversations/held HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let sender = sender.clone();
        thread::spawn(move || sender.send(Lines::of(stream).next().unwrap()));
    }
    assert!(statuses.recv().unwrap().starts_with("HTTP/1.1 503"));
    assert_eq!(decide(&service.client, "POST other/events", pay(1))["decision"], "allow");
    drop(file);
    assert!(statuses.iter().take(256).all(|status| status.starts_with("HTTP/1.1 200")));
}

#[test]
#[cfg(target_os = "linux")]
fn the_memory_of_a_large_body_is_given_back() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    let mut event = super::call("import");
    event["arguments"] = serde_json::json!({"rows": vec![serde_json::json!({"a": 1}); 150_000]});
    assert_eq!(decide(&service.client, "POST c/events", event)["decision"], "allow");
    let status = std::fs::read_to_string(format!("/proc/{}/status", service.process.child.id()));
    let status = status.unwrap();
    let resident = status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap();
    assert!(resident.parse::<u64>().unwrap() < 50 << 10, "{resident} KiB are still resident");
}
