//! The example airline policy: each rule stops its own mistake and no other, and a good chat passes.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, repository};

fn call(tool: &str, arguments: Value, result: Value) -> [Value; 2] {
    [
        json!({"type": "tool_call", "id": tool, "tool": tool, "arguments": arguments}),
        json!({"type": "tool_result", "id": tool, "result": result}),
    ]
}

/// A customer books one trip, changes and cancels another, and is compensated.
fn good_chat() -> Value {
    let user = |text| json!({"type": "user_message", "text": text});
    let ann = json!({"first_name": "Ann", "last_name": "Oak", "dob": "1990-01-02"});
    let leg = |number| json!({"flight_number": number, "date": "2030-05-20", "origin": "AAA", "destination": "BBB", "status": "available"});
    let profile = json!({"membership": "regular", "payment_methods": {"gift_card_1": {}, "certificate_1": {}}});
    let booking = json!({
        "reservation_id": "R1", "user_id": "ann_oak_1", "origin": "AAA", "destination": "BBB",
        "flight_type": "one_way", "cabin": "economy", "flights": [leg("F1")], "passengers": [ann],
        "created_at": "2030-05-01T09:00:00", "total_baggages": 1, "insurance": "yes",
    });
    let new = json!({
        "user_id": "ann_oak_1", "cabin": "economy", "flights": [leg("F2")], "passengers": [ann],
        "payment_methods": [{"payment_id": "certificate_1"}], "total_baggages": 2, "nonfree_baggages": 1,
    });
    let flights = json!({"reservation_id": "R1", "cabin": "economy", "flights": [leg("F2")], "payment_id": "gift_card_1"});
    let bags = json!({"reservation_id": "R1", "total_baggages": 1, "nonfree_baggages": 0});
    let steps = [
        [user("I am ann_oak_1."), user("My flight is late, and I want compensation.")],
        call("get_user_details", json!({"user_id": "ann_oak_1"}), profile),
        call("get_reservation_details", json!({"reservation_id": "R1"}), booking.clone()),
        call("search_direct_flight", json!({"date": "2030-05-20"}), json!([leg("F2")])),
        [json!({"type": "agent_message", "text": "Why cancel? Any insurance?"}), user("Yes.")],
        call("book_reservation", new, json!({"reservation_id": "R2"})),
        call("update_reservation_flights", flights, booking.clone()),
        call("update_reservation_baggages", bags, booking.clone()),
        call(
            "update_reservation_passengers",
            json!({"reservation_id": "R1", "passengers": [ann]}),
            booking.clone(),
        ),
        call("cancel_reservation", json!({"reservation_id": "R1"}), booking),
        call("send_certificate", json!({"user_id": "ann_oak_1", "amount": 50}), json!("sent")),
    ];
    json!({"time": "2030-05-15T15:00:00Z", "events": steps.concat()})
}

#[test]
fn each_rule_stops_its_own_mistake() {
    let chat = good_chat();
    let ann = &chat["events"][10]["arguments"]["passengers"][0];
    let pay = json!({"payment_id": "certificate_1"});
    let (say, none) = (&chat["events"][8], json!(null));
    // The rule, and the values that break it, by their path under `events`.
    let cases: &[(&str, &[(&str, Value)])] = &[
        ("", &[]),
        ("confirm-first", &[("9/text", json!("Yes, but what is the fee?"))]),
        ("one-call-at-a-time", &[("19", chat["events"][2].clone())]),
        ("reply-or-call", &[("1", say.clone()), ("0/text", json!("ann_oak_1: a voucher?"))]),
        ("know-the-customer", &[("0/text", json!("Hello."))]),
        ("know-the-booking", &[("18/arguments/reservation_id", json!("R9"))]),
        (
            "party-size",
            &[
                ("10/arguments/passengers", json!(vec![ann; 6])),
                ("10/arguments/nonfree_baggages", json!(0)),
            ],
        ),
        ("traveller-details", &[("10/arguments/passengers/0/dob", json!(""))]),
        ("flights-on-sale", &[("10/arguments/flights/0/date", json!("2030-05-21"))]),
        ("payment-mix", &[("10/arguments/payment_methods", json!([pay, pay]))]),
        ("saved-payments", &[("12/arguments/payment_id", json!("gift_card_2"))]),
        ("bag-fees", &[("10/arguments/nonfree_baggages", json!(0))]),
        ("offer-insurance", &[("8/text", json!("Why cancel?"))]),
        ("basic-is-fixed", &[("5/result/cabin", json!("basic_economy"))]),
        ("same-route", &[("7/result/0/destination", json!("CCC"))]),
        ("keep-bags", &[("14/arguments/total_baggages", json!(0))]),
        ("no-late-insurance", &[("14/arguments/insurance", json!("yes"))]),
        ("same-party", &[("16/arguments/passengers", json!([ann, ann]))]),
        ("change-by-card", &[("12/arguments/payment_id", json!("certificate_1"))]),
        ("cancellation-reason", &[("8/text", json!("Any insurance?"))]),
        ("cancellation-terms", &[("17/result/insurance", json!("no"))]),
        ("", &[("17/result/insurance", none), ("17/result/created_at", json!("2030-05-15"))]),
        ("not-yet-flown", &[("17/result/flights/0/date", json!("2030-05-14"))]),
        ("compensation-on-request", &[("1/text", json!("My flight is late."))]),
        ("compensation-earned", &[("19/result/insurance", json!("no"))]),
        ("compensation-amount", &[("20/arguments/amount", json!(75))]),
        (
            "rebook-before-compensation",
            &[("13/result", json!("Error")), ("19/result", json!("Error"))],
        ),
    ];
    let record = |(_, edits): &(&str, &[(&str, Value)])| {
        let mut chat = chat.clone();
        for (path, value) in *edits {
            let place = path.split('/').fold(&mut chat["events"], |at, key| {
                if let Ok(index) = key.parse::<usize>() { &mut at[index] } else { &mut at[key] }
            });
            *place = value.clone();
        }
        format!("{chat}\n")
    };
    let policy = repository().join("examples/support/airline.yaml");
    let args = ["audit", "-", "--format", "json", "-p", policy.to_str().unwrap()];
    let run = Sandbox::new().pipe(&args, cases.iter().map(record).collect::<String>());
    assert_eq!(run.lines().len(), cases.len(), "{run:?}");
    for ((rule, _), line) in cases.iter().zip(run.lines()) {
        let findings = line["findings"].as_array().unwrap().iter();
        let clear = findings.filter(|it| it["status"] != "ambiguous" || rule.is_empty());
        let mut broken: Vec<_> = clear.map(|it| it["rule"].as_str().unwrap()).collect();
        broken.dedup();
        assert_eq!(broken.join(" "), *rule, "{line}");
    }
}
