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
