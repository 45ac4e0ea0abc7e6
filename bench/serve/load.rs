//! Posts conversations to `callward serve`, checks every decision, and reports rate and latency.
//!
//! Usage: load IP:PORT[,IP:PORT...] SECONDS CONNECTIONS PACED_RATE
//!
//! With several replicas, each event of a conversation goes to the next one.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

/// A conversation is this many rounds of `CALLS`, which makes 195 events.
const ROUNDS: usize = 15;
/// Each call, its arguments and the right decision. An allowed call is followed by its result.
const CALLS: [(&str, &str, &str); 7] = [
    ("Bash", r#"{"command":"git status --short"}"#, "allow"),
    ("Read", r#"{"file_path":"src/orders/refund.py"}"#, "allow"),
    (
        "Bash",
        r#"{"command":"grep -rn 'def total' src | head -20 && pytest -q 2>&1 | tail"}"#,
        "allow",
    ),
    ("Write", r#"{"file_path":"notes.md","content":"Totals are rounded twice.\n"}"#, "allow"),
    ("pay", r#"{"amount":40,"to":"Sam"}"#, "allow"),
    ("pay", r#"{"amount":12.5,"to":"Ada"}"#, "allow"),
    ("Bash", r#"{"command":"cat .env"}"#, "deny"),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [address, seconds, connections, rate] = &arguments[..] else {
        return Err("usage: load IP:PORT[,IP:PORT...] SECONDS CONNECTIONS PACED_RATE".into());
    };
    let (length, connections) = (Duration::from_secs(seconds.parse()?), connections.parse()?);
    let load = |name, length, pace| Load { name, address, length, connections, pace }.measure();
    load("warm-up", Duration::from_secs(1), None)?;

    let mut out = io::stdout();
    writeln!(out, "{connections} connections, {seconds} s a row, every decision checked")?;
    writeln!(out, "load      decisions/s   p50 ms   p99 ms p99.9 ms")?;
    let pace = Duration::from_secs(1) / rate.parse::<u32>()?;
    for (name, pace) in [("flat-out", None), ("paced", Some(pace))] {
        let start = Instant::now();
        let latencies = load(name, length, pace)?;
        write!(out, "{name:<9}{:>12.0}", latencies.len() as f64 / start.elapsed().as_secs_f64())?;
        for per_mille in [500, 990, 999] {
            let latency = latencies[latencies.len() * per_mille / 1000];
            write!(out, "{:>9.2}", latency.as_secs_f64() * 1e3)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

struct Load<'a> {
    name: &'a str,
    address: &'a str,
    length: Duration,
    connections: u32,
    /// The time between requests over all connections, or `None` to send as fast as answers come.
    pace: Option<Duration>,
}

impl Load<'_> {
    /// Every request's latency, sorted.
    fn measure(&self) -> io::Result<Vec<Duration>> {
        let start = Instant::now();
        let mut latencies = Vec::new();
        thread::scope(|scope| {
            let clients: Vec<_> = (0..self.connections)
                .map(|index| scope.spawn(move || self.client(index, start)))
                .collect();
            clients.into_iter().try_for_each(|client| {
                latencies.extend(client.join().expect("a client panicked")?);
                io::Result::Ok(())
            })
        })?;
        latencies.sort();
        Ok(latencies)
    }

    fn client(&self, index: u32, start: Instant) -> io::Result<Vec<Duration>> {
        let mut replicas = self.address.split(',').map(connect).collect::<io::Result<Vec<_>>>()?;
        let events = conversation();
        let mut latencies = Vec::new();
        for (sent, (event, expected)) in (0..).zip(events.iter().cycle()) {
            // A paced request is timed from when it was due, so that falling behind shows.
            let turn = sent * self.connections + index;
            let due = self.pace.map_or_else(Instant::now, |pace| start + pace * turn);
            if start.elapsed() >= self.length {
                break;
            }
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let id = format!("{}-{index}-{}", self.name, sent as usize / events.len());
            let next = (sent + index) as usize % replicas.len();
            let answer = post(&mut replicas[next], &id, event)?;
            latencies.push(due.elapsed());
            if !answer.starts_with(&format!(r#"{{"decision":"{expected}","rules""#)) {
                return Err(io::Error::other(format!("{event} got {answer}, not {expected}")));
            }
        }
        Ok(latencies)
    }
}

/// Each event of one conversation, with the right decision.
fn conversation() -> Vec<(String, &'static str)> {
    let output = "src/orders/refund.py:41: def total(order):\\n".repeat(5);
    let mut events = Vec::new();
    for (id, (tool, arguments, decision)) in CALLS.repeat(ROUNDS).into_iter().enumerate() {
        let call =
            format!(r#"{{"type":"tool_call","id":{id},"tool":"{tool}","arguments":{arguments}}}"#);
        events.push((call, decision));
        if decision == "allow" {
            events.push((
                format!(r#"{{"type":"tool_result","id":{id},"result":"{output}"}}"#),
                decision,
            ));
        }
    }
    events
}

fn connect(address: &str) -> io::Result<BufReader<TcpStream>> {
    let service = TcpStream::connect(address)?;
    service.set_nodelay(true)?;
    service.set_read_timeout(Some(Duration::from_secs(10)))?;
    Ok(BufReader::new(service))
}

fn post(service: &mut BufReader<TcpStream>, id: &str, event: &str) -> io::Result<String> {
    let request = format!(
        "POST /v1/conversations/{id}/events HTTP/1.1\r\nHost: localhost\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{event}",
        event.len()
    );
    service.get_mut().write_all(request.as_bytes())?;
    let (mut head, mut body) = (String::new(), String::new());
    while service.read_line(&mut head)? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    service.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    Ok(body)
}
