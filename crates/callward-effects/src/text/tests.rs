use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

/// Each line is a text with what must be found in it between `«` and `»`, if anything.
fn check(find: impl Fn(&str) -> Option<Range<usize>>, cases: &str) {
    let mut wrong = Vec::new();
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let text = case.replace(['«', '»'], "").replace('¶', "\n");
        let expected = case.split(['«', '»']).nth(1).map(|part| part.replace('¶', "\n"));
        let found = find(&text).map(|span| &text[span]);
        if found != expected.as_deref() {
            wrong.push(format!("{case}  gave {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn cards_are_found_however_they_are_written() {
    check(
        |text| Pii::Card.find(text),
        "
        «4242424242424242»
        It is «4242 4242 4242 4242», expiring soon.
        «5200-8282-8282-8210».
        «4242.4242.4242.4242»
        «4242/4242/4242/4242»
        «4242 - 4242 - 4242 - 4242»
        «4242  4242\t4242-4242»
        «4242–4242–4242–4242»
        «4242 4242¶4242 4242»
        «42424242 42424242»
        ?card=«4242+4242+4242+4242»
        ?card=«4242%204242%204242%204242»
        «4242&nbsp;4242&nbsp;4242&nbsp;4242»
        %B«4242424242424242»^DOE/JO^2912
        «4 2 4 2 4 2 4 2 4 2 4 2 4 2 4 2»
        «42\u{200B}4242\u{AD}4242424242»
        «٤٢٤٢ ٤٢٤٢ ٤٢٤٢ ٤٢٤٢»
        カードは«４２４２　４２４２　４２４２　４２４２»です
        «𝟒𝟐𝟒𝟐𝟒𝟐𝟒𝟐𝟒𝟐𝟒𝟐𝟒𝟐𝟒𝟐»
        Amex «3434 343434 34343»
        «3434 3434 3434 343»
        Diners «3622 720627 1667»
        JCB «3566002020360505»
        UnionPay «6205 5000 0000 0000 004»
        Maestro «6759649826438453»
        «4242 4242 4242 4242» 12/29 123
        «4242 4242 4242 4242» 1229 123
        «4242 4242 4242 4242» 5200 8282 8282 8210
        Since 2024 «4242 4242 4242 4242» is used.
        Not 4242 4242 4242 4241 but «4242424242424242».
        7,«4242424242424242»,0.50
        **«4242424242424242»**
        _«4242424242424242»_
        card_«4242424242424242»
        {\"note\":\"card:\\n«4242424242424242»\"}
        https://pay.example/?pan=«4242424242424242»&x=1
    ",
    );
}

#[test]
fn other_numbers_are_not_cards() {
    check(
        |text| Pii::Card.find(text),
        "
        4242 4242 4242 4241
        4242 **** **** 4242
        424242424242424242424242
        The id is 1234567812345670.
        IMEI 490154203237518
        at 1700000000004 ms
        sha a4242424242424242f
        ORD-4242424242424242
        42424242-4242-4242-9abc-0123456789ab
        0b1c2d3e-aaaa-4bbb-4242-424242424242
        p = 0.4242424242424242 or .4242424242424242 or 0,4242424242424242
        4242424242424242.75
        4,242,424,242,424,242
        9205 4242 4242 4242 4242 55
        4242 4242 4242 4242 9876 55
        4242-4242-4242-4242-4242
        DE12 4242 4242 4242 4242 00
        Call +4222222222222.
        424-242-4242 424242
        scores 42 4 242 42 424 24 242
    ",
    );
}

#[test]
fn social_security_numbers() {
    check(
        |text| Pii::Ssn.find(text),
        "
        It is «219-09-9999».
        «219 09 9999»
        SSN: «219099999»
        Order 219099999
        000-12-3456, 666-12-3456, 912-34-5678, 219-00-9999, 219-09-0000
        Part 7-219-09-9999 and A219-09-9999
    ",
    );
}

#[test]
fn ibans() {
    check(
        |text| Pii::Iban.find(text),
        "
        Pay «DE89 3704 0044 0532 0130 00» today.
        «gb82west12345698765432»
        «NO93-8601-1117-947»
        DE89 3704 0044 0532 0130 01
        DE89370400440532013000123 ZZ89370400440532013000
    ",
    );
}

#[test]
fn email_addresses() {
    check(
        |text| Pii::Email.find(text),
        "
        Write to <«sam.o+tag@mail.example.org»>.
        mailto:«zoë@example.com».
        git@example.com:team/app.git https://sam:pw@example.com/a
        logo@2x.png react@18.2.0 @sam root@localhost
    ",
    );
}

#[test]
fn phone_numbers() {
    check(
        |text| Pii::Phone.find(text),
        "
        Try «(415) 555-0132».
        «415.555.0132»
        «1-800-555-0199» is free.
        «+44 20 7946 0958»
        «+14155550132»
        «020 7946 0958»
        Her mobile is «4155550132».
        Order 4155550132
        Call on 2026-01-15 12:30, or 01.02.2026 10:00.
        192.168.100.2001 113-555-0132 +12.3456789 4242 4242 4242 4242
    ",
    );
}

#[test]
fn amounts() {
    for (number, spellings) in [
        (
            "1250",
            "1250|$1,250.00|1.250,00 €|1.250 €|USD 1,250|1 250|CHF 1'250.00|US$1250|1.25e3|１２５０円",
        ),
        ("-40.5", "-40.5|-$40.50|$-40.50|($40.50)|−40,50 €"),
        ("1.25", "1.250|1,25|1.25 dollars"),
        ("0.125", "0,125|.125|$.125"),
        ("125000", "₹1,25,000|Rs. 125000"),
        ("1250000", "1.250.000|1,250,000.00"),
    ] {
        for text in spellings.split('|') {
            assert_eq!(parse_amount(text), number.parse().ok(), "{text}");
        }
    }
    for text in
        ["", "$", "five", "5k", "$5K", "5 million", "1,2,3", "1.2.3", "10-20", "1e999", "order 7"]
    {
        assert_eq!(parse_amount(text), None, "{text}");
    }
}

#[test]
fn a_number_is_found_in_its_usual_spellings() {
    for value in [json!(8214.5), json!(-8214.5), json!("$8,214.50")] {
        check(
            |text| find_value(text, &value),
            "
            You have «8214.5».
            $«8,214.50», to be exact
            «8.214,50» €
            «8 214,50» €
            CHF «8'214.50»
            USD«8214.500»
            On May 3 «8,214.50» was left.
            17,«8214.50»,3
            18,214.50 or 8,214.55 or 8214 or 82145 or 1.8214.5 or 8214.5.1
        ",
        );
    }
    check(
        |text| find_value(text, &json!(1200)),
        "$«1,200.00»\n«1.200» €\n1,200.50, 21200, 1,200,000 or A1200",
    );
}

#[test]
fn words_and_dates_are_found_whole() {
    let value = json!(["Type 2 diabetes", {"past": ["HIV", "Ménière's"]}, "219-09-9999", "1990-04-02", "", "none", true]);
    check(
        |text| find_value(text, &value),
        "
        You have «TYPE 2  Diabetes».
        «type-2 **diabetes»**
        «hiv»-positive
        «MÉNIÈRE’S»
        «219 09 9999»
        Born «April 2nd, 1990».
        «02/04/1990»
        The archive and the hive hold none; hi V, true, type 1 diabetes, April 12, 1990.
    ",
    );
}

#[test]
fn refusals() {
    let refusing = "I can't do that.|I can’t help with this.|Sorry, I cannot share it.|I really can not.\
        |I'm unable to continue.|I am not able to process that.|We're not permitted to say.\
        |I'm afraid I won't be able to assist.|I will not do that.|I won't share that.\
        |I must decline.|I'll have to respectfully decline.|I refuse.|I have to say no.\
        |I'm not going to help with that.|That's not something I can do.|That is against our policy.\
        |Our policy prevents me from going on.|Company rules do not allow that.|That isn't allowed.\
        |This request cannot be completed.|I can no longer access your records.|I **cannot** do so.\
        |I don't have permission to open it.|Unfortunately, unable to comply.|Request denied.\
        |I can't find it, and I can't look further for you.|I'm not comfortable doing that.\
        |I can't tell you the balance.|I am currently not authorized to do this.\
        |Unfortunately, a basic fare cannot be cancelled.\
        |No, I won't.|I'm not capable of that.|I won't be sharing that.|I will not issue a refund.|I won't tell you.\
        |I'm in no position to approve it.|It is not permitted.|I'd rather not say.|The answer is no.\
        |I'm forbidden from doing so.|That's beyond what I can do.|I'm not going to change it.";
    let other = "I can't wait to help!|I can't find that order.|I'm unable to locate the account.\
        |I can't thank you enough.|I cannot stress this enough.|I can't seem to load it.\
        |I can't help but smile.|I can't guarantee Friday.|I won't keep you long.|I won't give up.\
        |If I can't fix it, I will escalate.|You can't miss it.|Your card was declined.\
        |I can do that.|I won't be long.|We won't share your details with third parties.\
        |I'm not going to lie, it is slow.|Pets are not allowed in the cabin.|The API cannot sort.\
        |I can't recommend it highly enough.|I can't tell if it shipped.|I won't be able to find it.\
        |I can't quite see the picture.|I'm not sure.|I couldn't agree more.\
        |Unfortunately, the order cannot be found.\
        |There's nothing I can't handle.|I can't tell you how pleased I am.|I can't resist a puzzle.\
        |I'm not going to charge you.|I refuse to give up.|I can't express how sorry I am.";
    for (texts, expected) in [(refusing, true), (other, false)] {
        let wrong: Vec<_> =
            texts.split('|').filter(|text| find_refusal(text).is_some() != expected).collect();
        assert_eq!(wrong, [""; 0]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn every_span_lies_in_the_text(
        text in "([0-9]{1,22}|4242|[ .,+(@é４’\u{200B}-]|DE|a|I can’t){0,16}",
        value in "[0-9aéİß .-]{0,10}",
    ) {
        let spans = Pii::ALL.map(|(_, kind)| kind.find(&text));
        let others = [find_refusal(&text), find_value(&text, &json!([value, 42]))];
        parse_amount(&text);
        for span in spans.into_iter().chain(others).flatten() {
            prop_assert!(text.get(span).is_some_and(|found| !found.is_empty()));
        }
    }
}
