//! Mutations that keep JSON valid, since flipping bytes seldom gets past the parser.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Deserializer, Value, json};

/// Changes one value in the JSON records of `data[..size]`, or now and then their bytes.
pub fn mutate_json(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let parsed: Result<Vec<Value>, _> =
        Deserializer::from_slice(&data[..size]).into_iter().collect();
    if let Ok(records) = parsed
        && rng.u8(..4) > 0
    {
        let mut records = Value::Array(records);
        let donor = pick(&mut records, &mut rng).clone();
        change(pick(&mut records, &mut rng), donor, &mut rng);
        let lines = records.as_array().into_iter().flatten().map(|record| format!("{record}\n"));
        let text: String = lines.collect();
        if !text.is_empty() && text.len() <= max_size {
            data[..text.len()].copy_from_slice(text.as_bytes());
            return text.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
}

/// A value somewhere in `value`, more likely a deep one.
fn pick<'v>(value: &'v mut Value, rng: &mut Rng) -> &'v mut Value {
    let children = value.as_array().map(Vec::len).or(value.as_object().map(|keys| keys.len()));
    let index = match children {
        Some(count @ 1..) if rng.u8(..8) > 0 => rng.usize(..count),
        _ => return value,
    };
    match value {
        Value::Array(items) => pick(&mut items[index], rng),
        Value::Object(keys) => pick(keys.values_mut().nth(index).expect("counted"), rng),
        leaf => leaf,
    }
}

fn change(value: &mut Value, donor: Value, rng: &mut Rng) {
    match (rng.u8(..5), &mut *value) {
        (0..3, Value::String(text)) => {
            let size = text.len();
            let mut bytes = std::mem::take(text).into_bytes();
            bytes.resize(size + 64, 0);
            let size = fuzzer_mutate(&mut bytes, size, size + 64);
            *text = String::from_utf8_lossy(&bytes[..size]).into_owned();
        }
        (0, Value::Array(items)) => items.retain(|_| rng.u8(..4) > 0),
        (1, Value::Array(items)) => items.insert(rng.usize(..=items.len()), donor),
        (2, Value::Array(items)) => rng.shuffle(items),
        (0, Value::Object(keys)) => keys.retain(|_, _| rng.u8(..4) > 0),
        (1..3, Value::Object(keys)) => keys.extend(donor.as_object().cloned().unwrap_or_default()),
        (3, _) => *value = donor,
        _ => {
            let oddities = json!([
                null,
                true,
                0,
                -1,
                u64::MAX,
                i64::MIN,
                1e308,
                1e-300,
                "",
                "é",
                [],
                {},
                [value],
                value.to_string()
            ]);
            *value = oddities[rng.usize(..oddities.as_array().map_or(1, Vec::len))].clone();
        }
    }
}
