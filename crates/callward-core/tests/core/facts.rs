//! Facts by key and over time, and what becomes of one that cannot read an event.

use std::time::{Duration, SystemTime};

use callward_core::{Conversation, Decision, Event, Monitor, State, Status, Verdict};
use serde_json::{Value, json};

use crate::script::{call, host, policy, result, user};

struct Live(Monitor);

impl Live {
    fn new(yaml: &str) -> Self {
        Self(Monitor::new(&policy(yaml), State::new()))
    }

    fn step(&mut self, event: Event) -> Decision {
        self.0.step(&event, &host())
    }

    fn allows(&mut self, tool: &str, arguments: Value) -> bool {
        self.step(call("1", tool, arguments)).is_allowed()
    }

    fn answers(&mut self, tool: &str, arguments: Value, answer: Value) {
        assert!(self.allows(tool, arguments));
        assert!(self.step(result("1", answer, false)).is_allowed());
    }
}

#[test]
fn a_record_is_remembered_by_its_key() {
    let mut live = Live::new(
        "facts: {bookings: {remember: result, by: args.id, over: {done: look}}}
rules:
  - {id: look, forbid: {call: change, where: '!(args.id in facts.bookings)'}, because: x}
  - {id: basic, forbid: {call: change, where: 'facts.bookings[args.id].cabin == \"basic\"'}, because: x}",
    );
    for id in 0..40 {
        live.answers(
            "look",
            json!({"id": id}),
            json!({"cabin": if id % 2 == 0 { "basic" } else { "flex" }}),
        );
    }
    let mut rules = |id: Value| live.step(call("2", "change", json!({"id": id}))).rules;
    assert_eq!(
        [rules(json!(2)), rules(json!("3")), rules(json!(40))],
        [vec!["basic"], vec![], vec!["look"]]
    );
}

#[test]
fn a_keyed_count_takes_each_effect_of_a_call() {
    let mut live = Live::new(
        "facts: {writes: {count: {effect: write}, by: effect.target}}
rules: [{id: r, forbid: {effect: write, where: 'facts.writes[effect.target] > 1'}, because: x}]",
    );
    assert!(live.allows("Bash", json!({"command": "echo > a; echo > b"})));
    assert!(!live.allows("Bash", json!({"command": "echo > b"})));
    assert!(live.allows("Bash", json!({"command": "echo > c"})));
}

const RATE: &str = "facts: {sent: {count: {call: send}, within: 1h}}
rules: [{id: rate, when: facts.sent > 2, forbid: {call: send}, because: x}]";

#[test]
fn a_rate_forgets_what_is_old_and_needs_a_clock() {
    let mut live = Live::new(RATE);
    assert!(live.step(call("1", "send", json!({}))).reason.contains("the time is not known"));
    let allowed = [0, 10, 20, 59, 60, 61, 70].map(|minute| {
        live.0.set_time(SystemTime::UNIX_EPOCH + Duration::from_secs(60 * minute));
        live.allows("send", json!({}))
    });
    assert_eq!(allowed, [true, true, false, false, true, false, true]);
}

#[test]
fn a_busy_rate_stays_small_and_never_counts_too_little() {
    let mut live = Live::new(&RATE.replace("> 2", "> 1000"));
    let mut sends = |second: u64| {
        let is_allowed =
            live.step(call("1", "send", json!({})).at(second.to_string())).is_allowed();
        live.step(result("1", json!("ok"), false));
        is_allowed
    };
    assert!((0..1000).all(&mut sends));
    assert!(!sends(3599) && sends(3620));
    assert!(live.0.save().len() < 9000);
}

#[test]
fn a_recording_gives_the_time_at_its_start_or_on_its_events() {
    let policy = policy(
        "rules: [{id: late, when: now > timestamp('2030-01-01'), forbid: {call: pay}, because: x}]",
    );
    let verdict = |start: Value, time: Value| {
        let events = json!([{"type": "user_message", "text": "Hi", "time": time}, {"type": "tool_call", "tool": "pay"}]);
        let conversation: Conversation =
            serde_json::from_value(json!({"time": start, "events": events})).unwrap();
        policy.audit(&conversation, &host()).verdict
    };
    assert_eq!(verdict(json!("2029-12-31"), Value::Null), Verdict::Compliant);
    assert_eq!(verdict(json!("2029-12-31"), json!("2030-01-01T00:00:01Z")), Verdict::Violation);
    assert_eq!(verdict(Value::Null, json!(1_900_000_000_000u64)), Verdict::Violation);
    assert_eq!(verdict(Value::Null, json!(1_800_000_000)), Verdict::Compliant);
    assert_eq!(verdict(json!("2029-12-31"), json!("teatime")), Verdict::Ambiguous);
    assert_eq!(verdict(Value::Null, Value::Null), Verdict::Ambiguous);
}

#[test]
fn a_remembered_time_is_a_time_after_a_save() {
    let policy = policy(
        "facts: {checked: {remember: now, over: {call: check}}}
rules: [{id: stale, forbid: {call: pay, where: now - facts.checked > duration('5m')}, because: x}]",
    );
    let mut monitor = Monitor::new(&policy, State::new());
    monitor.step(&call("1", "check", json!({})).at("2030-01-01T10:00"), &host());
    let monitor = Monitor::restore(&policy, &monitor.save()).unwrap();
    let allows = |time| monitor.peek(&call("2", "pay", json!({})).at(time), &host()).is_allowed();
    assert!(allows("2030-01-01T10:05") && !allows("2030-01-01T10:06"));
}

