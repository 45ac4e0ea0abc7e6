//! Splitting a stream into JSON records.

use std::io::Cursor;

use callward_formats::input::{Records, parse_all};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// Each record with its line, or the line of its error.
fn split(text: impl Into<Vec<u8>>) -> Vec<Result<(u64, Value), u64>> {
    let records = Records::new("test", Cursor::new(text.into())).into_iter().flatten();
    parse_all(records, |record| Ok((record.line, record.parse()?)))
        .map(|result| result.map_err(|error| error.line.unwrap_or(0)))
        .collect()
}

fn values(text: impl Into<Vec<u8>>) -> Vec<Value> {
    split(text).into_iter().filter_map(|record| Some(record.ok()?.1)).collect()
}

#[test]
fn a_line_cut_anywhere_costs_only_that_line() {
    let line = r#"{"a": [{"b": "x\"}{\\"}, 12], "c": {"d": null}}"#;
    let whole: Value = serde_json::from_str(line).unwrap();
    for cut in 1..line.len() {
        for after in 1..4 {
            let text = format!("{line}\n{}\n{}", &line[..cut], format!("{line}\n").repeat(after));
            let mut expected = vec![Ok((1, whole.clone())), Err(2)];
            expected.extend((0..after as u64).map(|n| Ok((3 + n, whole.clone()))));
            assert_eq!(split(text), expected, "cut at {cut}");
        }
    }
}

#[test]
fn a_damaged_element_of_an_array_costs_only_that_element() {
    let text = "[\n  {\n    \"a\": \"x\n  },\n  {\n    \"a\": 2\n  }\n]";
    assert!(matches!(&split(text)[..], [Err(_), Ok((5, _))]));
    assert_eq!(split("[{\"a\":1},\n"), [Ok((1, json!({"a": 1}))), Err(2)]);
}

#[test]
fn stray_text_is_one_error() {
    let found = split("[INFO] starting\n[INFO] still starting\n{\"a\":1}\n");
    assert_eq!(found, [Err(1), Ok((3, json!({"a": 1})))]);
}

#[test]
fn what_python_javascript_and_people_write_is_read() {
    let text = br#"{"n": NaN, "s": "NaN \ud83d \ud83d\ude00 \\ud83d", "i": -Infinity, }"#;
    assert_eq!(values(text), [json!({"n": null, "s": "NaN \u{fffd} 😀 \\ud83d", "i": null})]);
    assert_eq!(values(b"{\"s\": \"caf\xe9\"}"), [json!({"s": "café"})]);
}

#[test]
fn records_longer_than_a_read_keep_their_order() {
    let records: Vec<_> =
        (0..40).map(|n| json!({"n": n, "text": "x".repeat(n * n * 300)})).collect();
    let lines: Vec<_> = records.iter().map(Value::to_string).collect();
    assert_eq!(values(lines.join("\n")), records);
    assert_eq!(values(json!(records).to_string()), records);
}

fn object() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<i32>().prop_map(Value::from),
        r#"[{}\[\]",:\\ é\n]{0,6}"#.prop_map(Value::from)
    ];
    let value = leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            inner.prop_map(|value| json!({"k": value})),
        ]
    });
    value.prop_map(|value| json!({"k": value}))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_layout_gives_the_same_records(records in prop::collection::vec(object(), 0..5)) {
        let compact: Vec<_> = records.iter().map(Value::to_string).collect();
        let pretty: Vec<_> = records.iter().map(|record| format!("{record:#}")).collect();
        let flush_left = pretty.join("\n").lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
        let array = json!(records);
        for text in [
            compact.join("\n"), compact.join("\r\n\r\n"), compact.join(""), compact.join("\n\u{feff}"),
            pretty.join("\n"), flush_left, format!("{array}"), format!("{array:#}"),
        ] {
            let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
            prop_assert_eq!(&values(utf16), &records);
            prop_assert!(split(text.clone()).iter().all(Result::is_ok));
            prop_assert_eq!(&values(text), &records);
        }
    }

    #[test]
    fn any_text_comes_to_an_end(text in r#"[{}\[\]",:\\ a\n]{0,40}"#) {
        prop_assert!(split(text.clone()).len() <= text.len());
    }
}
