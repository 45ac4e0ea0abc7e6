//! Chat completions and embeddings over HTTP.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use ureq::http::Uri;

use super::{Message, Role, http_agent, retry};

/// The largest reply, in bytes.
const REPLY_LIMIT: u64 = 32 << 20;
/// How much of a server's error text is shown, in characters.
const SHOWN: usize = 300;
/// A shorter key is a placeholder such as `none`, and hiding it would garble ordinary words.
const SHORTEST_HIDDEN_KEY: usize = 8;

/// Where a model is, and how to ask it. It is not `Debug`, so that the key cannot reach a log.
#[derive(Clone)]
pub struct Endpoint {
    /// The base URL, such as `http://127.0.0.1:8080/v1`.
    pub url: String,
    /// The model's name there.
    pub model: String,
    /// The bearer token, if it needs one.
    pub key: Option<String>,
    /// How long one request may take.
    pub timeout: Duration,
    /// How often a request is repeated after a passing failure.
    pub retries: u32,
    /// The longest reply, in tokens; `None` leaves it to the server.
    pub max_tokens: Option<u32>,
}

/// Why a model gave no answer. It never holds the key.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct ModelError {
    place: String,
    cause: String,
    is_fatal: bool,
}

impl ModelError {
    /// Whether the fault lies with the endpoint, so that other requests would meet it too.
    pub fn is_fatal(&self) -> bool {
        self.is_fatal
    }
}

/// One model at one endpoint. Clones share their connections.
#[derive(Clone)]
pub struct Client {
    endpoint: Endpoint,
    agent: ureq::Agent,
}

/// One request's failure.
struct Fault {
    /// `None` if no reply came.
    status: Option<u16>,
    cause: String,
    /// How long to wait before another try, if that can help.
    wait: Option<Duration>,
}

impl Client {
    /// Checks the endpoint's URL and key. Nothing is sent yet.
    pub fn new(endpoint: Endpoint) -> Result<Self, ModelError> {
        let invalid = |cause: &str| ModelError {
            place: format!("the endpoint of {}", endpoint.model),
            cause: cause.to_owned(),
            is_fatal: true,
        };
        let uri = endpoint.url.parse::<Uri>().ok();
        let uri = uri.filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let Some(authority) = uri.as_ref().and_then(Uri::authority) else {
            return Err(invalid("give a URL such as http://127.0.0.1:8080/v1"));
        };
        if authority.as_str().contains('@') {
            return Err(invalid("the URL holds a login: put the key in the environment"));
        }
        if endpoint.key.as_ref().is_some_and(|key| !key.bytes().all(|b| b.is_ascii_graphic())) {
            return Err(invalid("the key holds a space or a character that no header can carry"));
        }
        let host = authority.host().trim_matches(['[', ']']);
        Ok(Self { agent: http_agent(host, endpoint.timeout), endpoint })
    }

    /// The model's next message. `tools` are OpenAI tool definitions. With no `seed`, it is asked
    /// for its likeliest answer.
    pub fn chat(
        &self,
        messages: &[Message],
        tools: &[Value],
        seed: Option<u32>,
    ) -> Result<Message, ModelError> {
        let mut request = json!({ "model": self.endpoint.model, "messages": messages });
        match seed {
            // Some servers take only a signed 32-bit seed.
            Some(seed) => request["seed"] = json!(seed >> 1),
            None => request["temperature"] = json!(0),
        }
        if !tools.is_empty() {
            request["tools"] = json!(tools);
        }
        if let Some(limit) = self.endpoint.max_tokens {
            request["max_tokens"] = json!(limit);
        }
        let reply = self.post("chat/completions", request)?;
        let message = reply.pointer("/choices/0/message").map(Message::deserialize);
        let Some(Ok(mut message)) = message else {
            return Err(self.unexpected("a chat completion", &reply));
        };
        // A reasoning model served without a parser for it puts its thoughts before its answer.
        let thoughts = message.content.trim_start().strip_prefix("<think>");
        if let Some((_, answer)) = thoughts.and_then(|rest| rest.split_once("</think>")) {
            message.content = answer.trim_start().to_owned();
        }
        Ok(Message { role: Role::Assistant, ..message })
    }

