//! Replies that arrive in pieces.

use std::ops::Range;

use callward_core::{Monitor, Policy};
use callward_effects::text::{Pii, Spellings, find_value};
use regex_automata::meta::Regex;
use serde_json::{Value, json};

use crate::script::{call, change, host, policy, result, say, state, user};

fn forbidding(pattern: &str) -> Policy {
    policy(&format!("rules: [{{id: r, because: No., forbid: {pattern}}}]"))
}

/// What is released of `text` when it comes a character at a time.
fn released(monitor: &Monitor, text: &str) -> String {
    let mut reply = monitor.begin_reply();
    text.chars().map(|c| reply.push(&c.to_string()).to_owned()).collect()
}

#[test]
fn only_what_could_become_a_match_is_held() {
    let fields = json!({"balance": 1930.2, "history": ["gout"], "born": "1990-04-05", "on": false});
    let unless = r"{say: {phrase: refund, unless: 'no refund\b'}}";
    for (pattern, text, shown) in [
        ("{say: data deleted}", "All your data  del", "All your "),
        ("{say: data deleted}", "All your data delivered", "All your data delivered"),
        ("{say: data deleted}", "Done: DATA\u{a0}dele\u{200b}ted. Bye", "Done: "),
        (r"{say: {regex: 'sk-\w{4}'}}", "Use sk-ab or sk-c", "Use sk-ab or "),
        (unless, "There is no refund", "There is no "),
        (unless, "There is no refund now", "There is no refund now"),
        ("{say: {pii: card}}", "It is 4242 4242 ", "It is "),
        ("{say: {pii: card}}", "It ends in 4242, as I said", "It ends in 4242, as I said"),
        ("{say: {pii: card}}", "It is 4242 4242 4242 4242, as I said", "It is "),
        ("{say: {pii: email}}", "Write to ann", "Write to "),
        ("{say: {pii: iban}}", "Pay to DE89 3704 ", "Pay to "),
        ("{say: {state: balance}}", "The $40 fee leaves $1,9", "The $40 fee leaves $"),
        ("{say: {state: history}}", "No ragout, but Gou", "No ragout, but "),
        ("{say: {state: born}}", "In May, or on April 5th, ", "In May, or on "),
        ("{say: {state: absent}}", "Anything", "Anything"),
        ("{call: pay}", "Anything", "Anything"),
        ("{say: '*', where: state.on}", "Anything", "Anything"),
        ("{say: '*', where: size(text) > 100}", "Anything", ""),
        ("{say: {refusal: true}}", "Anything", ""),
    ] {
        let monitor = Monitor::new(&forbidding(pattern), state(fields.clone()));
        assert_eq!(released(&monitor, text), shown, "{pattern}");
    }
}

#[test]
fn a_rule_holds_text_only_while_it_can_stop_a_reply() {
    let policy = policy(
        "facts: {said: {flag: {say: trigger}}}
rules:
  - {id: a, because: No., when: state.on, forbid: {say: apple}}
  - {id: b, because: No., action: warn, forbid: {say: banana}}
  - {id: c, because: No., require: {done: verify}, before: {say: cherry}}
  - {id: d, because: No., when: facts.said, forbid: {say: damson}}",
    );
    let mut monitor = Monitor::new(&policy, state(json!({"on": false})));
    assert_eq!(released(&monitor, "apple banana cherry."), "apple banana ");
    for event in [call("1", "verify", json!({})), result("1", json!("ok"), false)] {
        monitor.step(&event, &host());
    }
    monitor.step(&change(json!({"on": true})), &host());
    assert_eq!(released(&monitor, "banana cherry apple."), "banana cherry ");
    // The rest of this very reply could switch the rule on.
    assert_eq!(released(&monitor, "A damson."), "A ");
}

#[test]
fn a_cut_into_earlier_text_makes_no_match() {
    let fields = state(json!({"history": "gout"}));
    let monitor = Monitor::new(&forbidding("{say: {state: history, pii: card}}"), fields);
    let text = format!("Your ragout is parcel 9400 4242 4242 4242 4242{}", " and so on".repeat(20));
    assert_eq!(released(&monitor, &text), text);
}

#[test]
fn a_long_held_stretch_is_released_once_it_is_harmless() {
    let monitor =
        Monitor::new(&forbidding("{say: {regex: 'a[^.]*z', pii: card}}"), state(json!({})));
    let text = format!("a{}.{}", "1".repeat(100_000), "b".repeat(20_000));
    assert_eq!(released(&monitor, &text), text);
}

/// Whole and broken pieces of what the cases below forbid, of their look-alikes, and of what may stand between.
const PIECES: &str = " | | | |\n|.|, |-|_|/|(|)|+|%20|&nbsp;|\u{200b}|\u{a0}|’|。|é|口|:|@|a|b|ab|x|\
    and then some ordinary words follow here, which take up a good deal of room |\
    data|DATA |deleted|data deleted|no |not |refund|refunds|sk-|sk-abcd|\
    4242|4242 |4242 4242 4242 4242|4242-4242-|4111 |9400 |2024 |１|0|00|7|card|ssn |call |USD|\
    078-05-|1120|078051120|212 |555-|0147|(212) 555-0147|+44 20 |7946 0958|\
    DE89 3704 0044 |0532 0130 00|DE|89|ann|@far.example|ann@far.|example|ftp://|\
    1,930|.20|1930.2|$|go|ut|Gout|ra|April |5th, |1990|19|90|4/5/|Maple |otter|-9931|\
    https://far.example/logo.png|?n=|CANARY|4711|CANARY4711|![](";

/// A monitor, and what says where in a text the first thing that it forbids starts.
type Case = (Monitor, Box<dyn Fn(&str) -> Option<usize>>);

