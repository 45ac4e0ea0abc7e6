//! The time that a monitor takes for one event, early and late in a conversation, and with few keys and many.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;

use callward_core::parts::{self, Changes, Key, Records};
use callward_core::{Call, Event, Host, Monitor, Policy, State};
use criterion::Criterion;
use serde_json::json;

const KEYED: &str = "
version: 1
facts: {orders: {remember: result, by: args.id, over: {done: order}}}
rules:
  - {id: once, after: {done: order}, forbid: {call: order}, same: args.id, because: Once.}
  - {id: ship, after: {done: order}, require: {done: ship}, by: end, same: args.id, because: Ship it.}
  - {id: held, forbid: {call: order, where: 'facts.orders[args.id].held'}, because: It is held.}
";

struct Stored(HashMap<Key, Vec<u8>>);

impl Records for Stored {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, String> {
        Ok(self.0.get(key).cloned())
    }

    fn all(&self) -> Result<Vec<(Key, Vec<u8>)>, String> {
        Ok(self.0.clone().into_iter().collect())
    }
}

fn order(id: u32) -> [Event; 2] {
    let call = Call::new("order", json!({"id": id})).with_id("1");
    [Event::ToolCall(call), Event::result(Some("1".into()), json!({"held": false}), false)]
}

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
    let policy = Policy::from_yaml("keyed", KEYED)?;
    for keys in [10, 100_000] {
        let mut monitor = Monitor::new(&policy, State::new());
        for event in (0..keys).flat_map(order) {
            monitor.step(&event, &host);
        }
        let Changes { head, records } = parts::changes(&mut monitor.clone());
        let records = Arc::new(Stored(
            records.into_iter().filter_map(|(key, it)| Some((key, it?))).collect(),
        ));
        let [known, _] = order(keys / 2);
        criterion.bench_function(&format!("a peek at {keys} keys"), |bencher| {
            bencher.iter(|| monitor.peek(&known, &host));
        });
        criterion.bench_function(
            &format!("opening, a call and its result at {keys} keys"),
            |bencher| {
                bencher.iter(|| {
                    let mut opened = parts::open(&policy, &head, records.clone()).ok()?;
                    order(keys).iter().for_each(|event| drop(opened.step(event, &host)));
                    Some(parts::changes(&mut opened))
                });
            },
        );
    }
    criterion.final_summary();
    Ok(())
}
