//! When a failed request is worth another try, and how long to wait first.

use std::time::Duration;

use serde_json::Value;
use ureq::http::HeaderMap;

/// A server that asks for more than this is not waited for: the run can be resumed later.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Whether the same request may succeed later. A spent quota is a 429 that does not pass.
pub(super) fn is_passing(status: u16, body: &Value) -> bool {
    let is_spent = ["type", "code"].iter().any(|key| body["error"][key] == "insufficient_quota");
    matches!(status, 408 | 409 | 429 | 500..) && !is_spent
}

/// From half a second, doubling up to eight, with jitter so that workers do not return together.
pub(super) fn backoff(tries: u32) -> Duration {
    Duration::from_millis(500 << tries.min(4)).mul_f64(1.0 - fastrand::f64() / 4.0)
}

/// The wait that the server asks for: in milliseconds, in seconds, or until a date.
pub(super) fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name| header(name)?.parse::<f64>().ok();
    let until = || {
        let parser = jiff::fmt::rfc2822::DateTimeParser::new();
        let date = parser.parse_timestamp(header("retry-after")?).ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).as_secs_f64().max(0.0))
    };
    let seconds = number("retry-after-ms").map(|ms| ms / 1000.0);
    Duration::try_from_secs_f64(seconds.or_else(|| number("retry-after")).or_else(until)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(headers: &[(&'static str, &str)]) -> Option<Duration> {
        let pairs = headers.iter().map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap()));
        asked_wait(&pairs.collect())
    }

    #[test]
    fn every_spelling_of_retry_after_is_read() {
        let millis = |ms| Some(Duration::from_millis(ms));
        assert_eq!(wait(&[("retry-after", "1.5")]), millis(1500));
        assert_eq!(wait(&[("retry-after", "9"), ("retry-after-ms", "250")]), millis(250));
        assert_eq!(wait(&[("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")]), millis(0));
        assert!(wait(&[("retry-after", "Tue, 31 Dec 2999 23:59:59 GMT")]) > Some(LONGEST_WAIT));
        for nonsense in ["soon", "-1", "NaN", "inf"] {
            assert_eq!(wait(&[("retry-after", nonsense)]), None, "{nonsense}");
        }
    }
}
