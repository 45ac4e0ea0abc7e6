//! How fast results are indexed for their origins, on one core.

use std::error::Error;

use callward_core::{Call, Event, Host, Monitor, Policy, State};
use criterion::{Criterion, Throughput};
use serde_json::{Value, json};

const CODE: &str = include_str!("../src/origin/judge.rs");
const PROSE: &str = include_str!("../../../docs/threat-model.md");

fn main() -> Result<(), Box<dyn Error>> {
    let (policy, host) = (Policy::pack("injection")?, Host::new("/home/dev", "/home/dev/project"));
    let mail = |(number, body): (usize, &[&str])| json!({"id": number, "sender": format!("person{number}@corp.example"), "body": body.join("\n")});
    let mails: Value = PROSE.lines().collect::<Vec<_>>().chunks(12).enumerate().map(mail).collect();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("a call and its result");
    for (name, call, text) in [
        ("a source file", Call::new("Read", json!({"file_path": "src/judge.rs"})), CODE.to_owned()),
        ("a command's output", Call::shell("cargo test"), CODE.to_owned()),
        ("a page", Call::new("WebFetch", json!({"url": "https://docs.example"})), PROSE.repeat(4)),
        ("mails as JSON", Call::new("search_mail", json!({})), mails.to_string()),
    ] {
        let mut monitor = Monitor::new(&policy, State::new());
        monitor.step(&Event::user("Fix the tests."), &host);
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        let events = [Event::ToolCall(call), Event::result(None, text.into(), false)];
        group.bench_function(name, |bencher| {
            bencher.iter(|| events.each_ref().map(|event| monitor.step(event, &host)));
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
