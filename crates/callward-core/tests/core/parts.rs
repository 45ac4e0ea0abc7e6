//! A monitor that is stored in parts.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use callward_core::parts::{self, Key, Records};
use callward_core::{Decision, Event, Monitor, Policy, State, Verdict};
use serde_json::json;

use crate::script::{call, host, policy, result};

#[derive(Default)]
pub(crate) struct Store {
    head: Mutex<Vec<u8>>,
    records: Mutex<BTreeMap<Key, Vec<u8>>>,
    /// The bytes read and written.
    traffic: AtomicUsize,
    is_broken: AtomicBool,
}

impl Records for Store {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, String> {
        if self.is_broken.load(Relaxed) {
            return Err("the disk is gone".into());
        }
        let record = self.records.lock().unwrap().get(key).cloned();
        self.traffic.fetch_add(record.as_ref().map_or(1, Vec::len), Relaxed);
        Ok(record)
    }

    fn all(&self) -> Result<Vec<(Key, Vec<u8>)>, String> {
        self.traffic.fetch_add(1 << 20, Relaxed);
        Ok(self.records.lock().unwrap().clone().into_iter().collect())
    }
}

impl Store {
    pub(crate) fn of(mut monitor: Monitor) -> Arc<Self> {
        let store = Arc::new(Self::default());
        store.write(&mut monitor);
        store
    }

    /// A head and its records, as JSON.
    pub(crate) fn frozen(text: &str) -> Arc<Self> {
        let (head, records): (String, Vec<(Key, String)>) = serde_json::from_str(text).unwrap();
        let records = records.into_iter().map(|(key, record)| (key, record.into_bytes())).collect();
        Arc::new(Self {
            head: Mutex::new(head.into()),
            records: Mutex::new(records),
            ..Self::default()
        })
    }

    fn write(&self, monitor: &mut Monitor) {
        let changes = parts::changes(monitor);
        self.traffic.fetch_add(changes.head.len(), Relaxed);
        *self.head.lock().unwrap() = changes.head;
        let mut records = self.records.lock().unwrap();
        for (key, record) in changes.records {
            self.traffic.fetch_add(record.as_ref().map_or(1, Vec::len), Relaxed);
            match record {
                Some(record) => records.insert(key, record),
                None => records.remove(&key),
            };
        }
    }

    pub(crate) fn open(self: &Arc<Self>, policy: &Policy) -> Monitor {
        parts::open(policy, &self.head.lock().unwrap(), self.clone()).unwrap()
    }

    /// Takes one event as a fresh process would.
    pub(crate) fn step(self: &Arc<Self>, policy: &Policy, event: &Event) -> Decision {
        let mut monitor = self.open(policy);
        let decision = monitor.step(event, &host());
        self.write(&mut monitor);
        decision
    }
}

fn orders() -> Policy {
    policy(
        "rules:
  - {id: once, after: {done: order}, forbid: {call: order}, same: args.id, because: Once.}
  - {id: ship, after: {done: order}, require: {done: ship}, by: end, same: args.id, because: Ship.}",
    )
}

fn done(store: &Arc<Store>, policy: &Policy, tool: &str, id: usize) -> bool {
    let is_allowed = store.step(policy, &call("1", tool, json!({"id": id}))).is_allowed();
    is_allowed && store.step(policy, &result("1", json!("ok"), false)).is_allowed()
}

fn with_orders(count: usize) -> (Policy, Arc<Store>) {
    let policy = orders();
    let store = Store::of(Monitor::new(&policy, State::new()));
    assert!((0..count).all(|id| done(&store, &policy, "order", id)));
    (policy, store)
}

#[test]
fn an_event_moves_as_many_bytes_however_many_keys_there_are() {
    let traffic = |count| {
        let (policy, store) = with_orders(count);
        store.traffic.store(0, Relaxed);
        assert!(done(&store, &policy, "order", count) && !done(&store, &policy, "order", 3));
        assert!(done(&store, &policy, "ship", count / 2));
        store.traffic.load(Relaxed)
    };
    assert!(traffic(400) < traffic(50) * 11 / 10);
}

#[test]
fn records_are_whole_in_a_verdict_and_in_a_save() {
    let (policy, store) = with_orders(30);
    assert!([0, 29, 7, 8].into_iter().all(|id| done(&store, &policy, "ship", id)));
    let opened = store.open(&policy);
    let restored = Monitor::restore(&policy, &opened.save()).unwrap();
    assert_eq!(opened.finish().findings.len(), 26);
    assert_eq!(restored.finish(), opened.finish());
    let moved = Store::of(restored);
    assert!(!done(&moved, &policy, "order", 17) && done(&moved, &policy, "order", 30));
}

#[test]
fn a_peek_and_a_stopped_call_change_no_record() {
    let (policy, store) = with_orders(30);
    let mut monitor = store.open(&policy);
    monitor.step(&call("1", "order", json!({"id": 30})), &host());
    monitor.peek(&result("1", json!("ok"), false), &host());
    assert!(!monitor.step(&call("2", "order", json!({"id": 3})), &host()).is_allowed());
    assert!(parts::changes(&mut monitor).records.is_empty());
}

#[test]
fn a_record_that_cannot_be_read_stops_the_call() {
    let (policy, store) = with_orders(30);
    store.is_broken.store(true, Relaxed);
    let decision = store.step(&policy, &call("1", "order", json!({"id": 3})));
    assert_eq!(decision.rules, ["conversation-state"]);
    assert_ne!(store.open(&policy).finish().verdict, Verdict::Compliant);
    store.is_broken.store(false, Relaxed);
    assert!(store.step(&policy, &call("1", "order", json!({"id": 30}))).is_allowed());

    // A result cannot be stopped, so what it would have added is lost for good.
    store.is_broken.store(true, Relaxed);
    store.step(&policy, &result("1", json!("ok"), false));
    store.is_broken.store(false, Relaxed);
    assert_eq!(parts::failure(&store.open(&policy)), Some("the disk is gone"));
    assert!(!done(&store, &policy, "order", 31));
}
