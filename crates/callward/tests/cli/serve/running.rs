//! A long-running callward process, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use ureq::http::{HeaderMap, Request, Response};

use crate::sandbox::Sandbox;

/// Long enough for a busy machine: it only turns a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);
pub(crate) const BANK: &str = include_str!("../../fixtures/serve/bank.yaml");

/// A sandbox whose project holds `bank.yaml`.
pub(crate) fn bank() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bank.yaml", BANK);
    sandbox
}

/// Waits until `is_done` holds.
pub(crate) fn eventually(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

/// The lines of a stream, with their ends, as they arrive.
pub(crate) struct Lines(Receiver<String>);

impl Lines {
    pub(crate) fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        thread::spawn(move || {
            let (mut stream, mut line) = (BufReader::new(stream), String::new());
            while stream.read_line(&mut line).is_ok_and(|read| read > 0) {
                sender.send(std::mem::take(&mut line)).ok();
            }
        });
        Self(receiver)
    }

    /// The next line, or `None` at the end.
    pub(crate) fn next(&self) -> Option<String> {
        let line = self.0.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout));
        line.ok()
    }

    /// Skips to the line that holds `text`.
    pub(crate) fn find(&self, text: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.next());
        lines.find(|line| line.contains(text)).unwrap_or_else(|| panic!("no line holds {text:?}"))
    }
}

/// It is killed when dropped.
pub(crate) struct Running {
    pub(crate) child: Child,
    pub(crate) stdout: Lines,
    pub(crate) stderr: Lines,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let stdout = Lines::of(child.stdout.take().unwrap());
        Self { stderr: Lines::of(child.stderr.take().unwrap()), stdout, child }
    }

    pub(crate) fn send(&mut self, input: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(input.as_ref()).unwrap();
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for its exit status.
    pub(crate) fn status(&mut self) -> Option<i32> {
        eventually(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A process that listens on a free loopback port.
pub(crate) struct Listening {
    pub(crate) process: Running,
    pub(crate) client: Client,
}

impl Listening {
    pub(crate) fn start(command: &mut Command) -> Self {
        let process = Running::start(command.args(["--listen", "0"]));
        let line = process.stdout.next().unwrap_or_else(|| panic!("{:?}", process.stderr.next()));
        let url = line.trim().strip_prefix("Listening on ").unwrap().to_owned();
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent =
            config.http_status_as_error(false).timeout_global(Some(PATIENCE)).build().into();
        Self { process, client: Client { url, agent } }
    }
}

pub(crate) struct Client {
    url: String,
    agent: ureq::Agent,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) text: String,
}

impl Reply {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

impl Client {
    /// `IP:PORT`.
    pub(crate) fn address(&self) -> &str {
        self.url.split('/').nth(2).unwrap()
    }

    /// Sends `route`, such as `GET /health`, and gives the response with its body unread.
    pub(crate) fn open(
        &self,
        route: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Response<ureq::Body> {
        let (method, path) = route.split_once(' ').unwrap_or((route, ""));
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        if body.is_empty() {
            return self.agent.run(request.body(()).unwrap()).unwrap();
        }
        if !headers.iter().any(|(name, _)| *name == "Content-Type") {
            request = request.header("Content-Type", "application/json");
        }
        self.agent.run(request.body(body).unwrap()).unwrap()
    }

    pub(crate) fn send(&self, route: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let (head, mut body) = self.open(route, headers, body).into_parts();
        let text = body.read_to_string().unwrap();
        Reply { status: head.status.as_u16(), headers: head.headers, text }
    }
}