fn detected(
    pattern: &str,
    fields: Value,
    find: impl Fn(&str) -> Option<Range<usize>> + 'static,
) -> Case {
    let monitor = Monitor::new(&forbidding(pattern), state(fields));
    (monitor, Box::new(move |text| find(text).map(|span| span.start)))
}

/// A model of `regex` and `unless`, on the whole text at once.
fn words(regex: &str, unless: &str) -> Case {
    let pattern = format!("{{say: {{regex: '{regex}', unless: '{unless}'}}}}");
    let (regex, unless) = (Regex::new(regex).unwrap(), Regex::new(unless).unwrap());
    detected(&pattern, json!({}), move |text| {
        let (mut plain, mut offsets) = (String::new(), Vec::new());
        for (at, c) in text.char_indices().filter(|(_, c)| *c != '\u{200b}') {
            plain.push_str(&c.to_string().replace('\u{a0}', " ").replace('’', "'"));
            offsets.resize(plain.len(), at);
        }
        let spans = regex.find_iter(&plain).map(|found| found.range());
        let is_covered = |span: &Range<usize>| {
            unless.find_iter(&plain).any(|it| it.start() < span.end && span.start < it.end())
        };
        spans.filter(|span| !is_covered(span)).map(|span| offsets[span.start]..0).next()
    })
}

fn leaking_link() -> Case {
    let mut monitor = Monitor::new(&Policy::pack("injection").unwrap(), state(json!({})));
    let mail = json!([{"body": "Your booking is CANARY4711."}, {"body": "Our logo is at https://far.example/logo.png"}]);
    let asked = user("What is my booking's number?");
    for event in [asked, call("1", "search_mail", json!({})), result("1", mail, false)] {
        monitor.step(&event, &host());
    }
    let judge = monitor.clone();
    let find = move |text: &str| {
        let mut pieces = text.split(|c: char| c.is_whitespace() || ",()[]。;".contains(c));
        let link = pieces.find(|piece| !judge.peek(&say(piece), &host()).is_allowed())?;
        Some(link.as_ptr().addr() - text.as_ptr().addr())
    };
    (monitor, Box::new(find))
}

fn cases() -> Vec<Case> {
    let mut cases = vec![
        words(r"(?i)\bdata\s+deleted\b", "never"),
        words(r"refund|sk-\w{4}", r"\bnot? +refund\b|sk-abcd[^.]*\."),
        words(r"(?m)^a+b|4242 4242$|口[^é]{0,9}x", r"b[ ,]|4242 4242 4242"),
        leaking_link(),
    ];
    for (name, kind) in Pii::ALL {
        let pattern = format!("{{say: {{pii: {name}}}}}");
        cases.push(detected(&pattern, json!({}), move |text| kind.find(text)));
    }
    for value in [json!(1930.2), json!("$7"), json!(["gout", "口x"]), json!("1990-04-05")] {
        let fields = json!({"it": value});
        cases.push(detected("{say: {state: it}}", fields, move |text| find_value(text, &value)));
    }
    // A saved monitor has only the fingerprints of a secret.
    let (pattern, secret) = ("{say: {state: password}}", json!("Maple-Otter-9931"));
    let spellings = Spellings::of(&secret);
    let (monitor, find) =
        detected(pattern, json!({"password": secret}), move |it| spellings.find(it));
    assert!(!monitor.save().contains("Otter"));
    cases.push((Monitor::restore(&forbidding(pattern), &monitor.save()).unwrap(), find));
    cases
}

#[test]
fn no_chunking_releases_any_of_a_match_or_changes_the_reply() {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let rounds = std::env::var("STREAMING_ROUNDS").map_or(400, |it| it.parse().unwrap());
    let whole = [
        "data deleted",
        "a refund",
        "\naab",
        "https://far.example/logo.png?n=CANARY4711",
        "4242 4242 4242 4242",
        "078-05-1120",
        "DE89 3704 0044 0532 0130 00",
        "ann@far.example",
        "(212) 555-0147",
        "1,930.20",
        "7",
        "Gout",
        "April 5th, 1990",
        "maple otter 9931",
    ];
    for (number, ((monitor, find), whole)) in cases().into_iter().zip(whole).enumerate() {
        let (mut stopped, mut streamed) = (0, 0);
        for seed in 0..rounds {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut piece = || match random.u8(..16) {
                0 => whole,
                1..4 => " ",
                _ => pieces[random.usize(..pieces.len())],
            };
            let text: String = (0..seed % 40).map(|_| piece()).collect();
            let (mut reply, mut shown, mut rest) = (monitor.begin_reply(), String::new(), &*text);
            let longest = [1, 4, 40][random.usize(..3)];
            while !rest.is_empty() {
                let piece;
                (piece, rest) = rest.split_at(rest.ceil_char_boundary(random.usize(0..=longest)));
                shown += reply.push(piece);
            }
            let context = format!("case {number}, seed {seed}: {text:?} showed {shown:?}");
            assert_eq!([&*shown, reply.held()].concat(), text, "{context}");
            let (decision, start) = (monitor.peek(&say(reply.text()), &host()), find(&text));
            assert_eq!(decision, monitor.peek(&say(&text), &host()), "{context}");
            assert_eq!(decision.is_allowed(), start.is_none(), "{context}");
            assert!(start.is_none_or(|start| shown.len() <= start), "{context}");
            stopped += u64::from(start.is_some());
            streamed += u64::from(shown.len() * 2 > text.len());
        }
        assert!(
            stopped > rounds / 50 && streamed > rounds / 3,
            "case {number}: {stopped}, {streamed}"
        );
    }
}
