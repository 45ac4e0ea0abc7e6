//! Mends what programs and people write in place of JSON.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;

/// Parses `text`, mending it only if it is not JSON as it stands.
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|error| {
        match error.is_syntax().then(|| mend(text)).flatten() {
            Some(mended) => serde_json::from_str(&mended),
            None => Err(error),
        }
    })
}

/// `text` with its faults mended, or `None` if it has none of them.
///
/// Python writes `NaN` and `Infinity`, which become null. JavaScript leaves half a surrogate pair
/// when it shortens a string, which becomes U+FFFD. People leave a comma after the last item.
fn mend(text: &str) -> Option<String> {
    static PATTERNS: LazyLock<Option<[Regex; 2]>> = LazyLock::new(|| {
        let token = r#""(?:[^"\\]|\\.)*"?|NaN|-?Infinity|,[ \t\r\n]*[\]}]"#;
        let escape =
            r"(?i-u:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\ud[89a-f][0-9a-f]{2})|\\\\";
        Some([Regex::new(token).ok()?, Regex::new(escape).ok()?])
    });
    let [token, escape] = PATTERNS.as_ref()?;
    let mend_escape = |escape: &Captures| match &escape[0] {
        half if half.len() == 6 => r"\ufffd".to_owned(),
        whole => whole.to_owned(),
    };
    let mended = token.replace_all(text, |token: &Captures| match &token[0] {
        string if string.starts_with('"') => escape.replace_all(string, mend_escape).into_owned(),
        closing if closing.starts_with(',') => closing[1..].to_owned(),
        _ => "null".to_owned(),
    });
    (mended != text).then(|| mended.into_owned())
}
