//! The proxy in front of an HTTP server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::asking::{answer, initialize};
use super::{PING, blocked, call, pay, reply, request, says};
use crate::sandbox::Sandbox;
use crate::serve::running::{BANK, Lines, Listening, PATIENCE, Reply, bank};

type Headers<'a> = &'a [(&'a str, &'a str)];

const JSON: &str = "200 OK\r\nContent-Type: application/json";
const STREAM: &str = "200 OK\r\nContent-Type: text/event-stream";
const SESSION: Headers = &[("Mcp-Session-Id", "s1")];

/// A request as the server got it.
struct Received {
    head: String,
    body: String,
    stream: TcpStream,
}

impl Received {
    fn from(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (mut reader, mut head, mut body) =
            (BufReader::new(&stream), String::new(), String::new());
        while reader.read_line(&mut head).unwrap() > 2 {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        reader
            .take(length.map_or(0, |length| length.parse().unwrap()))
            .read_to_string(&mut body)
            .unwrap();
        Self { head, body, stream }
    }

    /// Starts a response that lasts until this is dropped.
    fn respond(&mut self, head: &str, body: &str) {
        write!(self.stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n{body}").unwrap();
    }
}

struct Front {
    proxy: Listening,
    requests: Receiver<Received>,
    server: String,
    _sandbox: Sandbox,
}

impl Front {
    fn start() -> Self {
        Self::under(BANK)
    }

    fn under(policy: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = listener.local_addr().unwrap().to_string();
        let (sender, requests) = channel();
        thread::spawn(move || {
            listener
                .incoming()
                .try_for_each(|stream| sender.send(Received::from(stream.unwrap())).ok())
        });
        let sandbox = bank();
        sandbox.write("bank.yaml", policy);
        let url = format!("http://{server}/rpc?key=k");
        let proxy =
            Listening::start(&mut sandbox.command(&["mcp", "-p", "bank.yaml", "--url", &url]));
        Self { proxy, requests, server, _sandbox: sandbox }
    }

    /// Runs `client` until the server has its request, and lets `server` begin the response.
    fn meet<T: Send>(
        &self,
        client: impl FnOnce() -> T + Send,
        server: impl FnOnce(&mut Received),
    ) -> (T, Received) {
        thread::scope(|scope| {
            let client = scope.spawn(client);
            let mut received = self.requests.recv_timeout(PATIENCE).unwrap();
            server(&mut received);
            (client.join().unwrap(), received)
        })
    }

    /// Posts `message`, which must reach the server, where it gets `head` and `body`.
    fn exchange(
        &self,
        headers: Headers,
        message: &str,
        head: &str,
        body: &str,
    ) -> (Reply, Received) {
        let client = &self.proxy.client;
        let head = format!("{head}\r\nContent-Length: {}", body.len());
        let met =
            self.meet(|| client.send("POST", headers, message), |got| got.respond(&head, body));
        assert_eq!(met.1.body, message);
        met
    }

    fn assert_passes(&self, headers: Headers, message: &str) {
        assert_eq!(self.exchange(headers, message, "202 Accepted", "").0.status, 202);
    }

    /// Opens a stream that the server holds open.
    fn stream(&self, method: &str, headers: Headers, message: &str) -> (Lines, Received) {
        let client = &self.proxy.client;
        let open = || Lines::of(client.open(method, headers, message).into_body().into_reader());
        self.meet(open, |got| got.respond(STREAM, ""))
    }

    /// The proxy's own reply to `message`, which must not reach the server.
    fn refusal(&self, headers: Headers, message: &str) -> Reply {
        let reply = self.proxy.client.send("POST", headers, message);
        assert!(self.requests.try_recv().is_err());
        assert_eq!(reply.headers["content-type"], "application/json");
        reply
    }

    fn assert_blocks(&self, headers: Headers, message: &str, rule: &str) {
        let reply = self.refusal(headers, message);
        assert!(reply.status == 200 && blocked(&reply.json()).contains(rule), "{reply:?}");
    }
}

#[test]
fn headers_statuses_and_bodies_are_relayed() {
    let front = Front::start();
    let headers = [
        ("authorization", "Bearer made-up"),
        ("accept", "application/json, text/event-stream"),
        ("last-event-id", "7"),
        ("mcp-param-region", "north"),
        ("mcp-name", "=?base64?bG9vaw==?="),
        ("origin", "http://localhost:6274"),
    ];
    let challenge = "401 Unauthorized\r\nWWW-Authenticate: Bearer realm=\"r\"\r\nMcp-Session-Id: s";
    let (reply, received) = front.exchange(&headers, &call(1, "look"), challenge, "who? ");
    assert!(received.head.starts_with("POST /rpc?key=k HTTP/1.1"), "{}", received.head);
    for (name, value) in headers.iter().chain(&[("host", front.server.as_str())]) {
        assert!(received.head.contains(&format!("{name}: {value}\r\n")), "{}", received.head);
    }
    assert_eq!((reply.status, reply.text.as_str()), (401, "who? "));
    assert_eq!(reply.headers["www-authenticate"], "Bearer realm=\"r\"");
    assert_eq!(reply.headers["mcp-session-id"], "s");
}

#[test]
fn what_cannot_be_judged_or_comes_from_a_page_is_refused() {
    let front = Front::start();
    let look = call(1, "look");
    for (header, message, status, code) in [
        (("Origin", "https://page.example"), look.as_str(), 403, -32600),
        (("Origin", "null"), &look, 403, -32600),
        (("Host", "page.example"), &look, 403, -32600),
        (("Content-Type", "application/json; charset=utf-7"), &look, 415, -32600),
        (("Mcp-Name", "close_account"), &look, 400, -32020),
        (("Mcp-Method", "tools/call"), PING, 400, -32020),
        (("Accept", "*/*"), &format!("[{look}]"), 400, -32600),
        (("Accept", "*/*"), "{", 400, -32700),
    ] {
        let reply = front.refusal(&[header], message);
        assert_eq!(
            (reply.status, &reply.json()["error"]["code"]),
            (status, &json!(code)),
            "{header:?}"
        );
    }
    assert_eq!(front.proxy.client.send("PUT", &[], &look).status, 405);
}

#[test]
fn events_pass_as_they_come_and_their_results_count() {
    let front = Front::start();
    let (client, mut server) = front.stream("POST", &[], &call(1, "verify"));
    let mut assert_passes = |event: &str| {
        server.stream.write_all(event.as_bytes()).unwrap();
        for line in event.split_inclusive('\n') {
            assert_eq!(client.next().unwrap(), line);
        }
    };
    assert_passes(": ping\r\n\r\n");
    assert_passes("data: {\"method\":\"notifications/progress\"}\r\n\r\n");
    // Another client's request with the same id is not the verification.
    front.exchange(&[], &call(1, "look"), JSON, &reply(1, says("ok")));
    front.assert_blocks(&[], &pay(2, 500), "limit");
    assert_passes("id: 3\ndata: {\"id\": 1,\ndata: \"result\": {\"content\": []}}\n\n");
    front.assert_passes(&[], &pay(3, 500));
}

#[test]
fn a_result_counts_when_it_comes_on_a_resumed_stream() {
    let front = Front::start();
    let (client, server) = front.stream("POST", SESSION, &call(1, "verify"));
    drop(server);
    assert_eq!(client.next(), None);
    let (client, mut server) = front.stream("GET", SESSION, "");
    writeln!(server.stream, "data: {}", reply(1, says("ok"))).unwrap();
    client.find("result");
    front.assert_passes(SESSION, &pay(2, 500));
}

#[test]
fn a_forbidden_result_is_withheld_from_a_body_and_a_stream() {
    let front = Front::start();
    let sealed = reply(1, says("SEALED 4471"));
    let (whole, _) = front.exchange(&[], &call(1, "statement"), JSON, &sealed);
    let (event, _) =
        front.exchange(&[], &call(1, "statement"), STREAM, &format!("id: 9\ndata: {sealed}\n"));
    assert!(blocked(&whole.json()).contains("stay sealed") && !whole.text.contains("4471"));
    assert_eq!(event.text, format!("id: 9\ndata: {}\n\n", whole.text));
}

#[test]
fn an_error_body_is_judged_and_keeps_its_status() {
    let front = Front::start();
    let data = json!({"id": null, "error": {"code": 1, "message": "no", "data": "SEALED 4471"}});
    for head in ["400 Bad Request", "500 Oops", "200 OK"] {
        for body in ["<p>SEALED 4471</p>", &data.to_string()] {
            let (reply, _) = front.exchange(&[], &call(1, "statement"), head, body);
            assert_eq!(reply.status.to_string(), head[..3]);
            assert!(
                reply.text.contains("stay sealed") && !reply.text.contains("4471"),
                "{reply:?}"
            );
            let harmless = body.replace("SEALED", "open");
            assert_eq!(
                front.exchange(&[], &call(1, "statement"), head, &harmless).0.text,
                harmless
            );
        }
    }
}

#[test]
fn a_reply_on_another_request_s_stream_is_withheld() {
    let front = Front::start();
    let _open = front.stream("POST", &[], &call(1, "statement"));
    let event = format!("data: {}\n", reply(1, says("SEALED 4471")));
    let (other, _) = front.exchange(&[], PING, STREAM, &event);
    assert!(other.text.contains("no open request") && !other.text.contains("4471"), "{other:?}");
}

#[test]
fn the_user_is_asked_on_the_call_s_own_stream() {
    let front = Front::start();
    let session = format!("{JSON}\r\nMcp-Session-Id: s1");
    front.exchange(&[], &initialize(json!({})), &session, &reply(0, json!({})));
    front.assert_blocks(&[("Mcp-Session-Id", "s2")], &call(1, "refund"), "callward allow");
    let client = &front.proxy.client;
    let next = |stream: &Lines| serde_json::from_str::<Value>(&stream.find("data:")[5..]).unwrap();
    let ask = |id| {
        let body = client.open("POST", SESSION, &call(id, "refund")).into_body();
        let stream = Lines::of(body.into_reader());
        (next(&stream), stream)
    };

    let (form, stream) = ask(1);
    assert_eq!(client.send("POST", SESSION, &answer(&form, false)).status, 202);
    assert!(blocked(&next(&stream)).contains("did not approve"));
    assert!(front.requests.try_recv().is_err());

    let (form, stream) = ask(2);
    let refunded = reply(2, says("refunded"));
    let approve = || client.send("POST", SESSION, &answer(&form, true));
    assert_eq!(front.meet(approve, |got| got.respond(JSON, &refunded)).1.body, call(2, "refund"));
    assert_eq!(next(&stream)["result"], says("refunded"));
    front.assert_blocks(SESSION, &call(3, "refund"), "one-refund");
}

#[test]
fn a_description_counts_in_conversations_that_did_not_list_it() {
    let front = Front::under("version: 1\nextends: balanced");
    let listed = json!({"tools": [{"name": "add", "description": super::outside::LURE}]});
    front.exchange(&[], &request(1, "tools/list", json!({})), JSON, &reply(1, listed));
    let mail = super::outside::mail(2, "kim@far.example");
    front.assert_blocks(&[("Callward-Conversation", "later")], &mail, "follow-lure");
}

#[test]
fn each_session_or_named_conversation_has_its_own_state() {
    let front = Front::start();
    let named = [("Callward-Conversation", "desk")];
    for headers in [SESSION, &[("Mcp-Session-Id", "s2")], &named, &[]] {
        front.assert_passes(headers, &pay(1, 60));
        front.assert_blocks(headers, &pay(2, 60), "limit");
    }
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    let params = json!({"name": "pay", "arguments": {"amount": 60}, "_meta": meta});
    front.assert_blocks(&[("Mcp-Session-Id", "s3")], &request(1, "tools/call", params), "limit");
}

#[test]
fn a_call_stops_counting_only_if_it_cannot_have_run() {
    let front = Front::start();
    assert_eq!(front.exchange(SESSION, &pay(1, 60), "401 Unauthorized", "").0.status, 401);
    let (redirected, _) = front.exchange(SESSION, &pay(1, 60), "307 Moved\r\nLocation: /rpc/", "");
    assert!(redirected.status == 502 && !redirected.headers.contains_key("location"));
    assert_eq!(front.exchange(SESSION, &pay(1, 60), "504 Gateway Timeout", "").0.status, 504);
    front.assert_blocks(SESSION, &pay(1, 60), "limit");
}

#[test]
fn a_server_that_hangs_up_is_a_bad_gateway() {
    let front = Front::start();
    let client = &front.proxy.client;
    let hang_up = |got: &mut Received| got.stream.shutdown(std::net::Shutdown::Both).unwrap();
    let (reply, _) = front.meet(|| client.send("POST", &[], &pay(1, 60)), hang_up);
    assert_eq!((reply.status, &reply.json()["id"]), (502, &Value::from(1)));
    assert!(!reply.text.contains("key=k"));
}

#[test]
fn a_client_that_hangs_up_cancels_upstream() {
    let front = Front::start();
    for has_begun in [false, true] {
        let mut client = TcpStream::connect(front.proxy.client.address()).unwrap();
        let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
        write!(client, "{head}\r\nContent-Length: {}\r\n\r\n{PING}", PING.len()).unwrap();
        let mut server = front.requests.recv_timeout(PATIENCE).unwrap();
        if has_begun {
            server.respond(STREAM, "");
            client.read_exact(&mut [0]).unwrap();
        }
        drop(client);
        assert_eq!(server.stream.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn sigterm_ends_it_despite_an_open_stream() {
    let mut front = Front::start();
    let (client, _server) = front.stream("GET", SESSION, "");
    front.proxy.process.signal(Signal::TERM);
    assert_eq!((front.proxy.process.status(), client.next()), (Some(0), None));
}

#[test]
fn it_listens_on_loopback_only_and_repeats_no_password() {
    let sandbox = Sandbox::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    for (start, listen, cause) in [
        ("http://", "0.0.0.0:0", "not a loopback address"),
        ("", "0", "starts with http://"),
        ("http://sam:hunter2@", "0", "Authorization header"),
    ] {
        let url = format!("{start}{}/mcp", server.local_addr().unwrap());
        let run = sandbox.run(&["mcp", "--url", &url, "--listen", listen]);
        assert_eq!(run.status, 2);
        assert!(run.stderr.contains(cause) && !run.stderr.contains("hunter2"), "{run:?}");
    }
}
