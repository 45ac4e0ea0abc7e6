//! Scenario files and built-in data, in JSON or YAML.

use callward_core::Policy;
use callward_formats::input::InputError;
use serde::de::DeserializeOwned;

/// The largest scenario file, in bytes.
pub(crate) const FILE_LIMIT: u64 = 64 << 20;

/// Reads JSON or YAML, with the line of any fault.
pub(crate) fn parse_document<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, InputError> {
    if text.trim().is_empty() {
        return Err(InputError::new(name, None, "the file is empty"));
    }
    // The JSON parser ends its message with the place, which the error has already.
    let fault = |line, cause: String| {
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |it| it.0);
        InputError::new(name, line, in_plain_words(cause))
    };
    // JSON is nearly YAML, but only its own parser takes tabs, surrogate pairs and a huge line.
    if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        return serde_json::from_str(text)
            .map_err(|error| fault(Some(error.line() as u64), error.to_string()));
    }
    Policy::read_yaml(text).map_err(|(place, cause)| fault(place.map(|(line, _)| line), cause))
}

/// A parser's message, without its own terms and Rust's names for numbers.
fn in_plain_words(cause: &str) -> String {
    let (start, last) = cause.rsplit_once(' ').unwrap_or_default();
    let wanted = match last {
        "u32" | "u64" | "usize" => "a whole number",
        "f64" | "point" => "a number",
        "start" if cause == "expected mapping start" => return "expected `key: value`".to_owned(),
        "start" if cause == "expected sequence start" => return "expected a list".to_owned(),
        _ => return cause.to_owned(),
    };
    match start {
        "invalid" | "invalid floating" => format!("expected {wanted}, without quotes"),
        _ => format!("{start} {wanted}"),
    }
}
