//! What conditions and text patterns mean.

use callward_core::{Call, Conversation, Event, Policy, Status};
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
        "sum(args.items.map(i, i.n)) == 5 && sum([]) == 0 && sum([args.text, 1]) == 1251",
        "min([3, 1, 2]) == 1 && max(1, 5, 2) == 5 && ['b', 'a'].min() == 'a'",
        "flatten([[1], 2, [3, [4]]]) == [1, 2, 3, [4]] && zip([1, 2, 3], ['a', 'b']) == [[1, 'a'], [2, 'b']]",
        "cel.bind(first, args.items[0], cel.bind(n, first.n, n * n == 4 && args.items.exists(i, i.n > n)))",
        "cel.bind(unused, args.nope, true)",
        "timestamp('2030-05-15') + duration('1h30m') == timestamp('2030-05-15T03:30:00+02:00')",
        "timestamp('2030-05-15T12:00:00') - timestamp('2030-05-14 12:00') == duration('1d')",
        "timestamp(0) < timestamp('1970-01-01T00:00:00.5Z') && int(timestamp('1970-01-02')) == 86400",
        "max([duration('90s'), duration('1m')]).getSeconds() == 90 && duration('1.5h') == duration('90m')",
        "cel.bind(t, timestamp('2030-05-15T07:08:09Z'), [t.getFullYear(), t.getMonth(), t.getDate(), t.getDayOfWeek(), t.getHours()] == [2030, 4, 15, 3, 7])",
        "string(timestamp('2030-05-15')) == '2030-05-15T00:00:00Z' && type(duration('1s')) == 'duration'",
        "timestamp(1893456000000) == timestamp(1893456000) && timestamp(1893456000) == timestamp('2030-01-01')",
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
        "now > timestamp('2030-05-15')",
        "timestamp(args.text) > timestamp(0)",
        "timestamp(0) > 1",
        "min([]) == 0",
        "sum(args.items) == 0",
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

#[test]
fn a_definition_is_filled_in_where_it_is_used() {
    let policy = policy(
        "definitions: {count: size(args.people), over: count > settings.most}
parameters: {most: 2}
rules: [{id: r, forbid: {call: book, where: '[7].exists(args, over)'}, because: x}]",
    );
    let allows = |people: Value| {
        policy.check(&Call::new("book", json!({"people": people})), &host()).is_allowed()
    };
    assert!(allows(json!([1, 2])) && !allows(json!([1, 2, 3])));
}

#[test]
fn mistakes_in_the_newer_forms_are_load_errors() {
    let rule = |condition: &str| {
        format!("rules: [{{id: r, forbid: {{call: t, where: '{condition}'}}, because: x}}]")
    };
    for (text, cause) in [
        (format!("definitions: {{a: b, b: a}}\n{}", rule("a")), "defined by itself"),
        (format!("definitions: {{total: 1 + 1}}\n{}", rule("totl")), "did you mean `total`"),
        ("definitions: {args: 1 + 1}".to_owned(), "cannot be the name"),
        (rule("duration(\"a day\") > duration(\"1h\")"), "not a duration"),
        (
            format!("facts: {{n: {{count: {{call: t}}, by: args.k}}}}\n{}", rule("facts.n > 1")),
            "facts.n[KEY]",
        ),
        ("facts: {n: {flag: {call: t}, within: 1h}}".to_owned(), "goes with `sum` or `count`"),
        ("facts: {n: {count: {call: t}, within: 60}}".to_owned(), "a length of time"),
    ] {
        let error = Policy::from_yaml("p", &format!("version: 1\n{text}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_pasted_tool_name_matches_as_it_reads() {
    for name in ["“pay”", "pay\u{a0}", "‘pay’", "p\u{200b}ay", "`pay`"] {
        let found = |tool| {
            status(json!({"forbid": {"call": name}}), json!({}), vec![call("1", tool, json!({}))])
        };
        assert_eq!((found("pay"), found("repay")), (Some(Status::Violated), None), "{name}");
    }
}