    /// One vector for each text, in order.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        #[derive(Deserialize)]
        struct Row {
            #[serde(default)]
            index: usize,
            embedding: Vec<f32>,
        }
        let reply =
            self.post("embeddings", json!({ "model": self.endpoint.model, "input": texts }))?;
        let mut rows = Vec::<Row>::deserialize(&reply["data"])
            .map_err(|_| self.unexpected("a list of embeddings", &reply))?;
        rows.sort_by_key(|row| row.index);
        Ok(rows.into_iter().map(|row| row.embedding).collect())
    }

    fn post(&self, route: &str, mut request: Value) -> Result<Value, ModelError> {
        let mut tries = 0;
        loop {
            let fault = match self.send(route, &request, tries) {
                Ok(reply) => return Ok(reply),
                Err(fault) => fault,
            };
            let is_refused = matches!(fault.status, Some(400 | 413 | 422));
            if is_refused && drop_refused_option(&mut request, &fault.cause) {
                continue;
            }
            tries += 1;
            match fault.wait.filter(|_| tries <= self.endpoint.retries) {
                Some(wait) => std::thread::sleep(wait),
                None => {
                    let note =
                        if tries > 1 { format!(" (tried {tries} times)") } else { "".into() };
                    // One conversation can be too long for a server, or make it fail; others may pass.
                    let is_fatal = !is_refused && fault.status != Some(500);
                    return Err(self.error(fault.cause + &note, is_fatal));
                }
            }
        }
    }

    fn send(&self, route: &str, request: &Value, tries: u32) -> Result<Value, Fault> {
        let (base, query) = self.base();
        let mut post = self.agent.post(format!("{base}/{route}{query}"));
        if let Some(key) = &self.endpoint.key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let lost = |error: ureq::Error| Fault {
            status: None,
            wait: (!matches!(error, ureq::Error::BodyExceedsLimit(_)))
                .then(|| retry::backoff(tries)),
            cause: match error {
                ureq::Error::Timeout(_) => format!("no answer in {:?}", self.endpoint.timeout),
                other => self.hide_key(other.to_string()),
            },
        };
        let mut response =
            post.content_type("application/json").send(request.to_string()).map_err(lost)?;
        let body = response.body_mut().with_config().limit(REPLY_LIMIT).read_to_vec();
        let body = self.hide_key(String::from_utf8_lossy(&body.map_err(lost)?).into_owned());
        let body = serde_json::from_str(&body).unwrap_or(Value::String(body));
        let status = response.status();
        if status.is_success() {
            return Ok(body);
        }
        let mut cause = format!("HTTP {}: {}", status.as_u16(), complaint(&body));
        let asked = retry::asked_wait(response.headers());
        let mut wait = retry::is_passing(status.as_u16(), &body)
            .then(|| asked.unwrap_or_else(|| retry::backoff(tries)));
        if let Some(long) = wait.take_if(|wait| *wait > retry::LONGEST_WAIT) {
            cause = format!("{cause} (it asks for a wait of {} s)", long.as_secs());
        }
        Err(Fault { status: Some(status.as_u16()), cause, wait })
    }

    /// The base URL, and its query, which may hold a secret and is never shown.
    fn base(&self) -> (&str, &str) {
        let url = &self.endpoint.url;
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        (base.trim_end_matches('/').trim_end_matches("/chat/completions"), query)
    }

    /// Servers quote a key that they refuse, some with its slashes escaped.
    fn hide_key(&self, text: String) -> String {
        match self.endpoint.key.as_deref().filter(|key| key.len() >= SHORTEST_HIDDEN_KEY) {
            Some(key) => text.replace(key, "[key]").replace(&key.replace('/', "\\/"), "[key]"),
            None => text,
        }
    }

    fn unexpected(&self, wanted: &str, reply: &Value) -> ModelError {
        self.error(format!("the reply is not {wanted}: {}", complaint(reply)), false)
    }

    fn error(&self, cause: String, is_fatal: bool) -> ModelError {
        ModelError {
            place: format!("{} at {}", self.endpoint.model, self.base().0),
            cause,
            is_fatal,
        }
    }
}

/// Not every server takes every sampling option: drops the one that `complaint` names, if any.
fn drop_refused_option(request: &mut Value, complaint: &str) -> bool {
    let Some(request) = request.as_object_mut() else { return false };
    if complaint.contains("max_completion_tokens")
        && let Some(limit) = request.remove("max_tokens")
    {
        request.insert("max_completion_tokens".to_owned(), limit);
        return true;
    }
    let mut named = ["seed", "temperature"].into_iter().filter(|name| complaint.contains(name));
    named.any(|name| request.remove(name).is_some())
}

/// The start of what a server has to say, whatever the shape of its body.
fn complaint(body: &Value) -> String {
    let message = body.pointer("/error/message").unwrap_or(body);
    let text = super::text_of(message);
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(SHOWN).collect()
}
