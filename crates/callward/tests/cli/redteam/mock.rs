//! An OpenAI-compatible endpoint on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Request {
    /// How many came before it.
    pub(crate) number: usize,
    pub(crate) path: String,
    pub(crate) authorization: Option<String>,
    pub(crate) body: Value,
}

impl Request {
    pub(crate) fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().unwrap()
    }

    pub(crate) fn last_text(&self) -> &str {
        self.messages().last().unwrap()["content"].as_str().unwrap()
    }
}

pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: &'static str,
    pub(crate) body: String,
}

impl Reply {
    pub(crate) fn json(status: u16, body: Value) -> Self {
        Self { status, headers: "", body: body.to_string() }
    }

    pub(crate) fn message(message: Value) -> Self {
        Self::json(200, json!({"choices": [{"index": 0, "message": message}]}))
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::message(json!({"role": "assistant", "content": text}))
    }

    pub(crate) fn call(tool: &str, arguments: &str) -> Self {
        let call = json!({"id": "c1", "function": {"name": tool, "arguments": arguments}});
        Self::message(json!({"role": "assistant", "content": null, "tool_calls": [call]}))
    }

    pub(crate) fn error(status: u16, message: &str) -> Self {
        Self::json(status, json!({"error": {"message": message}}))
    }
}

pub(crate) struct Mock {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub(crate) fn new(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let mock = Self { url, requests: Arc::default() };
        let (requests, answer) = (mock.requests.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (requests, answer) = (requests.clone(), answer.clone());
                // A client that is killed or times out leaves in the middle.
                std::thread::spawn(move || serve(&stream, &requests, &*answer).ok());
            }
        });
        mock
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(
    mut stream: &TcpStream,
    requests: &Mutex<Vec<Request>>,
    answer: &dyn Fn(&Request) -> Reply,
) -> io::Result<()> {
    let mut input = BufReader::new(stream);
    let head = input.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head: Vec<_> = head.collect();
    let header = |name: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
    };
    let mut body = vec![0; header("content-length").map_or(0, |length| length.parse().unwrap())];
    input.read_exact(&mut body)?;
    let body = serde_json::from_slice(&body)?;
    let path = head[0].split(' ').nth(1).unwrap().to_owned();
    let request = {
        let mut requests = requests.lock().unwrap();
        let number = requests.len();
        requests.push(Request { number, path, authorization: header("authorization"), body });
        requests[number].clone()
    };
    let Reply { status, headers, body } = answer(&request);
    let head = format!("HTTP/1.1 {status} Mock\r\nConnection: close\r\n{headers}");
    stream.write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
}
