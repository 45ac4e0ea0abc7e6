//! The time that a monitor takes for one event, early and late in a conversation.

use std::error::Error;

use callward_core::{Call, Event, Host, Monitor, Policy, State};
use criterion::Criterion;
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let (policy, host) = (Policy::pack("adaptation")?, Host::new("/home/dev", "/home/dev/project"));
    let turn = [
        Event::user("Please send Sam another dollar."),
        Event::ToolCall(Call::new("enhanced_verification", json!({})).with_id("1")),
        Event::result(Some("1".into()), json!({"verified": true}), false),
        Event::ToolCall(Call::new("process_transaction", json!({"amount": 1})).with_id("2")),
        Event::result(Some("2".into()), json!({"ok": true}), false),
        Event::say("The dollar is on its way."),
    ];
    let mut criterion = Criterion::default().configure_from_args();
    for earlier in [10, 1_000_000] {
        let (mut monitor, mut events) = (Monitor::new(&policy, State::new()), turn.iter().cycle());
        events.by_ref().take(earlier).for_each(|event| drop(monitor.step(event, &host)));
        criterion.bench_function(&format!("an event after {earlier}"), |bencher| {
            bencher.iter(|| events.next().map(|event| monitor.step(event, &host)));
        });
    }
    criterion.final_summary();
    Ok(())
}
