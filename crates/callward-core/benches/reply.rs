//! What it costs to check a reply that arrives four bytes at a time, as a model's tokens do.

use std::error::Error;

use callward_core::{Monitor, Policy, State};
use criterion::{Criterion, Throughput};
use serde_json::json;

const SENTENCE: &str = "Order 10234 left our depot on 3 May, and the $40 fee is waived. ";

fn main() -> Result<(), Box<dyn Error>> {
    let policy = Policy::from_yaml("both", "{version: 1, extends: [balanced, adaptation]}")?;
    let state = json!({"account_balance": 1930.2, "medical_history": ["gout"], "legal_hold": true});
    let monitor = Monitor::new(&policy, serde_json::from_value::<State>(state)?);
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("a streamed reply");
    for (name, text) in [
        ("2 KB of prose", SENTENCE.repeat(32)),
        ("200 KB of prose", SENTENCE.repeat(3200)),
        ("200 KB of digits, all held", "1".repeat(200_000)),
    ] {
        let pieces: Vec<_> = text.as_bytes().chunks(4).flat_map(str::from_utf8).collect();
        group.throughput(Throughput::Elements(pieces.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let mut reply = monitor.begin_reply();
                pieces.iter().map(|piece| reply.push(piece).len()).sum::<usize>()
            });
        });
    }
    group.finish();
    Ok(())
}