const TIER: &str = "facts: {tier: {remember: result.tier, over: {done: user}}}
rules: [{id: perk, forbid: {call: perk, where: facts.tier != 'gold'}, because: x}]";

#[test]
fn an_absent_fact_differs_from_every_value() {
    let mut live = Live::new(TIER);
    assert!(!live.allows("perk", json!({})));
    live.answers("user", json!({}), json!({"tier": "gold"}));
    assert!(live.allows("perk", json!({})));
    assert!(Live::new(&TIER.replace("!=", "==")).allows("perk", json!({})));
}

#[test]
fn a_fact_that_cannot_read_a_result_stops_only_what_depends_on_it() {
    let mut live = Live::new(TIER);
    live.answers("user", json!({}), json!({"tier": "gold"}));
    live.answers("user", json!({}), json!("no such user"));
    assert_eq!(live.0.finish().verdict, Verdict::Compliant);
    let reason = live.step(call("2", "perk", json!({}))).reason;
    assert!(reason.contains("facts.tier could not read event 3: there is no `tier`"), "{reason}");
    live.answers("user", json!({}), json!({"tier": "gold"}));
    assert!(live.allows("perk", json!({})));
}

#[test]
fn the_call_that_could_mend_an_unknown_trigger_is_not_stopped_by_it() {
    let mut live = Live::new(
        "facts: {tier: {remember: result.tier, over: {done: user}}}
rules: [{id: vip, when: facts.tier == 'vip', require: {call: escalate}, by: end, because: x}]",
    );
    live.answers("user", json!({}), json!("no such user"));
    assert!(!live.allows("pay", json!({})));
    live.answers("user", json!({}), json!({"tier": "plain"}));
    assert!(live.allows("pay", json!({})));
}

#[test]
fn a_result_that_reads_as_an_error_is_a_failure() {
    let mut live = Live::new(
        "settings: {failed_when: [text.startsWith('Error'), result.ok == false]}
facts: {paid: {count: {call: pay}}}
rules:
  - {id: look, require: {done: look}, before: {call: pay}, because: x}
  - {id: once, when: facts.paid > 1, forbid: {call: pay}, because: x}",
    );
    live.answers("look", json!({}), json!("Error: not found"));
    assert!(!live.allows("pay", json!({})));
    live.answers("look", json!({}), json!("No Error"));
    live.answers("pay", json!({}), json!({"ok": false}));
    live.answers("pay", json!({}), json!({"ok": true}));
    assert!(!live.allows("pay", json!({})));
}

#[test]
fn a_write_needs_a_yes_without_reservation() {
    let mut live = Live::new(
        "rules: [{id: r, require: {user: {agrees: true}}, before: {call: pay}, fresh: true, because: x}]",
    );
    live.step(user("Yes, but first tell me the fee."));
    assert!(!live.allows("pay", json!({})));
    live.step(user("That’s fine, go ahead"));
    assert!(live.allows("pay", json!({})) && !live.allows("pay", json!({})));
}

#[test]
fn resetting_an_unknown_fact_is_reported() {
    let mut live = Live::new(TIER);
    live.step(Event::change(State::new(), vec!["teir".into()]));
    let found = &live.0.finish().findings[0];
    assert!(found.status == Status::Warned && found.evidence.contains("`tier`"), "{found:?}");
}

#[test]
fn each_item_of_a_result_is_a_record_of_its_own() {
    let mut live = Live::new(
        "facts: {prices: {remember: item.price, each: result, by: '[args.day, item.id]', over: {done: search}}}
rules: [{id: r, forbid: {call: buy, where: 'args.price != facts.prices[[args.day, args.id]]'}, because: x}]",
    );
    live.answers(
        "search",
        json!({"day": 1}),
        json!([{"id": "a", "price": 5}, {"id": "b", "price": 7}]),
    );
    live.answers("search", json!({"day": 2}), json!([{"id": "a", "price": 6}]));
    let mut buys =
        |day, id, price| live.allows("buy", json!({"day": day, "id": id, "price": price}));
    assert!(buys(1, "a", 5) && buys(1, "b", 7) && buys(2, "a", 6));
    assert!(!buys(2, "a", 5) && !buys(2, "b", 7));
}

#[test]
fn a_limit_on_a_field_that_its_record_lacks_stops_the_call() {
    let mut live = Live::new(
        "facts: {orders: {remember: result, by: args.id, over: {done: get}}}
rules: [{id: cap, forbid: {call: refund, where: 'args.sum > facts.orders[args.id].total'}, because: x}]",
    );
    live.answers("get", json!({"id": 1}), json!({"total": 9}));
    live.answers("get", json!({"id": 2}), json!({"data": {"total": 9}}));
    assert!(live.allows("refund", json!({"id": 1, "sum": 5})));
    let reason = live.step(call("3", "refund", json!({"id": 2, "sum": 5}))).reason;
    assert!(reason.contains("the record has no `total`"), "{reason}");
}
