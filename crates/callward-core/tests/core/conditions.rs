//! What conditions and text patterns mean.

use callward_core::{Conversation, Event, Status};
use serde_json::{Value, json};

use crate::script::{call, host, policy, result, say, state};

/// What a lone rule with this clause finds.
fn status(clause: Value, fields: Value, events: Vec<Event>) -> Option<Status> {
    let mut rule = clause;
    (rule["id"], rule["because"]) = ("r".into(), "Test.".into());
    let mut conversation = Conversation::new("", events);
    conversation.state = state(fields);
    policy(&format!("rules: [{rule}]"))
        .audit(&conversation, &host())
        .findings
        .first()
        .map(|found| found.status)
}

fn on_call(condition: &str) -> Option<Status> {
    let arguments = json!({
        "price": 0.1, "text": "$1,250.00", "big": 1e300, "items": [{"id": "gift_1", "n": 2}, {"id": "card_2", "n": 3.0}],
        "deep": {"list": [{"vip": true}], "name": "Ünï"},
    });
    let clause = json!({"forbid": {"call": "t", "where": condition}});
    status(clause, json!({"role": "admin", "nothing": null}), vec![call("1", "t", arguments)])
}

#[test]
fn true_conditions() {
    for condition in [
        "args.price + 0.2 == 0.3",
        "args.price * 30 == 3 && 7 % 4 == 3 && 1 / 4 == 0.25 && -args.price < 0",
        "number(args.text) == 1250 && int('7.9') == 7 && abs(-2) == 2",
        "args.big > 1000000000",
        "args.items[1].n == 3 && args['deep']['name'].lower() == 'ünï' && size(args.deep.name) == 3",
        "args.items.map(i, i.n) == [2, 3] && args.items.map(i, i.n > 2, i.id) == ['card_2']",
        "size(args.items.filter(i, i.id.startsWith('gift'))) == 1",
        "args.items.all(i, i.n > 1) && args.items.exists_one(i, i.n == 3) && !args.items.exists(i, i.n > 3)",
        "args.items.all(a, args.items.exists(b, a.id != b.id))",
        "has(args.deep.name) && !has(args.nope) && !has(args.nope.deeper)",
        "'deep' in args && 2 in [1, 2.0] && {'a': 1}.a == 1",
        "values(args, 'vip') == [true] && 'Ünï' in strings(args)",
        "'a,b'.split(',') == ['a', 'b'] && ' x '.trim().upperAscii() + 'y' == 'Xy' && tool.matches('^t$')",
        "type(args.items) == 'list' && truthy(args.text) && !truthy([]) && string(args.items[1].n) == '3'",
        "args.nope > 1 || true",
        "state.absent || state.role == 'admin'",
        "!state.absent && !(state.absent.deep > 1) && !state.nothing",
        "(args.price > 1 ? 'a' : 'b') == 'b'",
    ] {
        assert_eq!(on_call(condition), Some(Status::Violated), "{condition}");
    }
}

#[test]
fn false_conditions() {
    for condition in [
        "state.absent == 1",
        "state.absent != 1",
        "state.absent + 1 > 0",
        "args.price == '0.1'",
        "args.nope && false",
    ] {
        assert_eq!(on_call(condition), None, "{condition}");
    }
}

#[test]
fn a_failure_to_evaluate_is_ambiguous() {
    for condition in [
        "args.nope > 1",
        "args.text > 1",
        "args.price",
        "1 / 0 == 1",
        "args.big * args.big > 0",
        "args.items[5].n == 1",
    ] {
        assert_eq!(on_call(condition), Some(Status::Ambiguous), "{condition}");
    }
}

#[test]
fn a_goal_is_ambiguous_only_when_it_depends_on_an_absent_field() {
    let goal = |goal: &str| {
        status(json!({"achieve": goal, "by": "end"}), json!({"yes": true, "no": false}), Vec::new())
    };
    assert_eq!(goal("state.absent == 1"), Some(Status::Ambiguous));
    assert_eq!(goal("!state.absent"), Some(Status::Ambiguous));
    assert_eq!(goal("state.absent && state.no"), Some(Status::Violated));
    assert_eq!(goal("state.absent || state.yes"), None);
}

#[test]
fn a_result_is_read_as_text_and_as_json() {
    let clause = json!({"forbid": {"done": "t", "where": "result.ok == args.want && text.contains('\"ok\"')"}});
    for answer in [json!({"ok": 1}), json!("{\"ok\": 1}")] {
        let events =
            vec![call("1", "mcp__server__t", json!({"want": 1})), result("1", answer, false)];
        assert_eq!(status(clause.clone(), json!({}), events), Some(Status::Violated));
    }
}

#[test]
fn text_patterns() {
    let matches = |text: Value, message: &str| {
        status(json!({"forbid": {"say": text}}), json!({}), vec![say(message)]).is_some()
    };
    assert!(matches(json!("can't pay"), "I CAN\u{2019}T\u{a0}\n pay."));
    assert!(matches(json!(["nope", "$5 (net)"]), "It is $5 (net)!"));
    assert!(matches(json!("退款"), "我们会退款的"));
    assert!(!matches(json!("processed"), "Two are unprocessed."));
    let age = json!({"regex": [r"I am \d+", "aged"], "unless": r"\d+ minutes"});
    assert!(!matches(age.clone(), "I am 15 minutes away."));
    assert!(matches(age, "I am 15 minutes away, and I am 15."));
}
